//! Embeddings and feature tables, joined to a graph by id.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use ndarray::Array2;
use nodelens_graph_core::limits::{check_dimension, check_memory};
use nodelens_graph_core::{Message, NodeIds, NodeTable, Parameter, message};
use rayon::prelude::*;

use super::keys::{Keys, Nodes};
use super::{header, ids_path, opening};
use crate::dataset::Opened;
use crate::error::{Fault, Parsed};
use crate::frame::{RowNumbers, Table, Values};
use crate::source::{NPY, Source};
use crate::text::numbers::{self, Decimal, is_number};
use crate::text::{Kind, Row, Sheet, lists, names};
use crate::wording::{count, mention, quote, some_of};
use crate::{Error, Header, Separator, TableOptions};

/// A table, and what the user should know about its file.
#[derive(Debug, Clone)]
pub struct LoadedTable {
    /// The table.
    pub table: NodeTable,
    /// Rows and columns that were left out, and the like.
    pub notices: Vec<Message>,
}

/// Reads CSV, TSV, Parquet, word2vec text, `.npy` or our JSON, with its rows in the order of
/// `nodes`.
///
/// Rows of other nodes are dropped with a notice. With [`TableOptions::allow_missing`], the table
/// holds only the nodes that have a row.
pub fn read_table(
    path: impl AsRef<Path>,
    nodes: &NodeIds,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    load_table(Opened::file(path.as_ref())?, Some(Nodes::new(nodes)), options)
}

/// Reads a table without a graph, with its rows in the order of the file.
pub fn read_table_alone(
    path: impl AsRef<Path>,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    load_table(Opened::file(path.as_ref())?, None, options)
}

/// Like [`read_table`] or [`read_table_alone`], from any reader. `name` stands for the path.
pub fn parse_table(
    reader: impl Read,
    name: impl AsRef<Path>,
    nodes: Option<&NodeIds>,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    load_table(Opened::File(Source::new(name.as_ref(), reader)?), nodes.map(Nodes::new), options)
}

pub(crate) fn load_table(
    input: Opened,
    nodes: Option<Nodes>,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    let missing_ids = match input {
        Opened::Table(name, table) => {
            let loaded = LoadedTable { table, notices: Vec::new() };
            return join(loaded, nodes, options).map_err(|fault| fault.locate(&name, ""));
        }
        Opened::File(ref source) if source.bytes.starts_with(NPY) => {
            Some(ids_path(&source.path)).filter(|path| !path.exists())
        }
        _ => None,
    };
    let ids = nodes.map(|nodes| nodes.ids);
    let read = |table: Table| match missing_ids {
        Some(path) => Err(Fault::new(format!(
            "rows are joined by id; list the ids in {}, one to a line",
            path.display()
        ))),
        None => join(of_columns(table, nodes, options)?, nodes, options),
    };
    opening::with_table(input, options.encoding, |text| from_text(text, ids, options), read)
}

fn from_text<'a>(
    text: &'a str,
    nodes: Option<&NodeIds>,
    options: &TableOptions,
) -> Parsed<Table<'a>> {
    let mut sheet = Sheet::new(text, Kind::Values, Separator::Auto, nodes)?;
    let size = if options.header == Header::No { None } else { word2vec_size(&sheet) };
    let mut table = if let Some([declared, dimension]) = size {
        sheet.pass(1)?;
        check_dimension(dimension)?;
        let table =
            sheet.into_table(1 + dimension, |at| at == 0, |_, row| join_id(row, dimension))?;
        if table.rows != declared {
            return Err(Fault::new(format!(
                "{declared} rows are declared, but {} were found; the file may be cut short",
                table.rows
            )));
        }
        table
    } else {
        header::find_header(&mut sheet, nodes, options.header)?;
        check_dimension(sheet.columns().saturating_sub(1))?;
        let first = &sheet.sample[0];
        let is_text = |&at: &usize| sheet.column(at).all(|cell| !is_value(cell));
        if sheet.header.is_none()
            && sheet.dialect().is_spaced()
            && options.id_column.is_none()
            && let Some(cell) = (1..first.len()).find(is_text).map(|at| quote(first.get(at)))
        {
            let message = format!("{cell} is not a number; put ids with spaces in quotes");
            return Err(first.fault(message));
        }
        opening::regular_table(sheet, options.id_column.as_ref())?
    };
    // Each program has its own order of nodes, so the position of a vector says nothing.
    table.row_numbers = RowNumbers::Meaningless;
    Ok(table)
}

