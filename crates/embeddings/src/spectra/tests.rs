use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use nodelens_graph_core::{Direction, Graph, generators};
use nodelens_numerics::dense::{self, Eigen};

use crate::{Embedder, Error, FastRp, GraphWave, NetMf, Nrp, Prone, Request, Spectral};

fn embed(method: &dyn Embedder, graph: &Graph, dimension: usize) -> Array2<f64> {
    let embedding = method.embed(graph, &Request::with_dimension(dimension)).unwrap();
    assert!(!embedding.notices.iter().any(|notice| notice.contains("approximate")));
    embedding.table.into_values()
}

fn weighted(graph: Graph) -> Graph {
    graph.with_weights(graph.outgoing().map_arcs(|u, v, _| f64::from(1 + (u + v) % 5))).unwrap()
}

fn adjacency(graph: &Graph) -> Array2<f64> {
    let mut matrix = Array2::zeros((graph.node_count(), graph.node_count()));
    for edge in graph.nodes().flat_map(|node| graph.edges_from(node)) {
        matrix[(edge.source as usize, edge.target as usize)] = edge.weight;
    }
    matrix
}

fn normalized_spectrum(matrix: &Array2<f64>) -> (Array1<f64>, Eigen) {
    let roots = matrix.sum_axis(Axis(0)).sqrt();
    let normalized = matrix / &roots / roots.view().insert_axis(Axis(1));
    (roots, dense::symmetric_eigen(normalized.view()).unwrap())
}

fn unit_rows(mut matrix: Array2<f64>) -> Array2<f64> {
    crate::vectors::normalize_rows(&mut matrix);
    matrix
}

/// Compares all dot products between rows, which do not depend on signs or rotations.
fn assert_same_geometry(a: ArrayView2<f64>, b: ArrayView2<f64>, tolerance: f64) {
    let worst = (a.dot(&a.t()) - b.dot(&b.t())).fold(0.0, |worst, gap| gap.abs().max(worst));
    assert!(worst < tolerance, "{worst}");
}

#[test]
fn spectral_agrees_with_a_dense_decomposition() {
    let scale_free = weighted(generators::preferential_attachment(400, 3, 1).unwrap());
    for graph in
        [generators::karate_club(), scale_free, generators::grid(17, 23), generators::ring(301)]
    {
        let (_, Eigen { vectors, .. }) = normalized_spectrum(&adjacency(&graph));
        let ours = embed(&Spectral { tolerance: 1e-5, ..Spectral::default() }, &graph, 8);
        assert_same_geometry(
            ours.view(),
            unit_rows(vectors.slice(s![.., 1..9]).to_owned()).view(),
            0.01,
        );
    }
}

#[test]
fn spectral_converges_where_one_eigenvalue_fills_the_block() {
    for graph in [generators::star(700), generators::complete(250), generators::tree(1023)] {
        let vectors = embed(&Spectral { normalize: false, ..Spectral::default() }, &graph, 20);
        let shares = adjacency(&graph).sum_axis(Axis(0)) / (2 * graph.edge_count()) as f64;
        let gaps = (&vectors.t() * &shares).dot(&vectors) - Array2::<f64>::eye(20);
        assert!(gaps.iter().all(|gap| gap.abs() < 1e-3));
        assert!(shares.dot(&vectors).iter().all(|mean| mean.abs() < 1e-3));
    }
}

#[test]
fn small_components_take_no_dimension_from_a_large_one() {
    let club = generators::karate_club();
    let pairs = (17..27).map(|pair| (2 * pair, 2 * pair + 1));
    let edges = club.edges().map(|edge| (edge.source, edge.target)).chain(pairs);
    let vectors = embed(
        &Spectral::default(),
        &Graph::from_edges(54, edges, Direction::Undirected).unwrap(),
        4,
    );
    assert_eq!(vectors.slice(s![..34, ..]), embed(&Spectral::default(), &club, 4));
    assert!(vectors.row(34) == vectors.row(35) && vectors.row(35) != vectors.row(36));
}

#[test]
fn prone_agrees_with_its_definition_in_dense_matrices() {
    let graph = weighted(generators::karate_club());
    let matrix = adjacency(&graph) / (adjacency(&graph).sum() / 156.0);
    let principal = |tall: Array2<f64>| {
        let Eigen { values, vectors } = dense::symmetric_eigen(tall.dot(&tall.t()).view()).unwrap();
        unit_rows(&vectors.slice(s![.., ..6]) * &values.slice(s![..6]).powf(0.25))
    };
    let steps = &matrix / &matrix.sum_axis(Axis(1)).insert_axis(Axis(1));
    let noise = steps.sum_axis(Axis(0)).powf(0.75);
    let factors =
        principal((steps * noise.sum() / noise).mapv(|x| if x > 0.0 { x.ln() } else { 0.0 }));

    let (roots, Eigen { values, vectors }) =
        normalized_spectrum(&(matrix + Array2::<f64>::eye(34)));
    let gains = values.mapv(|x| x * (1.0 - (-0.5 * ((0.8 - x).powi(2) / 2.0 - 1.0)).exp()));
    let vectors = vectors * roots.insert_axis(Axis(1));
    let expected = principal((&vectors * &gains).dot(&vectors.t()).dot(&factors));
    assert_same_geometry(embed(&Prone::default(), &graph, 6).view(), expected.view(), 0.01);
}

