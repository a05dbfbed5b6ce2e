//! Every count against a look at every set of nodes.

use nodelens_graph_core::{Direction, Graph, Monitor, generators};
use nodelens_motifs::{Error, Motif, ORBITS, Oriented, count, count_at_nodes, orbits};
use nodelens_numerics::parallel::with_threads;
use proptest::prelude::*;

/// The motif that has these sorted degrees, and the orbit of a node of each degree in it.
fn shape(degrees: &[usize]) -> Option<(Option<Motif>, [usize; 4])> {
    Some(match degrees {
        [1, 1] => (None, [0, 0, 0, 0]),
        [1, 1, 2] => (None, [0, 1, 2, 0]),
        [2, 2, 2] => (Some(Motif::Triangle), [0, 0, 3, 0]),
        [1, 1, 2, 2] => (Some(Motif::Path4), [0, 4, 5, 0]),
        [1, 1, 1, 3] => (Some(Motif::Star4), [0, 6, 0, 7]),
        [2, 2, 2, 2] => (Some(Motif::Cycle4), [0, 0, 8, 0]),
        [1, 2, 2, 3] => (Some(Motif::TailedTriangle), [0, 9, 10, 11]),
        [2, 2, 3, 3] => (Some(Motif::Diamond), [0, 0, 12, 13]),
        [3, 3, 3, 3] => (Some(Motif::Clique4), [0, 0, 0, 14]),
        [4, 4, 4, 4, 4] => (Some(Motif::Clique5), [0; 4]),
        _ => return None,
    })
}

/// Graphs of up to 12 nodes, from empty to complete.
fn small_graphs() -> impl Strategy<Value = Graph> {
    (1..=12u32, any::<bool>()).prop_flat_map(|(nodes, directed)| {
        let direction = if directed { Direction::Directed } else { Direction::Undirected };
        proptest::collection::vec((0..nodes, 0..nodes), 0..=(nodes * nodes) as usize)
            .prop_map(move |edges| Graph::from_edges(nodes as usize, edges, direction).unwrap())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        cases: 200,
        ..Default::default()
    })]

    #[test]
    fn motifs_and_orbits_equal_brute_force(graph in small_graphs()) {
        let (monitor, nodes) = (Monitor::default(), graph.node_count());
        let joined = |a, b| graph.has_edge(a, b) || graph.has_edge(b, a);
        let mut expected_orbits = vec![[0; ORBITS]; nodes];
        let mut copies = Vec::new();
        for set in (0..1u32 << nodes).filter(|set| set.count_ones() <= 5) {
            let members = || graph.nodes().filter(|node| set >> node & 1 == 1);
            let degree = |a| members().filter(|&b| joined(a, b)).count();
            let mut degrees: Vec<usize> = members().map(degree).collect();
            degrees.sort_unstable();
            let Some((motif, orbit_of_degree)) = shape(&degrees) else { continue };
            copies.extend(motif.map(|motif| (motif, set)));
            for node in members().filter(|_| degrees.len() < 5) {
                expected_orbits[node as usize][orbit_of_degree[degree(node)]] += 1;
            }
        }
        let orbits = orbits(&graph, &monitor).unwrap();
        prop_assert_eq!(&orbits.per_node, &expected_orbits);

        for motif in Motif::ALL {
            let holding = |part: u32| {
                copies.iter().filter(|&&(kind, set)| kind == motif && set & part == part).count()
                    as u64
            };
            let counts = count(&graph, motif, &monitor).unwrap();
            prop_assert_eq!(counts.total, holding(0));
            prop_assert_eq!(&count_at_nodes(&graph, motif, &monitor).unwrap().per_node, &counts.per_node);
            prop_assert_eq!(counts.per_arc, graph.outgoing().map_arcs(|a, b, _| holding(1 << a | 1 << b)));
            for node in graph.nodes() {
                let expected = holding(1 << node);
                prop_assert_eq!(counts.per_node[node as usize], expected);
                let graphlet = orbits.graphlets(node).get(2 + motif as usize).copied();
                prop_assert!(graphlet.is_none_or(|count| count == expected));
            }
        }
    }

    #[test]
    fn a_triangle_names_its_own_edges(graph in small_graphs()) {
        let (graph, oriented) = (graph.undirected(), Oriented::new(&graph).unwrap());
        let edge = |a: u32, b: u32| 1 << a | 1 << b;
        let term = |[a, b, c]: [u32; 3], [ab, ac, bc]: [u32; 3]| {
            a + 3 * b + 7 * c + ab + 11 * ac + 13 * bc
        };
        let (nodes, edges) = (oriented.map_nodes(|node| node), oriented.map_edges(edge));
        let sums = oriented.sum_corners(&Monitor::default(), |triangle| {
            term(triangle.ranks.map(|rank| nodes[rank as usize]), triangle.edges.map(|number| edges[number]))
        });
        for (a, sum) in graph.nodes().zip(sums.unwrap()) {
            let around = graph.neighbors(a);
            let pairs = around.iter().flat_map(|&b| around.iter().map(move |&c| (b, c)));
            let terms = pairs
                .filter(|&(b, c)| graph.has_edge(b, c))
                .map(|(b, c)| term([a, b, c], [edge(a, b), edge(a, c), edge(b, c)]));
            prop_assert_eq!(sum, terms.sum::<u32>());
        }
    }

    #[test]
    fn the_weights_opposite_a_node_are_those_between_its_neighbours(graph in small_graphs()) {
        let (graph, oriented) = (graph.undirected(), Oriented::new(&graph).unwrap());
        let weight = |a: u32, b: u32| 1u64 << a | 1 << b;
        let sums = oriented.weights_opposite(&oriented.map_edges(weight), &Monitor::default());
        for (a, sum) in graph.nodes().zip(sums.unwrap()) {
            let edges = graph.edges().map(|edge| (edge.source, edge.target));
            let opposite = edges.filter(|&(b, c)| graph.has_edge(a, b) && graph.has_edge(a, c));
            prop_assert_eq!(sum, opposite.map(|(b, c)| u128::from(weight(b, c))).sum::<u128>());
        }
    }
}

