//! Embeddings and feature tables, joined to a graph by id.

use std::io::Read;
use std::path::Path;

use ndarray::Array2;
use nodelens_graph_core::limits::{check_dimension, check_memory};
use nodelens_graph_core::{IdInterner, NodeIds, NodeTable};

use super::{arrays, keyed};
use crate::error::{Fault, Parsed, line_at};
use crate::source::{NPY, Source};
use crate::text::numbers::{Decimal, is_number};
use crate::text::{Kind, Row, Rows, Sheet, names};
use crate::wording::{count, mention, quote, some_of};
use crate::{Error, Header, Separator, TableOptions};

/// A table, and what the user should know about its file.
#[derive(Debug, Clone)]
pub struct LoadedTable {
    /// The table.
    pub table: NodeTable,
    /// Rows and columns that were left out, and the like.
    pub notices: Vec<String>,
}

/// Reads CSV, TSV, word2vec text, `.npy` or our JSON, with its rows in the order of `nodes`.
///
/// Rows of other nodes are dropped with a notice. With [`TableOptions::allow_missing`], the table
/// holds only the nodes that have a row.
pub fn read_table(
    path: impl AsRef<Path>,
    nodes: &NodeIds,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    load(&Source::open(path.as_ref())?, Some(nodes), options)
}

/// Reads a table without a graph, with its rows in the order of the file.
pub fn read_table_alone(
    path: impl AsRef<Path>,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    load(&Source::open(path.as_ref())?, None, options)
}

/// Like [`read_table`] or [`read_table_alone`], from any reader. `name` stands for the path.
pub fn parse_table(
    reader: impl Read,
    name: impl AsRef<Path>,
    nodes: Option<&NodeIds>,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    load(&Source::new(name.as_ref(), reader)?, nodes, options)
}

/// Like [`read_table`], from a table in memory. `name` stands for the path.
pub fn join_table(
    table: NodeTable,
    name: impl AsRef<Path>,
    nodes: &NodeIds,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    join(LoadedTable { table, notices: Vec::new() }, Some(nodes), options)
        .map_err(|fault| fault.locate(name.as_ref(), ""))
}

fn load(
    source: &Source,
    nodes: Option<&NodeIds>,
    options: &TableOptions,
) -> Result<LoadedTable, Error> {
    let joined = |table| join(LoadedTable { table, notices: Vec::new() }, nodes, options);
    if source.bytes.starts_with(NPY) {
        let table = arrays::read_npy(source, options.encoding)?;
        return joined(table).map_err(|fault| fault.locate(&source.path, ""));
    }
    source.parse(options.encoding, |text| {
        let object = text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'));
        if object || source.name.ends_with(".json") {
            return joined(arrays::read_json(text)?);
        }
        join(read_text(text, nodes, options)?, nodes, options)
    })
}

/// Which cells of a row hold what.
struct Layout {
    id: usize,
    values: Vec<usize>,
    decimal: Decimal,
    /// Whether word2vec's first line gave the dimension, so that ids may hold spaces.
    sized: bool,
}

fn read_text(text: &str, nodes: Option<&NodeIds>, options: &TableOptions) -> Parsed<LoadedTable> {
    let mut sheet = Sheet::new(text, Kind::Values, Separator::Auto, nodes)?;
    let size = if options.header == Header::No { None } else { word2vec_size(&sheet) };
    let layout = match size {
        Some([_, dimension]) => {
            sheet.pass(1)?;
            check_dimension(dimension)?;
            let decimal = sheet.decimal(1..=dimension);
            Layout { id: 0, values: (1..=dimension).collect(), decimal, sized: true }
        }
        None => find_layout(&mut sheet, nodes, options)?,
    };
    let (lines, width) = (sheet.rows.at_most(), layout.values.len());
    check_memory("the table", 24.0 * (lines * width).min(text.len()) as f64 + 80.0 * lines as f64)?;
    let (read, pieces) = sheet.rows.read_in_pieces(|rows| read_piece(&sheet, &layout, rows))?;

    let (mut ids, mut offsets, mut values) = (IdInterner::default(), Vec::new(), Vec::new());
    let mut rows = 0;
    for piece in read {
        rows += piece.ids.len();
        for ((id, offset), row) in piece.ids.iter().zip(piece.values.chunks(width)) {
            let node = ids.intern(id) as usize;
            if node == offsets.len() {
                offsets.push(*offset);
                values.extend_from_slice(row);
            } else if values[node * width..][..width] != *row {
                let (id, line) = (quote(id), line_at(text, offsets[node]));
                let advice = nodes.and_then(|nodes| keyed::better_column(&sheet, nodes, layout.id));
                let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
                return Err(Fault::at(
                    *offset,
                    format!("node {id} has other values on line {line}{advice}"),
                ));
            }
        }
    }
    if rows == 0 {
        return Err(sheet.no_rows(&pieces));
    }
    if let Some([declared, _]) = size.filter(|size| size[0] != rows) {
        return Err(Fault::new(format!(
            "{declared} rows are declared, but {rows} were found; the file may be cut short"
        )));
    }
    let ids = ids.finish();
    let values = Array2::from_shape_vec((ids.len(), width), values).map_err(Fault::new)?;
    let names = Vec::from_iter(layout.values.iter().map(|&column| sheet.name(column).to_owned()));
    // pandas' 0, 1, 2, … would clash with dimensions, which count from 1. Our own files keep theirs.
    let numbered =
        sheet.name(layout.id) != "id" && names::are_numbered(names.iter().map(|name| &**name));
    let table = if numbered || sheet.header.is_none() {
        NodeTable::embedding(ids, values)
    } else {
        NodeTable::new(ids, names, values)
    }?;
    let mut notices = Vec::from_iter(sheet.comments_notice(&pieces));
    notices.append(&mut sheet.notices);
    if rows > offsets.len() {
        notices.push(format!("merged {}", count(rows - offsets.len(), "repeated row")));
    }
    Ok(LoadedTable { table, notices })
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

fn find_layout(
    sheet: &mut Sheet,
    nodes: Option<&NodeIds>,
    options: &TableOptions,
) -> Parsed<Layout> {
    keyed::find_header(sheet, nodes, options.header)?;
    check_dimension(sheet.columns().saturating_sub(1))?;
    let id = keyed::id_column(sheet, options.id_column.as_ref(), nodes)?;
    if let Some(nodes) = nodes
        && sheet.column(id).any(|id| nodes.index_of(id).is_none())
        && let Some(advice) = keyed::better_column(sheet, nodes, id)
    {
        return Err(Fault::new(format!(
            "column {} holds ids that the graph lacks; {advice}",
            sheet.label(id)
        )));
    }
    let is_values = |&column: &usize| {
        let is_index = column == 0 && sheet.is_index(0);
        !is_index && sheet.column(column).any(|cell| is_number(cell) || truth(cell).is_some())
    };
    let (values, others): (Vec<_>, Vec<_>) =
        (0..sheet.columns()).filter(|&column| column != id).partition(is_values);
    if values.is_empty() {
        return Err(sheet.sample[0].fault("expected an id and then numbers, one to a field"));
    }
    if let Some(&other) = others.first() {
        if sheet.header.is_none() && sheet.dialect().is_spaced() {
            let cell = quote(sheet.sample[0].get(other));
            return Err(sheet.sample[0]
                .fault(format!("{cell} is not a number; put ids with spaces in quotes")));
        }
        let others = sheet.labels(&others);
        sheet
            .notices
            .push(format!("left out the columns that hold text, row numbers or nothing: {others}"));
    }
    Ok(Layout { id, decimal: sheet.decimal(values.iter().copied()), values, sized: false })
}

fn truth(cell: &str) -> Option<f64> {
    ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word)).map(|at| at as f64)
}