#[test]
fn graphwave_agrees_with_the_exact_heat_kernel() {
    let graph = weighted(generators::karate_club());
    let (_, Eigen { values, vectors }) = normalized_spectrum(&adjacency(&graph));
    let ours = embed(&GraphWave { span: 60.0, ..GraphWave::default() }, &graph, 11);
    for ((node, column), value) in ours.indexed_iter() {
        let scale = [3.0 * 0.95f64.ln() / 0.8f64.ln(), 3.0][column / 2 % 2];
        let heat = (&vectors * &((&values - 1.0) * scale).exp()).dot(&vectors.row(node));
        let t = 20.0 * (column / 4 + 1) as f64;
        let part =
            |heat: f64| if column % 2 == 0 { (t * heat).cos() - 1.0 } else { (t * heat).sin() };
        assert!((heat.mapv(part).sum() / t - value).abs() < 1e-5);
    }
}

#[test]
fn graphwave_gives_alike_nodes_the_very_same_row() {
    let vectors = embed(&GraphWave::default(), &generators::grid(9, 9), 32);
    assert!((0..81).all(|node| vectors.row(node) == vectors.row(node % 9 * 9 + 8 - node / 9)));
}

#[test]
fn graphwave_refuses_a_large_graph_with_its_estimate() {
    let result = GraphWave::default().embed(&generators::ring(300_000), &Request::default());
    assert!(matches!(result, Err(Error::Refused(why)) if why.contains("seconds")));
}

fn steps(graph: &Graph) -> Array2<f64> {
    adjacency(graph)
        / adjacency(graph).sum_axis(Axis(1)).mapv(|sum| sum.max(1e-9)).insert_axis(Axis(1))
}

#[test]
fn fastrp_agrees_with_its_definition_in_dense_matrices() {
    let graph = weighted(generators::karate_club());
    let method = FastRp { hop1: 0.5, hop2: 0.0, hop3: 2.0, hop4: 0.0, beta: -0.5 };
    let start = method.start(&crate::weights::Weights::of(&graph), 40, 0).mapv(f64::from);
    let walk = steps(&graph);
    let first = walk.dot(&start);
    let expected = 2.0 * unit_rows(walk.dot(&walk).dot(&first)) + 0.5 * unit_rows(first);
    assert!((embed(&method, &graph, 40) - expected).iter().all(|gap| gap.abs() < 1e-2));
}

#[test]
fn netmf_agrees_with_its_definition_in_dense_matrices() {
    let graph = weighted(generators::karate_club());
    let degrees = adjacency(&graph).sum_axis(Axis(0));
    let degrees = &degrees + 0.1 * degrees.mean().unwrap();
    let roots = degrees.sqrt();
    let normalized = adjacency(&graph) / &roots / roots.view().insert_axis(Axis(1));
    let Eigen { values, vectors } = dense::symmetric_eigen(normalized.view()).unwrap();
    let gains = (&values / values[0]).mapv(|x| ((x + x * x + x * x * x) / 3.0).max(0.0));
    let factors = vectors / roots.insert_axis(Axis(1));
    let matrix =
        ((&factors * &gains).dot(&factors.t()) * degrees.sum() / 2.0).mapv(|x| x.max(0.0).ln_1p());
    let Eigen { values, vectors } = dense::symmetric_eigen(matrix.dot(&matrix).view()).unwrap();
    let expected = unit_rows(&vectors.slice(s![.., ..6]) * &values.slice(s![..6]).powf(0.25));
    let ours = embed(&NetMf { window: 3, negatives: 2.0, ..NetMf::default() }, &graph, 6);
    assert_same_geometry(ours.view(), expected.view(), 0.01);
}

#[test]
fn the_quick_logarithm_is_accurate() {
    for x in (0..3000).map(|step| 1.01f32.powi(step)) {
        assert!((super::netmf::ln(x) - x.ln()).abs() < 1e-5, "{x}");
    }
}

/// PageRank without the walks of no steps, each row times its out-degree, for a restart of ½.
fn reweighted_pagerank(graph: &Graph) -> Array2<f64> {
    let (walk, nodes) = (steps(graph), graph.node_count());
    let (mut reach, mut sum) = (Array2::eye(nodes), Array2::zeros((nodes, nodes)));
    for length in 1..=7 {
        reach = reach.dot(&walk);
        sum += &(0.5f64.powi(length) * &reach);
    }
    sum * adjacency(graph).sum_axis(Axis(1)).insert_axis(Axis(1))
}

#[test]
fn nrp_at_full_rank_scores_arcs_by_pagerank() {
    let arcs = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 1), (0, 4), (4, 5)];
    let graph = Graph::from_edges(6, arcs, Direction::Directed).unwrap();
    let vectors = embed(&Nrp::default(), &graph, 12);
    let scores = vectors.slice(s![.., ..6]).dot(&vectors.slice(s![.., 6..]).t());
    assert!((scores - reweighted_pagerank(&graph)).iter().all(|gap| gap.abs() < 1e-3));
}

#[test]
fn nrp_without_direction_keeps_the_positive_part_of_pagerank() {
    let club = generators::karate_club();
    let Eigen { values, vectors } =
        dense::symmetric_eigen(reweighted_pagerank(&club).view()).unwrap();
    let expected = vectors * values.mapv(|value| value.max(0.0).sqrt());
    assert_same_geometry(embed(&Nrp::default(), &club, 34).view(), expected.view(), 0.01);
}
