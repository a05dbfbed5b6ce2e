//! What the fuzz targets share. An input is a file, and its last two bytes also choose the options.

use std::sync::Once;

use nodelens_graph_io::{Column, Format, GraphOptions, Header, Weights, parse_graph};

/// Takes choices from an input's last bytes, and keeps all work on the fuzzer's thread.
pub struct Choices(usize);

impl Choices {
    pub fn new(data: &[u8]) -> Self {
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

    pub fn pick<T: Clone>(&mut self, values: &[T]) -> T {
        let value = values[self.0 % values.len()].clone();
        self.0 /= values.len();
        value
    }

    pub fn column(&mut self) -> Option<Column> {
        let named = Some(Column::Name("weight".to_owned()));
        self.pick(&[None, None, named, Some(Column::Position(1)), Some(Column::Position(3))])
    }

    pub fn header(&mut self) -> Header {
        self.pick(&[Header::Auto, Header::Yes, Header::No])
    }
}

/// Reads `data` in one of `formats`. It may be refused, but what is read must be sound.
pub fn read_graph(data: &[u8], formats: &[Format]) {
    let mut choices = Choices::new(data);
    let weights = choices.column().map_or(Weights::Auto, Weights::Column);
    let options = GraphOptions {
        weights: choices.pick(&[weights, Weights::None]),
        format: choices.pick(formats),
        directed: choices.pick(&[false, true]),
        header: choices.header(),
        time: choices.column(),
        source: choices.column(),
        ..GraphOptions::default()
    };
    // A header may rightly declare millions of nodes, which would only slow the search.
    let lower = data.to_ascii_lowercase();
    let has = |word: &[u8]| lower.windows(word.len()).any(|window| window == word);
    let mut numbers = data.split(|byte| !byte.is_ascii_digit());
    if (has(b"matrixmarket") || has(b"*vertices")) && numbers.any(|digits| digits.len() > 4) {
        return;
    }
    let Ok(loaded) = parse_graph(data, "input", &options) else { return };
    let graph = &loaded.graph;
    assert!(graph.ids().iter().all(|id| !id.is_empty()));
    assert!(graph.edges().all(|edge| edge.weight.is_finite() && edge.weight > 0.0));
    assert_eq!(loaded.times.is_some(), options.time.is_some());
    if let Some(times) = loaded.times {
        assert_eq!(times.len(), graph.edge_count());
        assert!(times.iter().all(|time| time.is_finite()));
    }
}