#[derive(Default)]
struct Piece {
    /// Each row's id and offset.
    ids: Vec<(String, usize)>,
    values: Vec<f64>,
}

fn read_piece(sheet: &Sheet, layout: &Layout, rows: &mut Rows) -> Parsed<Piece> {
    let (mut piece, mut row) = (Piece::default(), Row::default());
    while rows.read(&mut row)? {
        if sheet.repeats_header(&row) {
            continue;
        }
        if layout.sized {
            join_id(&mut row, layout.values.len())?;
        } else {
            sheet.check_width(&row, "every row needs an id and a value for each column")?;
        }
        let id = row.get(layout.id);
        if id.is_empty() {
            return Err(row.fault("the id is empty; fill it in or remove the row"));
        }
        for &column in &layout.values {
            let cell = row.get(column);
            let value = layout.decimal.parse(cell).or_else(|problem| truth(cell).ok_or(problem));
            piece.values.push(value.map_err(|problem| {
                row.fault(format!(
                    "node {}, column {}: the value {problem}",
                    mention(id),
                    sheet.label(column)
                ))
            })?);
        }
        piece.ids.push((id.to_owned(), row.offset));
    }
    Ok(piece)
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

/// Puts the rows in the order of the graph's nodes.
fn join(
    loaded: LoadedTable,
    nodes: Option<&NodeIds>,
    options: &TableOptions,
) -> Parsed<LoadedTable> {
    let Some(nodes) = nodes.filter(|&nodes| nodes != loaded.table.ids()) else { return Ok(loaded) };
    let LoadedTable { table, mut notices } = loaded;
    let ids = table.ids();
    let rows: Vec<u32> = nodes.iter().filter_map(|id| ids.index_of(id)).collect();
    let absent = |from: &NodeIds, within: &NodeIds| {
        some_of(from.iter().filter(|id| within.index_of(id).is_none()))
    };
    if rows.is_empty() {
        let reason = keyed::explain_mismatch(ids, nodes).unwrap_or_else(|| {
            "rows are joined by id, so each needs one, in the first column or that of --id-column".to_owned()
        });
        let (ids, nodes) = (some_of(ids.iter()), some_of(nodes.iter()));
        return Err(Fault::new(format!(
            "none of the ids ({ids}) is a node of the graph ({nodes}); {reason}"
        )));
    }
    if rows.len() < nodes.len() {
        let reason = keyed::explain_mismatch(ids, nodes).map(|reason| format!("; {reason}"));
        let (missing, all) = (nodes.len() - rows.len(), nodes.len());
        let verb = if missing == 1 { "has" } else { "have" };
        let facts = format!(
            "{missing} of {all} nodes {verb} no row ({}){}",
            absent(nodes, ids),
            reason.unwrap_or_default()
        );
        if !options.allow_missing {
            return Err(Fault::new(format!(
                "{facts}; --allow-missing uses only the nodes that have one"
            )));
        }
        notices.push(facts);
    }
    if rows.len() < ids.len() {
        let dropped = count(ids.len() - rows.len(), "row");
        notices.push(format!(
            "dropped {dropped} whose id is not in the graph ({})",
            absent(ids, nodes)
        ));
    }
    Ok(LoadedTable { table: table.select_rows(&rows), notices })
}
