//! Parquet, to and from typed columns, on the `parquet` crate's column readers and writers.

mod decoding;
mod reading;
mod writing;

pub(crate) use reading::{Group, ParquetTable};
pub(crate) use writing::write;