/// The rows and the dimension that word2vec's first line declares.
fn word2vec_size(sheet: &Sheet) -> Option<[usize; 2]> {
    let [first, second, ..] = &sheet.sample[..] else { return None };
    let size =
        [first.get(0).parse().ok()?, first.get(1).parse().ok().filter(|&dimension| dimension > 0)?];
    // With one dimension, that line looks like any other.
    let counts_rows =
        || size[1] == 1 && sheet.rows.clone().skip(1).take_while(Result::is_ok).count() == size[0];
    (first.len() == 2 && (second.len() > 2 || counts_rows())).then_some(size)
}

/// Mends an id that gensim wrote with its spaces: all but the last `dimension` cells are the id.
fn join_id(row: &mut Row, dimension: usize) -> Parsed<()> {
    let words = row.len().saturating_sub(dimension);
    if words == 0 || (words > 1 && row.iter().take(words).all(is_number)) {
        let values = count(row.len() - 1, "value");
        return Err(row.fault(format!("{values} where the first line declares {dimension}")));
    }
    if words > 1 {
        let id = row.cells[..words].join(" ");
        row.cells.splice(..words, [id.into()]);
    }
    Ok(())
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || numbers::truth(cell).is_some()
}

fn parse_value(cell: &str, decimal: Decimal) -> Result<f64, String> {
    decimal.parse(cell).or_else(|problem| numbers::truth(cell).map(f64::from).ok_or(problem))
}

/// The numbers of one column, of which each row has `width`.
struct Block<'a> {
    numbers: Cow<'a, [f64]>,
    width: usize,
}

/// A table of every distinct id and the columns that hold numbers.
fn of_columns(
    mut table: Table,
    nodes: Option<Nodes>,
    options: &TableOptions,
) -> Parsed<LoadedTable> {
    let keys = Keys::take(&mut table, options.id_column.as_ref(), nodes)?;
    if let (Some(nodes), Some(column)) = (nodes, keys.column)
        && keys.ids.names.iter().any(|id| nodes.ids.index_of(id).is_none())
        && let Some(advice) = keys.better_column(&table, nodes)
    {
        let label = table.heading.label(column);
        return Err(Fault::new(message!(
            "column {label} holds ids that the graph lacks; ",
            advice
        )));
    }
    let mut columns = keys.other_columns(&table);
    for &at in &columns {
        if let Some(lists) = lists::parse(&table.columns[at]) {
            table.columns[at] = lists;
        }
    }
    columns.retain(|&at| holds_numbers(&table.columns[at]));
    if columns.is_empty() {
        return Err(table.fault(0, "expected an id and then numbers, one to a field"));
    }
    let blocks = columns.iter().map(|&at| block(&table, &keys, at));
    let blocks: Vec<Block> = blocks.collect::<Parsed<_>>()?;
    let (values, repeats) = merge_rows(&table, &keys, &blocks, nodes)?;

    let heading = &table.heading;
    let names = Vec::from_iter(columns.iter().map(|&at| heading.name(at).to_owned()));
    // pandas' 0, 1, 2, … would clash with dimensions, which count from 1. Our own files keep theirs.
    let is_numbered = keys.column.is_none_or(|at| heading.name(at) != "id")
        && names::are_numbered(names.iter().map(String::as_str));
    let has_lists = columns.iter().any(|&at| matches!(table.columns[at], Values::Lists { .. }));
    let ids = keys.ids.names.clone();
    let read = if is_numbered || has_lists || heading.names.is_none() {
        NodeTable::embedding(ids, values)
    } else {
        NodeTable::new(ids, names, values)
    }?;
    let is_left_out = |at: &usize| Some(*at) != keys.column && columns.binary_search(at).is_err();
    let left_out = heading.labels(&Vec::from_iter((0..heading.width).filter(is_left_out)));
    let mut notices = table.notices;
    if !left_out.is_empty() {
        notices.push(message!(
            "left out the columns that hold text, row numbers or nothing: {left_out}"
        ));
    }
    if repeats > 0 {
        notices.push(format!("merged {}", count(repeats, "repeated row")).into());
    }
    Ok(LoadedTable { table: read, notices })
}

fn holds_numbers(values: &Values) -> bool {
    match values {
        Values::Integers(_) => true,
        Values::Numbers(numbers) => numbers.iter().any(|number| !number.is_nan()),
        Values::Lists { items, .. } => holds_numbers(items),
        Values::Cells(texts) | Values::Texts(texts) => {
            (0..texts.codes.len().min(200)).any(|row| is_value(texts.get(row)))
        }
    }
}

