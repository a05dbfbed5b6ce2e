//! Tables as NumPy arrays with their ids beside them, and as JSON.

use std::path::{Path, PathBuf};

use ndarray::{Array2, ArrayViewD};
use ndarray_npy::{ViewElement, ViewNpyError, ViewNpyExt};
use nodelens_graph_core::limits::{check_dimension, check_memory};
use nodelens_graph_core::{NodeIds, NodeTable};
use serde::Deserialize;

use crate::error::{Fault, Parsed};
use crate::source::Source;
use crate::text::{Dialect, Rows, names};
use crate::{Encoding, Error};

/// Where the ids of `NAME.npy` are: in `NAME.ids.txt`.
pub(crate) fn ids_path(array: &Path) -> PathBuf {
    array.with_extension("ids.txt")
}

pub(super) fn read_npy(source: &Source, encoding: Encoding) -> Result<NodeTable, Error> {
    let located = |fault: Fault| fault.locate(&source.path, "");
    let values = read_array(&source.bytes).map_err(located)?;
    let ids_path = ids_path(&source.path);
    if !ids_path.exists() {
        let message =
            format!("rows are joined by id; list the ids in {}, one to a line", ids_path.display());
        return Err(located(Fault::new(message)));
    }
    let ids = Source::open(&ids_path)?.parse(encoding, |text| read_ids(text, values.nrows()))?;
    NodeTable::embedding(ids, values).map_err(|error| located(error.into()))
}

fn read_array(bytes: &[u8]) -> Parsed<Array2<f64>> {
    fn view<T: ViewElement + Copy>(
        bytes: &[u8],
        widen: fn(T) -> f64,
    ) -> Option<Parsed<Array2<f64>>> {
        let array = match ArrayViewD::<T>::view_npy(bytes) {
            Err(ViewNpyError::WrongDescriptor(_)) => return None,
            Err(error) => {
                return Some(Err(Fault::new(format!("this .npy file cannot be read: {error}"))));
            }
            Ok(array) => array,
        };
        let &[rows, columns] = array.shape() else {
            return Some(Err(Fault::new(format!(
                "expected nodes × dimensions, found the shape {:?}",
                array.shape()
            ))));
        };
        let shaped = || {
            check_dimension(columns)?;
            check_memory("the table", 16.0 * array.len() as f64)?;
            let values = array.iter().map(|&value| widen(value)).collect();
            Array2::from_shape_vec((rows, columns), values).map_err(Fault::new)
        };
        Some(if array.is_empty() { Err(Fault::new("the array is empty")) } else { shaped() })
    }
    let unsupported = || Fault::new("expected an array of float64, float32, int64 or int32");
    // The library's parser of the header takes exponential time on nested brackets.
    let (start, length) = match *bytes {
        [_, _, _, _, _, _, 1, _, a, b, ..] => (10, u32::from_le_bytes([a, b, 0, 0])),
        [_, _, _, _, _, _, _, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d])),
        _ => return Err(unsupported()),
    };
    let header = bytes[start..].get(..length as usize).filter(|header| header.len() <= 4096);
    if header.is_none_or(|header| header.iter().filter(|byte| b"([{".contains(byte)).count() > 2) {
        return Err(unsupported());
    }
    view::<f64>(bytes, |value| value)
        .or_else(|| view::<f32>(bytes, f64::from))
        .or_else(|| view::<i64>(bytes, |value| value as f64))
        .or_else(|| view::<i32>(bytes, f64::from))
        .unwrap_or_else(|| Err(unsupported()))
}

fn read_ids(text: &str, rows: usize) -> Parsed<NodeIds> {
    let mut ids = Vec::new();
    for row in Rows::new(text, 0, Dialect { separator: b'\t', marked_ids: true }).take(rows + 2) {
        let mut row = row?;
        if row.len() > 1 {
            return Err(row.fault("expected one id to a line"));
        }
        ids.append(&mut row.cells);
    }
    let header = usize::from(ids.len() == rows + 1 && names::is_id(&ids[0]));
    if ids.len() - header != rows {
        let found = if ids.len() < rows { "fewer" } else { "more" };
        return Err(Fault::new(format!("the array has {rows} rows, but there are {found} ids")));
    }
    Ok(NodeIds::new(&ids[header..])?)
}

#[derive(Deserialize)]
struct JsonTable {
    columns: Vec<String>,
    ids: Vec<String>,
    values: Vec<Vec<f64>>,
}

pub(super) fn read_json(text: &str) -> Parsed<NodeTable> {
    check_memory("the table", 8.0 * text.len() as f64)?;
    let JsonTable { columns, ids, values } = serde_json::from_str(text).map_err(|error| {
        Fault::new(format!(
            "{error}; a table in JSON has \"columns\", \"ids\" as text, and rows of \"values\""
        ))
    })?;
    check_dimension(columns.len())?;
    if columns.is_empty() || ids.is_empty() {
        return Err(Fault::new("the table is empty"));
    }
    if let Some(row) = values.iter().position(|row| row.len() != columns.len()) {
        let (found, expected) = (values[row].len(), columns.len());
        return Err(Fault::new(format!(
            "row {} has {found} values for {expected} columns",
            row + 1
        )));
    }
    let values = Array2::from_shape_vec((values.len(), columns.len()), values.concat());
    Ok(NodeTable::new(NodeIds::new(ids)?, columns, values.map_err(Fault::new)?)?)
}
