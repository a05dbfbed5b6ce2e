//! Fills in what a plan leaves open, from the size of the graph and never from a clock.

use std::collections::HashSet;

use nodelens_graph_core::{Dataset, Graph, limits};
use nodelens_results::{EntryId, Kind, Metric, Question};

use crate::candidate::{Candidate, distinct};
use crate::defaults::Defaults;
use crate::error::Error;
use crate::evaluations::{AnyEvaluation, Blocks, Describe, Projection};
use crate::grid::MAX_JOBS;
use crate::job::{Job, Step};
use crate::job_inputs::Phase;
use crate::plan::Plan;
use crate::source::Source;

/// Below this much work per seed, in seconds of one core, the comparison is repeated.
const REPEAT_BUDGET: f64 = 10.0;
const REPEATS: u64 = 3;

/// A plan for one dataset, with nothing left open.
pub(crate) struct ResolvedPlan<'a> {
    pub dataset: &'a Dataset,
    pub candidates: Vec<Candidate>,
    pub seeds: Vec<u64>,
    pub evaluations: Vec<AnyEvaluation>,
    pub ranked_by: Metric,
    /// What was chosen because the plan names no methods.
    pub defaults: Defaults,
    /// Whether the leaders are tried again, at other sizes.
    pub resizes_leaders: bool,
    /// Whether nothing says what the embedding is for, so that a blend is the one to use.
    pub recommends_blend: bool,
    dimensions: Dimensions<'a>,
    keep_embeddings: bool,
}

/// The dimensions of a source that names none.
struct Dimensions<'a> {
    asked: &'a [usize],
    default: usize,
}

impl Dimensions<'_> {
    fn of(&self, source: &Source) -> Vec<Option<usize>> {
        let picks_its_own =
            source.method().is_some_and(|it| it.about().default_dimension.is_none());
        match self.asked {
            _ if !is_sized(source) => vec![None],
            // A baseline should not lose for want of columns.
            [] if *source == Source::attributes() => vec![None],
            [] => vec![Some(self.default).filter(|_| !picks_its_own)],
            asked => asked.iter().copied().map(Some).collect(),
        }
    }

    /// `candidate` at each dimension that it runs at.
    fn apply(&self, Candidate { source, dimension }: &Candidate) -> Vec<Candidate> {
        let own = dimension.filter(|_| is_sized(source));
        let dimensions = if own.is_some() { vec![own] } else { self.of(source) };
        let sized = |dimension| Candidate { source: source.clone(), dimension };
        dimensions.into_iter().map(sized).collect()
    }
}

/// Whether `source` can be asked for a dimension.
fn is_sized(source: &Source) -> bool {
    source.parts().iter().any(|part| matches!(part, Source::Method(_) | Source::Random))
}

