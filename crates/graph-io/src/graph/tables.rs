//! Edge lists in typed columns, from Parquet or a frame.

use std::borrow::Cow;

use nodelens_graph_core::{NodeIds, Parameter, message};
use rayon::prelude::*;

use super::columns::{Columns, empty_end};
use super::edges::{Declared, EdgeRows, Edges, check_room_for_nodes};
use super::layout::{self, PREVIEW_ROWS, Preview};
use super::numbering::{self, Keys};
use super::{integer_ids, layout_checks};
use crate::GraphOptions;
use crate::error::{Fault, Parsed};
use crate::frame::{Table, Texts, Values};
use crate::parquet::{Group, ParquetTable};

/// Decodes only the columns that have a role.
pub(super) fn read_parquet(file: &ParquetTable, options: &GraphOptions) -> Parsed<Edges> {
    let head = file.read(|_| true, PREVIEW_ROWS)?;
    let preview = Preview::of_table(&head);
    let columns = find_columns(&preview, options)?;
    let are_integers =
        columns.ends.iter().all(|&end| matches!(head.columns[end], Values::Integers(_)));
    let small = if are_integers { number_small_ids(file, columns.ends)? } else { None };
    let is_left = |at: usize| small.is_none() || columns.slots().any(|slot| slot.column() == at);
    let table = file.read(|at| columns.uses(at) && is_left(at), usize::MAX)?;
    let ends = small.map_or_else(|| number_ends(&table, columns.ends, options), Ok)?;
    edges_of(ends, &table, &preview, &columns, options)
}

pub(super) fn read(table: &Table, options: &GraphOptions) -> Parsed<Edges> {
    let preview = Preview::of_table(table);
    let columns = find_columns(&preview, options)?;
    edges_of(number_ends(table, columns.ends, options)?, table, &preview, &columns, options)
}

/// The ids of the nodes, and each row's ends as indices into them.
type NumberedEnds = (NodeIds, Vec<[u32; 2]>);

/// Numbers the usual ids, small whole numbers, a row group at a time. That spares holding both
/// columns whole. Any other id gives `None`.
fn number_small_ids(
    file: &ParquetTable,
    [source, target]: [usize; 2],
) -> Parsed<Option<NumberedEnds>> {
    let groups = file.groups(2, usize::MAX)?;
    let rows = |groups: &[Group]| groups.iter().map(|group| group.length).sum::<usize>();
    let read_run = |run: &[Group]| {
        let (mut keys, mut ends) = (Keys::new(16 * rows(&groups)), Vec::with_capacity(rows(run)));
        for group in run {
            let Values::Integers(sources) = group.read(source).ok()? else { return None };
            let Values::Integers(targets) = group.read(target).ok()? else { return None };
            for (source, target) in sources.into_iter().zip(targets) {
                let mut key =
                    |id: i64| keys.is_small(id).then(|| keys.number_key(id as u32).ok())?;
                ends.push([key(source)?, key(target)?]);
            }
        }
        Some((keys, EdgeRows { ends, ..EdgeRows::default() }))
    };
    let runs = groups.par_chunks(groups.len().div_ceil(rayon::current_num_threads()).max(1));
    let Some(pieces) = runs.map(read_run).collect() else { return Ok(None) };
    numbering::join(pieces).map(|(ids, rows)| Some((ids, rows.ends)))
}

fn find_columns(preview: &Preview, options: &GraphOptions) -> Parsed<Columns> {
    if preview.rows.is_empty() {
        return Err(Fault::new("no edges were found"));
    }
    if options.source.is_none() {
        layout_checks::refuse_matrix(preview)?;
    }
    layout::find(preview, options)
}

fn number_ends(table: &Table, ends: [usize; 2], options: &GraphOptions) -> Parsed<NumberedEnds> {
    let [sources, targets] = ends.map(|end| &table.columns[end]);
    match (integers(sources, options)?, integers(targets, options)?) {
        (Some(sources), Some(targets)) => {
            let (values, ends) = integer_ids::number(&sources, &targets);
            Ok((NodeIds::from_distinct(values.iter()), ends))
        }
        _ => number_texts(table, [sources, targets]),
    }
}

fn edges_of(
    (ids, ends): NumberedEnds,
    table: &Table,
    preview: &Preview,
    columns: &Columns,
    options: &GraphOptions,
) -> Parsed<Edges> {
    check_room_for_nodes(ids.len())?;
    let mut edges = Edges::new(ids, EdgeRows { ends, ..EdgeRows::default() }, Declared::Nothing);
    edges.take_columns(table, columns)?;
    let keeps_spelling = columns.ends.iter().all(|&end| table.columns[end].is_declared_text());
    edges.settle_ids(&preview.heading, columns, options.literal_ids || keeps_spelling)?;
    edges.describe_columns(preview, columns, options);
    Ok(edges)
}

/// The column as whole numbers, if it has a type of number, no fraction and no gap.
fn integers<'a>(values: &'a Values, options: &GraphOptions) -> Parsed<Option<Cow<'a, [i64]>>> {
    match values {
        Values::Integers(values) => Ok(Some(values.into())),
        Values::Numbers(values) if values.iter().all(|value| value.fract() == 0.0) => {
            match values.iter().find(|value| value.abs() >= 2_f64.powi(53)) {
                None => Ok(Some(values.iter().map(|&value| value as i64).collect())),
                Some(_) if options.literal_ids => Ok(None),
                Some(id) => Err(Fault::new(message!(
                    "ids such as {id:e} are floats, which rounds them; store them as integers or \
                     text, or give ",
                    Parameter::LiteralIds.set_to(true)
                ))),
            }
        }
        _ => Ok(None),
    }
}

fn number_texts(table: &Table, ends: [&Values; 2]) -> Parsed<NumberedEnds> {
    let both = ends.map(|values| Values::Texts(values.texts().into_owned()));
    let Texts { names, codes } = Values::concatenate(both.into()).into_texts();
    if let Some(at) = codes.iter().position(|&code| code == Texts::GAP) {
        return Err(table.fault(at % table.rows, empty_end(at / table.rows)));
    }
    let (sources, targets) = codes.split_at(table.rows);
    Ok((names, sources.iter().zip(targets).map(|(&source, &target)| [source, target]).collect()))
}
