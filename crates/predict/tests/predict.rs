//! Predictions on graphs whose truth is planted.

use std::sync::Arc;

use ndarray::Array2;
use nodelens_graph_core::{
    Attribute, AttributeValues, Attributes, Classes, Dataset, Direction, EdgeAttributes, Graph,
    LabelValues, Labels, Monitor, NodeSplit, generators,
};
use nodelens_numerics::{parallel, random};
use nodelens_predict::{Answers, PredictOptions, Prediction, Predictor, predict};

fn run(dataset: &Dataset) -> Prediction {
    let options = PredictOptions { keep_model: true, seed: 0 };
    predict(dataset, &options, &Monitor::default()).unwrap()
}

/// A uniform number for a node.
fn draw(stream: u64, node: u32) -> f64 {
    random::unit(&mut random::stream(stream, &[node.into()]))
}

/// Node `v` is in group `v % groups`, and has two edges within it and, for some, one to any node.
fn grouped(nodes: u32, groups: u32) -> Graph {
    let pick = |stream, node, bound: u32| (draw(stream, node) * f64::from(bound)) as u32;
    let within = |stream, v| (v, pick(stream, v, nodes / groups) * groups + v % groups);
    let edges = (0..nodes).flat_map(|v| [within(1, v), within(2, v)]);
    let across = (0..nodes).step_by(7).map(|v| (v, pick(3, v, nodes)));
    Graph::from_edges(nodes as usize, edges.chain(across), Direction::Undirected).unwrap()
}

fn labelled(graph: Graph, nodes: Vec<u32>, classes: impl Fn(u32) -> Vec<String>) -> Dataset {
    let values = LabelValues::Classes(Classes::from_names(&Vec::from_iter(
        nodes.iter().map(|&v| classes(v)),
    )));
    Dataset {
        labels: Some(Labels { name: "kind".into(), nodes, values }),
        ..Dataset::new("test", graph)
    }
}

fn with_attribute(dataset: Dataset, name: &str, value: impl Fn(u32) -> f64) -> Dataset {
    let values = AttributeValues::Numbers(dataset.graph.nodes().map(value).collect());
    let attributes =
        Attributes { dense: vec![Attribute { name: name.into(), values }], sparse: None };
    Dataset { attributes: Some(Arc::new(attributes)), ..dataset }
}

fn classes(prediction: &Prediction) -> (&Array2<f32>, &[Vec<u32>]) {
    let Answers::Classes { probabilities, chosen, .. } = &prediction.answers else {
        panic!("numbers")
    };
    (probabilities, chosen)
}

fn three_groups(nodes: u32) -> Dataset {
    labelled(grouped(nodes, 3), (0..150).collect(), |v| vec![format!("g{}", v % 3)])
}

#[test]
fn groups_are_found_and_a_wrong_label_stands_out() {
    let class = |v: u32| vec![format!("g{}", (v + u32::from(v == 30)) % 3)];
    let prediction = run(&labelled(grouped(300, 3), (0..150).collect(), class));
    let (probabilities, chosen) = classes(&prediction);
    assert!((150..300).filter(|&v| chosen[v] == [v as u32 % 3]).count() > 140);
    assert!(probabilities.rows().into_iter().all(|row| (row.sum() - 1.0).abs() < 1e-5));
    assert_eq!((prediction.known[30].as_deref(), &chosen[30][..]), (Some("g1"), &[0][..]));
    assert_eq!(prediction.summary.doubtful[0].id, "30");
    assert_eq!(prediction.summary.covered, 1.0);
}

#[test]
fn random_labels_on_cliques_are_at_chance() {
    // A label that came back through a neighbour would show most in small, closed groups.
    let edges = (0..1800u32).flat_map(|v| (v / 6 * 6..v).map(move |u| (u, v)));
    let graph = Graph::from_edges(1800, edges, Direction::Undirected).unwrap();
    let dataset = labelled(graph, (0..1800).collect(), |v| vec![(draw(9, v) < 0.5).to_string()]);
    let prediction = run(&dataset);
    let auc = prediction.summary.quality.estimate.value;
    assert!(auc.low < 0.5 && (auc.mean - 0.5).abs() < 0.05, "{auc:?}");
    assert!(prediction.notices.iter().any(|notice| notice.contains("not clearly better")));
}

