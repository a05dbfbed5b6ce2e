//! Finds out which column of an edge list is which, whether it is text, Parquet or a frame.

use std::collections::HashSet;

use nodelens_graph_core::{Parameter, message};

use super::columns::{Columns, Role, Slot};
use crate::error::{Fault, Parsed};
use crate::frame::{Heading, Table};
use crate::text::numbers::{self, Decimal, is_number};
use crate::text::{Row, Sheet, cells, names, times};
use crate::wording::some_of;
use crate::{Column, GraphOptions, WeightKind, Weights};

/// Enough rows for a knowledge graph's entities to recur.
pub(super) const PREVIEW_ROWS: usize = 2000;

/// Stands for the ends of edges that are not in columns.
pub(super) const NO_ENDS: [usize; 2] = [usize::MAX; 2];

/// The heading and the first rows of a table of edges, as text.
pub(super) struct Preview<'a> {
    pub heading: Heading,
    pub rows: Vec<Row<'a>>,
    /// Whether the third cell is networkx's dictionary of attributes.
    has_dictionaries: bool,
}

impl<'a> Preview<'a> {
    pub fn of_sheet(sheet: &Sheet<'a>) -> Self {
        let has_dictionaries = sheet.sample.iter().any(|row| cells::is_attributes(row.get(2)));
        let rows = match sheet.columns() {
            3..=16 => sheet.rows.clone().map_while(Result::ok).take(PREVIEW_ROWS).collect(),
            _ => sheet.sample.clone(),
        };
        Self { heading: sheet.heading(), rows, has_dictionaries }
    }

    pub fn of_table(table: &'a Table) -> Self {
        let row = |at: usize| {
            let cells = Vec::from_iter(table.columns.iter().map(|column| column.cell(at)));
            Row { offset: 0, fields: cells.len(), cells }
        };
        let rows = PREVIEW_ROWS.min(1 + 16 * PREVIEW_ROWS / table.columns.len().max(1));
        let rows = (0..table.rows.min(rows)).map(row).collect();
        Self { heading: table.heading.clone(), rows, has_dictionaries: false }
    }

    /// The cells of a column that are not empty.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.get(column)).filter(|cell| !cell.is_empty())
    }

    fn slot(&self, column: &Column, parameter: Parameter) -> Parsed<Slot> {
        match column {
            Column::Name(name) if self.has_dictionaries => Ok(Slot::Attribute(Some(name.clone()))),
            Column::Position(3) if self.has_dictionaries => Ok(Slot::Attribute(None)),
            column => self.heading.find(column, parameter).map(Slot::Cell),
        }
    }
}

/// Finds the ends, and the columns that describe the edge.
pub(super) fn find(preview: &Preview, options: &GraphOptions) -> Parsed<Columns> {
    let mut columns = asked_columns(preview, options)?;
    columns.ends = find_ends(preview, &columns, options)?;
    add_named_columns(preview, &mut columns, options, names::is_weight)?;
    Ok(columns)
}

/// Like [`find`], among the attributes of a network's edges.
pub(super) fn find_attributes(
    preview: &Preview,
    options: &GraphOptions,
    weight_name: Option<&str>,
) -> Parsed<Columns> {
    let mut columns = asked_columns(preview, options)?;
    // Beside `x` and `y`, an attribute `w` is a width.
    let is_weight = |name: &str| name.len() > 1 && names::is_weight(name);
    let has_usual = preview.heading.names().any(is_weight);
    let is_weight = |name: &str| is_weight(name) || (!has_usual && Some(name) == weight_name);
    add_named_columns(preview, &mut columns, options, is_weight)?;
    Ok(columns)
}

