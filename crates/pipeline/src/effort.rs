//! Fills in what a plan leaves open, from the size of the graph and never from a clock.

use nodelens_embeddings::Method;
use nodelens_graph_core::{Graph, LabelValues, limits};

use crate::candidate::{Candidate, Source};
use crate::job::extend_distinct;
use crate::plan::MAX_JOBS;
use crate::{Dataset, Error, Metric, Omission, Plan};

/// These run on a graph of any size.
const ALWAYS: [&str; 7] = ["deepwalk", "node2vec", "prone", "refex", "rolx", "lsme", "mo-rolx"];
/// These join in this order, as far as the budget goes.
const IF_AFFORDABLE: [&str; 8] =
    ["spectral", "xnetmf", "mo-deepwalk", "line", "struc2vec", "role2vec", "mo-prone", "graphwave"];
/// The work that the methods may take together, in seconds of one core.
const METHOD_BUDGET: f64 = 90.0;
/// Past the budget, a method still joins if it adds no more than this share.
const MINOR: f64 = 0.1;
/// Below this much work per seed, the comparison is repeated.
const REPEAT_BUDGET: f64 = 10.0;
const REPEATS: u64 = 3;

/// The rows of a ranking, and how they are measured.
pub(crate) struct Effort {
    pub candidates: Vec<Candidate>,
    pub seeds: Vec<u64>,
    /// The dimension that names do not mention.
    pub usual_dimension: Option<usize>,
    pub ranked_by: Metric,
    pub left_out: Vec<Omission>,
}

impl Effort {
    pub fn of(dataset: &Dataset, plan: &Plan) -> Result<Self, Error> {
        let graph = &dataset.graph;
        let given_width = dataset.embeddings.iter().map(|(_, table)| table.columns().len()).max();
        let only_given = plan.methods.as_ref().is_some_and(Vec::is_empty);
        let default = given_width.filter(|_| only_given).unwrap_or(default_dimension(graph));
        let at_dimensions = |Candidate { source, dimension }: Candidate| {
            let is_sized = source.any(&|part| matches!(part, Source::Method(_) | Source::Random));
            let picks_its_own = match &source {
                Source::Method(method) => method.about().default_dimension.is_none(),
                _ => false,
            };
            let dimensions = match (dimension, &plan.dimensions[..]) {
                _ if !is_sized => vec![None],
                (Some(_), _) => vec![dimension],
                (None, []) => vec![Some(default).filter(|_| !picks_its_own)],
                (None, asked) => asked.iter().copied().map(Some).collect(),
            };
            dimensions
                .into_iter()
                .map(move |dimension| Candidate { source: source.clone(), dimension })
        };
        let cost_of = |candidate: &Candidate| {
            at_dimensions(candidate.clone()).map(|sized| sized.cost(graph)).sum()
        };

        let (mut listed, left_out) = match &plan.methods {
            None => affordable_methods(cost_of)?,
            Some(grids) => (
                grids.iter().map(|grid| grid.expand()).collect::<Result<Vec<_>, _>>()?.concat(),
                Vec::new(),
            ),
        };
        listed
            .extend(dataset.embeddings.iter().map(|(name, _)| Source::Given(name.clone()).into()));
        if listed.is_empty() {
            return Err(Error::Plan(
                "there is nothing to score: name a method or an embedding".into(),
            ));
        }
        if plan.baselines {
            listed.extend([Source::Degree, Source::Random].map(Candidate::from));
            let link_rules = [Source::AdamicAdar, Source::DegreeProduct].map(Candidate::from);
            listed.extend(link_rules.into_iter().filter(|_| plan.evaluations.links.is_some()));
        }
        if listed.len() * plan.dimensions.len().max(1) * plan.seeds.len().max(1) > MAX_JOBS {
            return Err(Error::Plan(format!(
                "the plan is past the limit of {MAX_JOBS} jobs for one graph"
            )));
        }
        let mut candidates = Vec::new();
        extend_distinct(&mut candidates, listed.into_iter().flat_map(at_dimensions));
        let widest =
            candidates.iter().filter_map(|candidate| candidate.dimension).max().unwrap_or(0);
        let bytes = 8.0 * graph.node_count() as f64 * widest as f64;
        limits::check_memory(format_args!("an embedding of {widest} dimensions"), bytes)?;

        let mut seeds = Vec::new();
        extend_distinct(&mut seeds, plan.seeds.iter().copied());
        if seeds.is_empty() {
            let cost: f64 = candidates.iter().map(|candidate| candidate.cost(graph)).sum();
            let repeats = if cost < REPEAT_BUDGET && !only_given { REPEATS } else { 1 };
            seeds.extend((0..repeats).map(|repeat| plan.seed.wrapping_add(repeat)));
        }
        let usual_dimension = match plan.dimensions[..] {
            [] => Some(default),
            [only] => Some(only),
            _ => None,
        };
        Ok(Self {
            candidates,
            seeds,
            usual_dimension,
            ranked_by: ranked_by(dataset, plan)?,
            left_out,
        })
    }
}

