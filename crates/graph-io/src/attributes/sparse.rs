//! Sparse attributes: entries in any order, and the compressed rows that they become.

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{NodeIds, SparseAttributes};
use rayon::prelude::*;

use crate::error::{Fault, Parsed};
use crate::frame::Texts;
use crate::graph::matrix_market::Matrix;
use crate::nodes::Nodes;
use crate::text::Row;
use crate::text::numbers::Decimal;
use crate::{Separator, wording};

/// Cells of a matrix of nodes by attributes.
#[derive(Debug, Default)]
pub(super) struct Entries {
    pub names: Vec<String>,
    /// The node of each entry, or [`Texts::GAP`] to skip it.
    pub nodes: Vec<u32>,
    /// Each entry's index into `names`, or [`Texts::GAP`] to skip it.
    pub columns: Vec<u32>,
    /// Without values each entry is 1, however often it is listed. Values of one cell add up.
    pub values: Option<Vec<f32>>,
}

impl Entries {
    pub fn of_sparse(sparse: SparseAttributes) -> Self {
        let lengths = sparse.offsets.windows(2).map(|pair| pair[1] - pair[0]);
        let nodes = lengths.zip(0..).flat_map(|(length, node)| std::iter::repeat_n(node, length));
        Self {
            nodes: nodes.collect(),
            names: sparse.names,
            columns: sparse.columns,
            values: Some(sparse.values),
        }
    }

    /// A Matrix Market file, whose rows are the nodes in the order of their numbers.
    pub fn of_matrix_market(text: &str, nodes: Nodes) -> Parsed<Self> {
        let matrix = Matrix::new(text, Separator::Auto)?;
        let [height, width] = matrix.shape;
        let Some(first) = (0..2).find(|&first| nodes.are_numbered(first, height)) else {
            let (rows, nodes) = (wording::count(height, "row"), nodes.ids.len());
            return Err(Fault::new(format!(
                "a matrix has no ids, so its {rows} must be the graph's {nodes} nodes, numbered \
                 from 0 or 1; else save the attributes as rows of id,attribute,value"
            )));
        };
        let node_of = |row: usize| nodes.ids.index_of(&(first + row).to_string());
        let node_of_row = Vec::from_iter((0..height).filter_map(node_of));
        check_memory("the attributes", 24.0 * matrix.sheet.rows.at_most() as f64)?;
        let has_values = matrix.has_values();
        let mut entries =
            Self { names: (1..=width).map(|at| at.to_string()).collect(), ..Self::default() };
        let (mut rows, mut row, mut found) = (matrix.sheet.rows.clone(), Row::default(), 0);
        let is_mirrored = matrix.is_mirrored() && height == width;
        while rows.read(&mut row)? {
            let [from, to] = matrix.cell(&row)?;
            let value = if has_values { Decimal::Point.parse(row.get(2)) } else { Ok(1.0) };
            let value = value.map_err(|problem| row.fault(format!("the value {problem}")))?;
            entries.push(node_of_row[from as usize], to, value);
            if is_mirrored && from != to {
                entries.push(node_of_row[to as usize], from, value);
            }
            found += 1;
        }
        matrix.check_entries(found).map(|()| entries)
    }

    pub fn push(&mut self, node: u32, column: u32, value: f64) {
        self.nodes.push(node);
        self.columns.push(column);
        self.values.get_or_insert_default().push(value as f32);
    }
}

/// Puts blocks of columns side by side. Within each, the columns are sorted as nodes are, so that
/// the order of the entries changes nothing. Columns without an entry go.
pub(super) fn compress(mut blocks: Vec<Entries>, nodes: usize) -> Option<SparseAttributes> {
    let (mut names, mut offsets) = (Vec::new(), vec![0; nodes + 1]);
    for block in &mut blocks {
        let mut is_used = vec![false; block.names.len()];
        for (at, (node, &column)) in block.nodes.iter_mut().zip(&block.columns).enumerate() {
            let is_zero = block
                .values
                .as_ref()
                .is_some_and(|values| values[at] == 0.0 || values[at].is_nan());
            if *node == Texts::GAP || column == Texts::GAP || is_zero {
                *node = Texts::GAP;
                continue;
            }
            offsets[*node as usize + 1] += 1;
            is_used[column as usize] = true;
        }
        let mut new_columns = vec![Texts::GAP; block.names.len()];
        let order = NodeIds::from_distinct(block.names.iter()).natural_order();
        for column in order.into_iter().filter(|&column| is_used[column as usize]) {
            new_columns[column as usize] = names.len() as u32;
            names.push(std::mem::take(&mut block.names[column as usize]));
        }
        let renumbered =
            |column: u32| new_columns.get(column as usize).copied().unwrap_or(Texts::GAP);
        block.columns.par_iter_mut().for_each(|column| *column = renumbered(*column));
    }
    (0..nodes).for_each(|node| offsets[node + 1] += offsets[node]);

    let (mut cells, mut next) = (vec![(0_u32, 0_f32); offsets[nodes]], offsets.clone());
    let mut adds_up = vec![true; names.len()];
    for Entries { nodes, columns, values, .. } in blocks {
        for (at, (&node, &column)) in
            nodes.iter().zip(&columns).enumerate().filter(|it| *it.1.0 != Texts::GAP)
        {
            cells[next[node as usize]] = (column, values.as_ref().map_or(1.0, |values| values[at]));
            next[node as usize] += 1;
            adds_up[column as usize] = values.is_some();
        }
    }
    let mut sparse = SparseAttributes { names, offsets: vec![0], ..SparseAttributes::default() };
    sparse.columns.reserve_exact(cells.len());
    sparse.values.reserve_exact(cells.len());
    for bounds in offsets.windows(2) {
        let own = &mut cells[bounds[0]..bounds[1]];
        own.sort_unstable_by_key(|&(column, value)| (column, value.to_bits()));
        for repeats in own.chunk_by(|a, b| a.0 == b.0) {
            let (column, sum) =
                (repeats[0].0, repeats.iter().map(|cell| f64::from(cell.1)).sum::<f64>());
            if (sum as f32).abs() > 0.0 {
                sparse.columns.push(column);
                let value = if adds_up[column as usize] { sum as f32 } else { 1.0 };
                sparse.values.push(value.clamp(f32::MIN, f32::MAX));
            }
        }
        sparse.offsets.push(sparse.columns.len());
    }
    (!sparse.columns.is_empty()).then_some(sparse)
}
