//! Edge lists in delimited text, from spreadsheets, Gephi, pandas, R, networkx, Neo4j and SNAP.

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, Message, Parameter, message};

use super::columns::{Columns, Slot};
use super::edges::{Declared, EdgeRows, Edges};
use super::layout::{self, Preview};
use super::numbering::{self, Keys};
use super::{adjacency_list, header, layout_checks};
use crate::error::{Fault, Parsed, line_at};
use crate::frame::{RowNumbers, Table, TextsBuilder, Values};
use crate::text::{Kind, Row, Sheet, names};
use crate::{Format, GraphOptions, Separator, Weights};

fn ragged() -> Message {
    message!(
        "put ids that hold the separator in quotes, or if each row lists a node and its \
         neighbours, give ",
        Parameter::Format.set_to("adjlist")
    )
}

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    let sheet = Sheet::new(text, Kind::Edges, options.separator, None)?;
    let may_mix_blanks = options.separator == Separator::Auto && sheet.dialect().separator == b'\t';
    let width = sheet.width();
    read_sheet(sheet, options).or_else(|fault| {
        // A space may have been typed for a tab. If ids hold any, the rows become longer.
        let is_as_wide = || {
            Sheet::new(text, Kind::Edges, Separator::Space, None)
                .is_ok_and(|it| it.width() == width)
        };
        let spaced = GraphOptions { separator: Separator::Space, ..options.clone() };
        let retried = (may_mix_blanks && is_as_wide()).then(|| read(text, &spaced).ok()).flatten();
        let mut edges = retried.ok_or(fault)?;
        edges.notices.push("some rows have a space for a tab; both separate the fields".into());
        Ok(edges)
    })
}

fn read_sheet(mut sheet: Sheet, options: &GraphOptions) -> Parsed<Edges> {
    header::find_header(&mut sheet, options)?;
    let preview = Preview::of_sheet(&sheet);
    let columns = layout::find(&preview, options)?;
    if options.format == Format::Auto && options.source.is_none() {
        let is_ragged = preview.rows.iter().any(|row| row.fields != preview.rows[0].fields);
        if is_ragged && sheet.header.is_none() && columns.ends == [0, 2] {
            let mut edges = adjacency_list::read_sif(sheet.text, options)?;
            edges.remarks.push("read each row as a node, a relation and its targets".into());
            return Ok(edges);
        }
        layout_checks::refuse_matrix(&preview)?;
        layout_checks::refuse_other_layouts(&sheet, &columns)?;
    }
    // Neo4j's APOC puts rows of nodes, which have an id and no ends, among those of edges.
    let has_sure_ends = names::ends(preview.heading.names()).is_some();
    let node_column = preview.heading.names().position(names::is_id).filter(|_| has_sure_ends);
    let mut edges = read_rows(&sheet, &columns, Ids::AsWritten, |keys, row| {
        sheet.check_width(row, ragged)?;
        if row.fields == 1 {
            return Err(row.fault(message!("an edge needs a source and a target; ", ragged())));
        }
        if let Some(id) = node_column.map(|column| row.get(column)).filter(|id| !id.is_empty())
            && columns.ends.iter().all(|&end| row.get(end).is_empty())
        {
            return keys.key(id).map(|_| None);
        }
        let [source, target] = columns.ids(row)?;
        Ok(Some([keys.key(source)?, keys.key(target)?]))
    })?;
    if let (Some(Slot::Attribute(_)), Weights::Column(name)) = (&columns.weight, &options.weights)
        && edges.rows.weights.is_empty()
    {
        let asked = Parameter::Weights.set_to(name);
        return Err(Fault::new(message!(asked, ": no edge has such an attribute")));
    }
    if sheet.text.starts_with("# Directed") {
        edges.declared = Declared::All(Direction::Directed);
    } else if sheet.text.starts_with("# Undirected") {
        edges.declared = Declared::All(Direction::Undirected);
    }
    edges.notices.extend(layout_checks::odd_rows(&sheet, &edges, options));
    edges.settle_ids(&preview.heading, &columns, options.literal_ids)?;
    edges.describe_columns(&preview, &columns, options);
    Ok(edges)
}

