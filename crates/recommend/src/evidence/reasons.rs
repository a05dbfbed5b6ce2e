//! Why a link is recommended, in terms that a user can check in the graph.

use std::fmt::{Display, Write};

use nodelens_graph_core::wording::count;
use nodelens_numerics::nearest::Scored;

use super::{Evidence, Scout};
use crate::features::{Feature, Row};

/// Attributes are named as the reason from this cosine on.
const ALIKE: f32 = 0.5;

/// Some nodes: how many, and the two that say most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Witnesses {
    /// How many there are.
    pub count: usize,
    /// Up to two of them.
    pub examples: [Option<u32>; 2],
}

impl Witnesses {
    fn of(mut nodes: impl Iterator<Item = u32>) -> Option<Self> {
        let examples = [Some(nodes.next()?), nodes.next()];
        Some(Self { count: examples.iter().flatten().count() + nodes.count(), examples })
    }
}

/// The plainest evidence for a link. The score weighs much else besides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The target links to the source already.
    LinksBack,
    /// The two have these neighbours in common. The examples have the fewest edges.
    CommonNeighbors(Witnesses),
    /// These nodes link to the target, and their neighbours are much like the source's.
    Peers(Witnesses),
    /// These nodes link to the target, and their attributes are much like the source's.
    AttributePeers(Witnesses),
    /// The two have similar attributes.
    SimilarAttributes,
    /// Short walks lead from the source to the target.
    Nearby,
    /// Nothing speaks for it but that so many nodes link to the target.
    Popular(usize),
    /// The pair that was asked about is an edge.
    Existing,
    /// The pair that was asked about is a loop, or lies on one side.
    Impossible,
}

impl Reason {
    /// The reason in words, with the `name` of each node.
    pub fn worded<N: Display>(self, name: impl Fn(u32) -> N) -> String {
        let (witnesses, mut text) = match self {
            Self::CommonNeighbors(all) => (all, count(all.count, "common neighbour")),
            Self::Peers(all) => (all, linked_from(all, "neighbours")),
            Self::AttributePeers(all) => (all, linked_from(all, "attributes")),
            Self::LinksBack => return "the target links to the source".into(),
            Self::SimilarAttributes => return "similar attributes".into(),
            Self::Nearby => return "a few steps apart".into(),
            Self::Popular(edges) => return format!("the target has {}", count(edges, "link")),
            Self::Existing => return "already an edge".into(),
            Self::Impossible => return "cannot be an edge".into(),
        };
        let mut joint = if witnesses.count > 2 { ", among them " } else { ": " };
        for example in witnesses.examples.into_iter().flatten() {
            write!(text, "{joint}{}", name(example)).expect("a string takes any text");
            joint = " and ";
        }
        text
    }
}

fn linked_from(witnesses: Witnesses, shared: &str) -> String {
    format!("linked from {} with similar {shared}", count(witnesses.count, "node"))
}

impl Scout<'_> {
    /// Why the source might link to `target`, which `row` describes.
    pub fn reason(&self, target: u32, row: &Row) -> Reason {
        let links = &self.evidence.links;
        let voters = |peers: &[Scored]| {
            let peers = peers.iter().filter(|peer| peer.score > 0.0).map(|peer| peer.item);
            Witnesses::of(peers.filter(|&peer| links.has_edge(peer, target)))
        };
        let by_attributes = || voters(&self.attribute_peers).map(Reason::AttributePeers);
        (row[Feature::Reverse] > 0.0)
            .then_some(Reason::LinksBack)
            .or_else(|| self.common_neighbors(target).map(Reason::CommonNeighbors))
            .or_else(|| voters(&self.peers).map(Reason::Peers))
            .or_else(by_attributes)
            .or((row[Feature::OwnAttributes] > ALIKE).then_some(Reason::SimilarAttributes))
            .or((row[Feature::PageRank] + row[Feature::Cycles] > 0.0).then_some(Reason::Nearby))
            .unwrap_or(Reason::Popular(links.incoming().degree(target)))
    }

    /// All of them, whatever the budget left out of the features.
    fn common_neighbors(&self, target: u32) -> Option<Witnesses> {
        let Evidence { plain, ends, .. } = self.evidence;
        if ends.sides.is_some() {
            return None;
        }
        let mut common = if self.closing.is_complete() {
            Vec::from_iter(self.closing.common_neighbors(target).map(|common| common.node))
        } else {
            let mut lists = [self.source, target].map(|node| plain.neighbors(node));
            lists.sort_by_key(|list| list.len());
            Vec::from_iter(lists[0].iter().copied().filter(|v| lists[1].binary_search(v).is_ok()))
        };
        common.sort_unstable_by_key(|&node| (plain.degree(node), node));
        Witnesses::of(common.into_iter())
    }
}