fn asked_columns(preview: &Preview, options: &GraphOptions) -> Parsed<Columns> {
    let weight = match &options.weights {
        Weights::Column(column) => Some(preview.slot(column, Parameter::Weights)?),
        _ => None,
    };
    let time = options.time.as_ref().map(|column| preview.slot(column, Parameter::Time));
    let attributes = options
        .edge_attributes
        .iter()
        .map(|column| Ok((Role::Attribute, preview.slot(column, Parameter::EdgeAttributes)?)));
    let mut extras: Vec<_> = attributes.collect::<Parsed<_>>()?;
    // The column may be that of the labels.
    let split = options.split_column.as_ref().and_then(|column| preview.heading.position(column));
    extras.extend(split.map(|column| (Role::Split, Slot::Cell(column))));
    Ok(Columns { ends: NO_ENDS, weight, time: time.transpose()?, extras, decimal: Decimal::Point })
}

fn find_ends(preview: &Preview, taken: &Columns, options: &GraphOptions) -> Parsed<[usize; 2]> {
    let heading = &preview.heading;
    let asked = |column: &Option<Column>, parameter| {
        column.as_ref().map(|column| heading.find(column, parameter)).transpose()
    };
    let (source, target) =
        (asked(&options.source, Parameter::Source)?, asked(&options.target, Parameter::Target)?);
    let mut free = likely_ends(heading);
    free.retain(|&column| ![source, target].contains(&Some(column)) && !taken.uses(column));
    if let (None, None, &[first, second, third, ..]) = (source, target, &free[..])
        && named_ends(heading.names()).is_none()
        && names::two_kinds(heading.name(first), heading.name(second)).is_none()
        && !(heading.names.is_some() && names::is_edge_property(heading.name(third)))
        && !preview.has_dictionaries
        && let Some(relation) = find_relation(preview, [first, second, third])?
    {
        free.retain(|&column| column != relation);
    }
    let mut free = free.into_iter().filter(|&column| !names::is_measure(heading.name(column)));
    match (source.or_else(|| free.next()), target.or_else(|| free.next())) {
        (Some(source), Some(target)) if source != target => Ok([source, target]),
        (Some(_), Some(_)) => {
            Err(Fault::new(message!(Parameter::Source, " and ", Parameter::Target, " name the same column")))
        }
        _ if heading.width < 2 && heading.names.is_none() => Err(preview.rows[0].fault(
            "an edge needs a source and a target, separated by a comma, a semicolon, a tab or a space",
        )),
        _ => {
            let columns = heading.labels(&Vec::from_iter(0..heading.width));
            Err(Fault::new(message!(
                "an edge needs a source and a target, and of the columns ({columns}) fewer than \
                 two can hold nodes: a weight or a time cannot. Name the ends with ",
                Parameter::Source,
                " and ",
                Parameter::Target
            )))
        }
    }
}

/// The first or second of three columns, if it holds relations such as `likes`: a few words, none
/// of which is in the other two.
fn find_relation(preview: &Preview, columns: [usize; 3]) -> Parsed<Option<usize>> {
    let all = |at: usize, is: fn(&str) -> bool| preview.column(columns[at]).all(is);
    let is_date = |cell: &str| times::date(cell).is_some();
    for (relation, [head, tail]) in [(1, [0, 2]), (0, [1, 2])] {
        if preview.column(columns[relation]).any(is_number)
            || all(head, is_number) != all(tail, is_number)
            || all(tail, is_date)
        {
            continue;
        }
        let [relations, heads, tails] = [relation, head, tail]
            .map(|at| HashSet::<&str>::from_iter(preview.column(columns[at])));
        // Small numbers meet by chance, as in a user, a tag and a count.
        let are_counts = all(tail, is_number) && 4 * tails.len() < heads.len();
        if are_counts || !relations.is_disjoint(&heads) || !relations.is_disjoint(&tails) {
            continue;
        }
        let (fewest, share_nodes) = (heads.len().min(tails.len()), !heads.is_disjoint(&tails));
        if share_nodes && relations.len() < heads.union(&tails).count() {
            return Ok(Some(columns[relation]));
        }
        if relation == 0 || all(tail, is_number) || relations.len() >= fewest {
            continue;
        }
        if 3 * relations.len() <= fewest {
            return Ok(Some(columns[relation]));
        }
        let heading = &preview.heading;
        let (label, some) =
            (heading.label(columns[1]), some_of(preview.column(columns[1]).take(3)));
        return Err(Fault::new(message!(
            "column {label} ({some}) may hold the targets, or the kind of each edge; give ",
            heading.argument(Parameter::Target, columns[1]),
            " or ",
            heading.argument(Parameter::Target, columns[2])
        )));
    }
    Ok(None)
}

