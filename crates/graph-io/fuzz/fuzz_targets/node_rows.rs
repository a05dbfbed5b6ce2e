//! Tables and labels, against a graph whose nodes are 1 to 30.
#![no_main]

use std::sync::LazyLock;

use nodelens_graph_core::{LabelValues, NodeIds};
use nodelens_graph_io::{LabelKind, LabelOptions, TableOptions, parse_labels, parse_table};
use nodelens_graph_io_fuzz::Choices;

static NODES: LazyLock<NodeIds> =
    LazyLock::new(|| NodeIds::new((1..=30).map(|id| id.to_string())).unwrap());

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut choices = Choices::new(data);
    let (id_column, header) = (choices.column(), choices.header());
    let lenient = choices.pick(&[true, false]);
    let nodes = choices.pick(&[Some(&*NODES), None]);
    let options = TableOptions {
        id_column: id_column.clone(),
        header,
        allow_missing: lenient,
        ..Default::default()
    };
    if let Ok(loaded) = parse_table(data, "input", nodes, &options) {
        assert!(!loaded.table.values().is_empty());
    }
    let options = LabelOptions {
        id_column,
        header,
        drop_unknown: lenient,
        label_column: choices.column(),
        kind: choices.pick(&[LabelKind::Auto, LabelKind::Classes, LabelKind::Numbers]),
        ..Default::default()
    };
    if let Ok(loaded) = parse_labels(data, "input", &NODES, &options) {
        let labelled = match &loaded.labels.values {
            LabelValues::Classes(classes) => {
                classes.of_node.iter().filter(|own| !own.is_empty()).count()
            }
            LabelValues::Numbers(numbers) => {
                numbers.iter().filter(|number| number.is_finite()).count()
            }
        };
        assert_eq!(labelled, loaded.labels.nodes.len());
    }
});
