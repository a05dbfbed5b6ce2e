//! ReFeX (Henderson et al., "It's Who You Know", KDD 2011).

use std::collections::{BTreeSet, VecDeque};

use ndarray::{Array2, Zip};
use nodelens_graph_core::{Graph, Monitor};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::{Base, Columns, Feature, triangle_cost};
use super::pruning::{log_bins, survivors};
use crate::{About, Context, Cost, Embedder, Error, Family, Learned, Operation, Trained};

const EGONET: Operation = Operation::new("refex: count an edge in egonets", 60.0);
const AGGREGATE: Operation = Operation::new("refex: sum a feature over an edge", 2.0);
const BIN: Operation = Operation::new("refex: bin a value", 80.0);

/// The most features that are kept unless more are asked for. Pruning alone lets their number
/// double with each generation on large graphs.
const USUAL_MOST: usize = 64;
/// More roles than nodes say nothing, and cost the cube of their number. So many are still cheap.
pub(super) const ALWAYS_POSSIBLE_ROLES: usize = 128;
/// The top of the range of `generations`.
const MOST_GENERATIONS: usize = 16;

choice! {
    /// How ReFeX's counts are reported.
    pub enum FeatureScale {
        /// As `ln(1 + count)`, so that hubs do not drown out the rest.
        Log = "log",
        /// As they are.
        Raw = "raw",
    }
}

settings! {
    /// ReFeX: counts of edges around a node, then their sums and means over its neighbours, again
    /// and again for as long as that tells something new.
    pub struct Refex {
        /// The most rounds of summing and averaging over neighbours.
        generations: usize = 9, in 0..=16;
        /// Whether counts are given as ln(1 + count) or raw.
        scale: FeatureScale = FeatureScale::Log, try ["log", "raw"];
    }
}

/// The features that ReFeX chose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RefexModel {
    features: Vec<Feature>,
}

impl RefexModel {
    /// What each column holds, such as `mean(sum(degree))`.
    pub fn feature_names(&self) -> Vec<String> {
        self.features.iter().map(Feature::to_string).collect()
    }
}

impl Refex {
    /// Chooses features and computes them. With a dimension in the request there are at least that
    /// many, and with `exactly` no more.
    pub(super) fn extract(
        &self,
        graph: &Graph,
        context: &mut Context,
        exactly: bool,
    ) -> Result<(RefexModel, Array2<f64>), Error> {
        let mut columns = Columns::new(graph, context)?;
        let possible = columns.roots.len() * ((2 << self.generations) - 1);
        let why = format!("{} generations hold only so many features", self.generations);
        let most_roles = graph.node_count().max(ALWAYS_POSSIBLE_ROLES);
        let (possible, why) = match exactly || possible <= most_roles {
            true => (possible, why),
            false => (most_roles, format!("{} nodes have no more roles", graph.node_count())),
        };
        let limit = if exactly { Context::dimension } else { Context::dense_dimension };
        let asked = context.wanted_dimension().map(|_| limit(context, possible, &why));
        let (least, most) = match asked.transpose()? {
            Some(asked) if exactly => (asked, asked),
            Some(asked) => (asked, asked.max(USUAL_MOST)),
            None => (1, USUAL_MOST),
        };
        let monitor = &context.request.monitor;
        let mut features = self.grow(&mut columns, most, monitor)?;
        self.fill(&mut features, &columns.roots, least);
        let values = self.values(&mut columns, &features, monitor)?;
        Ok((RefexModel { features }, values))
    }

    /// Computes the features of `model` on any graph.
    pub(super) fn replay(
        &self,
        model: &RefexModel,
        graph: &Graph,
        context: &mut Context,
    ) -> Result<Array2<f64>, Error> {
        let features = &model.features;
        if features.is_empty() || features.iter().any(|f| f.steps.len() > MOST_GENERATIONS) {
            return Err(Error::Model("its list of features is damaged".into()));
        }
        let mut columns = Columns::new(graph, context)?;
        if !features.iter().all(|feature| columns.supports(feature)) {
            return Err(Error::Model("it uses motif counts, which only a mo- method has".into()));
        }
        let uses = |base| features.iter().any(|feature| feature.base == base);
        if !graph.is_directed() && (uses(Base::InDegree) || uses(Base::OutDegree)) {
            context.notice("the model was trained on a directed graph, but this one is undirected");
        }
        if !graph.is_weighted() && uses(Base::Neighbors) {
            context.notice("the model was trained on a weighted graph, but this one is unweighted");
        }
        self.values(&mut columns, features, &context.request.monitor)
    }

