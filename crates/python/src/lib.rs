//! `nodelens._native`: what the Python package calls.
//!
//! Settings and figures cross as JSON, and tables as NumPy arrays. `python/nodelens/_native.pyi`
//! declares the same names for Python.

mod call;
mod comparison;
mod error;
mod frame;
mod graph;
mod groups;
mod inputs;
mod lists;
mod nodes;
mod pool;
mod prediction;
mod remote;
mod table;
mod wording;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `nodelens` command. `build` is this module's file.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>, build: PathBuf) -> u8 {
    py.detach(|| nodelens::cli::main(arguments, Some(build)))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::comparison::{compare, render, run, save_results};
    #[pymodule_export]
    use super::graph::Graph;
    #[pymodule_export]
    use super::groups::{Groups, groups};
    #[pymodule_export]
    use super::lists::{Lists, recommend, similar};
    #[pymodule_export]
    use super::main;
    #[pymodule_export]
    use super::nodes::{MotifCounts, apply, embed, features, methods, motifs};
    #[pymodule_export]
    use super::prediction::{Prediction, apply_predictor, predict, save_bytes};
    #[pymodule_export]
    use super::remote::Worker;
    #[pymodule_export]
    use super::table::save_table;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