/// A small graph has too few nodes to fill, or to judge, many dimensions.
fn default_dimension(graph: &Graph) -> usize {
    match graph.node_count() {
        ..200 => 8,
        200..2000 => 16,
        _ => 32,
    }
}

fn affordable_methods(
    cost_of: impl Fn(&Candidate) -> f64,
) -> Result<(Vec<Candidate>, Vec<Omission>), Error> {
    let (mut chosen, mut left_out, mut total) = (Vec::new(), Vec::new(), 0.0);
    for name in ALWAYS.into_iter().chain(IF_AFFORDABLE) {
        let candidate = Source::Method(Method::named(name)?).into();
        let cost = cost_of(&candidate);
        if ALWAYS.contains(&name) || total + cost <= METHOD_BUDGET || cost <= MINOR * total {
            total += cost;
            chosen.push(candidate);
        } else {
            let reason =
                format!("it would add about {cost:.0} s of one core; --methods runs it anyway");
            left_out.push(Omission { name: name.into(), reason });
        }
    }
    Ok((chosen, left_out))
}

/// The metric asked for, if the plan measures it, or else the most telling one that it does.
fn ranked_by(dataset: &Dataset, plan: &Plan) -> Result<Metric, Error> {
    use Metric::*;

    let evaluations = &plan.evaluations;
    let labels = dataset.labels.as_ref().map(|labels| &labels.values);
    let single_classes = dataset.labels.as_ref().is_some_and(|it| it.single_classes().is_some());
    let task: &[Metric] = match labels {
        Some(LabelValues::Numbers(_)) => &[R2, Rmse, Mae],
        Some(_) if single_classes => &[Accuracy, MicroF1, MacroF1, ClassAuc],
        Some(_) => &[MicroF1, Accuracy, MacroF1, ClassAuc],
        None => &[],
    };
    let links = [LinkAuc, LinkAccuracy, LinkPrecision, LinkRecall, LinkSpecificity, LinkF1];
    let measured: [(bool, &[Metric]); 8] = [
        (evaluations.task.is_some(), task),
        (evaluations.probes.is_some(), &[RoleScore]),
        (evaluations.links.is_some(), &links),
        (evaluations.cluster.is_some() && single_classes, &[Nmi, Ari]),
        (evaluations.cluster.is_some(), &[Silhouette]),
        (evaluations.psi.is_some(), &[Psi]),
        (evaluations.psi.as_ref().is_some_and(|psi| psi.checks), &[PsiHeldOut]),
        (evaluations.cge.is_some(), &[Cge, CgeGlobal, CgeLocal]),
    ];
    let measured: Vec<Metric> =
        measured.iter().filter(|(is_on, _)| *is_on).flat_map(|(_, list)| *list).copied().collect();
    match (plan.rank_by, measured.first()) {
        (Some(metric), _) if measured.contains(&metric) => Ok(metric),
        (None, Some(&metric)) => Ok(metric),
        (_, None) => {
            Err(Error::Plan("nothing would be measured: name an evaluation, or give labels".into()))
        }
        (Some(metric), _) => {
            let known: Vec<_> = measured.iter().map(|metric| metric.name()).collect();
            Err(Error::Plan(format!(
                "this run does not measure {metric}; rank by one of {}",
                known.join(", ")
            )))
        }
    }
}