/// How the cells of a row become ids.
#[derive(PartialEq)]
pub(super) enum Ids {
    AsWritten,
    /// The format checks or changes them.
    Mapped,
}

/// Reads the rows of a sheet in parallel. `ends` gives the keys of a row's source and target, if
/// the row is an edge.
pub(super) fn read_rows(
    sheet: &Sheet,
    columns: &Columns,
    ids: Ids,
    ends: impl Fn(&mut Keys, &Row) -> Parsed<Option<[u32; 2]>> + Sync,
) -> Parsed<Edges> {
    let lines = sheet.rows.at_most();
    let values = 1 + columns.slots().count();
    check_memory("the edges", (24 * values) as f64 * lines as f64)?;
    let only_ends =
        ids == Ids::AsWritten && values == 1 && sheet.columns() == 2 && columns.ends == [0, 1];
    let (read, pieces) = sheet.rows.read_in_pieces(|rows| {
        let (mut keys, mut row) = (Keys::new(sheet.text.len()), Row::default());
        let mut edges = EdgeRows::default();
        let mut extras = Vec::from_iter(columns.extras.iter().map(|_| TextsBuilder::default()));
        edges.ends.reserve(lines / rayon::current_num_threads());
        loop {
            while only_ends && let Some([source, target]) = rows.read_number_pair() {
                edges.ends.push([keys.number_key(source)?, keys.number_key(target)?]);
            }
            if !rows.read(&mut row)? {
                break;
            }
            if !sheet.repeats_header(&row)
                && let Some(ends) = ends(&mut keys, &row)?
            {
                columns.push(ends, &row, &mut edges)?;
                for (cells, (_, slot)) in extras.iter_mut().zip(&columns.extras) {
                    cells.push(slot.get(&row).unwrap_or_default());
                }
            }
        }
        Ok(((keys, edges), extras))
    })?;
    let (read, extras) = read.into_iter().unzip();
    let (ids, rows) = numbering::join(read)?;
    let mut edges = Edges::new(ids, rows, Declared::Nothing);
    edges.notices = sheet.notices.iter().cloned().chain(sheet.comments_notice(&pieces)).collect();
    take_extras(&mut edges, sheet, columns, extras)?;
    Ok(edges)
}

/// Joins each piece's cells of the extra columns, and has `edges` take them.
fn take_extras(
    edges: &mut Edges,
    sheet: &Sheet,
    columns: &Columns,
    mut pieces: Vec<Vec<TextsBuilder>>,
) -> Parsed<()> {
    let line_of = |edge: usize| {
        let is_edge =
            |row: &Row| !sheet.repeats_header(row) && !row.get(columns.ends[0]).is_empty();
        let row = sheet.rows.clone().map_while(Result::ok).filter(is_edge).nth(edge);
        line_at(sheet.text, row.map_or(0, |row| row.offset))
    };
    let mut table = Table {
        heading: sheet.heading(),
        columns: vec![Values::default(); sheet.columns()],
        rows: edges.rows.ends.len(),
        row_numbers: RowNumbers::Meaningless,
        line_of: Some(Box::new(line_of)),
        notices: Vec::new(),
    };
    let mut roles = Vec::new();
    for (at, (role, slot)) in columns.extras.iter().enumerate() {
        let parts = pieces.iter_mut().map(|piece| std::mem::take(&mut piece[at]).finish());
        let values = Values::concatenate(parts.map(Values::Cells).collect());
        let column = match slot {
            Slot::Attribute(key) => table.add_column(key.as_deref().unwrap_or("weight")),
            slot if slot.column() < table.columns.len() => slot.column(),
            _ => table.add_column(""),
        };
        table.columns[column] = values;
        roles.push((*role, column));
    }
    edges.take_extras(&table, &roles)
}
