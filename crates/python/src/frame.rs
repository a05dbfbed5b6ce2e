//! Typed columns, from NumPy's buffers.

use nodelens::graph::NodeIds;
use nodelens::io::{self, Texts, Values};
use numpy::{Element, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::error::Failure;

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
