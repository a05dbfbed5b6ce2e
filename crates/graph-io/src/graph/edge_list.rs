//! Edge lists in delimited text, from spreadsheets, Gephi, pandas, R, networkx and SNAP.

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Direction, Message, Parameter, message};

use super::columns::{Columns, Slot};
use super::edges::{Declared, EdgeRows, Edges};
use super::numbering::{self, Keys};
use super::{doubts, layout};
use crate::error::{Fault, Parsed};
use crate::text::{Kind, Row, Sheet, names};
use crate::{Format, GraphOptions, Weights};

fn ragged() -> Message {
    message!(
        "put ids that hold the separator in quotes, or if each row lists a node and its neighbours, give ",
        Parameter::Format.set_to("adjlist")
    )
}

pub(super) fn read(text: &str, options: &GraphOptions) -> Parsed<Edges> {
    let mut sheet = Sheet::new(text, Kind::Edges, options.separator, None)?;
    let columns = layout::find(&mut sheet, options)?;
    if options.format == Format::Auto && options.source.is_none() {
        doubts::refuse_other_layouts(&sheet)?;
    }
    let mut edges = read_rows(&sheet, &columns, Ids::AsWritten, |keys, row| {
        sheet.check_width(row, ragged)?;
        if row.fields == 1 {
            return Err(row.fault(message!("an edge needs a source and a target; ", ragged())));
        }
        let [source, target] = columns.ends(row)?;
        Ok([keys.key(source)?, keys.key(target)?])
    })?;
    match (&columns.weight, &options.weights) {
        (Some(Slot::Attribute(_)), Weights::Column(name)) if edges.rows.weights.is_empty() => {
            return Err(Fault::new(message!(
                Parameter::Weights.set_to(name),
                ": no edge has such an attribute"
            )));
        }
        (Some(Slot::Cell(column)), _) => {
            edges.weights_origin = Some(format!("column {}", sheet.heading().label(*column)));
        }
        _ => {}
    }
    if declares_arcs(&sheet) {
        edges.declared = Declared::All(Direction::Directed);
    }
    if sheet.header.is_some() && [columns.source, columns.target] != [0, 1] {
        let [source, target] =
            [columns.source, columns.target].map(|end| sheet.heading().label(end));
        edges.remarks.push(message!("edges lead from column {source} to column {target}"));
    }
    edges.remarks.extend(columns.unused(&sheet, options));
    edges.notices.extend(doubts::odd_rows(&sheet, &edges, options));
    edges.notices.extend(doubts::odd_ids(&edges.ids));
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
    let lines = sheet.rows.at_most();
    let values = 1 + usize::from(columns.weight.is_some()) + usize::from(columns.time.is_some());
    check_memory("the edges", (24 * values) as f64 * lines as f64)?;
    let only_ends =
        ids == Ids::AsWritten && values == 1 && sheet.columns() == 2 && columns.source == 0;
    let (read, pieces) = sheet.rows.read_in_pieces(|rows| {
        let (mut keys, mut row) = (Keys::new(sheet.text.len()), Row::default());
        let mut edges = EdgeRows::default();
        edges.ends.reserve(lines / rayon::current_num_threads());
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
        Ok((keys, edges))
    })?;
    let (ids, rows) = numbering::join(read)?;
    let mut edges = Edges::new(ids, rows, Declared::Nothing);
    edges.notices = sheet.notices.iter().cloned().chain(sheet.comments_notice(&pieces)).collect();
    Ok(edges)
}

/// Whether SNAP's comment or Gephi's column says that the edges have a direction.
fn declares_arcs(sheet: &Sheet) -> bool {
    let kind = sheet.heading().names().position(|name| names::fold(name) == "type");
    sheet.text.starts_with("# Directed")
        || kind.is_some_and(|kind| {
            sheet.column(kind).any(|cell| cell.eq_ignore_ascii_case("directed"))
        })
}
