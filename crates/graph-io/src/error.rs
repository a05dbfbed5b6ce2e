//! What can go wrong, and where in a file.

use std::io;
use std::path::{Path, PathBuf};

use nodelens_graph_core::limits::LimitError;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("cannot read {}: {cause}", name(path, "input"))]
    Read { path: PathBuf, cause: io::Error },
    #[error(
        "{}{}: {message}",
        name(path, "input"),
        line.map_or_else(String::new, |line| format!(", line {line}"))
    )]
    Input { path: PathBuf, line: Option<usize>, message: String },
    #[error("cannot write {}: {cause}", name(path, "output"))]
    Write { path: PathBuf, cause: io::Error },
}

impl Error {
    /// Whether the reader of an output went away, as `head` does. That is no failure to report.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn name(path: &Path, stream: &str) -> String {
    if is_standard_stream(path) { format!("standard {stream}") } else { path.display().to_string() }
}

/// A parser's complaint. It holds a byte offset, so that lines are only counted on failure.
#[derive(Debug)]
pub(crate) struct Fault {
    offset: Option<usize>,
    message: String,
}

pub(crate) type Parsed<T> = Result<T, Fault>;

impl Fault {
    /// A fault of the file as a whole.
    pub fn new(message: impl ToString) -> Self {
        Self { offset: None, message: message.to_string() }
    }

    #[cold]
    pub fn at(offset: usize, message: impl ToString) -> Self {
        Self { offset: Some(offset), message: message.to_string() }
    }

    pub fn locate(self, path: &Path, text: &str) -> Error {
        let line = self.offset.map(|offset| line_at(text, offset));
        Error::Input { path: path.to_owned(), line, message: self.message }
    }
}

impl From<LimitError> for Fault {
    fn from(error: LimitError) -> Self {
        Self::new(error)
    }
}

impl From<nodelens_graph_core::Error> for Fault {
    fn from(error: nodelens_graph_core::Error) -> Self {
        Self::new(error)
    }
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let bytes = &text.as_bytes()[..offset.min(text.len())];
    let lone_returns =
        memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    1 + memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()
}
