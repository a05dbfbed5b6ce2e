use nodelens_graph_core::{Components, Direction, Graph, Monitor, generators};
use nodelens_node_features::communities::{Communities, LeidenParams};
use nodelens_numerics::parallel::with_threads;

fn leiden(graph: &Graph, resolution: f64) -> Communities {
    LeidenParams { resolution, seed: 0 }.fit(graph, &Monitor::default()).unwrap()
}

/// Modularity by its definition, over all pairs of nodes.
fn naive_modularity(graph: &Graph, of_node: &[u32], resolution: f64) -> f64 {
    let arcs = graph.outgoing();
    let volume: f64 = graph.nodes().map(|node| arcs.strength(node)).sum();
    let pairs = graph.nodes().flat_map(|a| graph.nodes().map(move |b| (a, b)));
    let together = pairs.filter(|&(a, b)| of_node[a as usize] == of_node[b as usize]);
    let excess = |(a, b)| {
        let weight = arcs.find_arc(a, b).map_or(0.0, |arc| arcs.weight(arc));
        weight - resolution * arcs.strength(a) * arcs.strength(b) / volume
    };
    if volume == 0.0 { 0.0 } else { together.map(excess).sum::<f64>() / volume }
}

#[test]
fn resolution_decides_whether_small_cliques_merge() {
    // Fortunato and Barthélemy's ring of 30 cliques of 5, which plain modularity joins up.
    let inside = (0..150).flat_map(|a| (a / 5 * 5..a).map(move |b| (a, b)));
    let between = (0..30).map(|clique| (5 * clique, (5 * clique + 6) % 150));
    let ring = Graph::from_edges(150, inside.chain(between), Direction::Undirected).unwrap();
    assert!(leiden(&ring, 1.0).sizes.len() < 20);
    assert_eq!(leiden(&ring, 3.0).sizes, [5; 30]);
}

#[test]
fn weights_alone_can_divide_a_clique() {
    let clique = generators::complete(12);
    assert_eq!(leiden(&clique, 1.0).sizes, [12]);
    let weights = clique.outgoing().map_arcs(|a, b, _| if a % 2 == b % 2 { 1e300 } else { 1e299 });
    let found = leiden(&clique.with_weights(weights).unwrap(), 1.0).of_node;
    assert_eq!(found, [0, 1].repeat(6));
}

#[test]
fn communities_do_not_depend_on_the_threads() {
    let graph = generators::preferential_attachment(6000, 2, 0).unwrap();
    let [one, five] = [1, 5].map(|threads| with_threads(threads, || leiden(&graph, 1.0)).unwrap());
    assert_eq!(one, five);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn communities_are_connected_and_have_the_stated_modularity(
        edges in proptest::collection::vec((0..24u32, 0..24u32), 0..70),
        resolution in 0.2..4.0,
    ) {
        let graph = Graph::from_edges(24, edges, Direction::Undirected).unwrap();
        let weights = graph.outgoing().map_arcs(|a, b, _| f64::from(1 + (a + b) % 3));
        let graph = graph.with_weights(weights).unwrap();
        let Communities { of_node, sizes, modularity } = leiden(&graph, resolution);
        proptest::prop_assert!((modularity - naive_modularity(&graph, &of_node, resolution)).abs() < 1e-6);
        let inside = graph.filter_edges(|e| of_node[e.source as usize] == of_node[e.target as usize]);
        proptest::prop_assert_eq!(Components::of(&inside).count(), sizes.len());
    }
}
