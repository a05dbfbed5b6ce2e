//! What comes with a graph, and how it is joined to the graph's nodes.

use std::path::PathBuf;
use std::sync::Arc;

use nodelens_graph_core::{Dataset, Message, Parameter, message};
use serde::{Deserialize, Serialize};

use super::input::{Input, Opened, distinct_names};
use super::link_split;
use crate::attributes::{self, Collection, leave_out_labels, load_attributes};
use crate::error::Fault;
use crate::nodes::{self, Nodes};
use crate::options::changed_arguments;
use crate::wording::some_of;
use crate::{
    AttributeOptions, Column, Encoding, Error, Header, LabelKind, LabelOptions, MissingLabel,
    TableOptions,
};

/// The tables that come with a graph: as [`Input`]s, or as the paths of their files.
#[derive(Debug, Clone)]
pub struct Inputs<T = Input> {
    /// See [`Dataset::attributes`]. The columns of all the tables are taken.
    pub attributes: Vec<T>,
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
            attributes: Vec::new(),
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
    /// The column of ids in labels and communities, and in attributes that have one of that name.
    /// Without any of those it is that of the other tables.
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
    /// See [`AttributeOptions::ignore_columns`].
    pub ignore_columns: Vec<Column>,
    /// See [`AttributeOptions::names`].
    pub names: Option<Column>,
    /// The column of the split: in the labels, in the edges, or by one name in both.
    pub split_column: Option<Column>,
    /// See [`LabelOptions::drop_unknown`].
    pub drop_unknown: bool,
}

/// How to read each of the [`Inputs`].
pub(super) struct OptionsByInput {
    pub attributes: AttributeOptions,
    pub labels: LabelOptions,
    pub communities: LabelOptions,
    pub tables: TableOptions,
    pub encoding: Encoding,
    /// A column that the graph or the labels must have had.
    pub split_column: Option<Column>,
}

/// A column that is meant for the labels if there are any. Other tables may share its name.
pub(super) fn shared(column: &Option<Column>, has_labels: bool) -> Option<Column> {
    let is_name =
        |column: &Column| matches!(column, Column::Name(_)) && !nodes::is_row_number(column);
    column.clone().filter(|column| !has_labels || is_name(column))
}

impl InputOptions {
    pub(super) fn spread<T>(&self, inputs: &Inputs<T>) -> OptionsByInput {
        let Self { table_header: header, encoding, allow_missing, drop_unknown, .. } = *self;
        let id_column = self.id_column.clone();
        let keyed = LabelOptions { id_column, header, encoding, ..LabelOptions::default() };
        let has_labels = inputs.labels.is_some() || inputs.communities.is_some();
        let id_column =
            self.id_column.clone().filter(|_| !has_labels && inputs.attributes.is_empty());
        OptionsByInput {
            attributes: AttributeOptions {
                id_column: shared(&self.id_column, has_labels),
                ignore_columns: self.ignore_columns.clone(),
                names: self.names.clone(),
                table_header: header,
                encoding,
            },
            split_column: self.split_column.clone(),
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
        if let Some(column) = &options.split_column
            && dataset.node_split.is_none()
            && dataset.link_split.is_none()
        {
            let tables =
                if dataset.labels.is_some() { "the labels or the edges" } else { "the edges" };
            let message =
                message!(Parameter::SplitColumn.set_to(column), " names no column of {tables}");
            return Err(Fault::new(message).locate(dataset.name.as_ref(), ""));
        }
        attach_attributes(&mut dataset, self.attributes, &options.attributes)?;
        Ok(dataset)
    }
}

/// Adds the columns of `inputs` to the attributes, and takes the labels out of them.
fn attach_attributes(
    dataset: &mut Dataset,
    inputs: Vec<Input>,
    options: &AttributeOptions,
) -> Result<(), Error> {
    let has_inputs = !inputs.is_empty();
    if let Some(column) = options.names.as_ref().filter(|_| !has_inputs) {
        let message = message!(
            Parameter::Names.set_to(column),
            " asks for a column of the attributes; give their table with ",
            Parameter::Attributes
        );
        return Err(Fault::new(message).locate(dataset.name.as_ref(), ""));
    }
    if !has_inputs && (dataset.labels.is_none() || dataset.attributes.is_none()) {
        return Ok(());
    }
    let nodes = Nodes { ids: dataset.graph.ids(), sides: dataset.sides.as_ref() };
    let mut all =
        Collection::of(dataset.attributes.take().map(Arc::unwrap_or_clone).unwrap_or_default());
    let mut arguments = Vec::new();
    let last = inputs.len().saturating_sub(1);
    for (at, input) in inputs.into_iter().enumerate() {
        if let Input::File(path, _) = &input {
            arguments.push(Parameter::Attributes.set_to(&*path.to_string_lossy()));
        }
        let mut reader = Reader { notices: &mut dataset.notices };
        let must_name = at == last && all.names.is_none();
        all.append(reader.read(input, |it| load_attributes(it, nodes, options, must_name))?);
    }
    dataset.names = all.names.take().map(Arc::new).or(dataset.names.take());
    let leaks = dataset.labels.iter().flat_map(|labels| leave_out_labels(&mut all, labels));
    let leaks = Vec::from_iter(leaks);
    if !leaks.is_empty() {
        let names = some_of(&leaks);
        dataset.notices.push(message!("left out the attributes that repeat the labels ({names})"));
    }
    dataset.attributes = all.finish(nodes.ids.len());
    if let Some(attributes) = dataset.attributes.as_ref().filter(|_| has_inputs) {
        dataset.summary = Some(message!(dataset.summary(), "\n", attributes::describe(attributes)));
    }
    // Whoever embeds the graph again gives no labels, and must leave the same columns out.
    let mut options = AttributeOptions { encoding: Encoding::default(), ..options.clone() };
    options.ignore_columns.extend(leaks.into_iter().map(Column::Name));
    if let Some(origin) = &mut dataset.origin {
        origin.arguments.extend(arguments.into_iter().chain(changed_arguments(&options)));
    }
    Ok(())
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