impl<'a> ResolvedPlan<'a> {
    pub fn new(dataset: &'a Dataset, plan: &'a Plan) -> Result<Self, Error> {
        let graph = &dataset.graph;
        let given_width = dataset.embeddings.iter().map(|(_, table)| table.columns().len()).max();
        let only_given = plan.methods.as_ref().is_some_and(Vec::is_empty);
        let default = given_width.filter(|_| only_given).unwrap_or(default_dimension(graph));
        let dimensions = Dimensions { asked: &plan.dimensions, default };
        let planned = plan.evaluations.planned();

        let cost = |source: &Source| {
            dimensions.apply(&source.clone().into()).iter().map(|sized| sized.cost(graph)).sum()
        };
        let (mut listed, defaults) = match plan.listed_candidates()? {
            Some(listed) => (listed, Defaults::default()),
            None => Defaults::choose(dataset, plan, cost).map(|it| (it.methods.clone(), it))?,
        };
        listed
            .extend(dataset.embeddings.iter().map(|(name, _)| Source::Given(name.clone()).into()));
        if listed.is_empty() {
            return Err(Error::plan("there is nothing to score: name a method or an embedding"));
        }
        let ranked_by = ranked_by(dataset, &planned, plan.rank_by)?;
        if plan.baselines {
            let further = planned.iter().flat_map(|evaluation| evaluation.baselines(dataset));
            let has_features =
                !plan.features.features.is_empty() || dataset.feature_table.is_some();
            let can_rank_features = has_features && ranked_by.question() != Question::Links;
            let further = further.filter(|source| can_rank_features || !source.holds_features());
            listed.extend(
                [Source::Degree, Source::Random].into_iter().chain(further).map(Candidate::from),
            );
        }
        if listed.len() * plan.dimensions.len().max(1) * plan.seeds.len().max(1) > MAX_JOBS {
            return Err(Error::plan(format!(
                "the plan is past the limit of {MAX_JOBS} jobs for one graph"
            )));
        }
        let candidates = distinct(listed.iter().flat_map(|candidate| dimensions.apply(candidate)));

        let mut seeds = distinct(plan.seeds.iter().copied());
        if seeds.is_empty() {
            // A long list of candidates is past the budget after a few of them.
            let mut cost = 0.0;
            let is_cheap = candidates.iter().all(|candidate| {
                cost += candidate.cost(graph);
                cost < REPEAT_BUDGET
            });
            let repeats = if is_cheap && !only_given && !defaults.is_lean { REPEATS } else { 1 };
            seeds.extend((0..repeats).map(|repeat| plan.seed.wrapping_add(repeat)));
        }

        let mut evaluations = vec![AnyEvaluation::Describe(Describe { keep_vectors: false })];
        evaluations.extend(planned);
        let is_by_task = ranked_by.question() == Question::Labels;
        let task = plan.evaluations.task.clone().filter(|_| is_by_task);
        evaluations
            .extend(task.map(|task| AnyEvaluation::Blocks(Blocks { task, metric: ranked_by })));
        let leaves_all_open =
            plan.methods.is_none() && plan.dimensions.is_empty() && plan.tune.is_none();
        let asks_nothing = plan.rank_by.is_none()
            && plan.tune.is_none()
            && ranked_by == Metric::RoleScore
            && plan.evaluations.communities.is_some();
        let projection = AnyEvaluation::Projection(Projection {});
        evaluations.extend(plan.evaluations.projection.then_some(projection));
        let keep_embeddings = plan.keep_embeddings;
        let resolved = Self {
            dataset,
            candidates,
            seeds,
            evaluations,
            ranked_by,
            defaults,
            resizes_leaders: is_by_task && leaves_all_open,
            recommends_blend: asks_nothing,
            dimensions,
            keep_embeddings,
        };
        resolved.check_memory()?;
        Ok(resolved)
    }

    /// Refuses a plan that would not fit even one job at a time.
    fn check_memory(&self) -> Result<(), Error> {
        let graph = &self.dataset.graph;
        let kept =
            self.candidates.iter().filter(|it| self.keeps(it)).map(|it| it.table_bytes(graph));
        let largest_job = self.candidates.iter().map(|it| it.job_bytes(graph)).fold(0.0, f64::max);
        Ok(limits::check_memory("the comparison", kept.sum::<f64>() + largest_job)?)
    }

    /// Whether anything reads the node features.
    pub fn needs_features(&self) -> bool {
        self.evaluations.iter().any(AnyEvaluation::needs_features)
            || self.candidates.iter().any(|candidate| candidate.source.holds_features())
    }

    /// Whether the results hold the vectors of `candidate`.
    pub fn keeps(&self, candidate: &Candidate) -> bool {
        self.keep_embeddings && !matches!(candidate.source.kind(), Kind::Given | Kind::Baseline)
    }

