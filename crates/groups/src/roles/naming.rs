//! A plain name for each role, from how its middle node compares with the graph's.

use nodelens_results::groups::Measure;

use super::axes::Axis;
use super::tree::Part;
use crate::selection::{among, median, quantile};

/// A spoke has at most this many edges, however dense the graph is.
const FEW_EDGES: f64 = 10.0;

/// The medians of some nodes. A graph may lack the last two.
struct Profile {
    edges: f64,
    neighbor_edges: f64,
    clustering: Option<f64>,
    outgoing: Option<f64>,
}

impl Profile {
    fn of(axes: &[Axis], nodes: &[u32]) -> Self {
        let middle = |measure| {
            let axis = axes.iter().find(|axis| axis.measure == measure)?;
            Some(median(among(axis.values, nodes)))
        };
        Self {
            edges: middle(Measure::Edges).unwrap_or_default(),
            neighbor_edges: middle(Measure::NeighborEdges).unwrap_or_default(),
            clustering: middle(Measure::Clustering),
            outgoing: middle(Measure::Outgoing),
        }
    }
}

/// What a role is held against.
struct Norm {
    /// The median number of edges.
    edges: f64,
    /// From this number of edges on, a node may be a hub.
    many_edges: f64,
    /// The median of the edges per neighbour.
    neighbor_edges: f64,
    /// The median clustering of the nodes that can have any.
    clustering: f64,
}

impl Norm {
    fn of(axes: &[Axis], nodes: &[u32]) -> Self {
        let (all, edges) = (Profile::of(axes, nodes), axes[0].values);
        let forks = Vec::from_iter(nodes.iter().copied().filter(|&it| edges[it as usize] >= 2.0));
        Self {
            edges: all.edges,
            many_edges: quantile(among(edges, nodes), 0.9).max(2.5 * all.edges).max(4.0),
            neighbor_edges: all.neighbor_edges,
            clustering: Profile::of(axes, &forks).clustering.unwrap_or(0.0),
        }
    }
}

/// The first kind that fits `role`, and what it means.
fn kind(role: &Profile, norm: &Norm) -> (&'static str, &'static str) {
    let Profile { edges, neighbor_edges, clustering, outgoing } = *role;
    let is_knit = edges >= 3.0 && clustering.is_some_and(|it| it >= 0.7);
    let is_open =
        norm.clustering >= 0.1 && clustering.is_some_and(|it| it <= 0.5 * norm.clustering);
    let is_small = edges <= norm.edges.min(FEW_EDGES);
    let is_beside_hubs = neighbor_edges >= (4.0 * edges).max(0.8 * norm.neighbor_edges);
    if edges >= norm.many_edges && !is_knit {
        ("hub", "has far more edges than most nodes")
    } else if edges >= 3.0 && edges > norm.edges && edges >= 1.5 * neighbor_edges {
        ("local hub", "has more edges than the nodes around it")
    } else if outgoing.is_some_and(|it| it >= 0.9) {
        ("sender", "links to others, and is hardly linked to")
    } else if outgoing.is_some_and(|it| it <= 0.1) {
        ("receiver", "is linked to, and hardly links to others")
    } else if edges == 1.0 && is_beside_hubs {
        ("spoke of a hub", "typically has a single edge, to a node with many")
    } else if is_small && is_beside_hubs {
        ("spoke of hubs", "has few edges, which go to nodes with many")
    } else if is_knit {
        ("clique member", "its neighbours are mostly linked to each other")
    } else if edges == 2.0 && neighbor_edges <= 3.0 && clustering == Some(0.0) {
        ("chain link", "lies on a path, between two nodes that are not linked")
    } else if edges >= norm.edges.max(3.0) && is_open {
        ("bridge", "joins nodes that are mostly not linked to each other")
    } else if edges == 1.0 {
        ("dead end", "typically has a single edge, and not to a large hub")
    } else if edges <= 0.7 * norm.edges
        || (edges <= norm.edges && neighbor_edges <= 0.5 * norm.neighbor_edges)
    {
        ("fringe node", "has few edges, and is not next to the large hubs")
    } else if edges >= 1.3 * norm.edges {
        ("mid-sized node", "has more edges than most nodes, without being a hub")
    } else {
        ("ordinary node", "has about as many edges as most nodes")
    }
}

