//! The map: still pictures, and the controls and the data with which a script brings it to life.

use maud::{Markup, PreEscaped, html};
use nodelens_results::{Comparison, Levels, MapColumn, MapView, NodeMap, Packed};
use serde_json::json;

use super::{NARROW, WIDE, figure, half_chart};
use crate::figures::map::{self, groups};
use crate::{Error, text};

pub(super) const SCRIPT: &str = include_str!("map.js");
/// The SHA-256 of the script, by which the page's policy lets it run and nothing else.
pub(super) const SCRIPT_HASH: &str = include_str!("map.js.sha256");

/// The dots in a small still picture.
const FEW: usize = 4000;

/// The section, with still pictures of as much as a page that shows the `most` best entries has
/// room for.
pub(super) fn section(comparison: &Comparison, most: usize) -> Result<Option<Markup>, Error> {
    let Some(map) = comparison.map.as_ref().filter(|_| most > 4) else { return Ok(None) };
    let Some((first, others)) = map.views.split_first() else { return Ok(None) };
    let is_roomy = most > 16;
    let chart = |view, dots| map::chart(comparison, view, dots);
    let (shown, all) = (map.ids.len(), comparison.graph.nodes);
    Ok(Some(html! {
        p {
            "Each dot is a node. Nodes that the embedding finds alike lie together, so a region of "
            "one colour means that the embedding has captured what the colour shows. The axes, and "
            "the gaps between far groups, mean nothing."
            @if shown < all {
                " The map has " (text::grouped(shown as u64)) " of the " (text::count(all, "node"))
                ": the hubs, the typical and the unusual ones, and a sample of the rest."
            }
        }
        .map {
            (explorer(comparison, map))
            .stills {
                @for (class, width, dots) in [("wide", WIDE, usize::MAX), ("narrow", NARROW, FEW)] {
                    @if let Some(chart) = chart(first, if is_roomy { dots } else { FEW }) {
                        div class=(class) { (figure(&chart, &[("still", width)])?) }
                    }
                }
                .halves { @for view in others.iter().take(if is_roomy { 2 } else { 0 }) {
                    @if let Some(chart) = chart(view, FEW) { (half_chart(&chart)?) }
                } }
            }
        }
    }))
}

/// What is hidden until the script runs.
fn explorer(comparison: &Comparison, map: &NodeMap) -> Markup {
    let kind = |view: &MapView| {
        let kind = comparison.entry(&view.entry).map(|it| crate::figures::kind_name(it.kind));
        kind.filter(|&kind| view.entry != kind).map_or(String::new(), |kind| format!(" ({kind})"))
    };
    html! { .explorer {
        .controls {
            label { "Embedding" select.view autocomplete="off" { @for view in map.views.iter().take(8) {
                option { (text::name(&view.entry)) (kind(view)) }
            } } }
            label { "Colour by" select.colour autocomplete="off" { @for column in map.columns.iter().take(40) {
                option { (text::name(&column.name)) }
            } } }
            label { "Find a node" input.find type="search" placeholder="id or name" autocomplete="off"; }
        }
        .matches aria-live="polite" {}
        .stage {
            canvas tabindex="0" role="application" aria-label="Map of the nodes. The keys are listed below it." {}
            .zoom {
                button.in type="button" aria-label="Zoom in" { "+" }
                button.out type="button" aria-label="Zoom out" { "−" }
                button.whole type="button" aria-label="Show the whole map" { "all" }
            }
        }
        .legend role="group" aria-label="Colours. Press one to show it alone." {}
        .card aria-live="polite" {}
        p.note.help {
            "Larger dots have more edges. Press a colour to see it alone. Drag to move; to zoom, "
            "pinch, or click the map and scroll. Keys: arrows move, + and − zoom, 0 shows all, Enter "
            "selects the node in the middle, n and p step through those that stand out."
        }
    } }
}

/// What the script reads, for the map in the section with the id `anchor`.
pub(super) fn data(map: &NodeMap, anchor: &str) -> Markup {
    let texts = |all: &[String]| Vec::from_iter(all.iter().map(|it| text::clip(it, 200)));
    let column = |column: &MapColumn| {
        let (groups, of_level) = groups(column);
        let levels = match &column.levels {
            Levels::Classes(names) => Levels::Classes(texts(names)),
            Levels::Numbers(numbers) => Levels::Numbers(text::clean(numbers)),
        };
        let groups = groups.iter().map(|(name, colour)| (text::name(name), colour.to_string()));
        json!({
            "name": text::name(&column.name),
            "levels": levels,
            "of_node": column.of_node,
            "groups": Vec::from_iter(groups),
            "group_of_level": Packed(of_level.into_iter().map(|group| group as u32).collect()),
        })
    };
    let view = |view: &MapView| json!({ "name": text::name(&view.entry), "places": view.places, "similar": view.similar });
    let landmarks = map.landmarks.iter().map(|it| (it.node, text::clip(&it.note, 600)));
    let data = json!({
        "ids": texts(&map.ids),
        "names": texts(&map.names),
        "degrees": map.degrees,
        "neighbors": map.neighbors,
        "landmarks": Vec::from_iter(landmarks),
        "columns": Vec::from_iter(map.columns.iter().map(column)),
        "views": Vec::from_iter(map.views.iter().map(view)),
        "side": MapView::SIDE,
    });
    // Without a `<`, no text can end the element or open a comment in it.
    let data = data.to_string().replace('<', "\\u003c");
    html! { script type="application/json" data-map=(anchor) { (PreEscaped(data)) } }
}
