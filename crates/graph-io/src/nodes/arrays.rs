//! Tables as NumPy arrays with their ids beside them, and as JSON.

use std::path::{Path, PathBuf};

use ndarray::ArrayViewD;
use ndarray_npy::{ViewElement, ViewNpyExt};
use nodelens_graph_core::NodeIds;
use nodelens_graph_core::limits::{check_dimension, check_memory};
use serde::Deserialize;

use crate::error::{Fault, Parsed};
use crate::frame::{Frame, RowNumbers, Table, Texts, Values};
use crate::source::Source;
use crate::text::{Dialect, Rows, names};
use crate::{Encoding, Error};

/// Where the ids of `NAME.npy` are: in `NAME.ids.txt`.
pub(crate) fn ids_path(array: &Path) -> PathBuf {
    array.with_extension("ids.txt")
}

/// The rows of an array as one column, after their ids if those are listed.
pub(super) fn read_npy(mut source: Source, encoding: Encoding) -> Result<Table<'static>, Error> {
    let located = |fault: Fault| fault.locate(&source.path, "");
    let values = read_array(&mut source.bytes).map_err(located)?;
    let ids_path = ids_path(&source.path);
    if !ids_path.exists() {
        let mut table = Table::of_frame(Frame::new([("", values)])).map_err(located)?;
        table.row_numbers = RowNumbers::Possible;
        return Ok(table);
    }
    let ids = Source::open(&ids_path)?.parse(encoding, |text| read_ids(text, values.len()))?;
    let ids = Values::Cells(Texts::distinct(ids));
    Table::of_frame(Frame::new([("id", ids), ("", values)])).map_err(located)
}

/// The library views only some types, and only in our byte order. So the header is changed to
/// declare unsigned integers of the same size, whose bits are then read as it said.
fn read_array(bytes: &mut [u8]) -> Parsed<Values> {
    let unsupported = || Fault::new("expected an array of floats, integers or booleans");
    let (start, length) = match *bytes {
        [_, _, _, _, _, _, 1, _, a, b, ..] => (10, u32::from_le_bytes([a, b, 0, 0])),
        [_, _, _, _, _, _, _, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d])),
        _ => return Err(unsupported()),
    };
    let header = bytes[start..].get_mut(..length as usize).filter(|header| header.len() <= 4096);
    // The library's parser of the header takes exponential time on nested brackets.
    let is_flat = |header: &&mut [u8]| header.iter().filter(|b| b"([{".contains(b)).count() <= 2;
    let header = header.filter(is_flat).ok_or_else(unsupported)?;
    let is_type = |text: &[u8]| matches!(text, [b'\'', b'<' | b'>' | b'|', _, _, b'\'']);
    let at = header.windows(5).position(is_type).ok_or_else(unsupported)?;
    let [order, kind, size] = [1, 2, 3].map(|next| header[at + next]);
    let native = if cfg!(target_endian = "big") { b'>' } else { b'<' };
    header[at + 1..at + 3].copy_from_slice(&[if size == b'1' { b'|' } else { native }, b'u']);
    let number: fn(u64) -> f64 = match (kind, size) {
        (b'f', b'2') => |bits| half::f16::from_bits(bits as u16).to_f64(),
        (b'f', b'4') => |bits| f32::from_bits(bits as u32).into(),
        (b'f', b'8') => f64::from_bits,
        (b'i', b'1') => |bits| (bits as i8).into(),
        (b'i', b'2') => |bits| (bits as i16).into(),
        (b'i', b'4') => |bits| (bits as i32).into(),
        (b'i', b'8') => |bits| bits as i64 as f64,
        (b'u' | b'b', _) => |bits| bits as f64,
        _ => return Err(unsupported()),
    };
    let is_swapped = order != native;
    match size {
        b'1' => view::<u8>(bytes, false, number),
        b'2' => view::<u16>(bytes, is_swapped, number),
        b'4' => view::<u32>(bytes, is_swapped, number),
        b'8' => view::<u64>(bytes, is_swapped, number),
        _ => Err(unsupported()),
    }
}

fn view<T: ViewElement + Copy + Into<u64>>(
    bytes: &[u8],
    is_swapped: bool,
    number: fn(u64) -> f64,
) -> Parsed<Values> {
    let array = ArrayViewD::<T>::view_npy(bytes)
        .map_err(|error| Fault::new(format!("this .npy file cannot be read: {error}")))?;
    let width = match *array.shape() {
        _ if array.is_empty() => return Err(Fault::new("the array is empty")),
        [_] => 1,
        [_, width] => width,
        ref shape => {
            let message = format!("expected nodes × dimensions, found the shape {shape:?}");
            return Err(Fault::new(message));
        }
    };
    check_dimension(width)?;
    check_memory("the table", 24.0 * array.len() as f64)?;
    let unused_bits = 64 - 8 * size_of::<T>();
    let ordered = |bits: u64| if is_swapped { bits.swap_bytes() >> unused_bits } else { bits };
    Ok(Values::vectors(array.iter().map(|&bits| number(ordered(bits.into()))).collect(), width))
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

pub(super) fn read_json(text: &str) -> Parsed<Table<'static>> {
    check_memory("the table", 8.0 * text.len() as f64)?;
    let JsonTable { columns, ids, values } = serde_json::from_str(text).map_err(|error| {
        Fault::new(format!(
            "{error}; a table in JSON has \"columns\", \"ids\" as text, and rows of \"values\""
        ))
    })?;
    check_dimension(columns.len())?;
    if let Some(row) = values.iter().position(|row| row.len() != columns.len()) {
        let (number, found, expected) = (row + 1, values[row].len(), columns.len());
        return Err(Fault::new(format!("row {number} has {found} values for {expected} columns")));
    }
    let ids = ("id".to_owned(), Values::Texts(Texts::distinct(NodeIds::new(ids)?)));
    let column = |(at, name)| (name, Values::Numbers(values.iter().map(|row| row[at]).collect()));
    Table::of_frame(Frame::new(
        [ids].into_iter().chain(columns.into_iter().enumerate().map(column)),
    ))
}
