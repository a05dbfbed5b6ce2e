//! Nodes that are unlike others with about as many edges, and why.
//!
//! Each test puts one measure on a scale where its scatter is about even. A node's score in it is
//! its distance from the median of its peers, in units of their spread on that side of the median.

use nodelens_graph_core::Dataset;
use nodelens_graph_core::wording::{amount, count, percent};
use nodelens_numerics::stats;
use nodelens_results::groups::{Groups, Measure, NamedNode, UnusualNode};
use rayon::prelude::*;

use crate::measures::{Measures, log};
use crate::selection::{among, highest, median, quantile};

const LISTED: usize = 10;
/// So many of those may have the same kind of reason.
const LISTED_ALIKE: usize = 5;
/// The number of peers, in the smallest and in larger graphs.
const FEWEST_PEERS: usize = 8;
const ENOUGH_PEERS: usize = 30;
/// Peers span at least this factor in their numbers of edges.
const SPAN: f64 = 1.2;
/// A share of the shortest paths matters from this many times the mean share on.
const SLIGHT_PATHS: f64 = 8.0;
/// The 90th percentile of a normal distribution, in standard deviations.
const DECILE: f64 = 1.2816;

pub(crate) struct Unusual {
    pub scores: Vec<f64>,
    pub reasons: Vec<(u32, String)>,
    pub listed: Vec<UnusualNode>,
}

#[derive(Clone, Copy, PartialEq)]
enum Test {
    /// The share of shortest paths. Shares well below `slight` are all alike.
    Paths {
        slight: f64,
    },
    Of(Measure),
}

/// A node's result in one test.
#[derive(Clone, Copy)]
struct Finding {
    test: Test,
    score: f64,
    value: f64,
    usual: f64,
}

impl Test {
    fn scaled(self, value: f64) -> f64 {
        match self {
            Self::Paths { slight } => log(value + slight),
            Self::Of(measure) if measure.is_share() => value.clamp(0.0, 1.0).sqrt().asin(),
            Self::Of(_) => log(value),
        }
    }

    /// The power of the number of edges that the measure is expected to grow with.
    fn growth(self) -> f64 {
        if matches!(self, Self::Paths { .. }) { 1.5 } else { 0.0 }
    }

    /// Peers may be all alike, and yet a small step from them is no surprise: least of all in a
    /// mean over few edges.
    fn least_spread(self, edges: f64) -> f64 {
        match self {
            Self::Paths { .. } => 0.25,
            Self::Of(Measure::Edges) => 0.8,
            Self::Of(measure) if measure.is_share() => 0.1 + 0.6 / edges.sqrt(),
            Self::Of(Measure::NeighborEdges) => 0.3 + 2.0 / edges.sqrt(),
            Self::Of(_) => 0.3 + 1.2 / edges.sqrt(),
        }
    }

    /// Whether it is worth a mention that the value is high, or else low.
    fn counts(self, is_high: bool) -> bool {
        match self {
            Self::Paths { .. } | Self::Of(Measure::Edges) => is_high,
            Self::Of(Measure::NeighborEdges) => !is_high,
            Self::Of(_) => true,
        }
    }

    /// The finding for each of some `peers`.
    fn run(self, peers: &[u32], values: &[f64], edges: &[f64]) -> Vec<Finding> {
        let (middle, middle_edges) = (median(among(values, peers)), median(among(edges, peers)));
        let usual = |edges: f64| middle * (edges / middle_edges).powf(self.growth());
        let own = || among(values, peers).zip(among(edges, peers));
        let gaps = own().map(|(value, edges)| self.scaled(value) - self.scaled(usual(edges)));
        let gaps = Vec::from_iter(gaps);
        let spreads = [0.1, 0.9].map(|share| quantile(gaps.iter().copied(), share).abs() / DECILE);
        let finding = |((value, edges), &gap): ((f64, f64), &f64)| {
            let spread = spreads[usize::from(gap > 0.0)].max(self.least_spread(edges));
            let score = if self.counts(gap > 0.0) { gap.abs() / spread } else { 0.0 };
            Finding { test: self, score, value, usual: usual(edges) }
        };
        own().zip(&gaps).map(finding).collect()
    }
}

