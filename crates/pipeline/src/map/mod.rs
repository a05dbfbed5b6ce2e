//! The map of the report: which nodes it shows, and where the leading embeddings put them.

mod columns;
mod nodes;

use nodelens_graph_core::{Dataset, Monitor};
use nodelens_layout::{Directions, Umap};
use nodelens_results::{
    Comparison, Entry, EntryId, MapVectors, MapView, NodeMap, Packed, Question, Sample,
};

use crate::cache::Cache;
use crate::error::Error;
use crate::job_inputs::JobInputs;
pub(crate) use nodes::choose_nodes;

/// The embeddings that are laid out.
const VIEWS: usize = 3;
/// The similar nodes that are kept for each node.
const SIMILAR: usize = 5;
/// The nodes and the groups of the [`Sample`].
const SAMPLE_NODES: usize = 500;
const SAMPLE_GROUPS: usize = 8;

/// Lays out the leaders of a ranked `comparison`, and frees the vectors that were kept for that.
pub(crate) fn draw(
    comparison: &mut Comparison,
    dataset: &Dataset,
    inputs: &JobInputs,
    (cache, monitor): (&Cache, &Monitor),
) -> Result<(), Error> {
    let umap = Umap { seed: comparison.seeds[0], ..Umap::default() };
    let leaders = leaders(comparison);
    let stage = (!leaders.is_empty()).then(|| monitor.stage("drawing the map", leaders.len()));
    let mut views = Vec::new();
    for (entry, vectors) in leaders {
        let lay_out = || lay_out(&umap, vectors, monitor);
        let (places, similar) = cache.get_or_compute(|| ("map", vectors, umap.seed), lay_out)?;
        views.push(MapView { entry: entry.clone(), places, similar });
        stage.iter().try_for_each(|stage| stage.advance(1))?;
    }
    comparison.ranking.iter_mut().for_each(|entry| entry.map_vectors = None);
    if views.is_empty() {
        return Ok(());
    }

    let nodes = Vec::from_iter(inputs.mapped.iter().map(|&at| inputs.scored.nodes[at as usize]));
    let groups = comparison.groups.as_ref();
    let name = |&node: &u32| nodes::short_name(dataset, node).to_owned();
    let (degrees, neighbors) = nodes::neighbors(&dataset.graph, &nodes);
    let map = NodeMap {
        ids: nodes.iter().map(|&node| dataset.graph.ids().get(node).to_owned()).collect(),
        names: dataset.names.iter().flat_map(|_| nodes.iter().map(name)).collect(),
        degrees,
        neighbors,
        columns: columns::all(dataset, groups, inputs, &nodes),
        landmarks: nodes::landmarks(&dataset.graph, groups, &nodes),
        views,
    };
    excerpt(&map, comparison);
    comparison.map = Some(map);
    Ok(())
}

/// The winner, the best for roles and for communities, and then the next in rank.
fn leaders(comparison: &Comparison) -> Vec<(&EntryId, &MapVectors)> {
    let best_for = |question| {
        let verdict = comparison.verdicts.iter().find(|it| it.metric.question() == question)?;
        comparison.best(verdict).filter(|_| !comparison.is_void(verdict.metric))
    };
    let named = [comparison.winner(), best_for(Question::Communities), best_for(Question::Roles)];
    let mut leaders: Vec<(&EntryId, &MapVectors)> = Vec::new();
    for Entry { name, map_vectors, .. } in named.into_iter().flatten().chain(&comparison.ranking) {
        if leaders.len() < VIEWS && leaders.iter().all(|leader| leader.0 != name) {
            leaders.extend(map_vectors.as_ref().map(|vectors| (name, vectors)));
        }
    }
    leaders
}

fn lay_out(
    umap: &Umap,
    vectors: &MapVectors,
    monitor: &Monitor,
) -> Result<(Packed, Packed), Error> {
    let MapVectors { columns, values } = vectors.clone();
    let layout = umap.fit(&Directions { columns, values }, monitor)?;
    let coordinate = |share: &f32| (share * MapView::SIDE as f32).round() as u32;
    let places = Packed(layout.places.as_flattened().iter().map(coordinate).collect());
    Ok((places, Packed::lists(layout.nearest.iter().map(|all| &all[..all.len().min(SIMILAR)]))))
}

/// Writes evenly spaced nodes of the `map` as plain numbers, for programs that plot them.
fn excerpt(map: &NodeMap, comparison: &mut Comparison) {
    let column = &map.columns[0];
    let (groups, of_level) = column.groups(SAMPLE_GROUPS);
    let known = column.of_node.0.iter().enumerate().filter(|(_, level)| **level > 0);
    let grouped = Vec::from_iter(known.map(|(at, &level)| (at, of_level[level as usize - 1])));
    let step = grouped.len().div_ceil(SAMPLE_NODES).max(1);
    let (nodes, group_of_node): (Vec<usize>, _) = grouped.into_iter().step_by(step).unzip();
    let rounded = |share: f64| ((2.0 * share - 1.0) * 1e3).round() / 1e3 + 0.0;
    for view in &map.views {
        let points = Vec::from_iter(view.points());
        for entry in comparison.ranking.iter_mut().filter(|entry| entry.name == view.entry) {
            entry.projection = nodes.iter().map(|&at| points[at].map(rounded)).collect();
        }
    }
    let ids = nodes.iter().map(|&at| map.ids[at].clone()).collect();
    comparison.sample =
        Some(Sample { coloured_by: column.name.clone(), groups, ids, group_of_node });
}
