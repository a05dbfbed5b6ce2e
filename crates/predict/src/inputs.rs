//! What is known of each node without any label: its vectors and its attributes.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip};
use nodelens_embeddings::{AttributeEncoding, BlendBlock, EncodedColumn};
use nodelens_graph_core::{Dataset, NodeTable, Parameter, message};
use nodelens_numerics::sparse_rows::SparseRows;

use crate::Error;
use crate::matrices::{columns_of, joined};

/// The most columns that models are fitted on.
const MOST_COLUMNS: usize = 4096;
/// Up to so many dense columns of attributes are few enough to read one by one.
const MOST_NARROW: usize = 48;
/// Of more attributes than that, later rounds see so many principal components.
const LEADING: usize = 16;

pub(crate) struct Inputs {
    /// The embeddings, and then the dense attributes.
    pub matrix: Array2<f32>,
    /// What each column describes, if it comes from a blend or is an attribute.
    blocks: Vec<Option<BlendBlock>>,
    /// What each dense attribute stands for.
    pub dense_columns: Vec<EncodedColumn>,
    /// Words and categories, with what each stands for.
    pub sparse: Option<(SparseRows, Vec<EncodedColumn>)>,
}

impl Inputs {
    /// Each table is divided by its [`spread`] on the graph that the models were fitted on.
    pub fn of(
        dataset: &Dataset,
        tables: &[&NodeTable],
        spreads: &[f64],
        encoding: Option<&AttributeEncoding>,
    ) -> Result<Self, Error> {
        let nodes = dataset.graph.node_count();
        let scaled = |(table, spread): (&&NodeTable, &f64)| {
            table.values().mapv(|value| (value / spread).clamp(-1e7, 1e7) as f32)
        };
        let mut parts = Vec::from_iter(tables.iter().zip(spreads).map(scaled));
        let names = tables.iter().flat_map(|table| table.columns());
        let mut blocks = Vec::from_iter(names.map(|name| block_of(name)));
        let (mut dense_columns, mut sparse) = (Vec::new(), None);
        if let Some(encoding) = encoding {
            let Some(attributes) = &dataset.attributes else {
                return Err(Error::Unsuitable(message!(
                    "the model was trained with attributes; give them again, with ",
                    Parameter::Attributes,
                    " or ",
                    Parameter::EdgeAttributes
                )));
            };
            let encoded = encoding.encode(attributes, nodes)?;
            dense_columns = encoding.dense_columns();
            dense_columns.iter_mut().for_each(|column| reword(&mut column.attribute, dataset));
            // A blend has them too, so together they get half its length.
            parts.push(encoded.dense * (0.5 / (dense_columns.len().max(4) as f32).sqrt()));
            blocks.extend(dense_columns.iter().map(|_| Some(BlendBlock::Attributes)));
            sparse =
                (encoded.sparse.shape().1 > 0).then(|| (encoded.sparse, encoding.sparse_columns()));
        }
        if blocks.len() > MOST_COLUMNS {
            let found = blocks.len();
            return Err(Error::Unsuitable(message!(
                "the embeddings and attributes have {found} columns, and the limit is {MOST_COLUMNS}"
            )));
        }
        let matrix = joined(&parts);
        Ok(Self { matrix, blocks, dense_columns, sparse })
    }

    /// The columns that describe one thing, which may be none.
    pub fn block(&self, block: BlendBlock) -> Array2<f32> {
        let columns = (0..self.blocks.len()).filter(|&at| self.blocks[at] == Some(block));
        columns_of(self.matrix.view(), &Vec::from_iter(columns))
    }

    pub fn dense(&self) -> ArrayView2<'_, f32> {
        self.matrix.view().split_at(Axis(1), self.matrix.ncols() - self.dense_columns.len()).1
    }

    /// A few columns that sum up a node's own attributes.
    pub fn leading_attributes(&self) -> Array2<f32> {
        if self.dense_columns.len() <= MOST_NARROW {
            return self.dense().to_owned();
        }
        let block = self.block(BlendBlock::Attributes);
        block.view().split_at(Axis(1), LEADING).0.to_owned()
    }
}

/// Makes a summary of an edge attribute fit a sentence: `mean rating in` becomes `mean rating
/// received`. The only such attribute is the `edge value`, if the file gave it no name.
fn reword(attribute: &mut String, dataset: &Dataset) {
    let Some(edges) = &dataset.edge_attributes else { return };
    let Some(column) = edges.columns.iter().find(|it| attribute.contains(&format!(" {}", it.name)))
    else {
        return;
    };
    let position = column.name.strip_prefix("column ");
    if edges.columns.len() == 1 && position.is_some_and(|it| it.parse::<usize>().is_ok()) {
        *attribute = attribute.replace(&column.name, "edge value");
    }
    for (way, words) in [(" in", "received"), (" out", "given")] {
        if let Some(summary) = attribute.strip_suffix(way).filter(|_| dataset.graph.is_directed()) {
            *attribute = format!("{summary} {words}");
        }
    }
}

/// A blend's columns are named after their blocks, as in `role-3`, also when read from a file.
fn block_of(column: &str) -> Option<BlendBlock> {
    let (name, _) = column.rsplit_once('-')?;
    BlendBlock::ALL.into_iter().find(|block| block.name() == name)
}

/// The root of the mean squared distance of a table's rows from their mean.
pub(crate) fn spread(table: &NodeTable) -> f64 {
    let values = table.values();
    // Dividing by the largest first keeps the squares finite.
    let unit = values.fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
    let mut means = Array1::zeros(values.ncols());
    let share = (values.nrows() as f64).recip();
    values.rows().into_iter().for_each(|row| means.scaled_add(share / unit, &row));
    let squares = Zip::from(values)
        .and_broadcast(&means)
        .fold(0.0, |sum, value, mean: &f64| sum + (value / unit - mean).powi(2));
    ((squares * share).sqrt().max(1e-6) * unit).min(f64::MAX)
}
