use nodelens_graph_core::{Graph, Rings, generators};
use nodelens_numerics::stats;

use crate::{Embedder, Embedding, Encoder, Lsme, Request, RingBudget, XNetMf};

fn signatures(graph: &Graph, effort: f64) -> Embedding {
    let lsme = Lsme { encoder: Encoder::None, rings: RingBudget { effort }, ..Lsme::default() };
    lsme.embed(graph, &Request::default()).unwrap()
}

#[test]
fn signatures_agree_with_a_plain_search() {
    let graph = generators::preferential_attachment(1300, 4, 0).unwrap();
    let (table, mut rings) = (signatures(&graph, 1.0).table, Rings::new(1300));
    for node in graph.nodes() {
        rings.search(graph.outgoing(), node, 2);
        let size = |ring| rings.iter().nth(ring).unwrap().len();
        let edges = |a, b| {
            let ends =
                graph.edges().map(|edge| [edge.source, edge.target].map(|end| rings.hops(end)));
            ends.filter(|&ends| ends == [Some(a), Some(b)] || ends == [Some(b), Some(a)]).count()
        };
        let expected = [size(1), size(2), edges(1, 1), edges(1, 2), edges(2, 2)];
        assert_eq!(table.row(node)[..5], expected.map(|count| (count as f64).ln_1p()));
    }
}

#[test]
fn sampled_rings_follow_the_exact_ones_and_say_so() {
    let graph = generators::erdos_renyi(4000, 60_000, 0).unwrap();
    let (exact, sampled) = (signatures(&graph, 1.0), signatures(&graph, 0.001));
    assert!(exact.notices.is_empty() && sampled.notices[0].contains("estimated"));
    for column in [1, 4] {
        let gaps = &exact.table.values().column(column) - &sampled.table.values().column(column);
        assert!(stats::mean(&gaps.abs().to_vec()) < 0.15);
    }
}

#[test]
fn alike_nodes_get_the_very_same_row_even_when_sampled() {
    let star = generators::star(20_000);
    let rings = RingBudget { effort: 0.0001 };
    let lsme = Lsme { rings: rings.clone(), ..Lsme::default() };
    for method in [&lsme as &dyn Embedder, &XNetMf { rings, ..XNetMf::default() }] {
        let Embedding { table, notices, .. } =
            method.embed(&star, &Request::with_dimension(4)).unwrap();
        assert!(notices[0].contains("estimated"));
        assert!(
            (2..20_000).all(|leaf| table.row(leaf) == table.row(1)) && table.row(0) != table.row(1)
        );
    }
}

#[test]
fn xnetmf_factors_the_likeness_of_degree_counts() {
    // In a path of five there are three kinds of node, and two classes of degree: 1, and 2 to 3.
    let xnetmf = XNetMf { discount: 0.5, gamma: 1.0, ..XNetMf::default() };
    let vectors = xnetmf
        .embed(&generators::path(5), &Request::with_dimension(3))
        .unwrap()
        .table
        .into_values();
    let kinds = [[1.0, 0.75], [0.5, 1.75], [0.5, 2.0]].map(|counts| counts.map(f64::ln_1p));
    let apart =
        |a: usize, b: usize| f64::hypot(kinds[a][0] - kinds[b][0], kinds[a][1] - kinds[b][1]);
    let mean = 2.0 * (apart(0, 1) + apart(0, 2) + apart(1, 2)) / 9.0;
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        assert!(
            (vectors.row(a).dot(&vectors.row(4 - b)) - (-apart(a, b) / mean).exp()).abs() < 1e-9
        );
    }
}
