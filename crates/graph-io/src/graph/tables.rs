//! Edge lists in typed columns, from Parquet or a frame.

use std::borrow::Cow;

use nodelens_graph_core::{NodeIds, Parameter, message};

use super::columns::{Columns, empty_end};
use super::edges::{Declared, EdgeRows, Edges, check_room_for_nodes};
use super::layout::{self, PREVIEW_ROWS, Preview};
use super::{integer_ids, layout_checks};
use crate::GraphOptions;
use crate::error::{Fault, Parsed};
use crate::frame::{Table, Texts, Values};
use crate::parquet::ParquetTable;

/// Decodes only the columns that have a role.
pub(super) fn read_parquet(file: &ParquetTable, options: &GraphOptions) -> Parsed<Edges> {
    let head = file.read(|_| true, PREVIEW_ROWS)?;
    let preview = Preview::of_table(&head);
    let columns = find_columns(&preview, options)?;
    read_columns(&file.read(|at| columns.uses(at), usize::MAX)?, &preview, &columns, options)
}

pub(super) fn read(table: &Table, options: &GraphOptions) -> Parsed<Edges> {
    let preview = Preview::of_table(table);
    read_columns(table, &preview, &find_columns(&preview, options)?, options)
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

fn read_columns(
    table: &Table,
    preview: &Preview,
    columns: &Columns,
    options: &GraphOptions,
) -> Parsed<Edges> {
    let [sources, targets] = columns.ends.map(|end| &table.columns[end]);
    let (ids, ends) = match (integers(sources, options)?, integers(targets, options)?) {
        (Some(sources), Some(targets)) => {
            let (values, ends) = integer_ids::number(&sources, &targets);
            (NodeIds::from_distinct(values.iter()), ends)
        }
        _ => number_texts(table, [sources, targets])?,
    };
    check_room_for_nodes(ids.len())?;
    let mut edges = Edges::new(ids, EdgeRows { ends, ..EdgeRows::default() }, Declared::Nothing);
    edges.take_columns(table, columns)?;
    let keeps_spelling = sources.is_declared_text() && targets.is_declared_text();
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

fn number_texts(table: &Table, ends: [&Values; 2]) -> Parsed<(NodeIds, Vec<[u32; 2]>)> {
    let both = ends.map(|values| Values::Texts(values.texts().into_owned()));
    let Texts { names, codes } = Values::concatenate(both.into()).into_texts();
    if let Some(at) = codes.iter().position(|&code| code == Texts::GAP) {
        return Err(table.fault(at % table.rows, empty_end(at / table.rows)));
    }
    let (sources, targets) = codes.split_at(table.rows);
    Ok((names, sources.iter().zip(targets).map(|(&source, &target)| [source, target]).collect()))
}
