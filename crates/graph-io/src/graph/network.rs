//! Graphs that list their nodes, and give nodes and edges named attributes: GraphML, GML,
//! node-link JSON, and the graph objects of other libraries.

use nodelens_graph_core::limits::{check_dimension, check_memory};
use nodelens_graph_core::{IdInterner, NodeIds};

use super::edges::{Declared, EdgeRows, Edges};
use super::layout::{self, Preview};
use super::sides::{self, SideEvidence};
use crate::GraphOptions;
use crate::error::{Fault, Parsed, line_at};
use crate::frame::{Frame, Table, Texts, Values};
use crate::text::cells;
use crate::text::numbers::flag;

/// Nodes, the edges between them, and the attributes of both.
#[derive(Debug, Clone)]
pub struct Network {
    /// The id of every node.
    pub ids: NodeIds,
    /// The source and the target of each edge, as indices into `ids`.
    pub ends: Vec<[u32; 2]>,
    /// A row for each node. A column `bipartite` or `type` of two truth values gives the sides.
    pub node_columns: Frame,
    /// A row for each edge.
    pub edge_columns: Frame,
}

/// A network as a file holds it.
pub(super) struct NetworkFile {
    pub network: Network,
    pub declared: Declared,
    /// Where each edge starts in the text, if that is known.
    pub offsets: Vec<usize>,
    /// The format's own name for a weight, besides the usual ones.
    pub weight_name: Option<&'static str>,
    /// The attributes that name the nodes in place of their ids, the best first.
    pub naming: Vec<&'static str>,
    pub notices: Vec<String>,
}

impl NetworkFile {
    pub fn new(network: Network, declared: Declared) -> Self {
        let (offsets, naming, notices) = Default::default();
        Self { network, declared, offsets, weight_name: None, naming, notices }
    }

    /// Names the nodes by the first attribute that all have, and in which no two agree.
    fn name_nodes(&mut self) {
        let Frame { names, columns, .. } = &mut self.network.node_columns;
        let position = |name: &str| names.iter().position(|own| own.eq_ignore_ascii_case(name));
        let present = Vec::from_iter(self.naming.iter().filter_map(|name| position(name)));
        match present.iter().find(|&&at| columns[at].texts().names.len() == columns[at].len()) {
            Some(&at) => {
                names.remove(at);
                self.network.ids = columns.remove(at).into_texts().names;
            }
            None if present.is_empty() => {}
            None => {
                self.notices.push("names are missing or repeated, so ids name the nodes".into())
            }
        }
    }

    /// The ids of the nodes, and their attributes.
    pub fn into_node_table(mut self) -> Parsed<Table<'static>> {
        self.name_nodes();
        let Network { ids, node_columns: mut frame, .. } = self.network;
        frame.names.insert(0, "id".into());
        frame.columns.insert(0, Values::Texts(Texts::distinct(ids)));
        Table::of_frame(frame)
    }

    pub fn into_edges(mut self, text: &str, options: &GraphOptions) -> Parsed<Edges> {
        self.name_nodes();
        let Self { network, declared, offsets, weight_name, notices, .. } = self;
        let Network { ids, ends, node_columns, edge_columns } = network;
        let mut table = Table::of_frame(edge_columns)?;
        if !table.columns.is_empty() && table.rows != ends.len() {
            let (values, edges) = (table.rows, ends.len());
            return Err(Fault::new(format!("{values} values were given for {edges} edges")));
        }
        if ends.as_flattened().iter().any(|&end| end as usize >= ids.len()) {
            return Err(Fault::new("an edge names a node that is not listed"));
        }
        if !offsets.is_empty() {
            table.line_of = Some(Box::new(move |row| line_at(text, offsets[row])));
        }
        let preview = Preview::of_table(&table);
        let columns = layout::find_attributes(&preview, options, weight_name)?;
        let mut edges = Edges::new(ids, EdgeRows { ends, ..EdgeRows::default() }, declared);
        edges.sides = declared_sides(&node_columns, edges.ids.len());
        edges.take_columns(&table, &columns)?;
        edges.describe_columns(&preview, &columns, options);
        edges.notices.extend(notices.into_iter().map(Into::into));
        Ok(edges)
    }
}

/// networkx calls the side of a node `bipartite`, and igraph calls it `type`.
fn declared_sides(frame: &Frame, nodes: usize) -> SideEvidence {
    let named = frame.names.iter().zip(&frame.columns);
    let mut columns = named.filter(|(name, _)| ["bipartite", "type"].contains(&name.as_str()));
    let of_node = columns.find_map(|(_, values)| {
        let sides = (0..values.len()).map(|row| flag(&values.cell(row)).map(u8::from));
        sides.collect::<Option<Vec<u8>>>().filter(|sides| sides.len() == nodes)
    });
    of_node.map_or(SideEvidence::OneSet, |of_node| SideEvidence::Declared(sides::nameless(of_node)))
}

/// Collects attributes by row and name, in any order. Of two values for one cell, the first counts.
#[derive(Default)]
pub(super) struct AttributeColumns {
    names: IdInterner,
    columns: Vec<SparseColumn>,
}

#[derive(Default)]
struct SparseColumn {
    texts: IdInterner,
    /// Each a row and the code of its text.
    cells: Vec<(usize, u32)>,
    default: Option<u32>,
}

impl AttributeColumns {
    /// Sets the value of a row, or without one the value of the rows that get none.
    pub fn set(&mut self, row: Option<usize>, name: &str, value: &str) {
        if value.is_empty() {
            return;
        }
        let at = self.names.intern(name) as usize;
        self.columns.resize_with(self.names.len(), SparseColumn::default);
        let column = &mut self.columns[at];
        // Names keep their padding, and numbers do not need it.
        let is_padded_number = cells::trim(value).parse::<f64>().is_ok() && name != "label";
        let code = column.texts.intern(if is_padded_number { cells::trim(value) } else { value });
        match row {
            Some(row) => column.cells.push((row, code)),
            None => column.default = Some(code),
        }
    }

    pub fn finish(self, rows: usize) -> Parsed<Frame> {
        check_dimension(self.columns.len())?;
        check_memory("the attributes", 8.0 * rows as f64 * self.columns.len() as f64)?;
        let dense = |SparseColumn { texts, cells, default }| {
            let mut codes = vec![default.unwrap_or(Texts::GAP); rows];
            cells.into_iter().rev().for_each(|(row, code)| codes[row] = code);
            let all = Texts { names: texts.finish(), codes };
            // Numbering afresh drops the texts that no row kept.
            Values::Cells((0..rows).map(|row| all.get(row)).collect())
        };
        Ok(Frame::new(self.names.finish().iter().zip(self.columns.into_iter().map(dense))))
    }
}
