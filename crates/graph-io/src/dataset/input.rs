//! One table that comes with a graph, in a file or in memory.

use std::path::{Path, PathBuf};

use nodelens_graph_core::NodeTable;

use crate::source::Source;
use crate::{Error, Frame};

/// A table that comes with a graph. Its name is what messages and results call it.
#[derive(Debug, Clone)]
pub enum Input {
    /// A file, or a folder of parts, with any name to use in place of its own.
    File(PathBuf, Option<String>),
    /// Typed columns.
    Frame(Frame, String),
    /// Numbers by node.
    Table(NodeTable, String),
}

impl From<PathBuf> for Input {
    fn from(path: PathBuf) -> Self {
        Self::File(path, None)
    }
}

/// The content of an [`Input`], with the path or name that its faults are given.
pub(crate) enum Opened {
    File(Source),
    Frame(PathBuf, Frame),
    Table(PathBuf, NodeTable),
}

impl Opened {
    pub fn file(path: &Path) -> Result<Self, Error> {
        Source::open(path).map(Self::File)
    }
}

impl Input {
    pub(super) fn open(self) -> Result<Opened, Error> {
        match self {
            Self::File(path, _) => Opened::file(&path),
            Self::Frame(frame, name) => Ok(Opened::Frame(name.into(), frame)),
            Self::Table(table, name) => Ok(Opened::Table(name.into(), table)),
        }
    }

    /// What its notices start with.
    pub(super) fn label(&self) -> String {
        match self {
            Self::File(path, _) => path.display().to_string(),
            Self::Frame(_, name) | Self::Table(_, name) => name.clone(),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::File(path, name) => name.clone().unwrap_or_else(|| stem(path)),
            other => other.label(),
        }
    }
}

/// What each input is called in results. Namesakes are told apart by their path or their number.
pub(super) fn distinct_names(inputs: &[Input]) -> Vec<String> {
    let names = Vec::from_iter(inputs.iter().map(Input::name));
    let distinct = |((input, name), number): ((&Input, &String), usize)| match input {
        _ if names.iter().filter(|other| *other == name).count() == 1 => name.clone(),
        Input::File(..) => input.label(),
        _ => format!("{name} {number}"),
    };
    inputs.iter().zip(&names).zip(1..).map(distinct).collect()
}

/// A file's name without its extension, or without both of `.csv.gz`.
pub(super) fn stem(path: &Path) -> String {
    let is_packed = path.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz"));
    let path = if is_packed { path.with_extension("") } else { path.to_owned() };
    // KONECT puts the name last, as in `out.ego-facebook`.
    let name = path.file_stem().filter(|&stem| stem != "out").or(path.file_name());
    name.unwrap_or_default().to_string_lossy().into_owned()
}
