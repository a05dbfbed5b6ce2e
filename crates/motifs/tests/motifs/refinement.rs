//! OFFER's equations on a graph small enough to work by hand.

use nodelens_graph_core::{Direction, Graph, GraphBuilder, Monitor, generators};
use nodelens_motifs::{Error, Motif, Refinement, count};

/// The triangle 0, 1, 2 with the tail 2, 3, refined.
fn refined(motif: Motif, refinement: Refinement) -> Graph {
    let mut builder = GraphBuilder::new(Direction::Undirected);
    for (a, b, weight) in [("0", "1", 3.0), ("0", "2", 6.0), ("1", "2", 9.0), ("2", "3", 5.0)] {
        builder.add_weighted_edge(a, b, weight);
    }
    let graph = builder.build().unwrap().graph;
    count(&graph, motif, &Monitor::default()).unwrap().refine(&graph, refinement).unwrap()
}

#[test]
fn equation_1_multiplies_the_weights() {
    let weights =
        |motif| Vec::from_iter(refined(motif, Refinement::Weights).edges().map(|e| e.weight));
    assert_eq!(weights(Motif::Triangle), [4.0, 8.0, 12.0, 5.0]);
    assert_eq!(weights(Motif::TailedTriangle), [3.75, 7.5, 11.25, 6.25]);
}

#[test]
fn equation_2_leaves_the_tail_but_never_enters_it() {
    let graph = refined(Motif::Triangle, Refinement::Transitions);
    let steps =
        |node| Vec::from_iter(graph.edges_from(node).map(|edge| (edge.target, edge.weight)));
    assert_eq!(steps(2), [(0, 1.0), (1, 1.0)]);
    assert_eq!(steps(3), [(2, 5.0)]);
}

#[test]
fn counts_of_another_graph_are_refused() {
    let counts = count(&generators::ring(4), Motif::Triangle, &Monitor::default()).unwrap();
    assert_eq!(counts.refine(&generators::ring(5), Refinement::Weights), Err(Error::OtherGraph));
}

#[test]
fn names_come_back() {
    assert!(Motif::ALL.iter().all(|&motif| motif.to_string().parse() == Ok(motif)));
    assert!(Refinement::ALL.iter().all(|&kind| kind.to_string().parse() == Ok(kind)));
    assert!("square".parse::<Motif>().unwrap_err().to_string().contains("cycle4"));
}