    /// The job of each seed. The details of an embedding are taken on the first alone.
    pub fn jobs_of(&self, candidate: &Candidate) -> Vec<Job> {
        let keep_vectors = self.keeps(candidate);
        let applies = |it: &&AnyEvaluation| it.applies(self.dataset, &candidate.source);
        let sized = |it: &AnyEvaluation| {
            let is_lean = self.defaults.is_lean && self.ranked_by.question() != Question::Distances;
            if is_lean { it.lean(self.dataset, &candidate.source) } else { it.clone() }
        };
        let mut evaluations =
            Vec::from_iter(self.evaluations[1..].iter().filter(applies).map(sized));
        if keep_vectors || evaluations.iter().any(AnyEvaluation::embeds_whole_graph) {
            evaluations.insert(0, AnyEvaluation::Describe(Describe { keep_vectors }));
        }
        let job = |(turn, &seed): (usize, &u64)| {
            let due = evaluations.iter().filter(|it| turn == 0 || it.on_every_seed()).cloned();
            let steps = due.map(|evaluation| Step { evaluation, phase: Phase::Report }).collect();
            Job { candidate: candidate.clone(), seed, steps }
        };
        self.seeds.iter().enumerate().map(job).collect()
    }

    /// The shortest text that asks this plan for `candidate`: it leaves the dimension out only where
    /// the bare name means that dimension and no other.
    ///
    /// A method on short walks goes by its plain name.
    pub fn id(&self, Candidate { source, dimension }: &Candidate) -> EntryId {
        self.spelled(self.defaults.in_full(source).unwrap_or(source), *dimension)
    }

    fn spelled(&self, source: &Source, dimension: Option<usize>) -> EntryId {
        match dimension {
            Some(size) if self.dimensions.of(source) != [dimension] => {
                format!("{source}@{size}").into()
            }
            _ => source.to_string().into(),
        }
    }

    /// The ids of all the `candidates` of a comparison. A given embedding, which may be called
    /// anything, gives way to the others, and a method on short walks to the same in full.
    pub fn ids<'c>(&self, candidates: impl Iterator<Item = &'c Candidate> + Clone) -> Vec<EntryId> {
        let is_given = |candidate: &Candidate| matches!(candidate.source, Source::Given(_));
        let made = candidates.clone().filter(|candidate| !is_given(candidate));
        let mut taken: HashSet<EntryId> = made.map(|candidate| self.id(candidate)).collect();
        let all: HashSet<&Candidate> = candidates.clone().collect();
        let unique = |candidate: &Candidate| {
            let Candidate { source, dimension } = candidate;
            let in_full = |full: &Source| Candidate { source: full.clone(), dimension: *dimension };
            if self.defaults.in_full(source).is_some_and(|full| all.contains(&in_full(full))) {
                return self.spelled(source, *dimension);
            }
            let mut id = self.id(candidate);
            while is_given(candidate) && !taken.insert(id.clone()) {
                id = format!("{id} (given)").into();
            }
            id
        };
        candidates.map(unique).collect()
    }
}

/// The tables that a comparison will hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tables {
    /// Whether it will hold node features.
    pub features: bool,
    /// The entries that will hold their vectors, apart from those that a search may add.
    pub embeddings: Vec<EntryId>,
}

impl Plan {
    /// The tables that this gives for `dataset`, known before any work is done.
    pub fn tables(&self, dataset: &Dataset) -> Result<Tables, Error> {
        let plan = ResolvedPlan::new(dataset, self)?;
        let kept = plan.candidates.iter().filter(|candidate| plan.keeps(candidate));
        Ok(Tables {
            features: plan.needs_features() || dataset.feature_table.is_some(),
            embeddings: kept.map(|candidate| plan.id(candidate)).collect(),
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

/// The metric asked for, if the plan measures it, or else the most telling one that it does.
fn ranked_by(
    dataset: &Dataset,
    evaluations: &[AnyEvaluation],
    asked: Option<Metric>,
) -> Result<Metric, Error> {
    let measured = Vec::from_iter(evaluations.iter().flat_map(|it| it.metrics(dataset)));
    match (asked, measured.first()) {
        (Some(metric), _) if measured.contains(&metric) => Ok(metric),
        (None, Some(&metric)) => Ok(metric),
        (_, None) => {
            Err(Error::plan("nothing would be measured: name an evaluation, or give labels"))
        }
        (Some(metric), _) => {
            let known = Vec::from_iter(measured.iter().map(|metric| metric.name())).join(", ");
            Err(Error::plan(format!("this run does not measure {metric}; rank by one of {known}")))
        }
    }
}
