//! Repeated, stratified splits of nodes into training, validation and test sets.

use nodelens_numerics::random::{self, Stream};
use rand::seq::SliceRandom;

use crate::Error;
use crate::error::check_nodes;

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
    /// These nodes are the test set of every split, and all others are for training.
    Reserved(&'a [u32]),
}

/// One split, as positions among the candidates.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Split {
    pub train: Vec<u32>,
    pub validation: Vec<u32>,
    pub test: Vec<u32>,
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
    ) -> Result<Vec<Split>, Error> {
        let mut is_listed = vec![false; nodes];
        if let Scope::Within(listed) | Scope::Reserved(listed) = scope {
            check_nodes(listed, nodes)?;
            listed.iter().for_each(|&node| is_listed[node as usize] = true);
        }
        let (listed, others): (Vec<u32>, Vec<u32>) = (0..candidates.len() as u32)
            .partition(|&at| is_listed[candidates[at as usize] as usize]);
        let split = |repeat: usize| {
            let rng = &mut random::stream(self.seed, &[repeat as u64]);
            let pool = if let Scope::Within(_) = scope { &listed } else { &others };
            let mut train = interleaved(pool, strata, self.max_nodes, rng);
            let known = self.train + self.validation;
            let test = match scope {
                Scope::Reserved(_) => interleaved(&listed, strata, self.max_nodes, rng),
                _ => split_after(&mut train, known),
            };
            let validation = split_after(&mut train, self.train / known);
            Split { train, validation, test }
        };
        Ok((0..self.repeats).map(split).collect())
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
        for split in SPLITTER.splits(200, &nodes, &strata, Scope::All).unwrap() {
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
        let splits = |scope| SPLITTER.splits(50, &nodes, &[0; 50], scope).unwrap();
        for split in splits(Scope::Within(search)) {
            assert!([split.train, split.validation, split.test].concat().iter().all(|&v| v < 40));
        }
        for split in splits(Scope::Reserved(reserved)) {
            assert!(split.test.len() == 10 && split.test.iter().all(|&node| node >= 40));
            assert!([split.train, split.validation].concat().iter().all(|&node| node < 40));
        }
    }
}
