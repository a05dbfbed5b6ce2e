use std::collections::HashMap;

use nodelens_graph_core::{Direction, Graph, Monitor, generators};
use nodelens_numerics::parallel;

use crate::{Error, Walks};

fn collect(walks: &Walks, graph: &Graph) -> Vec<Vec<u32>> {
    let mut all = Vec::new();
    let done = walks.generate(graph, 3, &Monitor::default(), |batch| {
        all.extend(batch.iter().map(<[u32]>::to_vec));
        Ok::<(), Error>(())
    });
    done.map(|()| all).unwrap()
}

/// Holds every step after the first against node2vec's formula.
fn assert_follows_the_formula(graph: &Graph, p: f64, q: f64) {
    let mut counts = HashMap::<[u32; 2], HashMap<u32, f64>>::new();
    for walk in collect(&Walks { walks: 150, length: 20, p, q }, graph) {
        assert!(walk.windows(2).all(|step| graph.has_edge(step[0], step[1])));
        assert!(walk.len() == 20 || graph.neighbors(walk[walk.len() - 1]).is_empty());
        for steps in walk.windows(3) {
            *counts.entry([steps[0], steps[1]]).or_default().entry(steps[2]).or_default() += 1.0;
        }
    }
    let (mut chi_square, mut cells) = (0.0, 0.0);
    for ([before, here], seen) in counts {
        let factor = |next| match (next == before, graph.has_edge(before, next)) {
            (true, _) => 1.0 / p,
            (false, true) => 1.0,
            (false, false) => 1.0 / q,
        };
        let weights = graph.edges_from(here).map(|e| (e.target, e.weight * factor(e.target)));
        let scale = seen.values().sum::<f64>() / weights.clone().map(|(_, w)| w).sum::<f64>();
        for (next, weight) in weights {
            let expected = weight * scale;
            // The 1 keeps a rare step from counting too much.
            chi_square += (seen.get(&next).unwrap_or(&0.0) - expected).powi(2) / (expected + 1.0);
            cells += expected / (expected + 1.0);
        }
    }
    assert!(
        chi_square < cells + 5.0 * f64::sqrt(2.0 * cells),
        "p={p} q={q}: {chi_square}, {cells}"
    );
}

#[test]
fn steps_follow_the_formula_with_weights_directions_and_extreme_biases() {
    let club = generators::karate_club();
    let arcs = club.nodes().flat_map(|node| club.edges_from(node)).filter(|edge| edge.arc % 4 != 0);
    let arcs = arcs.map(|edge| (edge.source, edge.target));
    for plain in [Graph::from_edges(34, arcs, Direction::Directed).unwrap(), club] {
        let weights = plain.outgoing().map_arcs(|u, v, _| f64::from(1 + (u * v) % 7).powi(2));
        for graph in [plain.with_weights(weights).unwrap(), plain] {
            let mild = [(1.0, 1.0), (0.5, 2.0), (4.0, 0.25), (0.1, 1.0), (30.0, 50.0)];
            for (p, q) in mild.into_iter().chain([(1e9, 1e9), (1e-9, 1e9), (1e9, 1e-9)]) {
                assert_follows_the_formula(&graph, p, q);
            }
        }
    }
}

#[test]
fn a_walk_that_must_not_leave_a_huge_hub_turns_back() {
    let walks = Walks { walks: 1, length: 6, p: 1.0, q: 1e9 };
    let all = collect(&walks, &generators::star(30_000));
    let turning_back = all.iter().filter(|walk| walk.windows(3).all(|steps| steps[0] == steps[2]));
    // Two steps of each walk leave the hub, for another leaf with a chance of 3 in 100,000.
    assert!(turning_back.count() > 29_980);
}

#[test]
fn every_node_starts_its_walks_in_the_same_order_on_any_number_of_threads() {
    let graph = generators::preferential_attachment(3000, 3, 0).unwrap();
    let walks = Walks { walks: 3, p: 0.5, q: 2.0, ..Walks::default() };
    let [one, two, seven] = [1, 2, 7]
        .map(|threads| parallel::with_threads(threads, || collect(&walks, &graph)).unwrap());
    assert!(one == two && one == seven);
    let mut starts = [0; 3000];
    one.iter().for_each(|walk| starts[walk[0] as usize] += 1);
    assert_eq!(starts, [3; 3000]);
}

#[test]
fn graphs_without_edges_and_bad_settings_are_handled() {
    let empty = |nodes| Graph::from_edges(nodes, [], Direction::Undirected).unwrap();
    let walks = Walks { walks: 2, q: 3.0, ..Walks::default() };
    assert!(collect(&walks, &empty(0)).is_empty());
    assert_eq!(collect(&walks, &empty(1)), [[0], [0]]);
    let bad = Walks { p: 0.0, ..walks }.generate(&empty(1), 0, &Monitor::default(), |_| Ok(()));
    assert!(matches!(bad, Err(Error::Setting { name: "p", .. })));
}
