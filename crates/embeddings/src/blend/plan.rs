//! Shares out the columns, and weighs the blocks, by what the graph shows.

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

    /// What each block gets when no dimension is asked for.
    fn usual_shares(&self) -> [Share; 4] {
        let (agreement, variety) = (self.agreement(), self.role_variety());
        let affordable = (self.nodes / NODES_PER_COLUMN).max(4) as f64;
        let mut community = (USUAL_MOST as f64, between(0.2, 1.0, self.community_strength));
        let mut role =
            (between(12.0, 22.0, ramp(self.degree_spread, 0.1, 0.5)), between(0.2, 1.0, variety));
        let (mut own, mut around) = ((0.0, 0.0), (0.0, 0.0));
        match &self.attributes {
            None => role = (role.0 * if self.nodes < 2000 { 1.0 } else { 1.5 }, 0.7 * role.1),
            Some(attributes) => {
                // If attributes agree along edges, labels mostly do too. Smoothed attributes then
                // say most, and communities are worth their columns.
                community = (between(64.0, 176.0, agreement), 0.45 * community.1);
                role = (
                    role.0.min(between(22.0, 14.0, agreement)),
                    role.1 * between(1.0, 0.3, agreement),
                );
                own = (
                    between(80.0, 44.0, agreement).min(2.0 * affordable),
                    between(0.6, 0.35, agreement),
                );
                around = match attributes.is_narrow {
                    true => (80.0, 1.6),
                    false => (
                        between(40.0, 30.0, agreement).min(affordable),
                        between(0.4, 1.0, agreement),
                    ),
                };
            }
        }
        community.0 = (community.0.min(affordable)
            * between(0.25, 1.0, self.community_strength.powi(2)))
        .max(2.0);

        let mut shares = [community, role, own, around]
            .map(|(columns, length)| Share { columns: columns.round() as usize, length });
        for (share, capacity) in shares.iter_mut().zip(self.capacities()) {
            share.columns = share.columns.min(capacity);
        }
        let others: usize = shares[1..].iter().map(|share| share.columns).sum();
        shares[0].columns = shares[0].columns.min(USUAL_MOST - others);
        shares
    }

    /// Says what was found, and how many `columns` each block has.
    pub fn notice(&self, columns: impl Fn(BlendBlock) -> usize) -> String {
        let pick = |share: f64, words: [&'static str; 3]| words[((3.0 * share) as usize).min(2)];
        let mut found = vec![
            pick(
                self.community_strength,
                ["hardly any communities", "weak communities", "clear communities"],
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

    /// Refuses a saved plan whose columns are past the limits, on a graph of so many `nodes`.
    pub fn check(&self, nodes: usize) -> Result<(), Error> {
        let columns = self.shares.iter().fold(0, |sum: usize, it| sum.saturating_add(it.columns));
        limits::check_dimension(columns)?;
        Ok(limits::check_memory("the blend", 16.0 * nodes as f64 * columns as f64)?)
    }
}
