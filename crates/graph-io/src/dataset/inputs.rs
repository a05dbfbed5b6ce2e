//! What comes with a graph, and how it is joined to the graph's nodes.

use std::path::PathBuf;

use nodelens_graph_core::{Dataset, Message, message};
use serde::{Deserialize, Serialize};

use super::input::{Input, Opened, distinct_names};
use super::link_split;
use crate::nodes::{self, Nodes};
use crate::{Column, Encoding, Error, Header, LabelKind, LabelOptions, MissingLabel, TableOptions};

/// The tables that come with a graph: as [`Input`]s, or as the paths of their files.
#[derive(Debug, Clone)]
pub struct Inputs<T = Input> {
    /// See [`Dataset::labels`].
    pub labels: Option<T>,
    /// See [`Dataset::embeddings`].
    pub embeddings: Vec<T>,
    /// See [`Dataset::feature_table`].
    pub feature_table: Option<T>,
    /// See [`Dataset::communities`].
    pub communities: Option<T>,
    /// See [`Dataset::pairs`].
    pub pairs: Option<T>,
    /// A folder that holds the [`SPLIT_FILES`](crate::SPLIT_FILES).
    pub split: Option<PathBuf>,
}

impl<T> Default for Inputs<T> {
    fn default() -> Self {
        Self {
            labels: None,
            embeddings: Vec::new(),
            feature_table: None,
            communities: None,
            pairs: None,
            split: None,
        }
    }
}

/// How to read all [`Inputs`], as a user says it: once, and by name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InputOptions {
    /// The column of ids in labels and communities or, without those, in the other tables.
    pub id_column: Option<Column>,
    /// Whether the first row of each text names its columns.
    pub table_header: Header,
    /// The encoding of files without a byte-order mark.
    pub encoding: Encoding,
    /// See [`TableOptions::allow_missing`].
    pub allow_missing: bool,
    /// See [`LabelOptions::label_column`].
    pub label_column: Option<Column>,
    /// See [`LabelOptions::kind`].
    pub label_kind: LabelKind,
    /// See [`LabelOptions::missing_label`].
    pub missing_label: MissingLabel,
    /// See [`LabelOptions::split_column`].
    pub split_column: Option<Column>,
    /// See [`LabelOptions::drop_unknown`].
    pub drop_unknown: bool,
}

/// How to read each of the [`Inputs`].
pub(super) struct OptionsByInput {
    pub labels: LabelOptions,
    pub communities: LabelOptions,
    pub tables: TableOptions,
    pub encoding: Encoding,
}

impl InputOptions {
    pub(super) fn spread<T>(&self, inputs: &Inputs<T>) -> OptionsByInput {
        let Self { table_header: header, encoding, allow_missing, drop_unknown, .. } = *self;
        let id_column = self.id_column.clone();
        let keyed = LabelOptions { id_column, header, encoding, ..LabelOptions::default() };
        let has_labels = inputs.labels.is_some() || inputs.communities.is_some();
        let id_column = self.id_column.clone().filter(|_| !has_labels);
        OptionsByInput {
            labels: LabelOptions {
                label_column: self.label_column.clone(),
                kind: self.label_kind,
                missing_label: self.missing_label.clone(),
                split_column: self.split_column.clone(),
                drop_unknown,
                ..keyed.clone()
            },
            communities: keyed,
            tables: TableOptions { id_column, allow_missing, header, encoding },
            encoding,
        }
    }
}

impl Inputs {
    /// Reads the inputs, and joins them to the graph of `dataset`. What it has stays, unless an
    /// input replaces it.
    pub fn attach(self, dataset: Dataset, options: &InputOptions) -> Result<Dataset, Error> {
        let options = options.spread(&self);
        self.attach_each(dataset, &options)
    }

    pub(super) fn attach_each(
        self,
        mut dataset: Dataset,
        options: &OptionsByInput,
    ) -> Result<Dataset, Error> {
        let nodes = Nodes { ids: dataset.graph.ids(), sides: dataset.sides.as_ref() };
        let mut reader = Reader { notices: &mut dataset.notices };
        let mut labels_of = |input: Input, options: &LabelOptions| {
            reader.read(input, |opened| {
                let loaded = nodes::load_labels(opened, nodes, options)?;
                Ok(((loaded.labels, loaded.split), loaded.notices))
            })
        };
        if let Some(input) = self.labels {
            let (labels, split) = labels_of(input, &options.labels)?;
            (dataset.labels, dataset.node_split) = (Some(labels), split);
        }
        if let Some(input) = self.communities {
            // Every node needs a community, so no name of one means "none".
            let (kind, missing_label) = (LabelKind::Classes, MissingLabel::None);
            let options = LabelOptions { kind, missing_label, ..options.communities.clone() };
            dataset.communities = Some(labels_of(input, &options)?.0);
        }
        let mut table_of = |input: Input| {
            reader.read(input, |opened| {
                let loaded = nodes::load_table(opened, Some(nodes), &options.tables)?;
                Ok((loaded.table, loaded.notices))
            })
        };
        if let Some(input) = self.feature_table {
            dataset.feature_table = Some(table_of(input)?);
        }
        for (name, input) in distinct_names(&self.embeddings).into_iter().zip(self.embeddings) {
            dataset.embeddings.push((name, table_of(input)?));
        }
        if let Some(input) = self.pairs {
            dataset.pairs = Some(nodes::load_pairs(input.open()?, nodes, options.encoding)?);
        }
        if let Some(folder) = self.split {
            dataset.link_split = Some(link_split::read(&folder, &dataset.graph, nodes)?);
        }
        Ok(dataset)
    }
}

/// Opens inputs, and keeps their notices under their names.
struct Reader<'a> {
    notices: &'a mut Vec<Message>,
}

impl Reader<'_> {
    fn read<T>(
        &mut self,
        input: Input,
        load: impl FnOnce(Opened) -> Result<(T, Vec<Message>), Error>,
    ) -> Result<T, Error> {
        let label = input.label();
        let (loaded, notices) = load(input.open()?)?;
        self.notices.extend(notices.into_iter().map(|notice| message!("{label}: ", notice)));
        Ok(loaded)
    }
}
