//! The one or two lines that say what was understood.

use nodelens_graph_core::wording::grouped;
use nodelens_graph_core::{Graph, Merges, Message, Parameter, message};

use super::edges::Edges;
use crate::wording::count;

/// Describes a graph, and on a second line what was merged or dropped to make it from `edges`.
pub(super) fn describe(
    graph: &Graph,
    merges: Merges,
    total_distance: Option<f64>,
    edges: &Edges,
) -> Message {
    let mut first_line = Message::from(graph.to_string());
    if let Some(origin) = edges.weights_origin.as_ref().filter(|_| graph.is_weighted()) {
        first_line = message!(first_line, " by {origin}");
    }
    if let Some(total) = total_distance {
        let total =
            if total < 100.0 { format!("{total:.2}") } else { grouped(total.round() as u64) };
        first_line = message!(
            first_line,
            " as distances, {total} in all (the shorter an edge, the stronger, unless you give ",
            Parameter::WeightKind.set_to("strength"),
            ")"
        );
    }
    let repeated = if graph.is_directed() { "repeated row" } else { "repeated or reversed row" };
    let added = match (graph.is_weighted(), merges.listed_both_ways) {
        (false, _) => "",
        _ if total_distance.is_some() => ", keeping the shortest",
        (true, false) => ", adding the weights",
        (true, true) => " (edges are listed both ways, so the way back adds no weight)",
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
    let details = counted.chain(edges.remarks.iter().cloned());
    match details.reduce(|all, next| message!(all, "; ", next)) {
        Some(details) => message!(first_line, "\n", details),
        None => first_line,
    }
}