/// Adds the columns that nobody asked for, but whose name and content say what they are.
fn add_named_columns(
    preview: &Preview,
    columns: &mut Columns,
    options: &GraphOptions,
    is_weight: impl Fn(&str) -> bool,
) -> Parsed<()> {
    let heading = &preview.heading;
    let others = Vec::from_iter((0..heading.width).filter(|at| !columns.ends.contains(at)));
    let named = |is: &dyn Fn(&str) -> bool| {
        Vec::from_iter(others.iter().copied().filter(|&at| is(heading.name(at))))
    };
    if options.weights == Weights::Auto {
        let mut weights = named(&is_weight);
        if weights.is_empty() && options.weight_kind == WeightKind::Distance {
            weights = named(&names::is_distance);
        }
        // A signed rating is often called the weight.
        weights.retain(|&at| !columns.extras.contains(&(Role::Attribute, Slot::Cell(at))));
        columns.weight = match weights[..] {
            [] => preview.has_dictionaries.then_some(Slot::Attribute(None)),
            [column] => Some(Slot::Cell(column)),
            _ => {
                let several = some_of(weights.iter().map(|column| (column + 1).to_string()));
                return Err(Fault::new(message!(
                    "columns {several} are all named as weights; choose with ",
                    Parameter::Weights
                )));
            }
        };
    }
    for &at in &others {
        let name = heading.name(at);
        let holds = |is: fn(&str) -> bool| {
            preview.column(at).next().is_some() && preview.column(at).all(is)
        };
        let is_bare_third = heading.names.is_none() && heading.width == 3 && at == 2;
        let may_say_presence = options.weights == Weights::Auto
            && columns.ends != NO_ENDS
            && (is_bare_third || names::is_presence(name));
        let role = match names::fold(name).as_str() {
            _ if columns.uses(at) => continue,
            "type" | "direction" if holds(|cell| names::direction(cell).is_some()) => {
                Role::Direction
            }
            _ if may_say_presence && holds(|cell| numbers::flag(cell).is_some()) => Role::Presence,
            _ => continue,
        };
        columns.extras.push((role, Slot::Cell(at)));
    }
    let numeric = columns.weight.iter().chain(&columns.time).filter_map(|slot| match slot {
        Slot::Cell(column) => Some(*column),
        _ => None,
    });
    columns.decimal = Decimal::of(numeric.flat_map(|column| preview.column(column)));
    Ok(())
}

/// The positions of the columns, from the likeliest source and target on.
pub(crate) fn likely_ends(heading: &Heading) -> Vec<usize> {
    let mut columns = Vec::from_iter(0..heading.width);
    if heading.names.is_some() {
        let named = named_ends(heading.names());
        columns.sort_by_cached_key(|&column| {
            let name = heading.name(column);
            // `id,parent` names an end, and `id,a,b` the edge.
            let property =
                names::is_edge_property(name) && !(names::is_id(name) && heading.width == 2);
            let place = named.and_then(|ends| ends.iter().position(|&end| end == column));
            place.unwrap_or(2 + usize::from(property) + usize::from(names::is_index(name)))
        });
        if let [first, second, ..] = &mut columns[..]
            && named.is_none()
            && first > second
        {
            std::mem::swap(first, second);
        }
    }
    columns
}

pub(super) fn named_ends<'a>(header: impl Iterator<Item = &'a str> + Clone) -> Option<[usize; 2]> {
    names::ends(header.clone()).or_else(|| Some(names::twins(header)?.0))
}
