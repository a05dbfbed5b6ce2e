//! Plans, the inputs that come with a graph, and results.

use std::collections::HashMap;
use std::path::PathBuf;

use nodelens::graph::{Labels, NodeIds, NodeTable};
use nodelens::io::{self, LabelOptions, TableOptions};
use nodelens::pipeline::{self, Comparison, Dataset, Plan, Results, Runner};
use nodelens::{Session, commands, report};
use pyo3::prelude::*;
use serde_json::json;

use crate::call::Call;
use crate::error::{Failure, Fallible, from_json};
use crate::graph::Graph;
use crate::remote::Relay;
use crate::table::{Incoming, Outgoing};

/// Something that is in a file, or in memory.
enum Input<T> {
    File(PathBuf),
    Memory(T),
}

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Input<T> {
    type Error = PyErr;

    fn extract(input: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if input.is_instance_of::<pyo3::types::PyString>() {
            return input.extract().map(Self::File);
        }
        input.extract().map(Self::Memory).map_err(Into::into)
    }
}

/// CSV or its file, with the JSON of [`LabelOptions`].
type LabelInput = (Input<Vec<u8>>, String);

/// What comes with a graph: `nodelens._attachments.Attachments`.
#[derive(FromPyObject)]
pub struct Attachments {
    embeddings: Vec<(String, Input<Incoming>)>,
    feature_table: Option<Input<Incoming>>,
    /// The JSON of [`TableOptions`].
    table_options: String,
    labels: Option<LabelInput>,
    communities: Option<LabelInput>,
    pairs: Option<Input<Vec<[String; 2]>>>,
}

/// Joins inputs to a graph's nodes, and collects what the user should know about them.
struct Reader<'a> {
    ids: &'a NodeIds,
    table_options: TableOptions,
    notices: Vec<String>,
}

impl Reader<'_> {
    fn note(&mut self, name: &str, notices: Vec<String>) {
        self.notices.extend(notices.iter().map(|notice| format!("{name}: {notice}")));
    }

    fn table(&mut self, name: &str, input: Input<Incoming>) -> Fallible<NodeTable> {
        let loaded = match input {
            Input::File(path) => io::read_table(path, self.ids, &self.table_options),
            Input::Memory(table) => io::join_table(table.0?, name, self.ids, &self.table_options),
        }?;
        self.note(name, loaded.notices);
        Ok(loaded.table)
    }

    fn labels(&mut self, name: &str, (input, options): LabelInput) -> Fallible<Labels> {
        let options: LabelOptions = from_json(&options)?;
        let loaded = match input {
            Input::File(path) => io::read_labels(path, self.ids, &options),
            Input::Memory(csv) => io::parse_labels(&csv[..], name, self.ids, &options),
        }?;
        self.note(name, loaded.notices);
        Ok(loaded.labels)
    }

    fn pairs(&self, input: Input<Vec<[String; 2]>>) -> Fallible<Vec<[u32; 2]>> {
        let node = |id: &String| {
            let unknown = || Failure::value(format!("pairs: {id:?} is not a node of the graph"));
            self.ids.index_of(id).ok_or_else(unknown)
        };
        match input {
            Input::File(path) => Ok(io::read_pairs(path, self.ids)?),
            Input::Memory(pairs) => pairs.iter().map(|[u, v]| Ok([node(u)?, node(v)?])).collect(),
        }
    }
}

