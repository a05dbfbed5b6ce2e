use nodelens_evaluate::Error;
use nodelens_evaluate::leaks::{check_attributes, check_table};
use nodelens_graph_core::{
    Attribute, AttributeValues, Attributes, LabelValues, Labels, SparseAttributes,
};

use crate::{noise, table};

fn classes(nodes: usize, count: usize) -> Labels {
    Labels::from_classes("kind", &Vec::from_iter((0..nodes).map(|it| (it % count).to_string())))
}

/// The columns that are named.
fn refused(checked: Result<(), Error>) -> Vec<String> {
    match checked {
        Err(Error::LabelInInput { columns, .. }) => columns,
        other => other.map(|()| Vec::new()).unwrap(),
    }
}

/// Checks a column of noise, and then three columns of `value`.
fn in_table(labels: &Labels, value: impl Fn(usize, usize) -> f64) -> Vec<String> {
    let (nodes, z) = (labels.nodes.len(), noise(labels.nodes.len(), 1, 0));
    let table = table(nodes, 4, |row, at| if at == 0 { z[[row, 0]] } else { value(row, at - 1) });
    refused(check_table(&table, "mine", labels))
}

#[test]
fn the_label_is_found_under_any_code() {
    assert_eq!(in_table(&classes(60, 2), |row, _| [0.37, -1.2][row % 2]), ["d2"]);
    assert_eq!(in_table(&classes(60, 3), |row, _| [7.0, 1.0, 2.0][row % 3]), ["d2"]);
    assert_eq!(in_table(&classes(60, 3), |row, at| f64::from(row % 3 == at)), ["d2", "d3"]);
    let values = LabelValues::Numbers((0..60).map(|row| f64::from(row * 7 % 60)).collect());
    let numbers = Labels { values, ..classes(60, 2) };
    assert_eq!(in_table(&numbers, |row, _| -((row * 7 % 60) as f64).ln_1p()), ["d2"]);
}

#[test]
fn a_good_predictor_or_a_coincidence_is_not_the_label() {
    assert!(in_table(&classes(60, 2), |row, _| (row % 2) as f64 + row as f64 * 1e-4).is_empty());
    assert!(in_table(&classes(60, 2), |row, _| f64::from(row % 2 == 0 || row == 1)).is_empty());
    assert!(in_table(&classes(60, 3), |row, _| f64::from(row % 3 == 0)).is_empty());
    assert!(in_table(&classes(60, 3), |row, _| [0.11, 0.5, 0.73][row % 3]).is_empty());
    assert!(in_table(&classes(6, 2), |row, _| (row % 2) as f64).is_empty());
}

#[test]
fn the_label_is_found_among_attributes_with_gaps_or_sparse_ones() {
    let of_node = (0..60).map(|node| (node < 40).then_some(1 - node % 2)).collect();
    let values = AttributeValues::Categories { names: vec!["no".into(), "yes".into()], of_node };
    let dense = Attributes { dense: vec![Attribute { name: "copy".into(), values }], sparse: None };
    assert_eq!(refused(check_attributes(&dense, 60, &classes(60, 2))), ["copy"]);

    let sparse = SparseAttributes {
        names: ["even", "odd", "other odd"].map(String::from).into(),
        offsets: (0..=60).collect(),
        columns: (0..60).map(|node| [0, 1, 0, 2][node % 4]).collect(),
        values: vec![1.0; 60],
    };
    let sparse = Attributes { dense: Vec::new(), sparse: Some(sparse) };
    assert_eq!(refused(check_attributes(&sparse, 60, &classes(60, 2))), ["even"]);
    assert!(refused(check_attributes(&sparse, 60, &classes(60, 3))).is_empty());
}
