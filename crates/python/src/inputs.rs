//! What comes with a graph, from files or from memory.

use std::path::PathBuf;

use nodelens::io::{self, Input};
use pyo3::prelude::*;

use crate::error::Fallible;
use crate::frame::Frame;
use crate::table::Incoming;

/// One input and its name: `nodelens._inputs.Input`.
#[derive(FromPyObject)]
enum Named {
    File(String, Option<String>),
    Table(Incoming, String),
    Frame(Frame, String),
}

impl Named {
    fn into_input(self) -> Fallible<Input> {
        Ok(match self {
            Self::File(path, name) => Input::File(PathBuf::from(path), name),
            Self::Table(table, name) => Input::Table(table.0?, name),
            Self::Frame(frame, name) => Input::Frame(frame.into(), name),
        })
    }
}

/// All inputs: `nodelens._inputs.Inputs`.
#[derive(FromPyObject)]
pub struct Inputs {
    attributes: Vec<Named>,
    labels: Option<Named>,
    embeddings: Vec<Named>,
    feature_table: Option<Named>,
    communities: Option<Named>,
    pairs: Option<Named>,
}

impl Inputs {
    pub fn convert(self) -> Fallible<io::Inputs> {
        let one = |input: Option<Named>| input.map(Named::into_input).transpose();
        let all =
            |inputs: Vec<Named>| inputs.into_iter().map(Named::into_input).collect::<Fallible<_>>();
        Ok(io::Inputs {
            attributes: all(self.attributes)?,
            labels: one(self.labels)?,
            embeddings: all(self.embeddings)?,
            feature_table: one(self.feature_table)?,
            communities: one(self.communities)?,
            pairs: one(self.pairs)?,
            split: None,
        })
    }
}