#[test]
fn test_labels_change_nothing_and_validation_labels_fit_no_model() {
    let with = |wrong: std::ops::Range<u32>| {
        let class = |v: u32| vec![format!("g{}", (v + u32::from(wrong.contains(&v))) % 3)];
        let [train, validation, test] = [0..90, 90..150, 150..240].map(Vec::from_iter);
        let dataset = labelled(grouped(300, 3), (0..240).collect(), class);
        run(&Dataset { node_split: Some(NodeSplit { train, validation, test }), ..dataset })
    };
    let (right, wrong_test, wrong_validation) = (with(0..0), with(150..240), with(90..150));
    assert_eq!((&right.answers, &right.reasons), (&wrong_test.answers, &wrong_test.reasons));
    let hits = (150..240).filter(|&v| classes(&right).1[v] == [v as u32 % 3]).count();
    assert!((right.summary.quality.estimate.value.mean - hits as f64 / 90.0).abs() < 1e-12);
    assert!(wrong_test.summary.quality.estimate.value.mean < 0.1);

    let models = |prediction: Prediction| {
        let saved = serde_json::to_value(prediction.predictor).unwrap();
        saved["learned"]["stack"]["models"].as_array().unwrap().clone()
    };
    assert_eq!(models(right), models(wrong_validation));
}

#[test]
fn probabilities_are_those_that_were_planted_and_reasons_name_the_attribute() {
    let chance = |v: u32| 1.0 / (1.0 + (4.0 - 6.0 * draw(4, v)).exp());
    let class = |v| vec![if draw(5, v) < chance(v) { "fraud" } else { "honest" }.to_owned()];
    let dataset =
        labelled(generators::ring(2000), (0..2000).filter(|v| v % 4 > 0).collect(), class);
    let prediction = run(&with_attribute(dataset, "amount", |v| draw(4, v)));
    let error = |v: u32| (f64::from(classes(&prediction).0[[v as usize, 0]]) - chance(v)).abs();
    assert!((0..2000).map(error).sum::<f64>() / 2000.0 < 0.05);
    assert_eq!(prediction.summary.importance[0].name, "amount");
    assert!(prediction.summary.top[0].reason.starts_with("amount is high"));
}

#[test]
fn intervals_hold_most_numbers() {
    let number = |v: u32| 1e6 + 100.0 * f64::from(v % 3) + 40.0 * draw(6, v);
    let values = LabelValues::Numbers((0..600).map(number).collect());
    let labels = Some(Labels { name: "price".into(), nodes: (0..600).collect(), values });
    let prediction = run(&Dataset { labels, ..Dataset::new("test", grouped(1200, 3)) });
    let Answers::Numbers(found) = &prediction.answers else { panic!("classes") };
    let is_within =
        |&v: &u32| (found[v as usize].low..=found[v as usize].high).contains(&number(v));
    assert!((550..=595).contains(&(600..1200).filter(is_within).count()));
    assert!(found.iter().map(|it| it.high - it.low).sum::<f64>() / 1200.0 < 80.0);
    assert_eq!(prediction.known[7], Some(number(7).to_string()));
}

#[test]
fn each_node_gets_as_many_classes_as_it_seems_to_have() {
    // The second case has too many classes for a model with a column for each.
    for groups in [3, 15] {
        let own = |v: u32| {
            Vec::from_iter(
                [v % groups].into_iter().chain(v.is_multiple_of(groups).then_some(groups)),
            )
        };
        let names = |v| own(v).iter().map(|class| format!("{class:02}")).collect();
        let prediction = run(&labelled(grouped(600, groups), (0..420).collect(), names));
        let exact = (420..600).filter(|&v| classes(&prediction).1[v as usize] == own(v)).count();
        assert!(exact > 155, "{groups}: {exact}");
    }
}

#[test]
fn neighbours_that_count_mines_are_read() {
    let (graph, is_mine) = (generators::grid(50, 50), |v: u32| draw(7, v) < 0.25);
    let mines = |v| graph.neighbors(v).iter().filter(|&&far| is_mine(far)).count() as f64;
    let nodes = (0..2500).filter(|&v| draw(8, v) < 0.5).collect();
    let dataset = labelled(graph.clone(), nodes, |v| vec![is_mine(v).to_string()]);
    let summary = run(&with_attribute(dataset, "mines around", mines)).summary;
    assert!(summary.quality.estimate.value.mean > 0.98 && summary.rounds > 1, "{summary:?}");
}

