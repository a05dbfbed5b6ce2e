//! Typed columns, from NumPy's buffers and to them.

use std::path::PathBuf;
use std::sync::Arc;

use nodelens::graph::NodeIds;
use nodelens::io::{self, Content, Outputs, Texts, Values};
use numpy::{Element, IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::call::Call;
use crate::error::{Failure, Fallible};

/// A table: `nodelens._columns.Frame`.
#[derive(FromPyObject)]
pub struct Frame {
    names: Vec<String>,
    #[pyo3(from_py_with = all_values)]
    columns: Vec<Values>,
    has_row_numbers: bool,
}

impl From<Frame> for io::Frame {
    fn from(Frame { names, columns, has_row_numbers }: Frame) -> Self {
        Self { names, columns, has_row_numbers }
    }
}

fn all_values(columns: &Bound<PyAny>) -> PyResult<Vec<Values>> {
    columns.try_iter()?.map(|column| values(&column?)).collect()
}

/// The values of a `nodelens._columns.Column`.
fn values(column: &Bound<PyAny>) -> PyResult<Values> {
    let texts = || {
        let names: Vec<String> = column.getattr("texts")?.extract()?;
        let names = NodeIds::new(names).map_err(Failure::from)?;
        PyResult::Ok(Texts { names, codes: array(column)? })
    };
    Ok(match &*column.getattr("kind")?.extract::<String>()? {
        "integers" => Values::Integers(array(column)?),
        "numbers" => Values::Numbers(array(column)?),
        "texts" => Values::Texts(texts()?),
        "cells" => Values::Cells(texts()?),
        _ => {
            let items = Box::new(values(&column.getattr("items")?)?);
            Values::Lists { offsets: array(column)?, items }
        }
    })
}

fn array<T: Element + Copy>(column: &Bound<PyAny>) -> PyResult<Vec<T>> {
    let array: PyReadonlyArray1<T> = column.getattr("array")?.extract()?;
    Ok(array.as_array().to_vec())
}

/// Each column but the ids: an array of numbers, or a list of texts with `None` for a gap.
pub fn columns_after_ids<'py>(py: Python<'py>, frame: &io::Frame) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for (name, values) in frame.names.iter().zip(&frame.columns).skip(1) {
        let column = match values {
            Values::Integers(all) => all.clone().into_pyarray(py).into_any(),
            Values::Numbers(all) => all.clone().into_pyarray(py).into_any(),
            Values::Texts(texts) | Values::Cells(texts) => {
                let text = |row| Some(texts.get(row)).filter(|text| !text.is_empty());
                PyList::new(py, (0..texts.codes.len()).map(text))?.into_any()
            }
            Values::Lists { .. } => unreachable!("results have no lists"),
        };
        columns.set_item(name, column)?;
    }
    Ok(columns)
}

/// Writes `frame` in the format of the extension of `path`.
pub fn save(frame: Arc<io::Frame>, path: PathBuf, call: &Call) -> Fallible<()> {
    call.run(move |_| Ok(Outputs::default().claim(path, Content::Frame)?.write_frame(&frame)?))
}
