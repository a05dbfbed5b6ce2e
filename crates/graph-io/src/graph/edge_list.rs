//! Edge lists in delimited text, from spreadsheets, Gephi, pandas, R, networkx and SNAP.

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, NodeIds};
use rayon::prelude::*;

use super::columns::{Columns, Slot};
use super::edges::{Declared, EdgeRows, Edges};
use super::layout;
use super::numbering::{self, Keys};
use crate::error::{Fault, Parsed};
use crate::text::numbers::{self, is_number};
use crate::text::{Row, Sheet, cells, lookalikes, names};
use crate::wording::{count, quote, some_of};
use crate::{Format, GraphOptions, Weights};

const RAGGED: &str = "put ids that hold the separator in quotes, or if each row lists a node and \
                      its neighbours, give --format adjlist";

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    let mut sheet = Sheet::new(text, options.separator, false, "edges")?;
    let columns = layout::find(&mut sheet, options, "edges")?;
    if options.format == Format::Auto && options.source.is_none() {
        refuse_other_layouts(&sheet)?;
    }
    let mut edges = read_rows(&sheet, &columns, Ids::AsWritten, |keys, row| {
        sheet.check_width(row, RAGGED)?;
        if row.fields == 1 {
            return Err(row.fault(format!("an edge needs a source and a target; {RAGGED}")));
        }
        let [source, target] = columns.ends(row)?;
        Ok([keys.key(source)?, keys.key(target)?])
    })?;
    match (&columns.weight, &options.weights) {
        (Some(Slot::Attribute(_)), Weights::Column(name)) if edges.rows.weights.is_empty() => {
            return Err(Fault::new(format!("--weights {name}: no edge has such an attribute")));
        }
        (Some(Slot::Cell(column)), _) => {
            edges.weights_origin = Some(format!("column {}", sheet.label(*column)));
        }
        _ => {}
    }
    if declares_arcs(&sheet) {
        edges.declared = Declared::All(Direction::Directed);
    }
    if sheet.header.is_some() && [columns.source, columns.target] != [0, 1] {
        let [source, target] = [columns.source, columns.target].map(|end| sheet.label(end));
        edges.remarks.push(format!("edges lead from column {source} to column {target}"));
    }
    edges.remarks.extend(unused_columns(&sheet, &columns, options));
    edges.notices.extend(doubts(&sheet, &edges, options));
    edges.notices.extend(odd_ids(&edges.ids));
    Ok(edges)
}

/// How the cells of a row become ids.
#[derive(PartialEq)]
pub(super) enum Ids {
    AsWritten,
    /// The format checks or changes them.
    Mapped,
}

/// Reads the rows of a sheet in parallel. `ends` gives the keys of a row's source and target.
pub(super) fn read_rows(
    sheet: &Sheet,
    columns: &Columns,
    ids: Ids,
    ends: impl Fn(&mut Keys, &Row) -> Parsed<[u32; 2]> + Sync,
) -> Parsed<Edges> {
    let mut pieces = sheet.rows.pieces();
    let sizes: Vec<usize> = pieces.par_iter().map(|rows| rows.at_most()).collect();
    let values = 1 + usize::from(columns.weight.is_some()) + usize::from(columns.time.is_some());
    check_memory("the edges", (24 * values) as f64 * sizes.iter().sum::<usize>() as f64)?;
    let only_ends =
        ids == Ids::AsWritten && values == 1 && sheet.columns() == 2 && columns.source == 0;
    let read = pieces.par_iter_mut().zip(sizes).map(|(piece, size)| {
        let (mut keys, mut row, mut rows) =
            (Keys::new(sheet.text.len()), Row::default(), piece.clone());
        let mut edges = EdgeRows { ends: Vec::with_capacity(size), ..EdgeRows::default() };
        loop {
            while only_ends && let Some([source, target]) = rows.read_number_pair() {
                edges.ends.push([keys.number_key(source)?, keys.number_key(target)?]);
            }
            if !rows.read(&mut row)? {
                break;
            }
            if !sheet.repeats_header(&row) {
                columns.push(ends(&mut keys, &row)?, &row, &mut edges)?;
            }
        }
        *piece = rows;
        Ok((keys, edges))
    });
    // Collected in order first, so that the earliest fault is the one reported.
    let read: Vec<Parsed<_>> = read.collect();
    let (ids, rows) = numbering::join(read.into_iter().collect::<Parsed<_>>()?)?;
    let mut edges = Edges::new(ids, rows, Declared::Nothing);
    edges.notices = sheet.notices.iter().cloned().chain(sheet.comments_notice(&pieces)).collect();
    Ok(edges)
}

