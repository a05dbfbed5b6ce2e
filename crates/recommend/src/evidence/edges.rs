//! The direction, weight and time of each edge, arranged for the arcs of the undirected graph.

use nodelens_graph_core::Graph;
use nodelens_numerics::stats;

use super::Known;

/// An edge counts for 1 / e as much if this share of all edges is newer.
const RECENT: f64 = 0.15;
/// The same for the very latest edges, which show a trend.
const LATEST: f64 = 0.03;

/// What is known of one arc. Weights and times go by rank, so their units do not matter.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ArcFacts {
    /// Whether an edge runs along the arc, and whether one runs against it.
    pub along: bool,
    pub against: bool,
    /// From 0 to 1, or 0 in a graph without weights.
    pub heavy: f32,
    /// From 0 to 1, or 0 in a graph without times.
    pub recent: f32,
}

/// Sums over the edges of one node.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Activity {
    pub heavy: f32,
    pub recent: f32,
    pub latest: f32,
}

/// The lists are empty if the graph has no direction, weights or times.
#[derive(Default)]
pub(super) struct EdgeFacts {
    pub arcs: Vec<ArcFacts>,
    pub nodes: Vec<Activity>,
    /// If there are times, the targets by how many of the latest edges they have.
    pub trending: Vec<u32>,
}

/// The share of `values` that lie above each.
fn shares_above(values: &[f64]) -> Vec<f64> {
    stats::ranks(values).iter().map(|rank| 1.0 - rank / (values.len() + 1) as f64).collect()
}

impl EdgeFacts {
    pub fn of(Known { graph, times, .. }: &Known, plain: &Graph, targets: &[u32]) -> Self {
        if !graph.is_directed() && !graph.is_weighted() && times.is_none() {
            return Self::default();
        }
        let weights =
            graph.is_weighted().then(|| Vec::from_iter(graph.edges().map(|it| it.weight)));
        let [heavier, newer] = [&weights, times].map(|values| values.as_deref().map(shares_above));
        let mut arcs = vec![ArcFacts::default(); plain.outgoing().targets().len()];
        let mut nodes = vec![Activity::default(); plain.node_count()];
        for (number, edge) in graph.edges().enumerate() {
            let heavy =
                heavier.as_ref().map_or(0.0, |shares| (1.0 - shares[number]).powi(2) as f32);
            let [recent, latest] = [RECENT, LATEST].map(|span| {
                newer.as_ref().map_or(0.0, |shares| (-shares[number] / span).exp() as f32)
            });
            for (from, to) in [(edge.source, edge.target), (edge.target, edge.source)] {
                let arc = &mut arcs[plain.outgoing().find_arc(from, to).expect("it is an edge")];
                arc.along |= graph.is_directed() && from == edge.source;
                arc.against |= graph.is_directed() && from == edge.target;
                (arc.heavy, arc.recent) = (arc.heavy.max(heavy), arc.recent.max(recent));
                let node = &mut nodes[from as usize];
                node.heavy += heavy;
                node.recent += recent;
                node.latest += latest;
            }
        }
        let mut trending = if times.is_some() { targets.to_vec() } else { Vec::new() };
        trending.sort_by(|&a, &b| nodes[b as usize].latest.total_cmp(&nodes[a as usize].latest));
        Self { arcs, nodes, trending }
    }

    /// How much a path counts for starting with `arc`: by its time, or else its weight, or else its
    /// direction.
    #[inline(always)]
    pub fn stress(&self, arc: usize) -> f32 {
        self.arcs.get(arc).map_or(0.0, |arc| match arc {
            ArcFacts { recent, .. } if *recent > 0.0 => *recent,
            ArcFacts { heavy, .. } if *heavy > 0.0 => *heavy,
            ArcFacts { along, .. } => f32::from(*along),
        })
    }
}
