//! The crate's error type.

use nodelens_graph_core::{Cancelled, Message};

/// Why labels could not be predicted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    /// The labels or the other inputs do not allow a prediction.
    #[error("{0}")]
    Unsuitable(Message),
    #[error("the model cannot be used: {0}")]
    Saved(String),
    #[error(transparent)]
    Embed(#[from] nodelens_embeddings::Error),
    #[error(transparent)]
    Evaluate(#[from] nodelens_evaluate::Error),
    #[error(transparent)]
    Model(#[from] nodelens_models::Error),
    #[error(transparent)]
    Limit(#[from] nodelens_graph_core::limits::LimitError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Its text, with the arguments that it names.
    pub fn message(&self) -> Message {
        match self {
            Self::Unsuitable(message)
            | Self::Embed(nodelens_embeddings::Error::Attributes(message)) => message.clone(),
            other => other.to_string().into(),
        }
    }

    /// A saved model whose parts do not fit each other.
    pub(crate) fn damaged() -> Self {
        Self::Saved("it is damaged; predict the labels and save the model again".into())
    }
}
