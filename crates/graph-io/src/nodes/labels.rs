//! Labels: one or more classes, or a number, for some of a graph's nodes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Labels, Message, NodeIds, NodeSplit, Parameter, message};

use super::keys::{Keys, Nodes, ROW_NUMBER, is_row_number};
use super::label_values::{self, Entry};
use super::opening;
use crate::dataset::Opened;
use crate::error::{Fault, Parsed};
use crate::frame::{RowNumbers, Table, Values};
use crate::source::Source;
use crate::splits::{self, Part};
use crate::text::numbers::{is_missing, is_number};
use crate::text::{Kind, Sheet, lists, names};
use crate::wording::{count, mention, quote, some_of};
use crate::{Column, Error, LabelKind, LabelOptions};

/// Labels, and what the user should know about their file.
#[derive(Debug, Clone)]
pub struct LoadedLabels {
    /// The labels.
    pub labels: Labels,
    /// The split of the labelled nodes, if the table has the [`LabelOptions::split_column`].
    pub split: Option<NodeSplit>,
    /// Rows that were left out, and the like.
    pub notices: Vec<Message>,
}

/// Reads the labels of some or all of `nodes`.
pub fn read_labels(
    path: impl AsRef<Path>,
    nodes: &NodeIds,
    options: &LabelOptions,
) -> Result<LoadedLabels, Error> {
    load_labels(Opened::file(path.as_ref())?, Nodes::new(nodes), options)
}

/// Like [`read_labels`], from any reader. `name` stands for the path.
pub fn parse_labels(
    reader: impl Read,
    name: impl AsRef<Path>,
    nodes: &NodeIds,
    options: &LabelOptions,
) -> Result<LoadedLabels, Error> {
    load_labels(Opened::File(Source::new(name.as_ref(), reader)?), Nodes::new(nodes), options)
}

pub(crate) fn load_labels(
    input: Opened,
    nodes: Nodes,
    options: &LabelOptions,
) -> Result<LoadedLabels, Error> {
    let read = |table: Table| read(table, nodes, options);
    opening::with_table(input, options.encoding, |text| from_text(text, nodes, options), read)
}

fn from_text<'a>(text: &'a str, nodes: Nodes, options: &LabelOptions) -> Parsed<Table<'a>> {
    let sheet = opening::sheet(text, Kind::Labels, Some(nodes.ids), options.header)?;
    let mut table = if lists_classes(&sheet, options) {
        // No cell can hold a NUL, so it keeps the classes apart until they become a list.
        let is_numbered = options.id_column.as_ref().is_some_and(is_row_number);
        let first = usize::from(!is_numbered);
        let mut table = sheet.into_table(
            first + 1,
            |_| true,
            |_, row| {
                let classes = row.cells.split_off(first).join("\0");
                row.cells.push(classes.into());
                Ok(())
            },
        )?;
        let classes = table.take(first).into_texts();
        table.columns[first] = Values::split(&classes, |cell| cell.split('\0').collect());
        table
    } else {
        let (heading, width) = (sheet.heading(), sheet.columns());
        let has_namesakes = width > 2
            && !heading.name(width - 1).is_empty()
            && heading.name(width - 1) == heading.name(width - 2);
        sheet.into_table(
            width,
            |_| true,
            |sheet, row| {
                // A row that stops after its id has no label.
                if row.len() == 1 || (has_namesakes && row.len() <= width) {
                    return Ok(());
                }
                sheet.check_width(row, || {
                    "put ids and labels that hold the separator in quotes".into()
                })
            },
        )?
    };
    let is_bare = table.columns.len() == 1;
    table.row_numbers = if is_bare { RowNumbers::Possible } else { RowNumbers::Meaningless };
    Ok(table)
}

/// Whether each row is an id and then as many classes as its node has.
fn lists_classes(sheet: &Sheet, options: &LabelOptions) -> bool {
    let lengths = || {
        let rows = sheet.rows.clone().map_while(Result::ok);
        BTreeSet::from_iter(rows.map(|row| row.len()).filter(|&length| length > 1))
    };
    let has_leading_ids = !matches!(options.id_column, Some(Column::Position(2..)));
    match &sheet.header {
        _ if !has_leading_ids => false,
        None => {
            options.label_column.is_none() && options.split_column.is_none() && lengths().len() > 1
        }
        Some(header) => {
            let plural = sheet.dialect().is_spaced() || header.get(1).ends_with(['s', 'S']);
            header.len() == 2
                && !names::is_id(header.get(1))
                && plural
                && lengths().last() > Some(&2)
        }
    }
}

