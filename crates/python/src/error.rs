//! From the library's errors to Python's built-in exceptions.

use nodelens::{io, pipeline};
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;
use serde::de::DeserializeOwned;

use crate::wording::Keywords;

/// An exception that is not raised yet. Making one needs no interpreter.
pub struct Failure(pub PyErr);

pub type Fallible<T> = Result<T, Failure>;

impl Failure {
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<nodelens::Error> for Failure {
    fn from(error: nodelens::Error) -> Self {
        let message = Keywords::word(&error.message());
        match error {
            nodelens::Error::File(
                io::Error::Read { cause, .. } | io::Error::Write { cause, .. },
            )
            | nodelens::Error::Failed(pipeline::Error::Cache { cause, .. }) => {
                Self(std::io::Error::new(cause.kind(), message).into())
            }
            _ => Self::value(message),
        }
    }
}

macro_rules! failures {
    ($($error:ty),+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                nodelens::Error::from(error).into()
            }
        }
    )+};
}

failures!(
    io::Error,
    pipeline::Error,
    nodelens::embeddings::Error,
    nodelens::features::Error,
    nodelens::graph::Error,
    nodelens::motifs::Error,
    nodelens::report::Error
);

/// Reads settings that the package wrote as JSON. A line and column would mean nothing to a user.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Fallible<T> {
    serde_json::from_str(text).and_then(serde_json::from_value).map_err(Failure::value)
}
