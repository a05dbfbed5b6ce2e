//! Labels: one or more classes, or a number, for some of a graph's nodes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use nodelens_graph_core::limits::check_memory;
use nodelens_graph_core::{Classes, IdInterner, LabelValues, Labels, NodeIds};

use super::keyed;
use crate::error::{Fault, Parsed, line_at};
use crate::source::Source;
use crate::text::numbers::{Decimal, is_missing, is_number};
use crate::text::{Kind, Row, Sheet, lookalikes};
use crate::wording::{count, mention, quote, some_of};
use crate::{Column, Error, LabelKind, LabelOptions, Separator};

/// Labels, and what the user should know about their file.
#[derive(Debug, Clone)]
pub struct LoadedLabels {
    /// The labels.
    pub labels: Labels,
    /// Rows that were left out, and the like.
    pub notices: Vec<String>,
}

/// Reads the labels of some or all of `nodes`.
pub fn read_labels(
    path: impl AsRef<Path>,
    nodes: &NodeIds,
    options: &LabelOptions,
) -> Result<LoadedLabels, Error> {
    Source::open(path.as_ref())?.parse(options.encoding, |text| read(text, nodes, options))
}

/// Like [`read_labels`], from any reader. `name` stands for the path.
pub fn parse_labels(
    reader: impl Read,
    name: impl AsRef<Path>,
    nodes: &NodeIds,
    options: &LabelOptions,
) -> Result<LoadedLabels, Error> {
    Source::new(name.as_ref(), reader)?.parse(options.encoding, |text| read(text, nodes, options))
}

/// Where a row holds its labels.
enum Place {
    Columns(Vec<usize>),
    /// Every cell but the id.
    Rest,
}

/// The labels of one node, sorted, and the offset of their row.
type Entry<'a> = (Vec<Cow<'a, str>>, usize);

fn read(text: &str, nodes: &NodeIds, options: &LabelOptions) -> Parsed<LoadedLabels> {
    let mut sheet = Sheet::new(text, Kind::Labels, Separator::Auto, Some(nodes))?;
    check_memory("the labels", 12.0 * text.len() as f64 + 200.0 * sheet.rows.at_most() as f64)?;
    keyed::find_header(&mut sheet, Some(nodes), options.header)?;
    let id = match &options.id_column {
        Some(Column::Name(name)) if name == "row-number" => None,
        asked => Some(keyed::id_column(&sheet, asked.as_ref(), Some(nodes))?),
    };
    let mut notices = std::mem::take(&mut sheet.notices);
    let mut cursor = sheet.rows.clone();
    let mut rows: Vec<Row> = cursor.by_ref().collect::<Parsed<_>>()?;
    notices.extend(sheet.comments_notice([&cursor]));
    rows.retain(|row| !sheet.repeats_header(row));
    let row_nodes = find_nodes(&sheet, &rows, id, nodes, options, &mut notices)?;
    let place = find_place(&sheet, &rows, id, options)?;

    let (mut entries, mut repeats) = (BTreeMap::<u32, Entry>::new(), 0);
    for (row, node) in rows.iter().zip(row_nodes) {
        let mut labels: Vec<Cow<str>> = match &place {
            Place::Rest => {
                let others = (0..row.len()).filter(|&column| Some(column) != id);
                others.map(|column| row.cells[column].clone()).collect()
            }
            Place::Columns(columns) => {
                // A row that stops after its id has no label.
                if row.len() > 1 && !(columns.len() > 1 && row.len() <= sheet.columns()) {
                    sheet
                        .check_width(row, "put ids and labels that hold the separator in quotes")?;
                }
                columns.iter().map_while(|&column| row.cells.get(column).cloned()).collect()
            }
        };
        labels.retain(|label| !label.is_empty());
        labels.sort_unstable();
        let Some(node) = node else { continue };
        let (earlier, offset) = entries.entry(node).or_insert_with(|| (labels.clone(), row.offset));
        repeats += usize::from(*offset != row.offset);
        if *earlier != labels {
            return Err(row.fault(format!(
                "node {} is labelled {} here and {} on line {}; keep one row, with all its classes",
                mention(nodes.get(node)),
                quote(&labels.join(" ")),
                quote(&earlier.join(" ")),
                line_at(text, *offset)
            )));
        }
    }
    if repeats > 0 {
        notices.push(format!("merged {}", count(repeats, "repeated row")));
    }
    let name = match &place {
        Place::Columns(columns) => sheet.name(columns[0]),
        Place::Rest => sheet.name(1),
    };
    let name = if name.is_empty() { "label" } else { name }.to_owned();
    let values = interpret(&mut entries, options.kind, &mut notices)?;
    Ok(LoadedLabels {
        labels: Labels { name, nodes: entries.into_keys().collect(), values },
        notices,
    })
}