fn read(mut table: Table, nodes: Nodes, options: &LabelOptions) -> Parsed<LoadedLabels> {
    check_memory("the labels", 200.0 * table.rows as f64)?;
    let keys = Keys::take(&mut table, options.id_column.as_ref(), Some(nodes))?;
    if keys.column.is_some() && table.columns.len() < 2 {
        return Err(Fault::new(message!(
            "expected an id and a label on each row; if row i holds the label of node i, counted \
             from 1, give ",
            Parameter::IdColumn.set_to(ROW_NUMBER)
        )));
    }
    let node_of_id = find_nodes(&mut table, &keys, nodes, options)?;
    let split_column =
        options.split_column.as_ref().and_then(|asked| table.heading.position(asked));
    let parts = split_column.map(|column| splits::parts(&table, column)).transpose()?;
    let columns = label_columns(&mut table, &keys, split_column, options)?;
    let is_text = table.columns[columns[0]].is_declared_text();
    if let [at] = columns[..]
        && options.kind != LabelKind::Numbers
    {
        let values = &table.columns[at];
        let is_split =
            options.kind == LabelKind::MultiLabel && !matches!(values, Values::Lists { .. });
        let words = || is_split.then(|| lists::split_at(&values.texts(), &['|', ';'])).flatten();
        if let Some(lists) = lists::parse(values).or_else(words) {
            table.columns[at] = lists;
        }
    }

    let mut notices = std::mem::take(&mut table.notices);
    let (mut entries, mut repeats) = (BTreeMap::<u32, Entry>::new(), 0);
    for (row, &code) in keys.ids.codes.iter().enumerate() {
        let Some(node) = node_of_id[code as usize] else { continue };
        let mut labels: Vec<Cow<str>> =
            columns.iter().flat_map(|&at| table.columns[at].items(row)).collect();
        labels.sort_unstable();
        let Some(earlier) = entries.get_mut(&node) else {
            entries.insert(node, Entry { labels, row });
            continue;
        };
        let id = mention(nodes.ids.get(node));
        if parts.as_ref().is_some_and(|parts| parts[row] != parts[earlier.row]) {
            let place = table.place(earlier.row);
            let message = format!("node {id} is in another set of the split on {place}");
            return Err(table.fault(row, message));
        }
        if options.kind == LabelKind::MultiLabel {
            earlier.labels.append(&mut labels);
        } else if earlier.labels == labels {
            repeats += 1;
        } else {
            let [here, there] = [&labels, &earlier.labels].map(|labels| quote(&labels.join(" ")));
            let place = table.place(earlier.row);
            let message = message!(
                "node {id} is labelled {here} here and {there} on {place}; keep one row, or give ",
                Parameter::LabelKind.set_to("multi-label"),
                " if each row is one of a node's classes"
            );
            return Err(table.fault(row, message));
        }
    }
    if repeats > 0 {
        notices.push(format!("merged {}", count(repeats, "repeated row")).into());
    }
    let values = label_values::interpret(&mut entries, &table, is_text, options, &mut notices)?;
    let split = parts.map(|parts| node_split(&entries, &parts, &mut notices));
    let name = Some(table.heading.name(columns[0])).filter(|name| !name.is_empty());
    let name = name.unwrap_or("label").to_owned();
    let labels = Labels { name, nodes: entries.into_keys().collect(), values };
    Ok(LoadedLabels { labels, split, notices })
}

fn node_split(
    entries: &BTreeMap<u32, Entry>,
    parts: &[Part],
    notices: &mut Vec<Message>,
) -> NodeSplit {
    let nodes_in = |part: Part| -> Vec<u32> {
        entries
            .iter()
            .filter(|(_, entry)| parts[entry.row] == part)
            .map(|(&node, _)| node)
            .collect()
    };
    let unused = nodes_in(Part::Unused).len();
    if unused > 0 {
        let nodes = count(unused, "labelled node");
        notices.push(message!("the split leaves {nodes} out of training and testing"));
    }
    let [train, validation, test] = [Part::Train, Part::Validation, Part::Test].map(nodes_in);
    NodeSplit { train, validation, test }
}

