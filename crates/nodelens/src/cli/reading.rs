//! The flags that say how files are read.

use std::path::PathBuf;

use clap::Args;
use nodelens_graph_core::Dataset;
use nodelens_graph_io::{
    Column, Encoding, Format, GraphFiles, GraphOptions, Header, InputOptions, Inputs, LabelKind,
    MissingLabel, Separator, Weights,
};

use super::Session;
use crate::Error;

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
    /// The column of node ids in labels or, without labels, in tables [default: id or node, else the first]
    #[arg(long, help_heading = "Reading", value_name = "COLUMN")]
    pub id_column: Option<Column>,
    /// Whether the first row of tables and labels names their columns: yes or no
    #[arg(long, help_heading = "Reading", value_name = "HEADER", default_value_t)]
    pub table_header: Header,
}

impl GraphFlags {
    /// The files of the graph alone.
    pub(super) fn files(&self) -> GraphFiles {
        self.files_with(Inputs::default(), &TableFlags::default(), None)
    }

    /// The files of the graph, its `labels` and its other `inputs`.
    pub(super) fn files_with(
        &self,
        inputs: Inputs<PathBuf>,
        tables: &TableFlags,
        labels: Option<&LabelFlags>,
    ) -> GraphFiles {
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
        let labels = labels.cloned().unwrap_or_default();
        let input_options = InputOptions {
            id_column: self.id_column.clone(),
            table_header: self.table_header,
            encoding: self.encoding,
            allow_missing: tables.allow_missing,
            label_column: labels.label_column,
            label_kind: labels.label_kind,
            missing_label: labels.missing_label,
            split_column: None,
            drop_unknown: labels.drop_unknown,
        };
        let inputs = Inputs { labels: labels.labels, ..inputs };
        GraphFiles::new(&self.graph, options, inputs, &input_options)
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
    /// Score only the nodes that every table has
    #[arg(long, help_heading = "Reading")]
    pub allow_missing: bool,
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
    /// What the labels are: classes, numbers, or multi-label for a row per class of a node
    #[arg(long, help_heading = "Reading", value_name = "KIND", default_value_t)]
    pub label_kind: LabelKind,
    /// The value that means "no label", such as -1, or none
    #[arg(
        long,
        help_heading = "Reading",
        value_name = "VALUE",
        default_value_t,
        allow_negative_numbers = true
    )]
    pub missing_label: MissingLabel,
    /// Skip the labels of nodes that the graph does not have
    #[arg(long, help_heading = "Reading", requires = "labels")]
    pub drop_unknown: bool,
}

impl LabelFlags {
    /// These flags for a task that needs labels of one `kind`. A row per class is still classes.
    pub(super) fn of_kind(&self, kind: LabelKind) -> Self {
        let label_kind = match (kind, self.label_kind) {
            (LabelKind::Classes, LabelKind::MultiLabel) => LabelKind::MultiLabel,
            _ => kind,
        };
        Self { label_kind, ..self.clone() }
    }
}
