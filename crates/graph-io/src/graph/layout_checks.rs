//! Signs that a file which reads without a fault is not the edge list that it was taken for.

use nodelens_graph_core::{Message, NodeIds, Parameter, message};
use rayon::prelude::*;

use super::columns::Columns;
use super::edges::Edges;
use super::layout::Preview;
use crate::GraphOptions;
use crate::error::{Fault, Parsed};
use crate::text::numbers::{self, is_number};
use crate::text::{Row, Sheet, cells, lookalikes, names, spelling};
use crate::wording::{count, quote, some_of};

fn or_force() -> Message {
    message!("if it is an edge list, give ", Parameter::Format.set_to("edgelist"))
}

/// Refuses an adjacency matrix, whose first two columns would make a graph without any fault.
pub(super) fn refuse_matrix(preview: &Preview) -> Parsed<()> {
    let (heading, width, rows) = (&preview.heading, preview.heading.width, &preview.rows);
    // Of a large matrix, the preview holds only the first rows.
    let fits = |labels: usize| width > 100 || rows.len() + labels == width;
    let labelled = heading.names.is_some()
        && fits(1)
        && !names::are_surely_ends(heading.name(0), heading.name(1))
        && heading.names().skip(1).zip(rows).all(|(name, row)| name == row.get(0));
    let square = names::are_numbered(heading.names())
        && fits(0)
        && rows.iter().enumerate().all(|(at, row)| {
            row.len() == width && row.iter().all(is_number) && (width > 4 || row.get(at) == "0")
        });
    if width > 2 && (labelled || square) {
        return Err(Fault::new(message!(
            "this looks like an adjacency matrix; save it as an edge list or in Matrix Market \
             format, or ",
            or_force()
        )));
    }
    Ok(())
}

/// Refuses other texts whose first two columns would make a wrong graph without any fault.
pub(super) fn refuse_other_layouts(sheet: &Sheet, columns: &Columns) -> Parsed<()> {
    let (first, width, rows) = (&sheet.sample[0], sheet.columns(), sheet.sample.len());
    if sheet.header.is_some() {
        return Ok(());
    }
    if rows <= 3 && width > 8 && first.iter().all(is_number) {
        return Err(Fault::new(message!(
            "this looks like a row of sources above a row of targets; save it transposed, or ",
            or_force()
        )));
    }
    let mut lengths: Vec<usize> = sheet.sample.iter().map(Row::len).collect();
    lengths.sort_unstable();
    lengths.dedup();
    if lengths.len() > 2 && sheet.sample.iter().all(|row| row.fields == width) {
        return Err(Fault::new(message!(
            "the rows differ in length, as in an adjacency list; give ",
            Parameter::Format.set_to("adjlist"),
            ", or ",
            or_force()
        )));
    }
    if first.iter().skip(3).any(cells::is_attributes) {
        return Err(first.fault(
            "more than two fields come before the attributes; put ids with spaces in quotes",
        ));
    }
    if ["->", "--", "=>", "→", "-"].contains(&first.get(columns.ends[1])) && first.len() > 2 {
        let arrow = quote(first.get(1));
        return Err(first.fault(message!(
            "the target would be {arrow}; give ",
            Parameter::Source.set_to(1),
            " ",
            Parameter::Target.set_to(3)
        )));
    }
    Ok(())
}

/// Notices about rows and columns that were read as edges, but may be something else.
pub(super) fn odd_rows(sheet: &Sheet, edges: &Edges, options: &GraphOptions) -> Vec<Message> {
    let (first, mut notices) = (&sheet.sample[0], Vec::new());
    let unnamed = sheet.header.is_none() && options.source.is_none();
    if unnamed && first.len() > 2 && sheet.sample.len() > 3 && sheet.counts_rows(0) {
        let notice = message!(
            "column 1 was read as the source, but it counts the rows; if it is an index, give ",
            Parameter::Source.set_to(2),
            " ",
            Parameter::Target.set_to(3)
        );
        notices.push(notice);
    }
    let line = sheet.line(first);
    let rest = edges.rows.ends.len().saturating_sub(1);
    let counts = [0, 1].map(|column| first.get(column).parse::<usize>().ok());
    if unnamed
        && rest > 3
        && counts[1] == Some(rest)
        && counts[0].is_some_and(|nodes| nodes.abs_diff(edges.ids.len()) <= 2)
    {
        notices.push(message!(
            "line {line} was read as an edge, but may count the nodes and edges; if so, give ",
            Parameter::Header.set_to("yes")
        ));
    }
    let last = edges.rows.ends.last().map(|ends| edges.ids.get(ends[0]));
    if let Some(last) =
        last.filter(|id| ["total", "totals", "sum", "grandtotal"].contains(&&*names::fold(id)))
    {
        notices.push(
            format!(
                "the last row was read as an edge from {}; if it holds totals, remove it",
                quote(last)
            )
            .into(),
        );
    }
    notices
}

/// Whether all ids are whole numbers in their plain spelling, about which there is no doubt.
pub(super) fn are_plain_numbers(ids: &NodeIds) -> bool {
    ids.iter().all(spelling::is_plain_whole)
}

/// Notices about ids that are probably slips.
pub(super) fn odd_ids(ids: &NodeIds) -> Vec<Message> {
    if are_plain_numbers(ids) {
        return Vec::new();
    }
    let mut sorted = Vec::from_iter(ids.iter());
    // The order of appearance depends on how the threads shared the file.
    sorted.par_sort_unstable();
    let mut notices = Vec::from_iter(lookalikes::notice(sorted.iter().copied(), "nodes"));
    notices.extend(spelling::dates_notice(sorted.iter().copied()));
    let is_word = |id: &&&str| !numbers::plain(id).is_some_and(f64::is_finite);
    let words = Vec::from_iter(sorted.iter().filter(is_word));
    if !words.is_empty() && 5 * words.len() < ids.len() {
        let nodes = count(words.len(), "node");
        notices.push(format!("the ids are numbers, but for {nodes}: {}", some_of(words)).into());
    } else if words.is_empty()
        && let Some(id) = sorted.iter().find(|id| id.contains(['.', 'e', 'E']))
    {
        notices.push(
            format!("ids are text, so {} matches only the same spelling in other files", quote(id))
                .into(),
        );
    }
    if let Some(id) = sorted.iter().find(|id| id.contains(char::is_control)) {
        notices.push(
            format!("the id {} holds a line break, a tab or another control character", quote(id))
                .into(),
        );
    }
    notices
}