/// Refuses tables whose first two columns would make a wrong graph without any fault.
fn refuse_other_layouts(sheet: &Sheet) -> Parsed<()> {
    const OR_FORCE: &str = "if it is an edge list, give --format edgelist";
    let (first, width, rows) = (&sheet.sample[0], sheet.columns(), sheet.sample.len());
    // Of a large matrix, the sample holds only the first rows.
    let fits = width > 100 || rows + usize::from(sheet.header.is_some()) == width;
    let labelled = sheet.header.as_ref().is_some_and(|header| {
        fits && !names::are_surely_ends(header.get(0), header.get(1))
            && header.iter().skip(1).zip(sheet.column(0)).all(|(name, id)| name == id)
    });
    let square = sheet.header.is_none()
        && fits
        && sheet.sample.iter().enumerate().all(|(at, row)| {
            row.len() == width && row.iter().all(is_number) && (width > 4 || row.get(at) == "0")
        });
    if width > 2 && (labelled || square) {
        return Err(Fault::new(format!(
            "this looks like an adjacency matrix; save it as an edge list or in Matrix Market \
             format, or {OR_FORCE}"
        )));
    }
    if sheet.header.is_none() && rows <= 3 && width > 8 && first.iter().all(is_number) {
        return Err(Fault::new(format!(
            "this looks like a row of sources above a row of targets; save it transposed, or {OR_FORCE}"
        )));
    }
    let mut lengths: Vec<usize> = sheet.sample.iter().map(Row::len).collect();
    lengths.sort_unstable();
    lengths.dedup();
    if sheet.header.is_none()
        && lengths.len() > 2
        && sheet.sample.iter().all(|row| row.fields == width)
    {
        return Err(Fault::new(format!(
            "the rows differ in length, as in an adjacency list; give --format adjlist, or {OR_FORCE}"
        )));
    }
    if first.iter().skip(3).any(cells::is_attributes) && sheet.header.is_none() {
        return Err(first.fault(
            "more than two fields come before the attributes; put ids with spaces in quotes",
        ));
    }
    if ["->", "--", "=>", "→", "-"].contains(&first.get(1))
        && first.len() > 2
        && sheet.header.is_none()
    {
        let arrow = quote(first.get(1));
        return Err(first.fault(format!("the target would be {arrow}; give --source 1 --target 3")));
    }
    Ok(())
}

/// Whether SNAP's comment or Gephi's column says that the edges have a direction.
fn declares_arcs(sheet: &Sheet) -> bool {
    let kind = sheet.header.iter().flat_map(Row::iter).position(|name| names::fold(name) == "type");
    sheet.text.starts_with("# Directed")
        || kind.is_some_and(|kind| {
            sheet.column(kind).any(|cell| cell.eq_ignore_ascii_case("directed"))
        })
}

