//! What gives a row per node: features, motif counts and embeddings.

use std::sync::Arc;

use nodelens::embeddings::{Embedding, Method, Model};
use nodelens::graph::{self, NodeTable};
use nodelens::pipeline::{decode, encode};
use nodelens::{CountedMotif, EmbedOptions, Embedded, MethodFacts, MotifOptions};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use serde_json::json;

use crate::call::Call;
use crate::error::{Fallible, from_json};
use crate::graph::Graph;
use crate::table::Outgoing;
use crate::wording::Keywords;

/// A table, and the JSON of what else was found.
type Found = (Outgoing, String);

fn found(table: NodeTable, graph: &graph::Graph, details: serde_json::Value) -> Found {
    (Outgoing::new(table, Some(graph.ids())), details.to_string())
}

/// Computes features, by the JSON of [`nodelens::FeatureOptions`].
#[pyfunction]
pub fn features(graph: &Graph, options: &str, seed: u64, call: Call) -> Fallible<Found> {
    let (dataset, options) = (graph.0.clone(), from_json(options)?);
    call.run(move |monitor| {
        let all = nodelens::features(&dataset, &options, seed, &monitor)?;
        let details = json!({
            "notices": Keywords::word_all(&all.notices), "approximate": all.approximate, "left_out": all.left_out
        });
        Ok(found(all.table, &dataset.graph, details))
    })
}

/// The copies of a motif in a graph.
#[pyclass(frozen, module = "nodelens._native")]
pub struct MotifCounts(Arc<CountedMotif>);

#[pymethods]
impl MotifCounts {
    /// The count of each edge, and its weight under OFFER's Eq. 1.
    fn per_edge<'py>(&self, call: Call<'py>) -> Fallible<[Bound<'py, PyArray1<f64>>; 2]> {
        let counted = self.0.clone();
        let (count, weight) = call.run(move |monitor| Ok(counted.per_edge(&monitor)?))?;
        Ok([count, weight].map(|column| column.into_pyarray(call.py())))
    }
}

#[pyfunction]
pub fn motifs(
    graph: &Graph,
    motif: &str,
    significance: bool,
    seed: u64,
    call: Call,
) -> Fallible<(Found, MotifCounts)> {
    let (dataset, motif) = (graph.0.clone(), MotifOptions::parse_motif(motif)?);
    let options = MotifOptions { motif, edges: false, significance, seed };
    call.run(move |monitor| {
        let counted = nodelens::motifs(&dataset, options, &monitor)?;
        let details = json!({
            "notices": Keywords::word_all(&counted.notices),
            "motif": counted.counts.motif,
            "total": counted.counts.total,
            "profile": counted.profile.as_ref().map(|profile| &profile.motifs),
        });
        Ok((found(counted.per_node()?, &dataset.graph, details), MotifCounts(Arc::new(counted))))
    })
}

/// The JSON list of what `nodelens methods` says of one method, or of all.
#[pyfunction]
pub fn methods(method: Option<&str>) -> Fallible<String> {
    let facts = match method {
        Some(method) => vec![MethodFacts(method.parse()?)],
        None => nodelens::methods(),
    };
    Ok(json!(facts).to_string())
}

fn outgoing(Embedded { embedding, method, .. }: Embedded, graph: &graph::Graph) -> Found {
    let Embedding { table, notices, roles, blocks, .. } = embedding;
    let notices = Keywords::word_all(&notices);
    found(
        table,
        graph,
        json!({ "notices": notices, "method": method, "roles": roles, "blocks": blocks }),
    )
}

/// Embeds `graph`. With `keep_model`, also gives the model, if the method has one.
#[pyfunction]
pub fn embed(
    graph: &Graph,
    method: &str,
    dim: Option<usize>,
    seed: u64,
    keep_model: bool,
    call: Call,
) -> Fallible<(Found, Option<Vec<u8>>)> {
    let (dataset, method): (_, Method) = (graph.0.clone(), method.parse()?);
    let keep_model = keep_model && method.about().has_model;
    let options = EmbedOptions { method, dim, keep_model, seed };
    call.run(move |monitor| {
        let embedded = nodelens::embed(&dataset, &options, &monitor)?;
        let model = embedded.model.as_ref().map(encode);
        Ok((outgoing(embedded, &dataset.graph), model))
    })
}

/// Embeds `graph` in the space of a `model` that [`embed`] gave.
#[pyfunction]
pub fn apply(graph: &Graph, model: Vec<u8>, seed: u64, call: Call) -> Fallible<Found> {
    let dataset = graph.0.clone();
    call.run(move |monitor| {
        let model: Model = decode(&model)?;
        Ok(outgoing(nodelens::apply(&dataset, &model, seed, &monitor)?, &dataset.graph))
    })
}
