//! The flags that say how files are read.

use std::path::PathBuf;

use clap::Args;
use nodelens_graph_core::Dataset;
use nodelens_graph_io::{
    Column, Encoding, Format, GraphFiles, GraphOptions, Header, InputOptions, Inputs, LabelKind,
    MissingLabel, Separator, WeightKind, Weights,
};

use super::Session;
use crate::Error;

/// A graph file, and how to read it.
#[derive(Debug, Clone, Default, Args)]
#[command(about = None, long_about = None)]
pub struct GraphFlags {
    /// An edge list as text or Parquet, a folder of its parts, or a graph in one of the --format formats; - is standard input
    pub graph: PathBuf,
    /// What is known about the nodes: a row per node, rows of id,attribute[,value], a Matrix Market file, or the graph's own file; may be repeated
    #[arg(long, help_heading = "Attributes", value_name = "FILE")]
    pub attributes: Vec<PathBuf>,
    /// Columns of the edge list, such as a signed rating, to sum up for each node as attributes
    #[arg(long, help_heading = "Attributes", value_name = "A,B", value_delimiter = ',')]
    pub edge_attributes: Vec<Column>,
    /// Columns of the attributes to leave out
    #[arg(long, help_heading = "Attributes", value_name = "A,B", value_delimiter = ',')]
    pub ignore_columns: Vec<Column>,
    /// The column of the attributes that holds a readable name, to show beside each id; no method reads it
    #[arg(long, help_heading = "Attributes", value_name = "COLUMN")]
    pub names: Option<Column>,
    /// Keep the direction of edges
    #[arg(long, help_heading = "Reading")]
    pub directed: bool,
    /// The column of weights, by name or by position from 1, or none
    #[arg(long, help_heading = "Reading", value_name = "COLUMN", default_value_t)]
    pub weights: Weights,
    /// What the weights are: strength or distance. A length, distance, cost or duration is told by its name
    #[arg(long, help_heading = "Reading", value_name = "KIND", default_value_t)]
    pub weight_kind: WeightKind,
    /// The sources and the targets are two kinds of node, such as users and films
    #[arg(long, help_heading = "Reading")]
    pub two_sided: bool,
    /// The sources and the targets are one set of nodes, whatever their columns are called
    #[arg(long, help_heading = "Reading", conflicts_with = "two_sided")]
    pub one_sided: bool,
    /// Your own split: a column of train, validation and test, in the labels or the edge list
    #[arg(long, help_heading = "Reading", value_name = "COLUMN")]
    pub split_column: Option<Column>,
    /// Keep the graph's ids as written: 8.0 is not 8, and the attribute `name` names no node
    #[arg(long, help_heading = "Reading")]
    pub literal_ids: bool,
    /// The graph's format: edgelist, adjlist, mtx, konect, graphml, gml, pajek, sif, json or parquet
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
    /// What separates the graph's fields: tab, semicolon, comma, bar, space or colons
    #[arg(long, help_heading = "Reading", default_value_t)]
    pub separator: Separator,
    /// The encoding of files that have no byte-order mark, such as windows-1252
    #[arg(long, help_heading = "Reading", default_value_t)]
    pub encoding: Encoding,
    /// The column of node ids in labels and attributes or, without those, in tables [default: id or node, else the first]
    #[arg(long, help_heading = "Reading", value_name = "COLUMN")]
    pub id_column: Option<Column>,
    /// Whether the first row of tables and labels names their columns: yes or no
    #[arg(long, help_heading = "Reading", value_name = "HEADER", default_value_t)]
    pub table_header: Header,
}

impl GraphFlags {
    /// The files of the graph and its attributes.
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
            weight_kind: self.weight_kind,
            two_sided: self.two_sided,
            one_sided: self.one_sided,
            edge_attributes: self.edge_attributes.clone(),
            split_column: None,
            literal_ids: self.literal_ids,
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
            ignore_columns: self.ignore_columns.clone(),
            names: self.names.clone(),
            split_column: self.split_column.clone(),
            drop_unknown: labels.drop_unknown,
        };
        let inputs =
            Inputs { attributes: self.attributes.clone(), labels: labels.labels, ..inputs };
        GraphFiles::new(&self.graph, options, inputs, &input_options)
    }

    /// The paths of [`files`](Self::files), which no output may overwrite.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.files().paths()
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