/// Names the columns that were left alone, and how to make weights of one.
pub(super) fn unused_columns(
    sheet: &Sheet,
    columns: &Columns,
    options: &GraphOptions,
) -> Option<String> {
    let is_used = |column: usize| {
        [columns.source, columns.target].contains(&column)
            || [&columns.weight, &columns.time].into_iter().flatten().any(|slot| match slot {
                Slot::Cell(used) | Slot::OptionalCell(used) => *used == column,
                Slot::Attribute(_) => column == 2,
            })
    };
    let unused = Vec::from_iter((0..sheet.columns()).filter(|&column| !is_used(column)).take(64));
    let is_numeric = |&&column: &&usize| {
        let is_index = sheet.header.is_some() && names::is_index(sheet.name(column));
        !is_index && sheet.column(column).any(is_number)
    };
    let offer = unused
        .iter()
        .find(is_numeric)
        .filter(|_| columns.weight.is_none() && options.weights == Weights::Auto);
    let offer =
        offer.map(|&column| format!(" (--weights {} takes weights from it)", sheet.label(column)));
    let labels = Vec::from_iter(unused.iter().take(9).map(|&column| sheet.label(column)));
    let noun = if unused.len() == 1 { "column" } else { "columns" };
    let listed = if labels.len() > 8 {
        format!("{}, …", labels[..8].join(", "))
    } else {
        labels.join(", ")
    };
    (!unused.is_empty()).then(|| format!("ignored {noun} {listed}{}", offer.unwrap_or_default()))
}

/// Notices about rows and columns that were read as edges, but may be something else.
fn doubts(sheet: &Sheet, edges: &Edges, options: &GraphOptions) -> Vec<String> {
    let (first, mut notices) = (&sheet.sample[0], Vec::new());
    let unnamed = sheet.header.is_none() && options.source.is_none();
    if unnamed && first.len() > 2 && sheet.sample.len() > 3 && sheet.counts_rows(0) {
        notices.push("column 1 was read as the source, but it counts the rows; if it is an index, give --source 2 --target 3".to_owned());
    }
    let rest = edges.rows.ends.len().saturating_sub(1);
    let counts = [0, 1].map(|column| first.get(column).parse::<usize>().ok());
    if unnamed
        && rest > 3
        && counts[1] == Some(rest)
        && counts[0].is_some_and(|nodes| nodes.abs_diff(edges.ids.len()) <= 2)
    {
        notices.push(format!(
            "line {} was read as an edge, but may count the nodes and edges; if so, give --header yes",
            sheet.line(first)
        ));
    }
    let last = edges.rows.ends.last().map(|ends| edges.ids.get(ends[0]));
    if let Some(last) =
        last.filter(|id| ["total", "totals", "sum", "grandtotal"].contains(&&*names::fold(id)))
    {
        notices.push(format!(
            "the last row was read as an edge from {}; if it holds totals, remove it",
            quote(last)
        ));
    }
    notices
}

/// Notices about ids that are probably slips.
pub(super) fn odd_ids(ids: &NodeIds) -> Vec<String> {
    let is_plain = |id: &str| {
        id.bytes().all(|byte| byte.is_ascii_digit()) && (id.len() == 1 || !id.starts_with('0'))
    };
    if ids.iter().all(is_plain) {
        return Vec::new();
    }
    let mut sorted = Vec::from_iter(ids.iter());
    // The order of appearance depends on how the threads shared the file.
    sorted.par_sort_unstable();
    let mut notices = Vec::from_iter(lookalikes::notice(sorted.iter().copied(), "nodes"));
    let is_word = |id: &&&str| !numbers::plain(id).is_some_and(f64::is_finite);
    let words = Vec::from_iter(sorted.iter().filter(is_word));
    if !words.is_empty() && 5 * words.len() < ids.len() {
        let nodes = count(words.len(), "node");
        notices.push(format!("the ids are numbers, but for {nodes}: {}", some_of(words)));
    } else if words.is_empty()
        && let Some(id) = sorted.iter().find(|id| id.contains(['.', 'e', 'E']))
    {
        notices.push(format!(
            "ids are text, so {} matches only the same spelling in other files",
            quote(id)
        ));
    }
    if let Some(id) = sorted.iter().find(|id| id.contains(char::is_control)) {
        notices.push(format!(
            "the id {} holds a line break, a tab or another control character",
            quote(id)
        ));
    }
    notices
}
