//! The methods that run when a plan names none, and how much work they get.
//!
//! On a small graph every method runs in full. On any other the comparison is *lean*: methods that
//! would walk for long are first ranked on short walks, and the optional ones share a budget.

use nodelens_embeddings::{Family, Method};
use nodelens_graph_core::{Dataset, Graph, Parameter, message};
use nodelens_results::Omission;

use crate::candidate::Candidate;
use crate::error::Error;
use crate::plan::Plan;
use crate::source::Source;

/// These run on a graph of any size.
const ALWAYS: [&str; 8] =
    ["blend", "deepwalk", "node2vec", "prone", "refex", "rolx", "lsme", "mo-rolx"];
/// These run where there are attributes, and where links are predicted.
const FOR_ATTRIBUTES: [&str; 2] = ["s2gc", "hops"];
const FOR_LINKS: [&str; 1] = ["nrp"];
/// These join in this order, as far as the budget goes.
const IF_AFFORDABLE: [&str; 10] = [
    "mo-deepwalk",
    "spectral",
    "xnetmf",
    "netmf",
    "struc2vec",
    "graphwave",
    "mo-prone",
    "line",
    "role2vec",
    "fastrp",
];
/// A short walk has so many nodes. All of them together take at most so many steps.
const SHORT_LENGTH: usize = 40;
const MOST_STEPS: usize = 12_000_000;

// Work is estimated in seconds of one core.
/// A graph is small if all methods together take less.
const SMALL: f64 = 0.3;
/// A method that walks, and would take more than this in full, gets short walks.
const LONG_TRAINING: f64 = 0.6;
/// The optional methods may add this share to the work of the others, but at most `MOST_OPTIONAL`.
/// They may always fill up to `LEAST_BUDGET`.
const OPTIONAL_SHARE: f64 = 0.45;
const MOST_OPTIONAL: f64 = 2.5;
const LEAST_BUDGET: f64 = 1.2;
/// Scoring an entry takes this much from `SCORED_NODES` on, as its samples then stop growing.
const SCORING: f64 = 0.1;
const SCORED_NODES: usize = 1000;

/// The default methods for one graph.
#[derive(Default)]
pub(crate) struct Defaults {
    pub methods: Vec<Candidate>,
    pub left_out: Vec<Omission>,
    /// Whether work is saved where it changes no verdict.
    pub is_lean: bool,
    /// Each method that runs on short walks, with the one that it stands in for.
    pub stand_ins: Vec<(Source, Source)>,
}

impl Defaults {
    /// `cost` is that of a source at all the dimensions that it runs at.
    pub fn choose(
        dataset: &Dataset,
        plan: &Plan,
        cost: impl Fn(&Source) -> f64,
    ) -> Result<Self, Error> {
        let mut required = Vec::from(ALWAYS);
        required.extend(FOR_ATTRIBUTES.iter().filter(|_| dataset.attributes.is_some()));
        required.extend(FOR_LINKS.iter().filter(|_| plan.evaluations.links.is_some()));
        let all = required.iter().chain(&IF_AFFORDABLE).map(|name| Method::named(name));
        let all =
            Vec::from_iter(all.collect::<Result<Vec<_>, _>>()?.into_iter().map(Source::Method));
        if all.iter().map(&cost).sum::<f64>() < SMALL {
            return Ok(Self {
                methods: all.into_iter().map(Into::into).collect(),
                ..Self::default()
            });
        }

        // A search starts from the methods as they are, and spends what it is given.
        let mut chosen = Self { is_lean: plan.tune.is_none(), ..Self::default() };
        let scoring = SCORING * (dataset.graph.node_count() as f64 / SCORED_NODES as f64).min(1.0);
        let (mut total, mut budget) = (0.0, LEAST_BUDGET);
        for (at, full) in all.into_iter().enumerate() {
            let short = on_short_walks(&full, &dataset.graph)
                .filter(|_| chosen.is_lean && cost(&full) > LONG_TRAINING);
            let source = short.as_ref().unwrap_or(&full);
            let work = cost(source) + scoring;
            if at < required.len() {
                let optional = (OPTIONAL_SHARE * (total + work)).min(MOST_OPTIONAL);
                budget = budget.max(total + work + optional);
            } else if total + work > budget {
                let reason = message!(
                    "it is left out to save time; ",
                    Parameter::Methods,
                    " runs it anyway"
                );
                chosen.left_out.push(Omission { name: full.to_string().into(), reason });
                continue;
            }
            total += work;
            chosen.methods.push(source.clone().into());
            chosen.stand_ins.extend(short.map(|short| (short, full)));
        }
        Ok(chosen)
    }

    /// The method that `source` stands in for, if it does.
    pub fn in_full(&self, source: &Source) -> Option<&Source> {
        self.stand_ins.iter().find(|(short, _)| short == source).map(|(_, full)| full)
    }
}

/// `source` on short walks, if it takes walks along the edges: about a tenth of its usual work.
///
/// A sparse graph is best learned from few walks and a wide window. A dense one needs enough steps
/// to pass each edge several times, and makes up for them by a narrow window.
fn on_short_walks(source: &Source, graph: &Graph) -> Option<Source> {
    let method = source.method().filter(|it| it.about().family == Family::Proximity)?;
    let steps = (24 * graph.edge_count()).min(MOST_STEPS);
    let walks = steps.div_ceil(SHORT_LENGTH * graph.node_count().max(1)).clamp(2, 10);
    let settings =
        [("walks", walks), ("length", SHORT_LENGTH), ("window", 20 / walks), ("negatives", 3)];
    let set =
        |method: Method, (key, value): (&str, usize)| method.with(key, &value.to_string()).ok();
    settings.into_iter().try_fold(method.clone(), set).map(Source::Method)
}
