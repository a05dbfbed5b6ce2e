//! A graph with everything that comes with it, and the files that it is read from.

use std::path::{Path, PathBuf};

use nodelens_graph_core::{
    Argument, ArgumentValue, Dataset, Graph, HeldOut, LinkSplit, Message, Origin, Parameter,
};
use nodelens_graph_io::{self as io, GraphOptions, LabelKind, LabelOptions, TableOptions};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The files of an exported link split: the training graph, then the edges and non-edges for
/// validation and for testing.
pub const SPLIT_FILES: [&str; 5] = [
    "train.csv",
    "validation-edges.csv",
    "validation-non-edges.csv",
    "test-edges.csv",
    "test-non-edges.csv",
];

/// Where a [`Dataset`] is read from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GraphFiles {
    /// The graph.
    pub path: PathBuf,
    /// Its name in results. The default is the file's.
    pub name: Option<String>,
    /// How to read it.
    pub options: GraphOptions,
    /// See [`Dataset::labels`].
    pub labels: Option<LabelFile>,
    /// See [`Dataset::embeddings`].
    pub embeddings: Vec<PathBuf>,
    /// See [`Dataset::feature_table`].
    pub feature_table: Option<PathBuf>,
    /// How to read the embeddings and the feature table.
    pub table_options: TableOptions,
    /// See [`Dataset::pairs`].
    pub pairs: Option<PathBuf>,
    /// See [`Dataset::communities`].
    pub communities: Option<LabelFile>,
    /// A folder that holds the [`SPLIT_FILES`].
    pub split: Option<PathBuf>,
}

/// A file of labels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LabelFile {
    /// The file.
    pub path: PathBuf,
    /// How to read it.
    #[serde(default)]
    pub options: LabelOptions,
}

impl GraphFiles {
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let labels = self.labels.iter_mut().chain(&mut self.communities).map(|file| &mut file.path);
        let optional = [&mut self.feature_table, &mut self.pairs, &mut self.split];
        [&mut self.path]
            .into_iter()
            .chain(labels)
            .chain(&mut self.embeddings)
            .chain(optional.into_iter().flatten())
    }

    /// Every file that [`load`](Self::load) reads.
    pub fn paths(&self) -> Vec<PathBuf> {
        let split = self.split.iter().flat_map(|folder| SPLIT_FILES.map(|file| folder.join(file)));
        let mut files = Self { split: None, ..self.clone() };
        files.paths_mut().map(std::mem::take).chain(split).collect()
    }

    /// What each embedding is called: its file's name, or its path if another has that name too.
    pub fn embedding_names(&self) -> Vec<String> {
        let name = |path: &PathBuf| {
            let namesakes = self.embeddings.iter().filter(|other| stem(other) == stem(path));
            if namesakes.count() == 1 { stem(path) } else { path.display().to_string() }
        };
        self.embeddings.iter().map(name).collect()
    }

    /// Reads all the files.
    pub fn load(&self) -> Result<Dataset, Error> {
        if self.path.as_os_str().is_empty() {
            return Err(Error::usage(r#"each graph of a plan needs a "path""#));
        }
        let io::LoadedGraph { graph, summary, mut notices, times, .. } =
            io::read_graph(&self.path, &self.options)?;
        let ids = graph.ids();
        let mut note = |path: &Path, new: Vec<String>| {
            notices.extend(new.into_iter().map(|notice| format!("{}: {notice}", path.display())));
        };

        let mut read_labels = |path: &Path, options: &LabelOptions| {
            let loaded = io::read_labels(path, ids, options)?;
            note(path, loaded.notices);
            Ok::<_, Error>(loaded.labels)
        };
        let labels =
            self.labels.as_ref().map(|file| read_labels(&file.path, &file.options)).transpose()?;
        let communities = self.communities.as_ref().map(|file| {
            read_labels(
                &file.path,
                &LabelOptions { kind: LabelKind::Classes, ..file.options.clone() },
            )
        });
        let communities = communities.transpose()?;

        let mut read_table = |path: &Path| {
            let loaded = io::read_table(path, ids, &self.table_options)?;
            note(path, loaded.notices);
            Ok::<_, Error>(loaded.table)
        };
        let feature_table = self.feature_table.as_deref().map(&mut read_table).transpose()?;
        let embeddings = self.embedding_names().into_iter().zip(&self.embeddings);
        let embeddings = embeddings.map(|(name, path)| Ok((name, read_table(path)?)));

        Ok(Dataset {
            embeddings: embeddings.collect::<Result<_, Error>>()?,
            pairs: self
                .pairs
                .as_ref()
                .map(|path| io::read_pairs(path, ids, self.options.encoding))
                .transpose()?,
            link_split: self
                .split
                .as_deref()
                .map(|folder| read_split(folder, &graph))
                .transpose()?,
            origin: Some(self.origin()),
            summary: Some(summary.into()),
            notices: notices.into_iter().map(Message::from).collect(),
            labels,
            feature_table,
            communities,
            times,
            ..Dataset::new(self.name.clone().unwrap_or_else(|| stem(&self.path)), graph.clone())
        })
    }

    fn origin(&self) -> Origin {
        let (defaults, options) =
            (serde_json::json!(GraphOptions::default()), serde_json::json!(self.options));
        let changed = Parameter::ALL.iter().filter(|it| options[it.name()] != defaults[it.name()]);
        let argument = |&parameter: &Parameter| {
            let value = &options[parameter.name()];
            let value = value.as_str().map_or(ArgumentValue::Switch(true), Into::into);
            Argument { parameter, value: Some(value) }
        };
        Origin { path: self.path.display().to_string(), arguments: changed.map(argument).collect() }
    }
}

/// A file's name without its extension, or without both of `.csv.gz`.
fn stem(path: &Path) -> String {
    let is_packed = path.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz"));
    let path = if is_packed { path.with_extension("") } else { path.to_owned() };
    // KONECT puts the name last, as in `out.ego-facebook`.
    let name = path.file_stem().filter(|&stem| stem != "out").or(path.file_name());
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn read_split(folder: &Path, graph: &Graph) -> Result<LinkSplit, Error> {
    let [train, held_out @ ..] = SPLIT_FILES.map(|file| folder.join(file));
    let options = GraphOptions { directed: graph.is_directed(), ..GraphOptions::default() };
    let train = io::read_graph(train, &options)?.graph;
    if train.ids() != graph.ids()
        || !train.edges().all(|edge| graph.has_edge(edge.source, edge.target))
    {
        return Err(Error::in_file(folder)("this split was made from another graph"));
    }
    let read = |files: &[PathBuf]| {
        let [edges, non_edges] =
            [0, 1].map(|at| io::read_pairs(&files[at], graph.ids(), options.encoding));
        Ok::<_, Error>(HeldOut { edges: edges?, non_edges: non_edges? })
    };
    let validation = read(&held_out[..2])?;
    Ok(LinkSplit { train, validation, test: read(&held_out[2..])?, notices: Vec::new() })
}