/// The node of each distinct id. Unknown ones are refused, or with `drop_unknown` are `None`.
fn find_nodes(
    table: &mut Table,
    keys: &Keys,
    nodes: Nodes,
    options: &LabelOptions,
) -> Parsed<Vec<Option<u32>>> {
    let ids = &keys.ids.names;
    let found = Vec::from_iter(ids.iter().map(|id| nodes.ids.index_of(id)));
    let Some(first) = found.iter().position(Option::is_none) else { return Ok(found) };
    let unknown = Vec::from_iter(ids.iter().filter(|id| nodes.ids.index_of(id).is_none()));
    let verb = if unknown.len() == 1 { "is" } else { "are" };
    let (number, all) = (unknown.len(), count(ids.len(), "labelled node"));
    let mut facts = format!("{number} of {all} {verb} not in the graph ({})", some_of(&unknown));
    if (options.id_column.is_none() || !options.drop_unknown)
        && let Some(advice) = keys.better_column(table, nodes)
    {
        return Err(Fault::new(message!("{facts}; ", advice)));
    }
    facts.extend(nodes.explain_mismatch(ids).map(|reason| format!("; {reason}")));
    if unknown.len() == ids.len() {
        return Err(Fault::new(facts));
    }
    if !options.drop_unknown {
        let message =
            message!("{facts}; ", Parameter::DropUnknown.set_to(true), " leaves them out");
        return Err(table.fault(keys.ids.first_row(first), message));
    }
    table.notices.push(message!("{facts}; they were left out"));
    Ok(found)
}

/// The column of labels, and any others of its name.
fn label_columns(
    table: &mut Table,
    keys: &Keys,
    split_column: Option<usize>,
    options: &LabelOptions,
) -> Parsed<Vec<usize>> {
    let heading = &table.heading;
    let mut candidates = keys.other_columns(table);
    let namesakes = |first: usize| {
        let name = heading.name(first);
        let is_namesake = |at: usize| !name.is_empty() && heading.name(at) == name;
        let others = (0..heading.width).filter(|&at| Some(at) != keys.column);
        Vec::from_iter(others.filter(|&at| at == first || is_namesake(at)))
    };
    if let Some(asked) = &options.label_column {
        let asked = heading.find(asked, Parameter::LabelColumn)?;
        if Some(asked) == keys.column {
            return Err(Fault::new(message!(Parameter::LabelColumn, " names the column of ids")));
        }
        return Ok(namesakes(asked));
    }
    candidates.retain(|&at| Some(at) != split_column);
    let Some(&first) = candidates.first() else {
        return Err(Fault::new("no column of labels was found"));
    };
    if namesakes(first) == candidates {
        return Ok(candidates);
    }
    // There is nothing to predict in a split, or in a column that never changes.
    let is_target = |&at: &usize| {
        let values = &table.columns[at];
        !splits::is_split(values) && (1..table.rows).any(|row| values.cell(row) != values.cell(0))
    };
    if candidates.iter().any(is_target) {
        candidates.retain(is_target);
    }
    if candidates.len() == 1 {
        return Ok(candidates);
    }
    let Some(column) = evident_label_column(table, &candidates) else {
        let candidates = heading.labels(&candidates);
        return Err(Fault::new(message!(
            "several columns could hold the labels ({candidates}); choose with ",
            Parameter::LabelColumn
        )));
    };
    let label = heading.label(column);
    table.notices.push(message!(
        "took the labels from column {label}; ",
        Parameter::LabelColumn,
        " chooses another"
    ));
    Ok(vec![column])
}

/// The one of some columns that is named as labels or, without a header, holds words among numbers.
pub(crate) fn evident_label_column(table: &Table, columns: &[usize]) -> Option<usize> {
    let has_words = |at: usize| match &table.columns[at] {
        Values::Cells(texts) => {
            texts.names.iter().any(|cell| !is_number(cell) && !is_missing(cell))
        }
        _ => false,
    };
    let stands_out = |&&at: &&usize| match table.heading.names {
        Some(_) => names::is_label(table.heading.name(at)),
        None => columns.len() > 3 && has_words(at),
    };
    // Gephi's `Label` is a name for each node.
    let are_names =
        |at: usize| has_words(at) && table.columns[at].texts().names.len() == table.rows;
    match Vec::from_iter(columns.iter().filter(stands_out))[..] {
        [&column] if !are_names(column) => Some(column),
        _ => None,
    }
}