    /// The features that survive their own generation, oldest first, up to `most`.
    fn grow(
        &self,
        columns: &mut Columns,
        most: usize,
        monitor: &Monitor,
    ) -> Result<Vec<Feature>, Error> {
        let stage = monitor.stage("growing features", self.generations + 1);
        let (mut kept, mut working) = (Vec::new(), Vec::new());
        let mut candidates = columns.roots.clone();
        for generation in 0..=self.generations {
            columns.compute(&candidates, monitor)?;
            working.par_extend(candidates.into_par_iter().map(|feature| {
                let bins = log_bins(columns.get(&feature));
                (feature, bins)
            }));
            let bins: Vec<_> = working.iter().map(|(_, bins)| &bins[..]).collect();
            let mut survives = survivors(&bins, generation).into_iter();
            working.retain(|_| survives.next() == Some(true));

            let new = working.iter().map(|(f, _)| f).filter(|f| f.steps.len() == generation);
            candidates = new.clone().flat_map(Feature::children).collect();
            kept.extend(new.cloned());
            stage.advance(1)?;
            if candidates.is_empty() || kept.len() >= most {
                break;
            }
        }
        kept.truncate(most);
        Ok(kept)
    }

    /// Takes pruned features back, oldest first, until there are `least`. Those that stem from a
    /// pruned base feature come last, since they tend to be mere copies.
    fn fill(&self, features: &mut Vec<Feature>, roots: &[Feature], least: usize) {
        let taken = BTreeSet::from_iter(features.clone());
        let (kept, pruned): (VecDeque<_>, VecDeque<_>) =
            roots.iter().cloned().partition(|root| taken.contains(root));
        for mut queue in [kept, pruned] {
            while features.len() < least
                && let Some(feature) = queue.pop_front()
            {
                if feature.steps.len() < self.generations {
                    queue.extend(feature.children());
                }
                if !taken.contains(&feature) {
                    features.push(feature);
                }
            }
        }
    }

    fn values(
        &self,
        columns: &mut Columns,
        features: &[Feature],
        monitor: &Monitor,
    ) -> Result<Array2<f64>, Error> {
        columns.compute(features, monitor)?;
        let columns: Vec<_> = features.iter().map(|feature| columns.get(feature)).collect();
        let mut values = Array2::zeros((columns[0].len(), columns.len()));
        Zip::indexed(&mut values).par_for_each(|(node, at), value| {
            *value = match self.scale {
                FeatureScale::Log => columns[at][node].ln_1p(),
                FeatureScale::Raw => columns[at][node],
            }
        });
        Ok(values)
    }
}

impl Embedder for Refex {
    fn about(&self) -> About {
        About {
            name: "refex",
            title: "ReFeX",
            family: Family::Structural,
            captures: "edge counts around a node, summed and averaged over its neighbours",
            ignores_weights: None,
            uses_direction: true,
            walks: false,
            default_dimension: None,
            input_features: &["degree", "neighbor-degree"],
            has_model: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let (nodes, edges) = (graph.node_count() as f64, graph.edge_count() as f64);
        triangle_cost(graph) + EGONET * edges + (AGGREGATE * edges + BIN * nodes) * dimension as f64
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        match context.learned {
            Some(Learned::Refex(model)) => return Ok(self.replay(model, graph, context)?.into()),
            Some(_) => return Err(Error::Model("refex did not make it".into())),
            None => {}
        }
        let (model, vectors) = self.extract(graph, context, true)?;
        let learned = context.request.keep_model.then_some(Learned::Refex(model));
        Ok(Trained { learned, ..vectors.into() })
    }
}