impl Attachments {
    fn attach(self, to: &Dataset) -> Fallible<Dataset> {
        let table_options = from_json(&self.table_options)?;
        let mut read = Reader { ids: to.graph.ids(), table_options, notices: to.notices.clone() };
        let embeddings = self.embeddings.into_iter();
        let embeddings =
            embeddings.map(|(name, input)| Ok((name.clone(), read.table(&name, input)?)));
        Ok(Dataset {
            embeddings: embeddings.collect::<Fallible<_>>()?,
            feature_table: self
                .feature_table
                .map(|it| read.table("feature_table", it))
                .transpose()?,
            labels: self.labels.map(|it| read.labels("labels", it)).transpose()?,
            communities: self.communities.map(|it| read.labels("communities", it)).transpose()?,
            pairs: self.pairs.map(|it| read.pairs(it)).transpose()?,
            notices: read.notices,
            ..to.clone()
        })
    }
}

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
        work: impl FnOnce(&Runner, &mut Session) -> Fallible<T> + Send + 'static,
    ) -> Fallible<T> {
        let Self { dispatcher, cache, build } = self;
        let (mut relay, remote) = dispatcher.map(Relay::new).unzip();
        let serve = || relay.iter_mut().try_for_each(Relay::serve);
        call.run_serving(serve, move |monitor| {
            let mut session = Session::default();
            (session.monitor, session.build) = (monitor, Some(build));
            let mut runner = session.runner(cache.as_deref())?;
            if let Some(remote) = &remote {
                runner.executor = remote;
            }
            work(&runner, &mut session)
        })
    }
}

/// The JSON results of one graph, then its features and its embeddings by name.
type Finished = (String, Option<Outgoing>, Vec<(String, Outgoing)>);

fn finish(plan: Plan, mut comparison: Comparison, graph: Option<&NodeIds>) -> Finished {
    let outgoing = |table| Outgoing::new(table, graph);
    let features = comparison.features.take().map(outgoing);
    let entries = comparison.ranking.iter_mut();
    let vectors = entries.filter_map(|it| Some((it.name.clone(), outgoing(it.vectors.take()?))));
    let vectors = vectors.collect();
    (json!(Results::new(plan, vec![comparison])).to_string(), features, vectors)
}

/// The JSON of the plan whose every choice is the default.
#[pyfunction]
pub fn default_plan() -> String {
    json!(Plan::default()).to_string()
}

/// Runs the JSON `plan` on `graph`.
#[pyfunction]
pub fn compare(
    graph: &Graph,
    attachments: Attachments,
    plan: &str,
    placement: Placement,
    call: Call,
) -> Fallible<Finished> {
    let (graph, plan): (_, Plan) = (graph.0.clone(), from_json(plan)?);
    placement.run(&call, move |runner, _| {
        let comparison = runner.compare(&attachments.attach(&graph)?, &plan)?;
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
    let plan = match &path {
        Some(path) => Plan::read(path),
        None => Plan::from_json(text.unwrap_or_default()),
    }?;
    plan.validate()?;
    placement.run(&call, move |runner, session| {
        let Results { plan, comparisons, .. } =
            commands::run_plan(plan, path.as_deref(), output.as_deref(), runner, session)?;
        let own_plan =
            |files: &pipeline::GraphFiles| Plan { graphs: vec![files.clone()], ..plan.clone() };
        let each = plan.graphs.iter().map(own_plan).zip(comparisons);
        Ok(each.map(|(plan, comparison)| finish(plan, comparison, None)).collect())
    })
}

/// The JSON `results` of one graph as `html`, `markdown`, `psi` or terminal text, or only its
/// `winner`, or its `notices` as JSON.
#[pyfunction]
pub fn render(results: &str, form: &str) -> Fallible<String> {
    let results: Results = from_json(results)?;
    let comparison = &results.comparisons[0];
    Ok(match form {
        "html" => report::html(&results)?,
        "markdown" => report::markdown(comparison),
        "psi" => report::psi_table(comparison),
        "notices" => json!(report::notices(comparison)).to_string(),
        "winner" => comparison.winner().map(|entry| entry.name.clone()).unwrap_or_default(),
        _ => report::terminal(comparison),
    })
}

/// Fills `folder` as the command line does.
#[pyfunction]
pub fn save_results(
    results: &str,
    features: Option<Incoming>,
    mut embeddings: HashMap<String, Incoming>,
    folder: PathBuf,
    call: Call,
) -> Fallible<()> {
    let mut results: Results = from_json(results)?;
    let comparison = &mut results.comparisons[0];
    comparison.features = features.map(|table| table.0).transpose()?;
    for entry in &mut comparison.ranking {
        entry.vectors = embeddings.remove(&entry.name).map(|table| table.0).transpose()?;
    }
    call.run(move |_| Ok(commands::write_results(results, &folder)?))
}
