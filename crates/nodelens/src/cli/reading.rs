//! The flags that say how files are read.

use std::path::PathBuf;

use clap::Args;
use nodelens_graph_core::Dataset;
use nodelens_graph_io::{
    Column, Encoding, Format, GraphOptions, Header, LabelKind, LabelOptions, Separator,
    TableOptions, Weights,
};

use super::Session;
use crate::{Error, GraphFiles, LabelFile};

/// A graph file, and how to read it.
#[derive(Debug, Clone, Default, Args)]
#[command(about = None, long_about = None)]
pub struct GraphFlags {
    /// An edge list, or a Matrix Market, KONECT, GraphML, GML, Pajek or adjacency-list file; - is standard input
    pub graph: PathBuf,
    /// Keep the direction of edges
    #[arg(long, help_heading = "Reading")]
    pub directed: bool,
    /// The column of weights, by name or by position from 1, or none
    #[arg(long, help_heading = "Reading", value_name = "COLUMN", default_value_t)]
    pub weights: Weights,
    /// The graph's format: edgelist, adjlist, mtx, konect, graphml, gml or pajek
    #[arg(long, help_heading = "Reading", default_value_t)]
    pub format: Format,
    /// The column of sources
    #[arg(long, help_heading = "Reading", value_name = "COLUMN")]
    pub source: Option<Column>,
    /// The column of targets
    #[arg(long, help_heading = "Reading", value_name = "COLUMN")]
    pub target: Option<Column>,
    /// The column of edge times, by which link prediction then splits
    #[arg(long, help_heading = "Reading", value_name = "COLUMN")]
    pub time: Option<Column>,
    /// Whether the graph's first row names its columns: yes or no
    #[arg(long, help_heading = "Reading", default_value_t)]
    pub header: Header,
    /// What separates the graph's fields: tab, semicolon, comma, bar or space
    #[arg(long, help_heading = "Reading", default_value_t)]
    pub separator: Separator,
    /// The encoding of files that have no byte-order mark, such as windows-1252
    #[arg(long, help_heading = "Reading", default_value_t)]
    pub encoding: Encoding,
}

impl GraphFlags {
    pub(super) fn files(&self) -> GraphFiles {
        let options = GraphOptions {
            directed: self.directed,
            weights: self.weights.clone(),
            format: self.format,
            source: self.source.clone(),
            target: self.target.clone(),
            time: self.time.clone(),
            header: self.header,
            separator: self.separator,
            encoding: self.encoding,
        };
        GraphFiles { path: self.graph.clone(), options, ..GraphFiles::default() }
    }

    /// Reads the graph, and says what was understood.
    pub(super) fn read(&self, session: &mut Session) -> Result<Dataset, Error> {
        let dataset = session.read(|| self.files().load())?;
        session.tell_of(&dataset);
        Ok(dataset)
    }
}

/// How to read embeddings and tables of features.
#[derive(Debug, Clone, Default, Args)]
#[command(about = None, long_about = None)]
pub struct TableFlags {
    /// The column of node ids in labels or, without labels, in tables [default: id or node, else the first]
    #[arg(long, help_heading = "Reading", value_name = "COLUMN")]
    pub id_column: Option<Column>,
    /// Whether the first row of tables and labels names their columns: yes or no
    #[arg(long, help_heading = "Reading", value_name = "HEADER", default_value_t)]
    pub table_header: Header,
    /// Score only the nodes that every table has
    #[arg(long, help_heading = "Reading")]
    pub allow_missing: bool,
}

impl TableFlags {
    /// The files of `graph`, with its `embeddings` and `labels`.
    pub(super) fn files(
        &self,
        graph: &GraphFlags,
        embeddings: &[PathBuf],
        labels: Option<&LabelFlags>,
    ) -> GraphFiles {
        let Self { id_column, table_header: header, allow_missing } = self.clone();
        let encoding = graph.encoding;
        let labels = labels.cloned().and_then(
            |LabelFlags { labels, label_column, label_kind: kind, drop_unknown }| {
                let id_column = id_column.clone();
                let options =
                    LabelOptions { id_column, label_column, drop_unknown, kind, header, encoding };
                Some(LabelFile { path: labels?, options })
            },
        );
        let id_column = id_column.filter(|_| labels.is_none());
        let table_options = TableOptions { id_column, allow_missing, header, encoding };
        GraphFiles { labels, embeddings: embeddings.to_vec(), table_options, ..graph.files() }
    }
}

/// A file of labels, and how to read it.
#[derive(Debug, Clone, Default, Args)]
#[command(about = None, long_about = None)]
pub struct LabelFlags {
    /// Classes or numbers to predict, for some or all nodes
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// The column of labels
    #[arg(long, help_heading = "Reading", value_name = "COLUMN", requires = "labels")]
    pub label_column: Option<Column>,
    /// What the labels are: classes or numbers. In `evaluate` the task decides
    #[arg(long, help_heading = "Reading", value_name = "KIND", default_value_t)]
    pub label_kind: LabelKind,
    /// Skip the labels of nodes that the graph does not have
    #[arg(long, help_heading = "Reading", requires = "labels")]
    pub drop_unknown: bool,
}
