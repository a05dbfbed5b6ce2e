//! The end of the page: how to read it, and how to repeat the run.

use maud::{Markup, html};
use nodelens_results::Results;

use crate::figures::CHANCE_MARGIN;
use crate::text;

pub(super) fn reading() -> Markup {
    html! { section #reading {
        h2 { "How to read this" }
        dl.guide {
            dt { "ψ (psi)" }
            dd {
                "Take a node feature, such as degree. Do nodes that differ in it lie far apart "
                "in the embedding, and alike ones close? ψ is 1 − r², where r correlates the two "
                "distances over pairs of nodes, once the dimensions are weighted to make ψ "
                "least. "
                strong { "0 is perfect, and 1 is no relation." }
                " The weights show which dimensions carry the feature."
            }
            dt { "Chance" }
            dd {
                "With many dimensions and few nodes, even noise gets a ψ well below 1. So ψ is "
                "also taken with the embedding's rows shuffled (chance), and on nodes that the "
                "weights were not fitted on (held-out). A cell is flagged if ψ is within "
                (CHANCE_MARGIN) " of chance, or if the held-out ψ is that close to 1."
            }
            dt { "What ψ misses" }
            dd {
                "ψ depends on axes and scales. An embedding that holds a feature across rotated "
                "axes, or as its logarithm, can have a high ψ. A high R² beside a high ψ means "
                "just that: a model can use the feature, but plain distances do not show it."
            }
            dt { "Structural and proximity methods" }
            dd {
                "A structural method puts nodes close if their surroundings look alike, such as "
                "two hubs far apart. A proximity method puts them close if they are near each "
                "other in the graph. The role score favours the first kind and the community "
                "score the second, so pick by what your task needs."
            }
            dt { "Links" }
            dd {
                "Some edges are hidden from the methods. Each node then ranks all nodes that it "
                "could link to. Recall@10 is the share of its hidden edges among the best ten, and "
                "MRR is 1 over the rank of the first. AUC is the chance that a hidden edge scores "
                "above a random pair. Matched AUC takes pairs with the same degrees and component, "
                "so that 0.5 means that nothing else was learned."
            }
            dt { "CGE" }
            dd {
                "A global score for communities and a local one for edges, each divided by the "
                "best in this comparison, and then averaged. So 1 is best on both, and values "
                "from different comparisons cannot be compared."
            }
            dt { "Baselines" }
            dd {
                "The degree alone and random vectors; for labels the plain node features, and for "
                "links rules that need no training. An embedding that "
                "does not clearly beat them is not worth its cost."
            }
            dt { "Intervals and ties" }
            dd {
                "Intervals cover the luck of which nodes or edges were tested, at 95%. All entries "
                "are tested on the same ones, and they tie unless their difference is clear. So "
                "two can rank apart even where their own intervals overlap. The best of many "
                "entries is partly the luckiest, so differences and a winner's interval are "
                "widened for their number."
            }
            dt { "Input features and idle dimensions" }
            dd {
                "A feature marked “input” was handed to the method, so holding it is no feat. An "
                "idle dimension carries none of the chosen features, but may well carry something"
                " else."
            }
        }
    } }
}

pub(super) fn repeating(results: &Results) -> Markup {
    const MOST_LINES: usize = 400;
    let plan = serde_json::to_string_pretty(&results.plan).expect("a plan's keys are strings");
    html! { footer {
        details.plan {
            summary { "The plan of this run" }
            pre { code { @for line in plan.lines().take(MOST_LINES) {
                (text::clip(line, 160)) "\n"
            } } }
            (super::rest(MOST_LINES, plan.lines().count(), "lines"))
        }
        p.note {
            "Made by nodelens " (text::name(&results.nodelens)) ". "
            code { "nodelens report results.json" } " draws this page and its figures again."
        }
    } }
}
