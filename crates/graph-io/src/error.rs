//! What can go wrong, and where in a file.

use std::io;
use std::path::{Path, PathBuf};

use nodelens_graph_core::limits::LimitError;
use nodelens_graph_core::{Message, message};

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("cannot read {}: {cause}", name(path, "input"))]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}", self.message())]
    Input { path: PathBuf, line: Option<usize>, message: Message },
    #[error("cannot write {}: {cause}", name(path, "output"))]
    Write { path: PathBuf, cause: io::Error },
}

impl Error {
    /// The whole text, with the arguments that it names.
    pub fn message(&self) -> Message {
        let Self::Input { path, line, message } = self else { return self.to_string().into() };
        let (name, line) = (name(path, "input"), line.map(|line| format!(", line {line}")));
        let line = line.unwrap_or_default();
        message!("{name}{line}: ", message.clone())
    }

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

/// A parser's complaint, which is not yet tied to a file.
#[derive(Debug)]
pub(crate) struct Fault {
    place: Place,
    message: Message,
}

#[derive(Debug)]
enum Place {
    Whole,
    /// A byte of the text, so that lines are only counted on failure.
    Offset(usize),
    Line(usize),
}

pub(crate) type Parsed<T> = Result<T, Fault>;

impl Fault {
    /// A fault of the file as a whole.
    pub fn new(message: impl Into<Message>) -> Self {
        Self { place: Place::Whole, message: message.into() }
    }

    #[cold]
    pub fn at(offset: usize, message: impl Into<Message>) -> Self {
        Self { place: Place::Offset(offset), message: message.into() }
    }

    pub fn on_line(line: usize, message: impl Into<Message>) -> Self {
        Self { place: Place::Line(line), message: message.into() }
    }

    pub fn locate(self, path: &Path, text: &str) -> Error {
        let line = match self.place {
            Place::Whole => None,
            Place::Offset(offset) => Some(line_at(text, offset)),
            Place::Line(line) => Some(line),
        };
        Error::Input { path: path.to_owned(), line, message: self.message }
    }
}

impl From<LimitError> for Fault {
    fn from(error: LimitError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<nodelens_graph_core::Error> for Fault {
    fn from(error: nodelens_graph_core::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let bytes = &text.as_bytes()[..offset.min(text.len())];
    let lone_returns =
        memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    1 + memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()
}
