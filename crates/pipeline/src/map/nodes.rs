//! The nodes of the map, those among them that stand out, and the edges between them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use nodelens_graph_core::wording::count;
use nodelens_graph_core::{Dataset, Graph};
use nodelens_numerics::random;
use nodelens_results::groups::{Groups, NamedNode};
use nodelens_results::{Landmark, Packed};
use rayon::prelude::*;

use crate::job_inputs::JobInputs;

const MOST_NODES: usize = 20_000;
/// The room for ids and names. Long ones leave room for fewer nodes.
const TEXT_BYTES: usize = 1_200_000;
/// The characters of a name that are kept.
const NAME: usize = 60;
/// The hubs that are always shown, and those that are pointed out.
const HUBS: usize = 500;
const NAMED_HUBS: usize = 20;
/// The most unusual nodes that are always shown, with their reasons.
const UNUSUAL: usize = 200;
/// The neighbours that all nodes together may list.
const LISTED_NEIGHBORS: usize = 120_000;

/// The scored nodes to draw, in increasing order: those that stand out, then labelled ones up to
/// half of the room, then any.
pub(crate) fn choose_nodes(
    dataset: &Dataset,
    groups: Option<&Groups>,
    inputs: &JobInputs,
    seed: u64,
) -> Vec<u32> {
    let (graph, scored) = (&dataset.graph, &inputs.scored.nodes);
    let notable = notes(graph, groups).into_iter().map(|note| note.0).chain(hubs(graph, HUBS));
    let notable = notable.filter_map(|node| scored.binary_search(&node).ok());
    let shuffled = |path, len| {
        let mut rng = random::stream(seed, &[path]);
        let chosen = random::distinct(&mut rng, len, MOST_NODES);
        let order = random::permutation(&mut rng, chosen.len());
        order.into_iter().map(move |at| chosen[at as usize])
    };
    let labelled = inputs.labels.iter().flat_map(|labels| {
        shuffled(0, labels.nodes.len()).take(MOST_NODES / 2).map(|at| labels.nodes[at] as usize)
    });

    let (mut seen, mut bytes) = (HashSet::new(), 0);
    let all = notable.chain(labelled).chain(shuffled(1, scored.len()));
    let fits = |&at: &usize| {
        bytes += graph.ids().get(scored[at]).len() + short_name(dataset, scored[at]).len();
        bytes <= TEXT_BYTES
    };
    let chosen = all.filter(|&at| seen.insert(at)).take(MOST_NODES).take_while(fits);
    let mut chosen = Vec::from_iter(chosen.map(|at| at as u32));
    chosen.sort_unstable();
    chosen
}

/// The start of the name of `node`, or nothing.
pub(super) fn short_name(dataset: &Dataset, node: u32) -> &str {
    let name = dataset.name_of(node).unwrap_or_default();
    name.char_indices().nth(NAME).map_or(name, |(end, _)| &name[..end])
}

/// The `most` nodes of highest degree, highest first.
fn hubs(graph: &Graph, most: usize) -> Vec<u32> {
    let mut nodes = Vec::from_iter(graph.nodes());
    let order = |&node: &u32| (Reverse(graph.degree(node)), node);
    if most < nodes.len() {
        nodes.select_nth_unstable_by_key(most, order);
        nodes.truncate(most);
    }
    nodes.sort_unstable_by_key(order);
    nodes
}

/// What there is to say about single nodes of the graph, the most notable first.
fn notes(graph: &Graph, groups: Option<&Groups>) -> Vec<(u32, String)> {
    let mean_degree = 2 * graph.edge_count() / graph.node_count().max(1);
    let hubs = hubs(graph, NAMED_HUBS.min(graph.node_count().div_ceil(8))).into_iter();
    let hubs = hubs.filter(|&node| graph.degree(node) > mean_degree);
    let mut notes = Vec::from_iter(hubs.map(|node| {
        (node, format!("One of the largest hubs, with {}.", count(graph.degree(node), "edge")))
    }));
    let Some(groups) = groups else { return notes };
    let mut add = |nodes: &[NamedNode], note: String| {
        notes.extend(nodes.iter().map(|node| (node.index, note.clone())));
    };
    for community in groups.communities.iter().filter(|community| community.size > 2) {
        add(&community.central, format!("Central in community {}.", community.number));
    }
    for role in &groups.roles {
        add(&role.typical, format!("Typical of the role “{}”.", role.name));
    }
    let mut unusual = Vec::from_iter(groups.unusual.iter().map(|it| (it.node.index, &it.reason)));
    if let Some(all) = &groups.of_nodes {
        let mut others = Vec::from_iter(all.reasons.iter().map(|(node, why)| (*node, why)));
        others.retain(|other| unusual.iter().all(|listed| listed.0 != other.0));
        others.sort_by(|a, b| all.unusual[b.0 as usize].total_cmp(&all.unusual[a.0 as usize]));
        unusual.extend(others.into_iter().take(UNUSUAL));
    }
    notes.extend(unusual.into_iter().map(|(node, why)| (node, format!("Unusual: {why}."))));
    notes
}

/// The notes on `nodes`, joined into one for each.
pub(super) fn landmarks(graph: &Graph, groups: Option<&Groups>, nodes: &[u32]) -> Vec<Landmark> {
    let (mut landmarks, mut places) = (Vec::<Landmark>::new(), BTreeMap::<u32, usize>::new());
    for (node, note) in notes(graph, groups) {
        let Ok(position) = nodes.binary_search(&node) else { continue };
        let place = *places.entry(node).or_insert(landmarks.len());
        match landmarks.get_mut(place) {
            Some(landmark) => landmark.note += &format!(" {note}"),
            None => landmarks.push(Landmark { node: position as u32, note }),
        }
    }
    landmarks
}

/// How many neighbours each of `nodes` has, and its list of those among `nodes`.
pub(super) fn neighbors(graph: &Graph, nodes: &[u32]) -> (Packed, Packed) {
    let mut positions = vec![u32::MAX; graph.node_count()];
    nodes.iter().zip(0..).for_each(|(&node, at)| positions[node as usize] = at);
    let of_node = |&node: &u32| {
        let mut all = graph.neighbors(node).to_vec();
        if graph.is_directed() {
            all.extend(graph.incoming().neighbors(node));
            all.sort_unstable();
            all.dedup();
        }
        let mapped = all.iter().map(|&other| positions[other as usize]);
        (all.len() as u32, Vec::from_iter(mapped.filter(|&at| at != u32::MAX)))
    };
    let (degrees, mut lists): (Vec<u32>, Vec<Vec<u32>>) = nodes.par_iter().map(of_node).unzip();

    let listed = |most: usize| lists.iter().map(|list| list.len().min(most)).sum::<usize>();
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    let most = Vec::from_iter(1..=longest).partition_point(|&it| listed(it) <= LISTED_NEIGHBORS);
    let order = |&at: &u32| (Reverse(degrees[at as usize]), at);
    lists.par_iter_mut().for_each(|list| {
        if most < list.len() {
            list.select_nth_unstable_by_key(most, order);
            list.truncate(most);
        }
        list.sort_unstable_by_key(order);
    });
    (Packed(degrees), Packed::lists(lists))
}
