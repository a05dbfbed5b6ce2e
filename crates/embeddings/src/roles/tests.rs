use ndarray::array;
use nodelens_graph_core::{Direction, Graph, generators};

use crate::{Embedder, Error, FeatureScale, Learned, Model, Refex, Request, Rolx};

fn keeping(dimension: Option<usize>) -> Request {
    Request { dimension, keep_model: true, ..Request::default() }
}

/// Refex's raw values, by the name of the feature.
fn raw_features(
    graph: &Graph,
    generations: usize,
    count: usize,
) -> impl Fn(&str) -> Vec<f64> + use<> {
    let refex = Refex { generations, scale: FeatureScale::Raw };
    let embedding = refex.embed(graph, &keeping(Some(count))).unwrap();
    let Some(Learned::Refex(model)) = embedding.learned else { panic!("a model was asked for") };
    let names = model.feature_names();
    move |name| {
        embedding.table.values().column(names.iter().position(|n| n == name).unwrap()).to_vec()
    }
}

const PAW: [(u32, u32); 4] = [(0, 1), (1, 2), (2, 0), (2, 3)];

#[test]
fn features_of_a_triangle_with_a_tail() {
    let feature = raw_features(&Graph::from_edges(5, PAW, Direction::Undirected).unwrap(), 2, 21);
    assert_eq!(feature("egonet-edges"), [3.0, 3.0, 4.0, 1.0, 0.0]);
    assert_eq!(feature("leaving-edges"), [1.0, 1.0, 0.0, 2.0, 0.0]);
    assert_eq!(feature("sum(degree)"), [5.0, 5.0, 5.0, 3.0, 0.0]);
    assert_eq!(feature("mean(sum(egonet-edges))"), [7.0, 7.0, 6.0, 7.0, 0.0]);
}

#[test]
fn weights_add_up_and_directions_split_the_degree() {
    let graph = Graph::from_edges(4, PAW, Direction::Directed).unwrap();
    let feature = raw_features(&graph.with_weights(vec![1.0, 2.0, 4.0, 8.0]).unwrap(), 0, 6);
    assert_eq!(feature("in-degree"), [4.0, 1.0, 2.0, 8.0]);
    assert_eq!(feature("out-degree"), [1.0, 2.0, 12.0, 0.0]);
    assert_eq!(feature("egonet-edges"), [7.0, 7.0, 15.0, 8.0]);
    assert_eq!(feature("leaving-edges"), [8.0, 8.0, 0.0, 6.0]);
    assert_eq!(feature("neighbors"), [2.0, 2.0, 3.0, 1.0]);
}

#[test]
fn a_light_triangle_counts_beside_a_heavy_edge() {
    let mut builder = nodelens_graph_core::GraphBuilder::new(Direction::Undirected);
    for (a, b, weight) in [("0", "1", 1.0), ("1", "2", 3.0), ("0", "2", 5.0), ("3", "4", 1e300)] {
        builder.add_weighted_edge(a, b, weight);
    }
    let closing = super::closing_edges(&builder.build().unwrap().graph, &Default::default());
    let gaps = closing.unwrap().into_iter().zip([3.0, 5.0, 1.0, 0.0, 0.0]).map(|(a, b)| a - b);
    assert!(gaps.map(f64::abs).all(|gap| gap < 1e-10));
}

#[test]
fn a_ring_keeps_one_feature_unless_more_are_asked_for() {
    let ring = generators::ring(20);
    let table = Refex::default().embed(&ring, &Request::default()).unwrap().table;
    assert_eq!(table.values().row(7), array![2f64.ln_1p()]);
    for method in [&Refex::default() as &dyn Embedder, &Rolx::default()] {
        let table = method.embed(&ring, &Request::with_dimension(40)).unwrap().table;
        assert_eq!(table.columns().len(), 40);
        assert!(ring.nodes().all(|node| table.row(node) == table.row(0)));
    }
}

#[test]
fn roles_are_described_by_shares_of_named_features() {
    let embedding = Rolx::default().embed(&generators::karate_club(), &Request::default()).unwrap();
    assert!((2..=8).contains(&embedding.roles.len()));
    assert_eq!(embedding.roles.iter().map(|role| role.nodes).sum::<usize>(), 34);
    for role in &embedding.roles {
        assert!((role.features.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9);
        assert!(role.features.iter().any(|(name, _)| name == "degree"));
    }
}

#[test]
fn a_model_knows_its_graph_again_inside_another() {
    let club = generators::karate_club();
    let moved = club.edges().map(|edge| (37 - edge.source, 37 - edge.target));
    let other = Graph::from_edges(38, moved.chain(PAW), Direction::Undirected).unwrap();
    for name in ["refex", "rolx"] {
        let method: crate::Method = name.parse().unwrap();
        let trained = method.embed(&club, &keeping(None)).unwrap();
        let applied =
            Model::new(method, trained.learned.unwrap()).apply(&other, &Request::default());
        let applied = applied.unwrap().table;
        assert!(
            club.nodes().all(|node| applied.row(37 - node) == trained.table.row(node)),
            "{name}"
        );
    }
}

#[test]
fn damaged_models_are_errors() {
    let degree = r#"{"features": [{"base": "degree", "steps": []}]}"#;
    let rolx = |rest: &str| ("rolx", format!(r#"{{"rolx": {{"refex": {degree}, {rest}}}}}"#));
    for (name, text) in [
        ("refex", r#"{"refex": {"features": []}}"#.to_owned()),
        ("refex", r#"{"refex": {"features": [{"base": "motifs", "steps": []}]}}"#.to_owned()),
        ("rolx", format!(r#"{{"refex": {degree}}}"#)),
        rolx(r#""units": [], "profiles": [[1]]"#),
        rolx(r#""units": [0], "profiles": [[1]]"#),
        rolx(r#""units": [1], "profiles": []"#),
        rolx(r#""units": [1], "profiles": [[1, 1]]"#),
        rolx(r#""units": [1], "profiles": [[-1]]"#),
    ] {
        let model = Model::new(name.parse().unwrap(), serde_json::from_str(&text).unwrap());
        let result = model.apply(&generators::ring(5), &Request::default());
        assert!(matches!(result, Err(Error::Model(_))), "{text}");
    }
}

#[test]
#[ignore = "reads the airport graphs from NODELENS_DATA"]
fn as_many_features_survive_as_in_graphrole() {
    let data = std::env::var("NODELENS_DATA").unwrap();
    for (name, expected) in [("brazil-airports", 8), ("europe-airports", 13)] {
        let mut builder = nodelens_graph_core::GraphBuilder::new(Direction::Undirected);
        let text = std::fs::read_to_string(format!("{data}/{name}/{name}.edgelist")).unwrap();
        text.lines()
            .filter_map(|line| line.split_once(' '))
            .for_each(|(u, v)| builder.add_edge(u, v));
        let embedding =
            Refex::default().embed(&builder.build().unwrap().graph, &Request::default());
        assert_eq!(embedding.unwrap().table.columns().len(), expected);
    }
}
