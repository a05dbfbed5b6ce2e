//! The community score: how well a model reads a node's community off an embedding.
//!
//! Communities are found at several resolutions. A linear discriminant predicts each division on
//! nodes that it has not seen, and is credited with its accuracy beyond that of always naming the
//! largest community.

use nodelens_graph_core::{
    Classes, Graph, LabelValues, Labels, Message, Monitor, NodeIds, NodeTable,
};
use nodelens_node_features::communities::{LeidenParams, numbered_by_size};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{check_at_least, check_range, check_rows};
use crate::intervals::{Jackknife, Repeated, SHARE, TestSets};
use crate::splits::{Splits, Splitter};
use crate::tasks::{TaskParams, run::Run};
use crate::{Error, Scope};

/// Only the largest communities are probed, and none with fewer nodes than this.
const MOST_COMMUNITIES: usize = 64;
const FEWEST_MEMBERS: usize = 3;
const TRAIN: f64 = 0.7;

/// Settings for the community score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommunityParams {
    /// The resolutions at which communities are found.
    pub resolutions: Vec<f64>,
    /// The random splits at each resolution.
    pub repeats: usize,
    /// The most nodes in a split. On a larger graph, each split draws its own.
    pub max_nodes: usize,
    /// Seeds the communities and the splits.
    pub seed: u64,
}

impl Default for CommunityParams {
    fn default() -> Self {
        Self { resolutions: vec![1.0, 3.0], repeats: 3, max_nodes: 4000, seed: 0 }
    }
}

/// Communities and splits of their nodes, the same for every embedding that they score.
#[derive(Debug, Clone)]
pub struct CommunityProbe {
    ids: NodeIds,
    divisions: Vec<Division>,
    repeats: usize,
    /// What a user should know about the graph.
    pub notices: Vec<Message>,
}

#[derive(Debug, Clone)]
struct Division {
    labels: Labels,
    splits: Splits,
    /// The accuracy of always naming the largest community.
    chance: f64,
}

impl CommunityParams {
    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("resolutions", self.resolutions.len(), 1, 20)?;
        for &resolution in &self.resolutions {
            LeidenParams { resolution, seed: 0 }.validate()?;
        }
        check_range("repeats", self.repeats, 1, 1000)?;
        check_at_least("max_nodes", self.max_nodes, 10)
    }

    /// Prepares `graph`, with the `given` community of each node or else with detected ones.
    pub fn prepare(
        &self,
        graph: &Graph,
        given: Option<&[u32]>,
        monitor: &Monitor,
    ) -> Result<CommunityProbe, Error> {
        self.validate()?;
        let find = |&resolution: &f64| {
            Ok(LeidenParams { resolution, seed: self.seed }.fit(graph, monitor)?.of_node)
        };
        let found: Vec<Vec<u32>> = match given {
            Some(given) if given.len() != graph.node_count() => {
                return Err(Error::RowCount { rows: given.len(), nodes: graph.node_count() });
            }
            Some(given) => vec![numbered_by_size(given)],
            None => self.resolutions.par_iter().map(find).collect::<Result<_, Error>>()?,
        };
        let divisions = found.iter().filter_map(|of_node| self.division(of_node).transpose());
        let divisions: Vec<Division> = divisions.collect::<Result<_, _>>()?;
        let notice = "every community score is 0, as the graph does not have two communities";
        let notices = Vec::from_iter(divisions.is_empty().then(|| notice.into()));
        Ok(CommunityProbe { ids: graph.ids().clone(), divisions, repeats: self.repeats, notices })
    }

    /// Splits the members of the largest communities, if there are two.
    fn division(&self, of_node: &[u32]) -> Result<Option<Division>, Error> {
        let mut sizes = vec![0; MOST_COMMUNITIES];
        of_node
            .iter()
            .for_each(|&own| sizes.get_mut(own as usize).into_iter().for_each(|size| *size += 1));
        sizes.retain(|&size| size >= FEWEST_MEMBERS);
        if sizes.len() < 2 {
            return Ok(None);
        }
        let members = (0..).zip(of_node).filter(|&(_, &own)| (own as usize) < sizes.len());
        let (nodes, strata): (Vec<u32>, Vec<u32>) = members.unzip();
        let Self { repeats, max_nodes, seed, .. } = *self;
        let splitter = Splitter { train: TRAIN, validation: 0.0, max_nodes, repeats, seed };
        let splits = splitter.splits(of_node.len(), &nodes, &strata, Scope::All)?;
        let classes = Classes {
            names: (0..sizes.len()).map(|community| format!("{community:02}")).collect(),
            of_node: strata.iter().map(|&own| vec![own]).collect(),
        };
        let chance = sizes[0] as f64 / nodes.len() as f64;
        let labels =
            Labels { name: "community".into(), nodes, values: LabelValues::Classes(classes) };
        Ok(Some(Division { labels, splits, chance }))
    }
}

impl CommunityProbe {
    /// The community score of `embedding` in each split, from 0 to 1, where higher is better.
    pub fn score(&self, embedding: &NodeTable, monitor: &Monitor) -> Result<Repeated, Error> {
        check_rows(&self.ids, embedding)?;
        let stage = monitor.stage("community score", self.repeats);
        let splits = (0..self.repeats).into_par_iter().map(|repeat| {
            let scores = self.divisions.par_iter().map(|it| it.probe(embedding, repeat, monitor));
            let scores: Vec<Jackknife> = scores.collect::<Result<_, _>>()?;
            stage.advance(1)?;
            Ok(scores.into_iter().sum::<Jackknife>() * (self.divisions.len().max(1) as f64).recip())
        });
        let splits: Vec<Jackknife> = splits.collect::<Result<_, Error>>()?;
        let test_sets = self.divisions.first().map(|division| division.splits.test_sets);
        Ok(Repeated::of_splits(
            &splits,
            test_sets.unwrap_or(TestSets::fixed(self.ids.len())),
            SHARE,
        ))
    }
}

impl Division {
    fn probe(
        &self,
        embedding: &NodeTable,
        repeat: usize,
        monitor: &Monitor,
    ) -> Result<Jackknife, Error> {
        let classes = self.labels.single_classes().expect("a node has one community");
        let split = &self.splits.each[repeat];
        let run = Run::new(TaskParams::default(), embedding, &self.labels, split, monitor)?;
        let accuracy = run.choose_classes(classes, &run.discriminant_scores(classes)?).accuracy;
        Ok(accuracy.map(|accuracy| ((accuracy - self.chance) / (1.0 - self.chance)).max(0.0)))
    }
}
