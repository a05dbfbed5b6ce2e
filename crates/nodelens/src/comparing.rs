//! Ranks embeddings: of many methods, or of your own; by everything, or by one task.

use nodelens_evaluate::psi::PsiParams;
use nodelens_graph_core::{Dataset, LinkSplit};
use nodelens_pipeline::{Evaluations, Grid, Links, Plan, Runner};
use nodelens_results::{Metric, Results};
use serde::Deserialize;

use crate::{Error, FeatureOptions};

/// What a comparison is for, which decides what its options default to.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// The standard evaluations, of the default methods and of any given embeddings.
    #[default]
    Compare,
    /// These evaluations, of the same.
    Measure(Box<Evaluations>),
    /// These evaluations. With given embeddings, only such methods run as are named.
    Evaluate(Box<Evaluations>),
    /// ψ of the given embeddings, without baselines. With a feature table, only such features are
    /// computed as are named.
    Score(PsiParams),
}

/// The seeds that every method runs with.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "expected a number of seeds, or a list of them")]
pub enum Seeds {
    /// So many, from [`CompareOptions::seed`] on.
    Count(u16),
    /// These.
    Listed(Vec<u64>),
}

/// Whether to search for the best method, dimension and settings.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected true, false or a budget for tuning")]
pub enum Tune {
    /// With the usual budget, or not at all.
    Switch(bool),
    /// With this many times the work of the comparison itself.
    Budget(f64),
}

/// What to compare, and how. The default leaves every choice to the graph.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompareOptions {
    /// What to measure.
    pub purpose: Purpose,
    /// What to embed with. Text may list several with commas, or be `none`.
    pub methods: Option<Vec<Grid>>,
    /// Whether to also rank all given embeddings side by side, under the name `given`.
    pub concatenate: bool,
    /// Whether to add the baselines.
    pub baselines: Option<bool>,
    /// Every method runs at each of these dimensions.
    pub dim: Vec<usize>,
    /// The seed of all random choices.
    pub seed: u64,
    /// The seeds of the methods.
    pub seeds: Option<Seeds>,
    /// Whether to predict held-out links too, which embeds the graph a second time.
    pub links: bool,
    /// What to rank by. The default is the task if there are labels, and else the role score.
    pub rank_by: Option<Metric>,
    /// Whether to tune.
    pub tune: Option<Tune>,
    /// The node features that ψ and the role score look for.
    pub features: FeatureOptions,
    /// Whether the results hold each method's vectors.
    pub keep_embeddings: bool,
}

/// What comes with a graph, as far as defaults depend on it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Provided {
    /// Whether there are embeddings that were made elsewhere.
    pub embeddings: bool,
    /// Whether there is a table of features.
    pub feature_table: bool,
}

impl CompareOptions {
    /// The plan that these stand for, on a graph that comes with what is `provided`.
    pub fn plan(&self, provided: Provided) -> Result<Plan, Error> {
        let is_score = matches!(self.purpose, Purpose::Score(_));
        let (mut evaluations, only_named) = match &self.purpose {
            Purpose::Compare => (Evaluations::standard(), false),
            Purpose::Measure(evaluations) => (Evaluations::clone(evaluations), false),
            Purpose::Evaluate(evaluations) => {
                (Evaluations::clone(evaluations), provided.embeddings)
            }
            Purpose::Score(psi) => {
                (Evaluations { psi: Some(psi.clone()), ..Evaluations::default() }, true)
            }
        };
        if self.links {
            evaluations.links.get_or_insert_default();
        }
        let mut methods = self.listed_methods().or(only_named.then(Vec::new));
        if self.concatenate {
            methods.get_or_insert_default().push(Grid::One("given".into()));
        }
        let mut features = self.features.clone();
        if is_score && provided.feature_table {
            features.names.get_or_insert_default();
        }
        let plan = Plan {
            methods,
            dimensions: self.dim.clone(),
            seed: self.seed,
            seeds: match &self.seeds {
                None => Vec::new(),
                Some(Seeds::Listed(seeds)) => seeds.clone(),
                Some(Seeds::Count(count)) => {
                    (0..*count).map(|turn| self.seed.wrapping_add(turn.into())).collect()
                }
            },
            features: features.settings(self.seed)?,
            evaluations,
            baselines: self.baselines.unwrap_or(!is_score),
            rank_by: self.rank_by,
            tune: match self.tune {
                None | Some(Tune::Switch(false) | Tune::Budget(0.0)) => None,
                Some(Tune::Switch(true)) => Some(Plan::TUNING_BUDGET),
                Some(Tune::Budget(budget)) => Some(budget),
            },
            keep_embeddings: self.keep_embeddings,
            ..Plan::default()
        };
        plan.validate().map_err(|error| Error::Usage(error.message()))?;
        Ok(plan)
    }

    fn listed_methods(&self) -> Option<Vec<Grid>> {
        let one_by_one = |grid: &Grid| match grid {
            Grid::One(text) => {
                let names =
                    text.split(',').map(str::trim).filter(|name| !["", "none"].contains(name));
                names.map(|name| Grid::One(name.into())).collect()
            }
            other => vec![other.clone()],
        };
        Some(self.methods.as_ref()?.iter().flat_map(one_by_one).collect())
    }
}

/// Embeds a graph with many methods, then scores, ranks and explains the embeddings. The results
/// hold one comparison.
pub fn compare(
    dataset: &Dataset,
    options: &CompareOptions,
    runner: &Runner,
) -> Result<Results, Error> {
    let embeddings = !dataset.embeddings.is_empty();
    let plan =
        options.plan(Provided { embeddings, feature_table: dataset.feature_table.is_some() })?;
    let comparison = runner.compare(dataset, &plan)?;
    Ok(Results::new(plan, vec![comparison]))
}

/// Holds edges out of the graph, so that an embedding made elsewhere never sees them.
pub fn split_links(dataset: &Dataset, links: &Links) -> Result<LinkSplit, Error> {
    Ok(links.split(dataset)?)
}