/// The node of each row. Unknown ones are refused, or with `drop_unknown` come back as `None`.
fn find_nodes(
    sheet: &Sheet,
    rows: &[Row],
    column: Option<usize>,
    nodes: &NodeIds,
    options: &LabelOptions,
    notices: &mut Vec<String>,
) -> Parsed<Vec<Option<u32>>> {
    if column.is_some() && sheet.columns() < 2 {
        return Err(Fault::new(
            "expected an id and a label on each row; if row i holds the label of node i, counted \
             from 1, give --id-column row-number",
        ));
    }
    let (mut ids, mut found) = (IdInterner::default(), Vec::new());
    for (row, number) in rows.iter().zip(1_usize..) {
        let id =
            column.map_or_else(|| Cow::from(number.to_string()), |column| row.get(column).into());
        if id.is_empty() {
            return Err(row.fault("the id is empty; fill it in or remove the row"));
        }
        ids.intern(&id);
        found.push(nodes.index_of(&id));
    }
    let Some(first) = found.iter().position(Option::is_none) else { return Ok(found) };
    let ids = ids.finish();
    let unknown = Vec::from_iter(ids.iter().filter(|id| nodes.index_of(id).is_none()));
    let verb = if unknown.len() == 1 { "is" } else { "are" };
    let mut facts = format!(
        "{} of {} {verb} not in the graph ({})",
        unknown.len(),
        count(ids.len(), "labelled node"),
        some_of(&unknown)
    );
    let better = column.filter(|_| options.id_column.is_none() || !options.drop_unknown);
    if let Some(advice) = better.and_then(|column| keyed::better_column(sheet, nodes, column)) {
        return Err(Fault::new(format!("{facts}; {advice}")));
    }
    facts.extend(keyed::explain_mismatch(&ids, nodes).map(|reason| format!("; {reason}")));
    if unknown.len() == ids.len() {
        return Err(Fault::new(facts));
    }
    if !options.drop_unknown {
        return Err(rows[first].fault(format!("{facts}; --drop-unknown leaves them out")));
    }
    notices.push(format!("{facts}; they were left out"));
    Ok(found)
}

fn find_place(
    sheet: &Sheet,
    rows: &[Row],
    id: Option<usize>,
    options: &LabelOptions,
) -> Parsed<Place> {
    let columns = (0..sheet.columns()).filter(|&column| Some(column) != id);
    let namesakes = |first: usize| {
        let is_namesake = |&other: &usize| {
            other == first
                || (!sheet.name(first).is_empty() && sheet.name(other) == sheet.name(first))
        };
        Vec::from_iter(columns.clone().filter(is_namesake))
    };
    let asked = options
        .label_column
        .as_ref()
        .map(|column| sheet.find(column, "--label-column"))
        .transpose()?;
    if asked.is_some() && asked == id {
        return Err(Fault::new("--label-column names the column of ids"));
    }
    let lengths = BTreeSet::from_iter(rows.iter().map(Row::len).filter(|&length| length > 1));
    let several = match &sheet.header {
        None => asked.is_none() && lengths.len() > 1,
        Some(header) => {
            let plural = sheet.dialect().is_spaced() || header.get(1).ends_with(['s', 'S']);
            header.len() == 2 && id == Some(0) && plural && lengths.last() > Some(&2)
        }
    };
    if several {
        return Ok(Place::Rest);
    }
    if let Some(asked) = asked {
        return Ok(Place::Columns(namesakes(asked)));
    }
    let is_index = |column: usize| column == 0 && sheet.is_index(0);
    let mut candidates = Vec::from_iter(columns.clone().filter(|&column| !is_index(column)));
    let Some(&first) = candidates.first() else {
        return Err(Fault::new("no column of labels was found"));
    };
    if namesakes(first) == candidates {
        return Ok(Place::Columns(candidates));
    }
    // There is nothing to predict in a column that never changes.
    let varies = |&column: &usize| rows.iter().any(|row| row.get(column) != rows[0].get(column));
    if candidates.len() <= 64 && candidates.iter().any(varies) {
        candidates.retain(varies);
    }
    if candidates.len() == 1 {
        return Ok(Place::Columns(candidates));
    }
    let candidates = sheet.labels(&candidates);
    Err(Fault::new(format!(
        "several columns could hold the labels ({candidates}); choose with --label-column"
    )))
}

