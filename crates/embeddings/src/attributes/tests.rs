use ndarray::{Array2, Axis, s};
use nodelens_graph_core::{
    Attribute, AttributeValues, Attributes, Direction, Graph, SparseAttributes, generators,
};

use crate::{
    AttributeEncoding, AttributesAlone, Embedder, EncodedColumn, Hops, Method, Model, Request, S2gc,
};

fn numbers(name: &str, values: impl IntoIterator<Item = f64>) -> Attribute {
    Attribute { name: name.into(), values: AttributeValues::Numbers(values.into_iter().collect()) }
}

/// Each letter is a node's category, and a space is a gap.
fn categories(name: &str, letters: &str) -> Attribute {
    let mut names = Vec::from_iter(letters.replace(' ', "").chars().map(String::from));
    names.sort();
    names.dedup();
    let position = |letter: char| names.iter().position(|name| name.starts_with(letter));
    let of_node = letters.chars().map(|letter| position(letter).map(|at| at as u32)).collect();
    Attribute { name: name.into(), values: AttributeValues::Categories { names, of_node } }
}

/// Each node has the letters of its text that are in `alphabet`.
fn words(alphabet: &str, texts: &[&str]) -> Attributes {
    let names = alphabet.chars().map(String::from).collect();
    let mut sparse = SparseAttributes { names, offsets: vec![0], ..SparseAttributes::default() };
    for text in texts {
        let present = (0..).zip(alphabet.chars()).filter(|&(_, letter)| text.contains(letter));
        sparse.columns.extend(present.map(|(column, _)| column));
        sparse.offsets.push(sparse.columns.len());
    }
    sparse.values = vec![1.0; sparse.columns.len()];
    Attributes { dense: Vec::new(), sparse: Some(sparse) }
}

fn table(dense: impl IntoIterator<Item = Attribute>) -> Attributes {
    Attributes { dense: dense.into_iter().collect(), sparse: None }
}

fn names(columns: Vec<EncodedColumn>) -> Vec<String> {
    columns.iter().map(ToString::to_string).collect()
}

#[test]
fn each_column_says_what_it_stands_for() {
    let attributes = table([
        numbers("age", (0..12).map(|node| if node == 3 { f64::NAN } else { node.into() })),
        numbers("same", [7.0; 12]),
        numbers("empty", [f64::NAN; 12]),
        categories("plan", "aabb aabbaab"),
        categories("town", "aaabbcdefghi"),
    ]);
    let encoding = AttributeEncoding::fit(&attributes, 12).unwrap();
    assert_eq!(
        names(encoding.dense_columns()),
        [
            "age",
            "age is missing",
            "plan = a",
            "plan = b",
            "plan is missing",
            "how common its town is"
        ]
    );
    assert_eq!(names(encoding.sparse_columns()), ["town = a", "town = b"]);
    let encoded = encoding.encode(&attributes, 12).unwrap();
    assert!(encoded.dense.sum_axis(Axis(0)).iter().all(|sum| sum.abs() < 1e-5));
    assert_eq!(encoded.dense[(3, 0)], 0.0);
    assert!(encoded.sparse.row(4).eq([(1, 1.0)]) && encoded.sparse.row(5).len() == 0);
}

#[test]
fn an_outlier_leaves_the_other_values_apart() {
    for huge in [1e9, f64::MAX] {
        let attributes = table([numbers("income", (0..99).map(f64::from).chain([huge]))]);
        let column = AttributeEncoding::fit(&attributes, 100)
            .unwrap()
            .encode(&attributes, 100)
            .unwrap()
            .dense;
        assert!(column.iter().is_sorted_by(|a, b| a < b) && column[(99, 0)] < 10.0);
        assert!(column[(98, 0)] - column[(0, 0)] > 0.05);
    }
}

#[test]
fn words_are_weighted_by_rarity_and_matched_by_name() {
    let encoding = AttributeEncoding::fit(&words("abc", &["ab", "ab", "ac"]), 3).unwrap();
    assert_eq!(names(encoding.sparse_columns()), ["a", "b"]);
    let later = encoding.encode(&words("zba", &["zba"]), 1).unwrap().sparse;
    let rarer = 1.0 + (4f32 / 3.0).ln();
    let expected = [1.0, rarer].map(|weight| weight / rarer.hypot(1.0));
    assert_eq!(later.row(0).len(), 2);
    assert!(later.row(0).all(|(word, value)| (value - expected[word as usize]).abs() < 1e-6));
}