fn choose(items: u64, chosen: u64) -> u64 {
    (0..chosen).fold(1, |ways, done| ways * u128::from(items - done) / u128::from(done + 1)) as u64
}

#[test]
fn cliques_wider_than_a_word_follow_the_binomials() {
    let graph = generators::complete(135);
    for motif in [Motif::Triangle, Motif::Clique4, Motif::Clique5] {
        let (counts, size) =
            (count(&graph, motif, &Monitor::default()).unwrap(), motif.nodes() as u64);
        assert_eq!(counts.total, choose(135, size));
        assert!(counts.per_arc.iter().all(|&count| count == choose(133, size - 2)));
    }
}

#[test]
fn triangles_of_a_graph_of_several_parts_are_common_neighbours() {
    let graph = generators::preferential_attachment(3000, 12, 2).unwrap();
    let common = |a, b| graph.neighbors(a).iter().filter(|&&c| graph.has_edge(b, c)).count() as u64;
    let counts = count(&graph, Motif::Triangle, &Monitor::default()).unwrap();
    assert!(counts.per_arc == graph.outgoing().map_arcs(|a, b, _| common(a, b)));
    let at_node = |a| graph.neighbors(a).iter().map(|&b| common(a, b)).sum::<u64>() / 2;
    assert!(counts.per_node.into_iter().eq(graph.nodes().map(at_node)));
}

#[test]
fn stars_use_all_64_bits_and_no_more() {
    let monitor = Monitor::default();
    let counts = count(&generators::star(100_001), Motif::Star4, &monitor).unwrap();
    assert_eq!(counts.total, choose(100_000, 3));
    // The smallest star with 2⁶⁴ copies or more has 4,801,281 leaves.
    let overflow = count(&generators::star(4_802_000), Motif::Star4, &monitor);
    assert_eq!(overflow, Err(Error::Overflow(Motif::Star4)));
}

#[test]
fn threads_change_nothing() {
    let (graph, monitor) =
        (generators::preferential_attachment(3000, 8, 1).unwrap(), Monitor::default());
    let run = |threads| {
        let work = || {
            let term = |edge, _| [1.0 / (1 + edge) as f64; 2];
            let sums = Oriented::new(&graph).unwrap().sum_edges(term);
            (Motif::ALL.map(|motif| count(&graph, motif, &monitor).unwrap()), sums)
        };
        with_threads(threads, work).unwrap()
    };
    let one = run(1);
    assert!(one == run(2) && one == run(7));
}

#[test]
fn counting_can_be_cancelled() {
    let monitor = Monitor::default();
    monitor.cancel();
    for motif in Motif::ALL {
        let counts = count(&generators::karate_club(), motif, &monitor);
        assert!(matches!(counts, Err(Error::Cancelled(_))));
    }
}