/// Drops the nodes without a label, and reads the others as classes or numbers.
fn interpret(
    entries: &mut BTreeMap<u32, Entry>,
    kind: LabelKind,
    notices: &mut Vec<String>,
) -> Parsed<LabelValues> {
    let present = || entries.values().flat_map(|entry| &entry.0).filter(|cell| !is_missing(cell));
    // Among words, `NA` may be a class.
    let numeric = kind == LabelKind::Numbers
        || (present().next().is_some() && present().all(|cell| is_number(cell)));
    let rows = entries.len();
    entries.retain(|_, (labels, _)| {
        labels.retain(|label| !(numeric && is_missing(label)));
        !labels.is_empty()
    });
    if entries.is_empty() {
        return Err(Fault::new("no node has a label"));
    }
    if entries.len() < rows {
        notices.push(format!(
            "left out {} whose label is empty or missing",
            count(rows - entries.len(), "node")
        ));
    }
    let classes = Classes::from_names(&Vec::from_iter(entries.values().map(|entry| &entry.0)));
    let (names, several) = (&classes.names, classes.is_multi_label());
    let numbers = names.iter().filter(|name| is_number(name)).count();
    let mostly_numbers = numeric || look_like_amounts(names);
    let quantities = match kind {
        LabelKind::Auto => mostly_numbers && !several && !are_codes(names, entries.len()),
        kind => kind == LabelKind::Numbers,
    };
    if !quantities {
        notices.extend(lookalikes::notice(names.iter().map(String::as_str), "classes"));
        if numbers > 1 && numbers + 1 == names.len() {
            let word = some_of(names.iter().filter(|name| !is_number(name)));
            notices.push(format!("the classes are numbers, but for {word}"));
        }
        if several {
            notices.push("rows with several labels give their node several classes".to_owned());
        } else if kind == LabelKind::Auto && numeric && names.len() > 20 {
            notices.push(format!("the {} whole numbers were read as classes", names.len()));
        }
        return Ok(LabelValues::Classes(classes));
    }
    let decimal = Decimal::of(names.iter().map(String::as_str));
    let numbers = entries.values().map(|(labels, offset)| match &labels[..] {
        [label] => decimal.parse(label).map_err(|problem| {
            Fault::at(*offset, format!("the labels are read as numbers, and the label {problem}"))
        }),
        _ => Err(Fault::at(*offset, "a node can have several classes, but only one number")),
    });
    numbers.collect::<Parsed<_>>().map(LabelValues::Numbers)
}

/// Whether distinct numbers stand for classes: they are whole, and either few, or counted up from
/// 0 or 1 with several nodes to each.
fn are_codes(numbers: &[String], nodes: usize) -> bool {
    let whole =
        |name: &String| Decimal::Point.parse(name).ok().filter(|number| number.fract() == 0.0);
    let Some(codes) = numbers.iter().map(whole).collect::<Option<Vec<f64>>>() else { return false };
    let counted = codes.iter().all(|code| (-1.0..=codes.len() as f64).contains(code));
    codes.len() <= 20 || (counted && 5 * codes.len() <= nodes)
}

/// Whether distinct labels are amounts, some with a slip or a format such as `$1,200`. Those must
/// be refused, and not turn every amount into a class.
fn look_like_amounts(labels: &[String]) -> bool {
    let is_amount = |label: &&String| {
        let signs = |c: char| !c.is_alphanumeric();
        label.trim_start_matches(signs).starts_with(char::is_numeric)
            && !label.contains(['-', '/', ':'])
            || is_number(label)
    };
    let is_fraction =
        |label: &String| Decimal::Point.parse(label).is_ok_and(|number| number.fract() != 0.0);
    4 * labels.iter().filter(is_amount).count() >= 3 * labels.len()
        && (labels.len() > 20 || labels.iter().any(is_fraction))
}
