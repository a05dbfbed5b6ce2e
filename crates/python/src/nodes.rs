//! What gives a row per node: features, motif counts and embeddings.

use nodelens::commands::Methods;
use nodelens::embeddings::{Embedding, Method, Model, Request};
use nodelens::features::FeatureSettings;
use nodelens::graph::NodeTable;
use nodelens::motifs::{Motif, ProfileSettings, Refinement};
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
pub struct MotifCounts {
    graph: graph::Graph,
    counts: nodelens::motifs::MotifCounts,
}

#[pymethods]
impl MotifCounts {
    /// The count of each edge, and its weight under OFFER's Eq. 1.
    fn per_edge<'py>(&self, call: Call<'py>) -> Fallible<[Bound<'py, PyArray1<f64>>; 2]> {
        let (graph, counts) = (self.graph.clone(), self.counts.clone());
        let columns: (Vec<_>, Vec<_>) = call.run(move |_| {
            let refined = counts.refine(&graph, Refinement::Weights)?;
            Ok(refined.edges().map(|edge| (counts.per_arc[edge.arc] as f64, edge.weight)).unzip())
        })?;
        Ok([columns.0, columns.1].map(|column| column.into_pyarray(call.py())))
    }
}

/// Counts `motif`, or else the one that suits the graph.
#[pyfunction]
pub fn motifs(
    graph: &Graph,
    motif: Option<String>,
    significance: bool,
    seed: u64,
    call: Call,
) -> Fallible<(Found, MotifCounts)> {
    let graph = graph.0.graph.clone();
    call.run(move |monitor| {
        let (motif, mut notices) = match motif {
            Some(name) => (name.parse()?, Vec::new()),
            None => {
                let choice = nodelens::motifs::choose(&graph, seed, &monitor)?;
                (choice.motif, vec![choice.reason])
            }
        };
        let counts = nodelens::motifs::count(&graph, motif, &monitor)?;
        let all = ProfileSettings { motifs: Motif::ALL.to_vec(), seed, ..Default::default() };
        let profile = significance.then(|| nodelens::motifs::profile(&graph, &all, &monitor));
        let profile = profile.transpose()?.map(|profile| {
            notices.extend(profile.notices);
            profile.motifs
        });
        let details = json!({
            "notices": notices, "motif": motif, "total": counts.total, "profile": profile
        });
        let column = ("count".into(), counts.per_node.iter().map(|&count| count as f64).collect());
        let table = NodeTable::from_columns(graph.ids().clone(), vec![column])?;
        Ok((found(table, &graph, details), MotifCounts { graph, counts }))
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
