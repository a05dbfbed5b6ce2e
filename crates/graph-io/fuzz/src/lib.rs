//! What the fuzz targets share. An input is a file, and its last two bytes also choose the options.

use std::sync::{LazyLock, Once};

use nodelens_graph_core::{AttributeValues, Attributes, Dataset, Direction, Graph, LabelValues};
use nodelens_graph_io::{
    Column, Format, GraphOptions, Header, InputOptions, Inputs, LabelKind, LabelOptions,
    TableOptions, Weights, parse_graph, parse_labels, parse_table,
};

/// Takes choices from an input's last bytes, and keeps all work on the fuzzer's thread.
struct Choices(usize);

impl Choices {
    fn new(data: &[u8]) -> Self {
        static POOL: Once = Once::new();
        POOL.call_once(|| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(1)
                .use_current_thread()
                .build_global()
                .unwrap();
        });
        // A final line end, as the seeds have, gives the defaults.
        Self(match *data {
            [.., low, high] if high != b'\n' => usize::from(u16::from_le_bytes([low, high])),
            _ => 0,
        })
    }

    fn pick<T: Clone>(&mut self, values: &[T]) -> T {
        let value = values[self.0 % values.len()].clone();
        self.0 /= values.len();
        value
    }

    fn column(&mut self) -> Option<Column> {
        let named = Some(Column::Name("weight".to_owned()));
        self.pick(&[None, None, named, Some(Column::Position(1)), Some(Column::Position(3))])
    }

    fn header(&mut self) -> Header {
        self.pick(&[Header::Auto, Header::Yes, Header::No])
    }
}

/// A header may rightly declare millions of nodes, which would only slow the search.
fn declares_many_nodes(data: &[u8]) -> bool {
    let lower = data.to_ascii_lowercase();
    let has = |word: &[u8]| lower.windows(word.len()).any(|window| window == word);
    let mut numbers = data.split(|byte| !byte.is_ascii_digit());
    (has(b"matrixmarket") || has(b"*vertices")) && numbers.any(|digits| digits.len() > 4)
}

/// Reads `data` as a graph. It may be refused, but what is read must be sound.
pub fn read_graph(data: &[u8], choices: &[u8]) {
    let mut choices = Choices::new(choices);
    let weights = choices.column().map_or(Weights::Auto, Weights::Column);
    let (time, split_column, attribute) = match (choices.column(), choices.pick(&[0, 1, 2])) {
        (column, 0) => (column, None, None),
        (column, 1) => (None, column, None),
        (column, _) => (None, None, column),
    };
    let options = GraphOptions {
        weights: choices.pick(&[weights, Weights::None]),
        format: choices.pick(&[Format::Auto, Format::Auto, Format::AdjacencyList, Format::Sif]),
        directed: choices.pick(&[false, true]),
        two_sided: choices.pick(&[false, true]),
        header: choices.header(),
        source: choices.column(),
        edge_attributes: Vec::from_iter(attribute),
        time,
        split_column,
        ..GraphOptions::default()
    };
    if declares_many_nodes(data) {
        return;
    }
    let Ok(loaded) = parse_graph(data, "input", &options) else { return };
    let Dataset { graph, times, sides, attributes, .. } = loaded.into_dataset("input");
    assert!(graph.ids().iter().all(|id| !id.is_empty()));
    assert!(graph.edges().all(|edge| edge.weight.is_finite() && edge.weight > 0.0));
    assert_eq!(times.is_some(), options.time.is_some());
    if let Some(times) = times {
        assert_eq!(times.len(), graph.edge_count());
        assert!(times.iter().all(|time| time.is_finite()));
    }
    if let Some(sides) = sides {
        let side = |node: u32| sides.of_node[node as usize];
        assert!(graph.edges().all(|edge| side(edge.source) != side(edge.target)));
    }
    attributes.inspect(|attributes| check_attributes(attributes, graph.node_count()));
}

/// Reads `data` as a table, labels and attributes of a graph whose nodes are 0 to 29.
pub fn read_node_rows(data: &[u8], choices: &[u8]) {
    static GRAPH: LazyLock<Graph> =
        LazyLock::new(|| Graph::from_edges(30, [(0, 1)], Direction::Undirected).unwrap());
    let mut choices = Choices::new(choices);
    let (id_column, header) = (choices.column(), choices.header());
    let lenient = choices.pick(&[true, false]);
    let options = TableOptions { id_column: id_column.clone(), header, allow_missing: lenient, ..Default::default() };
    if let Ok(loaded) = parse_table(data, "input", choices.pick(&[Some(GRAPH.ids()), None]), &options) {
        assert!(!loaded.table.values().is_empty());
    }

    let options = LabelOptions {
        id_column: id_column.clone(),
        header,
        drop_unknown: lenient,
        label_column: choices.column(),
        split_column: choices.column(),
        kind: choices.pick(&[LabelKind::Auto, LabelKind::MultiLabel, LabelKind::Numbers]),
        ..Default::default()
    };
    if let Ok(loaded) = parse_labels(data, "input", GRAPH.ids(), &options) {
        let labelled = match &loaded.labels.values {
            LabelValues::Classes(classes) => classes.of_node.iter().filter(|own| !own.is_empty()).count(),
            LabelValues::Numbers(numbers) => numbers.iter().filter(|number| number.is_finite()).count(),
        };
        assert_eq!(labelled, loaded.labels.nodes.len());
    }

    if declares_many_nodes(data) {
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, data).unwrap();
    let inputs = Inputs { attributes: vec![file.path().to_owned().into()], ..Inputs::default() };
    let options = InputOptions { id_column, table_header: header, ..InputOptions::default() };
    if let Ok(dataset) = inputs.attach(Dataset::new("graph", GRAPH.clone()), &options) {
        dataset.attributes.inspect(|attributes| check_attributes(attributes, GRAPH.node_count()));
    }
}

fn check_attributes(Attributes { dense, sparse }: &Attributes, nodes: usize) {
    for column in dense {
        match &column.values {
            AttributeValues::Numbers(numbers) => {
                assert!(numbers.len() == nodes && !numbers.iter().any(|it| it.is_infinite()));
            }
            AttributeValues::Categories { names, of_node } => {
                assert!(of_node.len() == nodes && names.is_sorted());
                assert!(of_node.iter().flatten().all(|&code| (code as usize) < names.len()));
            }
        }
    }
    if let Some(sparse) = sparse {
        assert_eq!(sparse.offsets.len(), nodes + 1);
        assert!(sparse.values.iter().all(|value| value.is_finite() && *value != 0.0));
        let rows = sparse.offsets.windows(2).map(|bounds| &sparse.columns[bounds[0]..bounds[1]]);
        rows.for_each(|columns| assert!(columns.is_sorted_by(|a, b| a < b)));
    }
}
