//! What comes with a graph: embeddings, features, labels and pairs, from files or from memory.

use std::path::PathBuf;

use nodelens::graph::{Labels, NodeIds, NodeTable};
use nodelens::io::{self, LabelOptions, TableOptions};
use nodelens::pipeline::Dataset;
use pyo3::prelude::*;

use crate::error::{Failure, Fallible, from_json};
use crate::table::Incoming;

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
    notices: Vec<nodelens::graph::Message>,
}

impl Reader<'_> {
    fn note(&mut self, name: &str, notices: Vec<String>) {
        self.notices.extend(notices.iter().map(|notice| format!("{name}: {notice}").into()));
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
            Input::File(path) => Ok(io::read_pairs(path, self.ids, self.table_options.encoding)?),
            Input::Memory(pairs) => pairs.iter().map(|[u, v]| Ok([node(u)?, node(v)?])).collect(),
        }
    }
}

impl Attachments {
    pub fn attach(self, to: &Dataset) -> Fallible<Dataset> {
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