/// The name of a role that has less of `measure` than its namesakes, or more.
fn qualified(name: &str, measure: Measure, is_high: bool) -> String {
    let forms = match measure {
        Measure::Edges if name == "hub" => ["minor _", "major _"],
        Measure::Edges => ["smaller _", "larger _"],
        Measure::NeighborEdges if name == "spoke of a hub" => {
            ["spoke of a small hub", "spoke of a large hub"]
        }
        Measure::NeighborEdges if name == "spoke of hubs" => {
            ["spoke of small hubs", "spoke of large hubs"]
        }
        Measure::NeighborEdges if name.ends_with("fringe node") || name.ends_with("dead end") => {
            ["outer _", "inner _"]
        }
        Measure::NeighborEdges if name.ends_with("hub") => ["outlying _", "central _"],
        Measure::NeighborEdges => ["outlying _", "_ near hubs"],
        Measure::Clustering => ["loose-knit _", "close-knit _"],
        Measure::Outgoing => ["receiving _", "sending _"],
        Measure::Weight => ["_ with light edges", "_ with heavy edges"],
    };
    forms[usize::from(is_high)].replace('_', name)
}

/// Tells the `namesakes` apart by the axis on which they have the widest gap, and then by others.
fn distinguish(names: &mut [String], namesakes: &mut [usize], axes: &[(Measure, Vec<f64>)]) {
    if namesakes.len() < 2 {
        return;
    }
    let gaps = axes.iter().enumerate().flat_map(|(axis, (_, places))| {
        let mut places = Vec::from_iter(namesakes.iter().map(|&role| places[role]));
        places.sort_by(f64::total_cmp);
        (1..places.len()).map(move |at| (places[at] - places[at - 1], axis, at))
    });
    let widest = gaps.filter(|gap| gap.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, axis, at)) = widest else {
        namesakes.iter().zip(1..).for_each(|(&role, number)| names[role] += &format!(" {number}"));
        return;
    };
    let mut others = axes.to_vec();
    let (measure, places) = others.remove(axis);
    namesakes.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
    let (lower, upper) = namesakes.split_at_mut(at);
    // It is enough to mark the smaller set, which keeps the names short.
    let most = lower.len().min(upper.len());
    for (roles, is_high) in [(lower, false), (upper, true)] {
        if roles.len() == most {
            roles.iter().for_each(|&role| names[role] = qualified(&names[role], measure, is_high));
        }
        distinguish(names, roles, &others);
    }
}

/// A different name for each of the `parts` of one `side`, with its meaning.
pub(super) fn name(axes: &[Axis], side: &[u32], parts: &[&Part]) -> Vec<(String, &'static str)> {
    let norm = Norm::of(axes, side);
    let kinds = Vec::from_iter(parts.iter().map(|it| kind(&Profile::of(axes, &it.nodes), &norm)));
    let mut names = Vec::from_iter(kinds.iter().map(|kind| kind.0.to_owned()));
    let places = Vec::from_iter(axes.iter().map(|axis| {
        (axis.measure, parts.iter().map(|part| median(among(&axis.places, &part.nodes))).collect())
    }));
    let mut order = Vec::from_iter(0..parts.len());
    order.sort_by_key(|&role| kinds[role]);
    for namesakes in order.chunk_by_mut(|&a, &b| kinds[a] == kinds[b]) {
        distinguish(&mut names, namesakes, &places);
    }
    names.into_iter().zip(kinds.into_iter().map(|kind| kind.1)).collect()
}
