//! The files of a dataset, as a plan lists them.

use std::path::PathBuf;

use nodelens_graph_core::{Argument, Dataset, Origin, Parameter};
use serde::{Deserialize, Serialize};

use super::input::{distinct_names, stem};
use super::inputs::{OptionsByInput, shared};
use super::{Input, InputOptions, Inputs, SPLIT_FILES};
use crate::error::Fault;
use crate::options::changed_arguments;
use crate::{
    AttributeOptions, Error, GraphOptions, LabelKind, LabelOptions, TableOptions, read_graph,
};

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
    /// See [`Dataset::attributes`].
    pub attributes: Vec<PathBuf>,
    /// How to read the attributes.
    pub attribute_options: AttributeOptions,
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
    /// A graph and its `inputs`, each with the options that concern it.
    pub fn new(
        path: impl Into<PathBuf>,
        options: GraphOptions,
        inputs: Inputs<PathBuf>,
        input_options: &InputOptions,
    ) -> Self {
        let each = input_options.spread(&inputs);
        let split_column = shared(&input_options.split_column, inputs.labels.is_some());
        let Inputs { attributes, labels, embeddings, feature_table, communities, pairs, split } =
            inputs;
        Self {
            path: path.into(),
            name: None,
            options: GraphOptions { split_column, ..options },
            attributes,
            attribute_options: each.attributes,
            labels: labels.map(|path| LabelFile { path, options: each.labels }),
            communities: communities.map(|path| LabelFile { path, options: each.communities }),
            table_options: each.tables,
            embeddings,
            feature_table,
            pairs,
            split,
        }
    }

    /// Every path, so that a plan can resolve them against its own folder.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let labels = self.labels.iter_mut().chain(&mut self.communities).map(|file| &mut file.path);
        let optional = [&mut self.feature_table, &mut self.pairs, &mut self.split];
        [&mut self.path]
            .into_iter()
            .chain(&mut self.attributes)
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
        distinct_names(&self.inputs().embeddings)
    }

    /// Reads the graph alone.
    pub fn load_graph(&self) -> Result<Dataset, Error> {
        if self.path.as_os_str().is_empty() {
            return Err(Fault::new(r#"each graph needs a "path""#).locate("the plan".as_ref(), ""));
        }
        let name = self.name.clone().unwrap_or_else(|| stem(&self.path));
        let dataset = read_graph(&self.path, &self.options)?.into_dataset(name);
        // An embedding is made of the whole graph, whatever its split.
        let arguments =
            changed_arguments(&GraphOptions { split_column: None, ..self.options.clone() });
        let origin = Origin { path: self.path.display().to_string(), arguments };
        Ok(Dataset { origin: Some(origin), ..dataset })
    }

    /// The arguments that read the labels the same way again, if there are any.
    pub fn label_arguments(&self) -> Vec<Argument> {
        let Some(LabelFile { path, options }) = &self.labels else { return Vec::new() };
        let split_column = self.options.split_column.clone().or(options.split_column.clone());
        let mut arguments = vec![Parameter::Labels.set_to(&*path.display().to_string())];
        arguments.extend(changed_arguments(&LabelOptions { split_column, ..options.clone() }));
        // The graph's own header goes by that name.
        arguments.retain(|argument| argument.parameter != Parameter::Header);
        let kind = Some(options.kind).filter(|&kind| kind != LabelKind::default());
        arguments.extend(kind.map(|kind| Parameter::LabelKind.set_to(&*kind.to_string())));
        arguments
    }

    /// Reads all the files.
    pub fn load(&self) -> Result<Dataset, Error> {
        let options_of = |file: &Option<LabelFile>| {
            file.as_ref().map(|file| file.options.clone()).unwrap_or_default()
        };
        let options = OptionsByInput {
            attributes: self.attribute_options.clone(),
            split_column: self
                .options
                .split_column
                .clone()
                .or(options_of(&self.labels).split_column),
            labels: options_of(&self.labels),
            communities: options_of(&self.communities),
            tables: self.table_options.clone(),
            encoding: self.options.encoding,
        };
        self.inputs().attach_each(self.load_graph()?, &options)
    }

    fn inputs(&self) -> Inputs {
        let input = |path: &PathBuf| Input::from(path.clone());
        Inputs {
            attributes: self.attributes.iter().map(input).collect(),
            labels: self.labels.as_ref().map(|file| input(&file.path)),
            embeddings: self.embeddings.iter().map(input).collect(),
            feature_table: self.feature_table.as_ref().map(input),
            communities: self.communities.as_ref().map(|file| input(&file.path)),
            pairs: self.pairs.as_ref().map(input),
            split: self.split.clone(),
        }
    }
}
