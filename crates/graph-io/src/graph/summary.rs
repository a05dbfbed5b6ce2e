//! The one or two lines that say what was understood.

use nodelens_graph_core::{Built, Message, message};

use crate::wording::count;

/// Describes a graph, and on a second line what was merged or dropped to make it.
///
/// `weights` says where the weights came from, and `remarks` join the second line.
pub(super) fn describe(
    Built { graph, merges }: &Built,
    weights: Option<&str>,
    remarks: &[Message],
) -> Message {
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
        counted.map(|&(number, verb, noun, rest)| message!("{verb} ", count(number, noun), rest));
    let first_line = message!("{nodes}, {edges}, {direction}, {weights}");
    let details = counted.chain(remarks.iter().cloned());
    match details.reduce(|all, next| message!(all, "; ", next)) {
        Some(details) => message!(first_line, "\n", details),
        None => first_line,
    }
}
