//! Public graphs by name: where they come from, and how to read them.
//!
//! A dataset is a folder of its name. It is looked for in `NODELENS_DATA`, then in the user's
//! cache, and is then downloaded into that cache.

mod catalog;
mod download;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nodelens::graph::Monitor;
use nodelens::io::{Column, LabelKind, LabelOptions, read_graph};
use nodelens::{GraphFiles, LabelFile};

pub use catalog::CATALOG;

/// A published graph.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// Its name, which is also that of its folder.
    pub name: &'a str,
    /// Who made it.
    pub credit: &'a str,
    /// Its nodes.
    pub nodes: usize,
    /// Its pairs of joined nodes, without loops.
    pub edges: usize,
    /// The file of its edges.
    pub graph: File<'a>,
    /// Its usual classes.
    pub labels: Option<Labels<'a>>,
}

/// One file of a dataset.
#[derive(Debug, Clone, Copy)]
pub struct File<'a> {
    /// Its name, to which a packed copy adds `.gz`.
    pub name: &'a str,
    /// Where it is published.
    pub origin: Origin<'a>,
    /// Its SHA-256, if that of the publisher's own bytes is known.
    pub sha256: Option<&'a str>,
}

/// Where a file is published.
#[derive(Debug, Clone, Copy)]
pub enum Origin<'a> {
    /// The URL of the file, or of a zip archive that holds it.
    Url(&'a str),
    /// What a person has to do, because it is published in a form that nodelens does not read.
    Manual(&'a str),
}

/// The classes of a dataset's nodes.
#[derive(Debug, Clone, Copy)]
pub struct Labels<'a> {
    /// Their file.
    pub file: File<'a>,
    /// The columns of the ids and of the classes, if the file has others too.
    pub columns: Option<[&'a str; 2]>,
}

/// The dataset of the [`CATALOG`] that is called `name`.
pub fn named(name: &str) -> Result<&'static Source<'static>> {
    CATALOG.iter().find(|source| source.name == name).with_context(|| {
        let known = Vec::from_iter(CATALOG.iter().map(|source| source.name)).join(", ");
        format!("there is no dataset {name:?}; choose from {known}")
    })
}

/// The checked files of the dataset `name`, which are downloaded if they are not here yet.
pub fn files(name: &str, monitor: &Monitor) -> Result<GraphFiles> {
    Store::from_environment()?.files(named(name)?, monitor)
}

/// The folders in which datasets are kept.
#[derive(Debug, Clone)]
pub struct Store {
    /// A folder that is searched first, and never written to.
    pub data: Option<PathBuf>,
    /// The folder that downloads go to.
    pub cache: PathBuf,
    /// How long a server may stay silent.
    pub timeout: Duration,
}

impl Store {
    /// `NODELENS_DATA`, and `nodelens/data` in the user's cache.
    pub fn from_environment() -> Result<Self> {
        let cache = dirs::cache_dir().context("this user has no cache folder; set HOME")?;
        Ok(Self {
            data: std::env::var_os("NODELENS_DATA").filter(|it| !it.is_empty()).map(PathBuf::from),
            cache: cache.join("nodelens").join("data"),
            timeout: Duration::from_secs(30),
        })
    }

    /// Fails, and says where to get `source` and where to put it, unless it is here already.
    pub fn require(&self, source: &Source) -> Result<()> {
        source.files().try_for_each(|file| {
            self.find(source, file).map(drop).with_context(|| self.advice(source, file))
        })
    }

    /// The files of `source`, which is read as undirected and checked against its counts.
    ///
    /// Labels that only a person can fetch are left out if they are not here.
    pub fn files(&self, source: &Source, monitor: &Monitor) -> Result<GraphFiles> {
        let path = self.fetch(source, &source.graph, monitor)?;
        let mut files = GraphFiles { path, name: Some(source.name.into()), ..Default::default() };
        let graph = read_graph(&files.path, &files.options)?.graph;
        let (nodes, edges) = (graph.node_count(), graph.edge_count());
        ensure!(
            (nodes, edges) == (source.nodes, source.edges),
            "{} has {nodes} nodes and {edges} edges, but {} has {} and {}; delete or replace the file",
            files.path.display(),
            source.name,
            source.nodes,
            source.edges
        );
        if let Some(Labels { file, columns }) = &source.labels
            && (matches!(file.origin, Origin::Url(_)) || self.find(source, file).is_some())
        {
            let [id_column, label_column] =
                [0, 1].map(|at| columns.map(|names| Column::Name(names[at].into())));
            let kind = LabelKind::Classes;
            let options = LabelOptions { id_column, label_column, kind, ..Default::default() };
            files.labels = Some(LabelFile { path: self.fetch(source, file, monitor)?, options });
        }
        Ok(files)
    }

    fn find(&self, source: &Source, file: &File) -> Option<PathBuf> {
        let copies = |root: &PathBuf| {
            ["", ".gz"].map(|suffix| root.join(source.name).join(format!("{}{suffix}", file.name)))
        };
        self.data.iter().chain([&self.cache]).flat_map(copies).find(|path| path.is_file())
    }

    fn fetch(&self, source: &Source, file: &File, monitor: &Monitor) -> Result<PathBuf> {
        if let (None, Origin::Url(url)) = (self.find(source, file), file.origin) {
            download::save(url, source, &self.cache.join(source.name), self.timeout, monitor)
                .with_context(|| self.advice(source, file))?;
        }
        self.find(source, file).with_context(|| self.advice(source, file))
    }

    fn advice(&self, source: &Source, file: &File) -> String {
        let (Origin::Url(origin) | Origin::Manual(origin)) = file.origin;
        let root = self.data.as_ref().unwrap_or(&self.cache);
        format!(
            "{} ({}) is missing: get {} from {origin} and put it in {}",
            source.name,
            source.credit,
            file.name,
            root.join(source.name).display()
        )
    }
}

impl<'a> Source<'a> {
    fn files(&self) -> impl Iterator<Item = &File<'a>> {
        [&self.graph].into_iter().chain(self.labels.as_ref().map(|labels| &labels.file))
    }
}