#[test]
fn a_bag_of_words_gives_the_same_matrix_dense_or_sparse() {
    let alphabet = String::from_iter(('A'..='Z').chain('a'..='n'));
    let texts = Vec::from_iter((0..36).map(|node| &alphabet[node..node + 2 + node % 3]));
    let column = |letter: char| {
        numbers(&letter.to_string(), texts.iter().map(|text| text.contains(letter).into()))
    };
    let [sparse, dense] =
        [words(&alphabet, &texts), table(alphabet.chars().map(column))].map(|attributes| {
            AttributeEncoding::fit(&attributes, 36).unwrap().encode(&attributes, 36).unwrap()
        });
    assert_eq!(sparse, dense);
}

#[test]
fn attributes_that_do_not_fit_the_encoding_are_refused_by_name() {
    let encoding = AttributeEncoding::fit(&table([numbers("age", [1.0, 2.0])]), 2).unwrap();
    let refusal = |attributes, nodes| encoding.encode(&attributes, nodes).unwrap_err().to_string();
    assert!(refusal(table([numbers("years", [1.0])]), 1).contains("\"age\""));
    assert!(refusal(table([categories("age", "ab")]), 2).contains("now holds categories"));
    assert!(refusal(table([numbers("age", [1.0])]), 5).contains("5 nodes"));
}

fn club_request() -> Request {
    let column =
        |step: u32| numbers(&format!("a{step}"), (0..34).map(|node| f64::from(node * step % 7)));
    Request { attributes: Some(table([column(1), column(3)]).into()), ..Request::default() }
}

fn embed(method: &dyn Embedder, graph: &Graph) -> Array2<f64> {
    method.embed(graph, &club_request()).unwrap().table.into_values()
}

fn adjacency(graph: &Graph) -> Array2<f64> {
    Array2::from_shape_fn((34, 34), |(u, v)| graph.has_edge(u as u32, v as u32).into())
}

fn assert_close(ours: Array2<f64>, expected: Array2<f64>) {
    assert_eq!(ours.dim(), expected.dim());
    assert!((ours - expected).iter().all(|gap| gap.abs() < 1e-5));
}

#[test]
fn s2gc_agrees_with_its_definition_in_dense_matrices() {
    let club = generators::karate_club();
    let (own, looped) =
        (embed(&AttributesAlone {}, &club), adjacency(&club) + Array2::<f64>::eye(34));
    let roots = looped.sum_axis(Axis(0)).sqrt();
    let step = looped / &roots / roots.view().insert_axis(Axis(1));
    let (mut term, mut expected) = (own.clone(), 0.05 * own);
    for _ in 0..16 {
        term = step.dot(&term);
        expected += &(0.95 / 16.0 * &term);
    }
    assert_close(embed(&S2gc::default(), &club), expected);
}

#[test]
fn hops_follow_arcs_both_ways() {
    let arcs = generators::karate_club()
        .edges()
        .map(|edge| (edge.source, edge.target))
        .collect::<Vec<_>>();
    let graph = Graph::from_edges(34, arcs, Direction::Directed).unwrap();
    let mean = |arcs: Array2<f64>| {
        &arcs / arcs.sum_axis(Axis(1)).mapv(|sum| sum.max(1.0)).insert_axis(Axis(1))
    };
    let (forward, backward) = (mean(adjacency(&graph)), mean(adjacency(&graph).reversed_axes()));
    let (ours, own) = (embed(&Hops::default(), &graph), embed(&AttributesAlone {}, &graph));
    assert_close(ours.slice(s![.., 2..4]).to_owned(), forward.dot(&own));
    assert_close(ours.slice(s![.., 8..]).to_owned(), backward.dot(&backward).dot(&own));
}

#[test]
fn a_model_embeds_new_texts_as_it_did_the_same_old_ones() {
    let texts = ["ab", "abc", "cd", "de", "ea", "bd"];
    let request = |alphabet, texts: &[&str]| Request {
        attributes: Some(words(alphabet, texts).into()),
        keep_model: true,
        ..Request::default()
    };
    let method = Method::named("attributes").unwrap();
    let trained = method.embed(&generators::ring(6), &request("abcde", &texts)).unwrap();
    let model = Model::new(method, trained.learned.unwrap());
    let applied =
        model.apply(&generators::ring(3), &request("xedcba", &["dex", "b", "ab"])).unwrap();
    assert_close(
        applied.table.values().select(Axis(0), &[0, 2]),
        trained.table.values().select(Axis(0), &[3, 0]),
    );
    assert!(
        model
            .apply(&generators::ring(3), &Request::default())
            .unwrap_err()
            .to_string()
            .contains("trained with attributes")
    );
}
