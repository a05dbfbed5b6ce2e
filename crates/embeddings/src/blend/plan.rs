//! Shares out the columns, and weighs the blocks, by what the graph shows.
//!
//! The numbers here were set on the validation nodes of public tasks, which docs/methods.md names.

use nodelens_graph_core::limits;
use serde::{Deserialize, Serialize};

use super::BlendBlock;
use super::neighbors::Surroundings;
use crate::{Error, dimension};

/// The most columns when no dimension is asked for.
const USUAL_MOST: usize = 256;
/// By default a learned block has a column for at most every so many nodes.
const NODES_PER_COLUMN: usize = 8;

/// What was measured on the graph.
pub(super) struct Findings {
    /// The nodes that have edges.
    pub nodes: usize,
    /// From 0, for a graph that is as good as random, to 1 for one with clear communities.
    pub community_strength: f64,
    /// The standard deviation of `ln(1 + degree)`.
    pub degree_spread: f64,
    /// The role features that tell nodes apart.
    pub role_features: usize,
    pub attributes: Option<Surroundings>,
}

/// What one block gets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Share {
    pub columns: usize,
    /// The root mean square length of its rows, which is its weight in a distance.
    pub length: f64,
}

impl Share {
    fn new(columns: f64, length: f64) -> Self {
        Self { columns: columns.round() as usize, length }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Plan {
    /// In the order of [`BlendBlock::ALL`].
    shares: [Share; 4],
    /// From 0, if neighbours' attributes are unrelated, to 1 if they clearly agree.
    pub agreement: f64,
}

/// Where `value` lies from `low` to `high`, as a share from 0 to 1.
fn ramp(value: f64, low: f64, high: f64) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// The number that lies at `share` of the way from `from` to `to`.
pub(super) fn between(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

impl Findings {
    /// The most columns that the graph can fill.
    pub fn capacity(&self) -> usize {
        self.capacities().iter().sum()
    }

    fn capacities(&self) -> [usize; 4] {
        let (own, around) = self.attributes.as_ref().map_or((0, 0), |it| (it.width, it.capacity));
        [self.nodes.min(dimension::MOST), self.role_features, own, around]
    }

    fn agreement(&self) -> f64 {
        self.attributes.as_ref().map_or(0.0, |it| ramp(it.correlation, 0.05, 0.3))
    }

    fn role_variety(&self) -> f64 {
        ramp(self.degree_spread, 0.3, 1.0)
    }

    /// The most columns that a block should learn from so few nodes.
    fn affordable(&self) -> f64 {
        (self.nodes / NODES_PER_COLUMN).max(4) as f64
    }

    fn community_share(&self) -> Share {
        let strength = self.community_strength;
        let (wanted, weight) = match self.attributes {
            None => (USUAL_MOST as f64, 1.0),
            Some(_) => {
                // Where attributes agree along edges, labels mostly do too. Where they do not and
                // all nodes look alike, as in a mesh, communities are mere positions.
                let fewest = between(32.0, 112.0, self.role_variety());
                (between(fewest, 176.0, self.agreement()), 0.45)
            }
        };
        // Weak communities still tell something, but only where there are nodes to learn it from.
        let useful = wanted * between(0.25, 1.0, ramp(strength, 0.0, 0.5));
        let affordable = self.affordable() * between(0.25, 1.0, strength * strength);
        Share::new(useful.min(affordable).max(2.0), weight * between(0.2, 1.0, strength))
    }

    fn role_share(&self) -> Share {
        let columns = between(12.0, 22.0, ramp(self.degree_spread, 0.1, 0.5));
        let (length, agreement) = (between(0.2, 1.0, self.role_variety()), self.agreement());
        match self.attributes {
            None if self.nodes < 2000 => Share::new(columns, 0.7 * length),
            None => Share::new(1.5 * columns, 0.7 * length),
            Some(_) => Share::new(
                columns.min(between(22.0, 14.0, agreement)),
                length * between(1.0, 0.3, agreement),
            ),
        }
    }

    fn attribute_share(&self) -> Share {
        let columns = between(80.0, 44.0, self.agreement()).min(2.0 * self.affordable());
        Share::new(columns, between(0.6, 0.35, self.agreement()))
    }

    fn neighbor_share(&self) -> Share {
        if self.attributes.as_ref().is_some_and(|attributes| attributes.is_narrow) {
            return Share::new(80.0, 1.6);
        }
        let columns = between(40.0, 30.0, self.agreement()).min(self.affordable());
        Share::new(columns, between(0.4, 1.0, self.agreement()))
    }

    /// What each block gets when no dimension is asked for.
    fn usual_shares(&self) -> [Share; 4] {
        let mut shares = [
            self.community_share(),
            self.role_share(),
            self.attribute_share(),
            self.neighbor_share(),
        ];
        for (share, capacity) in shares.iter_mut().zip(self.capacities()) {
            share.columns = share.columns.min(capacity);
        }
        let [community, others @ ..] = &mut shares;
        let others: usize = others.iter().map(|share| share.columns).sum();
        community.columns = community.columns.min(USUAL_MOST - others);
        shares
    }

    /// Says what was found, and how many `columns` each block has.
    pub fn notice(&self, columns: impl Fn(BlendBlock) -> usize) -> String {
        let pick = |share: f64, words: [&'static str; 3]| words[((3.0 * share) as usize).min(2)];
        let mut found = vec![
            pick(
                self.community_strength,
                ["hardly any communities", "few or weak communities", "clear communities"],
            ),
            pick(self.role_variety(), ["similar roles", "somewhat varied roles", "varied roles"]),
        ];
        let attributes = [
            "attributes that hardly agree along edges",
            "attributes that agree somewhat along edges",
            "attributes that agree along edges",
        ];
        found.extend(self.attributes.is_some().then(|| pick(self.agreement(), attributes)));
        let blocks = BlendBlock::ALL.into_iter().filter(|&block| columns(block) > 0);
        let shares = Vec::from_iter(
            blocks.map(|block| format!("{} for {}", columns(block), block.subject())),
        );
        format!("the graph has {}, so the blend's columns are {}", listed(&found), listed(&shares))
    }
}

/// "a, b and c".
fn listed(items: &[impl std::borrow::Borrow<str>]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} and {}", first.join(", "), last.borrow())
        }
        _ => items.concat(),
    }
}

impl Plan {
    /// The plan for exactly `dimension` columns, or for as many as suit the graph.
    pub fn new(findings: &Findings, dimension: Option<usize>) -> Self {
        let (usual, agreement) = (findings.usual_shares(), findings.agreement());
        let Some(dimension) = dimension else { return Self { shares: usual, agreement } };
        let (capacities, mut shares) =
            (findings.capacities(), usual.map(|it| Share { columns: 0, ..it }));
        for _ in 0..dimension {
            // Sainte-Laguë's rule. Short of the usual columns, the heavier blocks come first.
            let claim = |block: usize| {
                let (taken, Share { columns, length }) = (shares[block].columns, usual[block]);
                let votes =
                    if taken < columns { (length * columns as f64).sqrt() } else { columns as f64 };
                (taken < capacities[block], taken < columns, votes / (taken as f64 + 0.5))
            };
            let open = (1..shares.len()).filter(|&block| shares[block].columns < capacities[block]);
            let winner =
                open.fold(0, |best, block| if claim(block) > claim(best) { block } else { best });
            shares[winner].columns += 1;
        }
        Self { shares, agreement }
    }

    pub fn share(&self, block: BlendBlock) -> Share {
        self.shares[block as usize]
    }

    /// Refuses a plan whose columns are past the limits, on a graph of so many `nodes`.
    pub fn check(&self, nodes: usize) -> Result<(), Error> {
        let columns = self.shares.iter().fold(0, |sum: usize, it| sum.saturating_add(it.columns));
        limits::check_dimension(columns)?;
        Ok(limits::check_memory(
            format_args!("a blend of {columns} dimensions"),
            20.0 * nodes as f64 * columns as f64,
        )?)
    }
}
