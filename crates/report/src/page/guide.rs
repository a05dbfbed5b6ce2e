//! The end of the page: how to read it, and how to repeat the run.

use maud::{Markup, html};
use nodelens_results::Results;

use crate::figures::CHANCE_MARGIN;
use crate::text;

pub(super) fn reading() -> Markup {
    html! { section #reading {
        h2 { "How to read this" }
        dl.guide {
            dt { "Embedding" }
            dd {
                "A vector of numbers for each node, made so that alike nodes get alike vectors. A "
                "structural method finds nodes alike if their surroundings have the same shape, "
                "such as two hubs far apart. A proximity method finds them alike if they are near "
                "each other in the graph. The role score favours the first kind and the community "
                "score the second. The blend holds both, and any attributes."
            }
            dt { "Baselines" }
            dd {
                "What you could have without an embedding: the degree alone, random numbers, the "
                "plain node features or attributes, and for links some simple rules. An embedding "
                "that does not clearly beat them is not worth its cost."
            }
            dt { "Intervals and ties" }
            dd {
                "Scores are measured on held-out nodes or edges, which the model was not trained "
                "on. The 95% interval says how far a score could move with other ones. Two methods "
                "tie unless one is clearly ahead on the very same nodes, so they can rank apart "
                "even where their intervals overlap. The best of many is partly the luckiest, so "
                "the winner's interval is made wider."
            }
            dt { "R² and ψ (psi)" }
            dd {
                "Both ask whether an embedding has captured a node feature, such as degree. R² "
                "asks whether a model can predict the feature from the vectors: "
                strong { "1 is perfect" } ". ψ asks whether plain distances between the vectors "
                "follow it: " strong { "0 is perfect" } ". So an R² of 0.92 beside a ψ of 0.96 "
                "means that the feature is there, but hidden in a mixture of dimensions or on a "
                "curved scale. Go by R² if you will train a model, and by ψ if you will cluster "
                "or look for nearest neighbours."
            }
            dt { "No better than chance" }
            dd {
                "With many dimensions and few nodes, even noise gets a fair ψ. So a ψ is flagged "
                "if it is within " (CHANCE_MARGIN) " of the ψ of shuffled vectors, or if it is that "
                "close to 1 on held-out nodes."
            }
            dt { "Node features" }
            dd {
                "Degree is a node's number of edges, and neighbor-degree the mean degree of its "
                "neighbours. Clustering is the share of its neighbours' pairs that are linked. "
                "Betweenness counts the shortest paths through it. Closeness, harmonic centrality "
                "and eccentricity say how far it is from all others. PageRank and eigenvector "
                "centrality are high if important nodes link to it. Coreness says how deep it lies "
                "in the dense core, and constraint how much its contacts overlap."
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