fn block<'a>(table: &'a Table, keys: &Keys, column: usize) -> Parsed<Block<'a>> {
    let fault = |row: usize, problem: String| {
        let (id, label) = (mention(keys.ids.get(row)), table.heading.label(column));
        table.fault(row, format!("node {id}, column {label}: {problem}"))
    };
    let (items, width) = match &table.columns[column] {
        Values::Lists { offsets, items } => {
            let length = |row: usize| offsets[row + 1] - offsets[row];
            if let Some(row) = (0..table.rows).find(|&row| length(row) != length(0)) {
                let (values, first) = (count(length(row), "value"), length(0));
                return Err(fault(row, format!("{values} where the first row has {first}")));
            }
            (&**items, length(0))
        }
        values => (values, 1),
    };
    let numbers = items.numbers(parse_value);
    let numbers =
        numbers.map_err(|(at, problem)| fault(at / width, format!("the value {problem}")))?;
    match numbers.iter().position(|number| !number.is_finite()) {
        Some(at) => Err(fault(at / width, "the value is empty or not finite".to_owned())),
        None => Ok(Block { numbers, width }),
    }
}

/// A row for each distinct id, and the number of rows that repeat another.
fn merge_rows(
    table: &Table,
    keys: &Keys,
    blocks: &[Block],
    nodes: Option<Nodes>,
) -> Parsed<(Array2<f64>, usize)> {
    let (ids, width) = (keys.ids.names.len(), blocks.iter().map(|block| block.width).sum());
    check_dimension(width)?;
    check_memory("the table", 16.0 * ids as f64 * width as f64)?;
    let values_of = |row: usize| {
        blocks.iter().flat_map(move |block| &block.numbers[row * block.width..][..block.width])
    };
    let mut first_rows = vec![None; ids];
    for (row, &code) in keys.ids.codes.iter().enumerate() {
        let first = *first_rows[code as usize].get_or_insert(row);
        if first != row && !values_of(first).eq(values_of(row)) {
            let (id, place) = (quote(keys.ids.get(row)), table.place(first));
            let advice = nodes.and_then(|nodes| keys.better_column(table, nodes));
            let advice = advice.map(|advice| message!("; ", advice)).unwrap_or_default();
            return Err(table.fault(row, message!("node {id} has other values on {place}", advice)));
        }
    }
    let mut values = vec![0.0; ids * width];
    values.par_chunks_mut(width).zip(first_rows).with_min_len(1024).for_each(|(slots, row)| {
        slots.iter_mut().zip(values_of(row.unwrap_or(0))).for_each(|(slot, value)| *slot = *value);
    });
    let values = Array2::from_shape_vec((ids, width), values).expect("each id has a whole row");
    Ok((values, table.rows.saturating_sub(ids)))
}

/// Puts the rows in the order of the graph's nodes.
fn join(loaded: LoadedTable, nodes: Option<Nodes>, options: &TableOptions) -> Parsed<LoadedTable> {
    let Some(graph) = nodes.filter(|nodes| nodes.ids != loaded.table.ids()) else {
        return Ok(loaded);
    };
    let LoadedTable { table, mut notices } = loaded;
    let (ids, nodes) = (table.ids(), graph.ids);
    let rows: Vec<u32> = nodes.iter().filter_map(|id| ids.index_of(id)).collect();
    let absent = |from: &NodeIds, within: &NodeIds| {
        some_of(from.iter().filter(|id| within.index_of(id).is_none()))
    };
    if rows.is_empty() {
        return Err(graph.no_match(ids));
    }
    if rows.len() < nodes.len() {
        let reason = graph.explain_mismatch(ids).map(|reason| format!("; {reason}"));
        let (missing, all) = (nodes.len() - rows.len(), nodes.len());
        let verb = if missing == 1 { "has" } else { "have" };
        let (some, reason) = (absent(nodes, ids), reason.unwrap_or_default());
        let facts = message!("{missing} of {all} nodes {verb} no row ({some}){reason}");
        if !options.allow_missing {
            let way_out = Parameter::AllowMissing.set_to(true);
            return Err(Fault::new(message!(
                facts,
                "; ",
                way_out,
                " uses only the nodes that have one"
            )));
        }
        notices.push(facts);
    }
    if rows.len() < ids.len() {
        let (dropped, some) = (count(ids.len() - rows.len(), "row"), absent(ids, nodes));
        notices.push(message!("dropped {dropped} whose id is not in the graph ({some})"));
    }
    Ok(LoadedTable { table: table.select_rows(&rows), notices })
}
