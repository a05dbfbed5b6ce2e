//! The map as a still picture, and its colours.

use nodelens_results::{Comparison, Levels, MapColumn, MapView};

use super::only;
use crate::chart::{Chart, Colour, Dots};
use crate::text;

/// Okabe and Ito's colours first, and then three more that stay apart from them.
const CLASSES: [u32; 10] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x999933, 0x882255,
    0x222222,
];
const OTHER: u32 = 0x949ba5;
const UNKNOWN: u32 = 0xd3d8de;
/// From low to high, darker at every step.
const RAMP: [u32; 7] = [0xe3cf3a, 0x9bcb4a, 0x4fb877, 0x23988a, 0x2c728e, 0x3f4788, 0x440154];
const LABELS: usize = 30;

fn colour(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    Colour(red, green, blue)
}

/// The names and colours of a legend for `column`, and the place in it of each of its levels.
pub(crate) fn groups(column: &MapColumn) -> (Vec<(String, Colour)>, Vec<usize>) {
    let is_ordered = matches!(column.levels, Levels::Numbers(_));
    let (names, of_level) = column.groups(if is_ordered { RAMP.len() } else { CLASSES.len() + 1 });
    let steps = names.len().saturating_sub(1).max(1);
    let hex = |at: usize| match is_ordered {
        true => RAMP[at * (RAMP.len() - 1) / steps],
        false => CLASSES.get(at).copied().unwrap_or(OTHER),
    };
    (names.into_iter().zip((0..).map(hex).map(colour)).collect(), of_level)
}

/// One view of the map in its default colours, with at most so many `dots`.
pub(crate) fn chart(comparison: &Comparison, view: &MapView, dots: usize) -> Option<Chart> {
    let map = comparison.map.as_ref()?;
    let column = map.columns.first()?;
    let (groups, of_level) = groups(column);
    let points = Vec::from_iter(view.points());
    let landmarks = Vec::from_iter(map.landmarks.iter().take(LABELS).map(|it| it.node as usize));
    let step = points.len().div_ceil(dots).max(1);

    let unknown = ("unknown".to_owned(), colour(UNKNOWN));
    let mut series = Vec::from_iter(groups.into_iter().chain([unknown]).map(|it| (it, Vec::new())));
    let nodes = points.iter().zip(&column.of_node.0).enumerate();
    for (_, (&point, &level)) in nodes.filter(|(at, _)| at % step == 0 || landmarks.contains(at)) {
        let group = (level as usize).checked_sub(1).and_then(|level| of_level.get(level));
        let group = group.copied().unwrap_or(series.len() - 1);
        series[group].1.push(point);
    }
    let label = |&node: &usize| {
        let name = map.names.get(node).filter(|name| !name.is_empty()).or(map.ids.get(node))?;
        Some((text::clip(name, 26), *points.get(node)?))
    };
    let note = format!(
        "Coloured by {}. Nodes that it finds alike lie together (UMAP).{}",
        text::name(&column.name),
        only(series.iter().map(|it| it.1.len()).sum(), comparison.graph.nodes, "nodes")
    );
    let plot = Dots { series, labels: landmarks.iter().filter_map(label).collect() };
    Some(Chart::new(format!("Map of {}", text::name(&view.entry)), plot).with_note(note))
}
