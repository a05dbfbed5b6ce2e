//! Repeated, stratified splits of nodes into training, validation and test sets.

use nodelens_graph_core::NodeSplit;
use nodelens_numerics::random::{self, Stream};
use rand::seq::SliceRandom;

use crate::Error;
use crate::error::check_nodes;
use crate::intervals::TestSets;

/// The nodes that probes and tasks may use.
///
/// To tune settings honestly, compare them [`Within`](Self::Within) some nodes, and score the
/// winner once with the others [`Reserved`](Self::Reserved).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub enum Scope<'a> {
    /// Every node.
    #[default]
    All,
    /// Only these nodes, for training and for testing.
    Within(&'a [u32]),
    /// These nodes are the test set of every split, and all others are for training. They should be
    /// spread evenly over the labels.
    Reserved(&'a [u32]),
    /// The user's own split. If it has no validation nodes, they are drawn from its training nodes.
    Given(&'a NodeSplit),
}

/// One split, as positions among the candidates.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Split {
    pub train: Vec<u32>,
    pub validation: Vec<u32>,
    pub test: Vec<u32>,
}

/// The splits of one evaluation.
#[derive(Debug, Clone)]
pub(crate) struct Splits {
    pub each: Vec<Split>,
    pub test_sets: TestSets,
}

/// How to split. The test set takes the share that is left.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Splitter {
    pub train: f64,
    pub validation: f64,
    /// Each split draws at most this many nodes afresh.
    pub max_nodes: usize,
    pub repeats: usize,
    pub seed: u64,
}

impl Splitter {
    /// Splits the `candidates`, which are among `nodes` nodes and each have a stratum.
    pub fn splits(
        &self,
        nodes: usize,
        candidates: &[u32],
        strata: &[u32],
        scope: Scope,
    ) -> Result<Splits, Error> {
        let partition = |listed: &[u32]| -> Result<(Vec<u32>, Vec<u32>), Error> {
            check_nodes(listed, nodes)?;
            let mut is_listed = vec![false; nodes];
            listed.iter().for_each(|&node| is_listed[node as usize] = true);
            Ok((0..candidates.len() as u32)
                .partition(|&at| is_listed[candidates[at as usize] as usize]))
        };
        let (pool, validation, test) = match scope {
            Scope::All => (partition(&[])?.1, Vec::new(), None),
            Scope::Within(listed) => (partition(listed)?.0, Vec::new(), None),
            Scope::Reserved(listed) => {
                let (listed, others) = partition(listed)?;
                (others, Vec::new(), Some(listed))
            }
            Scope::Given(NodeSplit { train, validation, test }) => {
                (partition(train)?.0, partition(validation)?.0, Some(partition(test)?.0))
            }
        };
        let split = |repeat: usize| {
            let rng = &mut random::stream(self.seed, &[repeat as u64]);
            let mut train = interleaved(&pool, strata, self.max_nodes, rng);
            let known = self.train + self.validation;
            let test = match &test {
                Some(test) => interleaved(test, strata, self.max_nodes, rng),
                None => split_after(&mut train, known),
            };
            let validation = match &validation[..] {
                [] => split_after(&mut train, self.train / known),
                given => interleaved(given, strata, self.max_nodes, rng),
            };
            Split { train, validation, test }
        };
        let is_fixed = !validation.is_empty() && pool.len() <= self.max_nodes;
        let each: Vec<Split> = (0..if is_fixed { 1 } else { self.repeats }).map(split).collect();

        let mut is_tested = vec![false; candidates.len()];
        each.iter().flat_map(|split| &split.test).for_each(|&at| is_tested[at as usize] = true);
        let tested = is_tested.into_iter().filter(|&is_tested| is_tested).count();
        let test_sets = TestSets { tested, per_split: each[0].test.len(), overlap: test.is_none() };
        Ok(Splits { each, test_sets })
    }
}

/// Up to `count` of the nodes `0..nodes`, in increasing order.
pub(crate) fn sample_nodes(nodes: usize, count: usize, seed: u64) -> Vec<u32> {
    let sample = random::distinct(&mut random::stream(seed, &[]), nodes, count);
    sample.into_iter().map(|node| node as u32).collect()
}

/// Keeps the first `share` of `items`, and returns the rest.
fn split_after(items: &mut Vec<u32>, share: f64) -> Vec<u32> {
    items.split_off((share * items.len() as f64).round() as usize)
}

/// Up to `count` of `pool`, in a random order along which every stratum is evenly spread.
fn interleaved(pool: &[u32], strata: &[u32], count: usize, rng: &mut Stream) -> Vec<u32> {
    let mut drawn: Vec<u32> = pool.choose_multiple(rng, count).copied().collect();
    drawn.sort_by_key(|&at| strata[at as usize]);
    let mut placed = Vec::with_capacity(drawn.len());
    for stratum in drawn.chunk_by(|&a, &b| strata[a as usize] == strata[b as usize]) {
        let (offset, size) = (random::unit(rng), stratum.len() as f64);
        placed.extend(
            stratum.iter().zip(0..).map(|(&at, rank)| ((f64::from(rank) + offset) / size, at)),
        );
    }
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    placed.into_iter().map(|(_, at)| at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPLITTER: Splitter =
        Splitter { train: 0.6, validation: 0.1, max_nodes: 999, repeats: 5, seed: 0 };

    #[test]
    fn every_part_has_its_share_of_every_stratum() {
        let nodes = Vec::from_iter(0..200);
        let strata: Vec<u32> = nodes.iter().map(|node| u32::from(node % 10 == 0)).collect();
        for split in SPLITTER.splits(200, &nodes, &strata, Scope::All).unwrap().each {
            let parts = [split.train, split.validation, split.test];
            assert_eq!(parts.each_ref().map(Vec::len), [120, 20, 60]);
            let rare = |part: &Vec<u32>| part.iter().filter(|&node| node % 10 == 0).count();
            assert_eq!(parts.each_ref().map(rare), [12, 2, 6]);
            let mut all = parts.concat();
            all.sort_unstable();
            assert_eq!(all, nodes);
        }
    }

    #[test]
    fn reserved_nodes_are_only_ever_tested() {
        let nodes = Vec::from_iter(0..50);
        let (search, reserved) = nodes.split_at(40);
        let splits = |scope| SPLITTER.splits(50, &nodes, &[0; 50], scope).unwrap().each;
        for split in splits(Scope::Within(search)) {
            assert!([split.train, split.validation, split.test].concat().iter().all(|&v| v < 40));
        }
        for split in splits(Scope::Reserved(reserved)) {
            assert!(split.test.len() == 10 && split.test.iter().all(|&node| node >= 40));
            assert!([split.train, split.validation].concat().iter().all(|&node| node < 40));
        }
    }
}
