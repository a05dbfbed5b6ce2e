//! What gives a row per node: features, motif counts and embeddings.

use std::sync::Arc;

use nodelens::commands::{Methods, MotifQuery, MotifSurvey};
use nodelens::embeddings::{Embedding, Method, Model, Request};
use nodelens::features::FeatureSettings;
use nodelens::graph::NodeTable;
use nodelens::pipeline::{decode, encode};
use nodelens::{Session, graph};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use serde_json::json;

use crate::call::Call;
use crate::error::{Fallible, from_json};
use crate::graph::Graph;
use crate::table::Outgoing;

/// A table, and the JSON of what else was found.
type Found = (Outgoing, String);

fn found(table: NodeTable, graph: &graph::Graph, details: serde_json::Value) -> Found {
    (Outgoing::new(table, Some(graph.ids())), details.to_string())
}

/// The JSON settings for a list such as `degree,orbits`.
#[pyfunction]
pub fn feature_settings(list: &str) -> Fallible<String> {
    Ok(json!(FeatureSettings::from_list(list)?).to_string())
}

#[pyfunction]
pub fn features(graph: &Graph, settings: &str, call: Call) -> Fallible<Found> {
    let (graph, settings) = (graph.0.graph.clone(), from_json(settings)?);
    call.run(move |monitor| {
        let all = nodelens::features::compute(&graph, &settings, &monitor)?;
        let details = json!({
            "notices": all.notices, "approximate": all.approximate, "left_out": all.left_out
        });
        Ok(found(all.table, &graph, details))
    })
}

/// The copies of a motif in a graph.
#[pyclass(frozen, module = "nodelens._native")]
pub struct MotifCounts(Arc<MotifSurvey>);

#[pymethods]
impl MotifCounts {
    /// The count of each edge, and its weight under OFFER's Eq. 1.
    fn per_edge<'py>(&self, call: Call<'py>) -> Fallible<[Bound<'py, PyArray1<f64>>; 2]> {
        let survey = self.0.clone();
        let (count, weight) = call.run(move |monitor| Ok(survey.per_edge(&monitor)?))?;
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
    let (graph, motif) = (graph.0.graph.clone(), MotifQuery::parse_motif(motif)?);
    let query = MotifQuery { motif, edges: false, significance, seed };
    call.run(move |monitor| {
        let survey = query.run(graph.clone(), &monitor)?;
        let details = json!({
            "notices": survey.notices,
            "motif": survey.counts.motif,
            "total": survey.counts.total,
            "profile": survey.profile.as_ref().map(|profile| &profile.motifs),
        });
        Ok((found(survey.per_node()?, &graph, details), MotifCounts(Arc::new(survey))))
    })
}

/// The JSON list of what `nodelens methods` says of one method, or of all.
#[pyfunction]
pub fn methods(method: Option<&str>) -> Fallible<String> {
    let command = Methods { method: method.map(str::parse).transpose()? };
    Ok(command.run(&mut Session::default()).json["methods"].to_string())
}

fn embedded(embedding: Embedding, method: &Method, graph: &graph::Graph) -> Found {
    let Embedding { table, notices, roles, .. } = embedding;
    found(table, graph, json!({ "notices": notices, "method": method, "roles": roles }))
}

/// Embeds `graph`. With `keep_model`, also gives the model, if the method has one.
#[pyfunction]
pub fn embed(
    graph: &Graph,
    method: &str,
    dimension: Option<usize>,
    seed: u64,
    keep_model: bool,
    call: Call,
) -> Fallible<(Found, Option<Vec<u8>>)> {
    let (graph, method): (_, Method) = (graph.0.graph.clone(), method.parse()?);
    let keep_model = keep_model && method.about().has_model;
    call.run(move |monitor| {
        let request = Request { dimension, seed, keep_model, monitor, ..Request::default() };
        let mut embedding = method.embed(&graph, &request)?;
        let model = embedding.learned.take().map(|learned| Model::new(method.clone(), learned));
        Ok((embedded(embedding, &method, &graph), model.as_ref().map(encode)))
    })
}

/// Embeds `graph` in the space of a `model` that [`embed`] gave.
#[pyfunction]
pub fn apply(graph: &Graph, model: Vec<u8>, seed: u64, call: Call) -> Fallible<Found> {
    let graph = graph.0.graph.clone();
    call.run(move |monitor| {
        let model: Model = decode(&model)?;
        let embedding = model.apply(&graph, &Request { seed, monitor, ..Request::default() })?;
        Ok(embedded(embedding, model.method(), &graph))
    })
}
