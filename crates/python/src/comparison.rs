//! Plans and their results.

use std::collections::HashMap;
use std::path::PathBuf;

use nodelens::graph::NodeIds;
use nodelens::pipeline::Cache;
use nodelens::results::{Comparison, Results};
use nodelens::{CompareOptions, PlanFile, Runner, report};
use pyo3::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::call::Call;
use crate::error::{Fallible, from_json};
use crate::graph::Graph;
use crate::remote::Relay;
use crate::table::{Incoming, Outgoing};
use crate::wording::Keywords;

/// Where jobs run and are kept: `nodelens._executors.Placement`.
#[derive(FromPyObject)]
pub struct Placement<'py> {
    dispatcher: Option<Bound<'py, PyAny>>,
    cache: Option<PathBuf>,
    /// This module's file.
    build: PathBuf,
}

impl Placement<'_> {
    fn run<T: Send + 'static>(
        self,
        call: &Call,
        work: impl FnOnce(&Runner) -> Fallible<T> + Send + 'static,
    ) -> Fallible<T> {
        let Self { dispatcher, cache, build } = self;
        let (mut relay, remote) = dispatcher.map(Relay::new).unzip();
        let serve = || relay.as_mut().map_or(Ok(()), Relay::serve);
        call.run_serving(serve, move |monitor| {
            let cache = cache.map(|folder| Cache::open(&folder, Some(&build))).transpose()?;
            let mut runner =
                Runner { cache: cache.unwrap_or_default(), monitor, ..Runner::default() };
            if let Some(remote) = &remote {
                runner.executor = remote;
            }
            work(&runner)
        })
    }
}

/// The JSON results of one graph, then its features, its clusters and its embeddings by name.
type Finished = (String, Option<Outgoing>, Option<Outgoing>, Vec<(String, Outgoing)>);

fn finish(plan: impl Serialize, mut comparison: Comparison, graph: Option<&NodeIds>) -> Finished {
    let outgoing = |table| Outgoing::new(table, graph);
    let features = comparison.features.take().map(outgoing);
    let clusters = comparison.clusters.take().map(outgoing);
    let entries = comparison.ranking.iter_mut();
    let vectors =
        entries.filter_map(|it| Some((it.name.to_string(), outgoing(it.vectors.take()?))));
    let vectors = vectors.collect();
    (json!(Results::new(plan, vec![comparison])).to_string(), features, clusters, vectors)
}

/// Compares embeddings of `graph`, by the JSON of [`CompareOptions`].
#[pyfunction]
pub fn compare(
    graph: &Graph,
    options: &str,
    placement: Placement,
    call: Call,
) -> Fallible<Finished> {
    let (graph, options): (_, CompareOptions) = (graph.0.clone(), from_json(options)?);
    placement.run(&call, move |runner| {
        let Results { plan, mut comparisons, .. } = nodelens::compare(&graph, &options, runner)?;
        let mut comparison = comparisons.remove(0);
        comparison.word(&Keywords);
        Ok(finish(plan, comparison, Some(graph.graph.ids())))
    })
}

/// Runs the plan in the file `path`, or else that of the JSON `text`, on its own graphs.
#[pyfunction]
pub fn run(
    path: Option<PathBuf>,
    text: Option<&str>,
    output: Option<PathBuf>,
    placement: Placement,
    call: Call,
) -> Fallible<Vec<Finished>> {
    let file = match &path {
        Some(path) => PlanFile::read(path),
        None => PlanFile::from_json(text.unwrap_or_default()),
    }?;
    placement.run(&call, move |runner| {
        let results = file.run(output.as_deref(), runner, &Keywords, |_| ())?;
        let own_plan = |files| PlanFile { graphs: vec![files], ..file.clone() };
        let each = file.graphs.iter().cloned().map(own_plan).zip(results.comparisons);
        Ok(each.map(|(plan, comparison)| finish(plan, comparison, None)).collect())
    })
}

/// The JSON `results` of one graph as `html`, `markdown`, `psi`, `brief` or full text, or only its
/// `winner`, or its `notices` as JSON.
#[pyfunction]
pub fn render(results: &str, form: &str) -> Fallible<String> {
    let results: Results = from_json(results)?;
    let comparison = &results.comparisons[0];
    Ok(match form {
        "html" => report::html(&results)?,
        "markdown" => report::markdown(comparison),
        "brief" => report::brief(comparison, "`to_text(verbose=True)`"),
        "psi" => report::psi_table(comparison),
        "notices" => json!(report::notices(comparison)).to_string(),
        "brief notices" => json!(report::brief_notices(comparison)).to_string(),
        "winner" => comparison.winner().map(|entry| entry.name.to_string()).unwrap_or_default(),
        _ => report::terminal(comparison),
    })
}

/// Fills `folder` as the command line does.
#[pyfunction]
pub fn save_results(
    results: &str,
    features: Option<Incoming>,
    clusters: Option<Incoming>,
    mut embeddings: HashMap<String, Incoming>,
    folder: PathBuf,
    call: Call,
) -> Fallible<()> {
    let mut results: Results = from_json(results)?;
    let comparison = &mut results.comparisons[0];
    comparison.features = features.map(|table| table.0).transpose()?;
    comparison.clusters = clusters.map(|table| table.0).transpose()?;
    for entry in &mut comparison.ranking {
        entry.vectors = embeddings.remove(&*entry.name).map(|table| table.0).transpose()?;
    }
    call.run(move |_| Ok(nodelens::write_results(results, &folder)?))
}
