//! The one or two lines that say what was understood.

use nodelens_graph_core::Built;

use crate::wording::count;

/// Describes a graph, and on a second line what was merged or dropped to make it.
pub fn summarize(built: &Built) -> String {
    describe(built, None, &[])
}

/// `weights` says where the weights came from, and `remarks` join the second line.
pub(super) fn describe(
    Built { graph, merges }: &Built,
    weights: Option<&str>,
    remarks: &[String],
) -> String {
    let (nodes, edges) = (count(graph.node_count(), "node"), count(graph.edge_count(), "edge"));
    let direction = if graph.is_directed() { "directed" } else { "undirected" };
    let weights = match weights {
        _ if !graph.is_weighted() => "unweighted".to_owned(),
        Some(origin) => format!("weighted by {origin}"),
        None => "weighted".to_owned(),
    };
    let repeated = if graph.is_directed() { "repeated row" } else { "repeated or reversed row" };
    let added = match (graph.is_weighted(), merges.listed_both_ways) {
        (false, _) => "",
        (true, false) => ", adding the weights",
        (true, true) => " (every edge is listed both ways, so the weights were not added)",
    };
    let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0).count();
    let counted = [
        (merges.repeats, "merged", repeated, added),
        (merges.loops, "dropped", "self-loop", ""),
        (merges.zero_weights, "dropped", "row", " of weight 0"),
        (isolated, "kept", "isolated node", ""),
    ];
    let counted = counted.iter().filter(|entry| entry.0 > 0);
    let counted =
        counted.map(|&(number, verb, noun, rest)| format!("{verb} {}{rest}", count(number, noun)));
    let details = Vec::from_iter(counted.chain(remarks.iter().cloned())).join("; ");
    format!("{nodes}, {edges}, {direction}, {weights}\n{details}").trim_end().to_owned()
}