#[test]
fn nodes_unlike_the_labelled_are_marked_and_pulled_to_the_prior() {
    // Only nodes of the core have labels. Each of them has a leaf.
    let core = grouped(400, 2);
    let edges =
        core.edges().map(|edge| (edge.source, edge.target)).chain((0..400).map(|v| (v, v + 400)));
    let graph = Graph::from_edges(800, edges, Direction::Undirected).unwrap();
    let prediction = run(&labelled(graph, (0..200).collect(), |v| vec![(v % 2).to_string()]));
    assert!(prediction.covered[200..400].iter().filter(|&&it| it).count() > 180);
    assert!(prediction.covered[400..].iter().all(|&it| !it));
    assert!((400..800).all(|v| (classes(&prediction).0[[v, 0]] - 0.5).abs() < 0.26));
    assert!((prediction.summary.covered - 1.0 / 3.0).abs() < 0.04);
}

#[test]
fn a_saved_predictor_repeats_itself_and_reaches_new_nodes() {
    let dataset = three_groups(300);
    let prediction = parallel::with_threads(1, || run(&dataset)).unwrap();
    let again = parallel::with_threads(3, || run(&dataset)).unwrap();
    assert_eq!((&prediction.answers, &prediction.predictor), (&again.answers, &again.predictor));

    let saved = Predictor::from_bytes(&prediction.predictor.as_ref().unwrap().to_bytes()).unwrap();
    let apply = |graph| saved.apply(&Dataset::new("later", graph), &Monitor::default()).unwrap();
    let same = apply(dataset.graph.clone());
    assert!((classes(&same).0 - classes(&prediction).0).iter().all(|gap| gap.abs() < 1e-3));
    let old = dataset.graph.edges().map(|edge| (edge.source, edge.target));
    let new = (300..330).flat_map(|v| [3, 9, 30].map(|back| (v, v - 150 - back)));
    let grown = apply(Graph::from_edges(330, old.chain(new), Direction::Undirected).unwrap());
    assert!((300..330).filter(|&v| classes(&grown).1[v] == [v as u32 % 3]).count() >= 28);
}

#[test]
fn awkward_graphs_and_labels_give_finite_probabilities() {
    let lone = Graph::from_edges(40, [(0, 1)], Direction::Directed).unwrap();
    for graph in [generators::star(40), generators::complete(40), generators::path(40), lone] {
        for classes_used in [2, 10] {
            let class = |v: u32| vec![(if v < classes_used { v } else { 0 }).to_string()];
            let prediction = run(&labelled(graph.clone(), (0..10).collect(), class));
            assert!(classes(&prediction).0.iter().all(|p| (0.0..=1.0).contains(p)));
        }
    }
}

#[test]
fn what_cannot_be_learned_from_is_refused() {
    let refusal = |dataset: Dataset| {
        predict(&dataset, &PredictOptions::default(), &Monitor::default()).unwrap_err().to_string()
    };
    let with = |nodes: u32, classes: u32| {
        labelled(grouped(60, 3), (0..nodes).collect(), |v| vec![(v % classes).to_string()])
    };
    assert!(refusal(with(9, 2)).contains("at least 10"));
    assert!(refusal(with(30, 1)).contains("the same \"kind\""));
    assert!(
        refusal(with_attribute(with(60, 2), "copy", |v| f64::from(v % 2))).contains("\"copy\"")
    );
}

#[test]
fn reasons_speak_of_what_a_node_received() {
    let ends = Vec::from_iter((0..200).map(|v| [(v + 1) % 200, v]));
    let graph =
        Graph::from_edges(200, ends.iter().map(|&[u, v]| (u, v)), Direction::Directed).unwrap();
    let values = AttributeValues::Numbers((0..200).map(|v| draw(4, v)).collect());
    let edges =
        EdgeAttributes { ends, columns: vec![Attribute { name: "column 3".into(), values }] };
    let attributes = Attributes { dense: edges.summarize(&graph), sparse: None };
    let mut dataset = labelled(graph, (0..150).collect(), |v| vec![(draw(4, v) < 0.3).to_string()]);
    (dataset.attributes, dataset.edge_attributes) = (Some(attributes.into()), Some(edges.into()));
    let reason = &run(&dataset).summary.top[0].reason;
    assert!(reason.contains("edge value received is low"), "{reason}");
}