impl Finding {
    fn reason(&self, edges: usize) -> String {
        let Self { test, value, usual, .. } = *self;
        let (edges, only) =
            (count(edges, "edge"), if 0.0 < value && value < usual { "only " } else { "" });
        let Test::Of(measure) = test else {
            let (value, usual) = (percent(value), percent(usual));
            return format!("{edges}, but on {value} of all shortest paths (usual: {usual})");
        };
        let shown = measure.show(value);
        let surprise = match measure {
            Measure::Edges => return format!("{edges}, where the median is {}", amount(usual)),
            Measure::NeighborEdges if shown == "1" => "its neighbours average only 1 edge".into(),
            Measure::NeighborEdges => format!("its neighbours average only {shown} edges"),
            Measure::Clustering => {
                format!("{only}{shown} of the pairs of its neighbours are linked")
            }
            Measure::Outgoing => format!("{only}{shown} of them are outgoing"),
            Measure::Weight => format!("the mean weight is {only}{shown}"),
        };
        format!("{edges}, but {surprise} (usual: {})", measure.show(usual))
    }
}

/// Cuts `nodes`, which are sorted by their `edges`, into runs of peers. Equal nodes stay together.
fn bands<'a>(mut nodes: &'a [u32], edges: &[f64]) -> Vec<&'a [u32]> {
    let (fewest, mut bands) = ((nodes.len() / 4).clamp(FEWEST_PEERS, ENOUGH_PEERS), Vec::new());
    while nodes.len() >= fewest {
        let top = edges[nodes[fewest - 1] as usize].max(SPAN * edges[nodes[0] as usize]);
        let end = nodes.partition_point(|&node| edges[node as usize] <= top);
        let (band, rest) =
            nodes.split_at(if nodes.len() - end < fewest { nodes.len() } else { end });
        bands.push(band);
        nodes = rest;
    }
    bands
}

/// Scores every node by the test that it stands out in most.
pub(crate) fn find(dataset: &Dataset, measures: &Measures) -> Unusual {
    let edges = measures.edges();
    // In a sample, the paths from one source may all pass through its neighbour.
    let one_source = measures.sources.map_or(0.0, |sources| 1.0 / sources as f64);
    let slight = SLIGHT_PATHS * stats::mean(&measures.paths) + one_source;
    let mut tests = vec![(Test::Paths { slight }, &measures.paths)];
    tests.extend(measures.columns.iter().map(|(measure, values)| (Test::Of(*measure), values)));

    let mut best: Vec<Option<Finding>> = vec![None; edges.len()];
    for side in measures.sides.iter().filter(|side| side.len() >= FEWEST_PEERS) {
        let mut side = side.clone();
        side.sort_by_key(|&node| edges[node as usize] as u64);
        let (bands, whole) = (bands(&side, edges), [&side[..]]);
        for &(test, values) in &tests {
            let peers = if test == Test::Of(Measure::Edges) { &whole[..] } else { &bands };
            let found: Vec<_> = peers.par_iter().map(|it| test.run(it, values, edges)).collect();
            for (&node, finding) in side.iter().zip(found.into_iter().flatten()) {
                if finding.score > best[node as usize].map_or(0.0, |best| best.score) {
                    best[node as usize] = Some(finding);
                }
            }
        }
    }

    let rounded = |it: &Option<Finding>| it.map_or(0.0, |it| (100.0 * it.score).round() / 100.0);
    let scores = Vec::from_iter(best.iter().map(rounded));
    let (graph, score) = (&dataset.graph, |node: u32| scores[node as usize]);
    let unusual = Vec::from_iter(graph.nodes().filter(|&node| score(node) >= Groups::UNUSUAL));
    let finding = |node: u32| best[node as usize].expect("a score comes from a finding");
    let reason = |node: u32| finding(node).reason(graph.degree(node));
    let candidates = tests.iter().flat_map(|&(test, _)| {
        let alike = unusual.iter().copied().filter(|&node| finding(node).test == test);
        highest(&Vec::from_iter(alike), LISTED_ALIKE, score)
    });
    let listed = highest(&Vec::from_iter(candidates), LISTED, score).into_iter().map(|node| {
        UnusualNode { node: NamedNode::of(dataset, node), score: score(node), reason: reason(node) }
    });
    let reasons = unusual.iter().map(|&node| (node, reason(node))).collect();
    Unusual { listed: listed.collect(), reasons, scores }
}
