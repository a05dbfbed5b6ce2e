//! What the map holds. The Python tests drive it in a browser.

use std::collections::BTreeSet;

use nodelens::graph::{Direction, Graph, NodeNames};
use nodelens::numerics::random;
use nodelens::pipeline::{Dataset, Plan, Runner};
use nodelens::report::html;
use nodelens::results::{NodeMap, Packed, Results};

use crate::{full, results};

fn lists(packed: &Packed) -> Vec<&[u32]> {
    let mut rest = &packed.0[..];
    let next = || {
        let (&length, after) = rest.split_first()?;
        let list;
        (list, rest) = after.split_at(length as usize);
        Some(list)
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn a_small_graph_is_mapped_whole_under_its_leaders() {
    let graph = nodelens::graph::generators::RoleGraph::with_copies(3).generate(0).unwrap().graph;
    let comparison = full();
    let map = comparison.map.as_ref().unwrap();
    assert_eq!(map.ids, Vec::from_iter(graph.ids().iter()));
    for (node, listed) in graph.nodes().zip(lists(&map.neighbors)) {
        assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(graph.neighbors(node)));
    }
    assert_eq!(map.columns[0].name, "role");
    assert_eq!(map.views.len(), 3);
    assert_eq!(map.views[0].entry, comparison.winner().unwrap().name);
    for view in &map.views {
        assert_eq!(view.points().len(), graph.node_count());
        let drawn = &comparison.entry(&view.entry).unwrap().projection;
        assert_eq!(drawn.len(), comparison.sample.as_ref().unwrap().ids.len());
    }
}

#[test]
fn a_large_dense_graph_keeps_its_hubs_and_fits_the_page() {
    const NODES: u32 = 24_000;
    let mut rng = random::stream(0, &[]);
    // Every thousandth node is a hub. Names take nearly all of their room.
    let ends =
        |node: u32| std::iter::repeat_n(node, if node.is_multiple_of(1000) { 300 } else { 15 });
    let mut any = || random::below(&mut rng, NODES as usize) as u32;
    let edges = Vec::from_iter((0..NODES).flat_map(ends).map(|node| (node, any())));
    let graph = Graph::from_edges(NODES as usize, edges, Direction::Undirected).unwrap();
    let names = NodeNames { of_node: (0..NODES).map(|node| format!("{node:050}")).collect() };
    let dataset = Dataset { names: Some(names.into()), ..Dataset::new("large", graph) };
    let plan = r#"{"methods": ["fastrp@8"], "seeds": [0], "baselines": false,
        "features": {"features": ["degree", "pagerank"]},
        "evaluations": {"probes": {"repeats": 2, "max_nodes": 200}, "projection": true}}"#;
    let plan = Plan::from_json(plan).unwrap();
    let mut comparison = Runner::default().compare(&dataset, &plan).unwrap();

    let NodeMap { ids, views, columns, .. } = comparison.map.as_mut().unwrap();
    assert_eq!(ids.len(), 20_000);
    assert!((0..NODES).step_by(1000).all(|hub| ids.contains(&hub.to_string())));
    // As many views and columns as a map can have.
    *views = vec![views[0].clone(); 3];
    columns.resize(15, columns[1].clone());
    let is_live = |results: &Results| {
        let page = html(results).unwrap();
        assert!(page.len() < 5_000_000, "{}", page.len());
        page.matches("data-map=\"").count()
    };
    assert_eq!(is_live(&results(vec![comparison.clone()])), 1);
    assert!(is_live(&results(vec![comparison; 4])) < 4);
}

#[test]
fn a_damaged_map_is_drawn_as_far_as_it_goes() {
    let mut comparison = full();
    let map = comparison.map.as_mut().unwrap();
    map.ids.truncate(3);
    map.landmarks[0].node = u32::MAX;
    map.views[0].places.0.truncate(7);
    map.columns[0].of_node.0[0] = u32::MAX;
    assert!(html(&results(vec![comparison])).unwrap().contains("<h2>Map</h2>"));
}
