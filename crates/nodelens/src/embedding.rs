//! One embedding: made afresh, or in the space of a saved model.

use nodelens_embeddings::{Blend, Embedding, Method, Model, Request};
use nodelens_graph_core::{Dataset, Monitor};

use crate::Error;

/// What to embed with.
#[derive(Debug, Clone, PartialEq)]
pub struct EmbedOptions {
    /// The method, with its settings. The default is the blend.
    pub method: Method,
    /// The dimension. The default is the method's own.
    pub dim: Option<usize>,
    /// Whether to keep what the method learned, for [`apply`].
    pub keep_model: bool,
    /// The seed of all random choices.
    pub seed: u64,
}

impl Default for EmbedOptions {
    fn default() -> Self {
        Self { method: Blend::default().into(), dim: None, keep_model: false, seed: 0 }
    }
}

/// An embedding, and what made it.
#[derive(Debug, Clone)]
pub struct Embedded {
    /// The vectors, and what the method has to say about them.
    pub embedding: Embedding,
    /// The method.
    pub method: Method,
    /// What it learned, under [`EmbedOptions::keep_model`].
    pub model: Option<Model>,
}

/// Gives every node a vector.
pub fn embed(
    dataset: &Dataset,
    options: &EmbedOptions,
    monitor: &Monitor,
) -> Result<Embedded, Error> {
    let EmbedOptions { method, dim: dimension, keep_model, seed } = options.clone();
    let request = Request { dimension, keep_model, ..request(dataset, seed, monitor) };
    let mut embedding = method.embed(&dataset.graph, &request)?;
    let model = embedding.learned.take().map(|learned| Model::new(method.clone(), learned));
    Ok(Embedded { embedding, method, model })
}

/// Embeds a grown or different graph in the space of `model`.
pub fn apply(
    dataset: &Dataset,
    model: &Model,
    seed: u64,
    monitor: &Monitor,
) -> Result<Embedded, Error> {
    let embedding = model.apply(&dataset.graph, &request(dataset, seed, monitor))?;
    Ok(Embedded { embedding, method: model.method().clone(), model: None })
}

fn request(dataset: &Dataset, seed: u64, monitor: &Monitor) -> Request {
    Request {
        seed,
        attributes: dataset.attributes.clone(),
        sides: dataset.sides.clone(),
        monitor: monitor.clone(),
        ..Request::default()
    }
}
