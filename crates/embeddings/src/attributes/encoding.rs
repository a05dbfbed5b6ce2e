//! Turns attributes of any kind into a matrix, the same way on every graph.

use foldhash::{HashMap, HashSet};
use ndarray::Array2;
use nodelens_graph_core::{Attribute, AttributeValues, Attributes, message};
use nodelens_numerics::sparse_rows::SparseRows;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ByName;
use super::columns::{ColumnMeaning, DenseColumn, EncodedColumn, Recipe};
use super::words::{Vocabulary, dense_words};
use crate::Error;

/// An attribute with more categories than this gets sparse columns.
const MOST_DENSE_CATEGORIES: usize = 8;

/// How attributes become numbers. It is fitted once, can be saved, and matches attributes by name.
///
/// | attribute | dense columns | sparse columns |
/// |---|---|---|
/// | a number | its value with the tails drawn in, and whether it is missing | |
/// | up to 8 categories | one for each, and whether it is missing | |
/// | more categories | how common the node's own is | one for each that two nodes share |
/// | sparse ones, or over 32 columns of mostly zeros | how many the node has | TF-IDF, for each that two nodes share |
///
/// Columns that are the same for every node are left out.
///
/// ```
/// use nodelens_embeddings::AttributeEncoding;
/// use nodelens_graph_core::{Attribute, AttributeValues, Attributes};
///
/// let values = AttributeValues::Numbers(vec![31.0, f64::NAN, 58.0]);
/// let attributes = Attributes { dense: vec![Attribute { name: "age".into(), values }], sparse: None };
/// let encoding = AttributeEncoding::fit(&attributes, 3)?;
/// let names = Vec::from_iter(encoding.dense_columns().iter().map(ToString::to_string));
/// assert_eq!(names, ["age", "age is missing"]);
/// assert_eq!(encoding.encode(&attributes, 3)?.dense.dim(), (3, 2));
/// # Ok::<(), nodelens_embeddings::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AttributeEncoding {
    dense: Vec<DenseColumn>,
    vocabulary: Vocabulary,
    /// The attributes that have many categories, with those that get a sparse column.
    categories: Vec<(String, Vec<String>)>,
}

/// Attributes as numbers, with a row per node.
#[derive(Debug, Clone, PartialEq)]
pub struct EncodedAttributes {
    /// Standardised columns, which [`AttributeEncoding::dense_columns`] describes.
    pub dense: Array2<f32>,
    /// Columns of mostly zeros, which [`AttributeEncoding::sparse_columns`] describes.
    pub sparse: SparseRows,
}

impl AttributeEncoding {
    /// Fits to the attributes of so many `nodes`.
    pub fn fit(attributes: &Attributes, nodes: usize) -> Result<Self, Error> {
        check_rows(attributes, nodes)?;
        let (by_name, words) = (ByName::of(attributes), dense_words(attributes));
        let vocabulary = Vocabulary::fit(attributes, &words, nodes);
        let counts = row_lengths(&vocabulary.rows(attributes, &by_name, nodes)?);
        let words = HashSet::from_iter(words.iter().map(|&(name, _)| name));
        let others = attributes.dense.par_iter().filter(|it| !words.contains(it.name.as_str()));
        let fit = |recipe: Recipe| {
            let values = recipe.values(&by_name, &counts);
            values.map(|values| DenseColumn::fit(recipe, values)).transpose()
        };
        let recipes =
            Vec::from_par_iter(others.flat_map_iter(recipes).chain([Recipe::SparseCount]));
        let shared = |recipe: &Recipe| match recipe {
            Recipe::CategorySize { attribute, sizes } if !sizes.is_empty() => {
                Some((attribute.clone(), sizes.keys().cloned().collect()))
            }
            _ => None,
        };
        let categories = recipes.iter().filter_map(shared).collect();
        let dense = recipes.into_par_iter().filter_map(fit).collect::<Result<_, _>>()?;
        Ok(Self { dense, vocabulary, categories })
    }

    /// Encodes the attributes of so many `nodes`. Every dense attribute that gave a column must be
    /// there. Other attributes, and new categories and words, are passed over.
    pub fn encode(
        &self,
        attributes: &Attributes,
        nodes: usize,
    ) -> Result<EncodedAttributes, Error> {
        check_rows(attributes, nodes)?;
        let by_name = ByName::of(attributes);
        let words = self.vocabulary.rows(attributes, &by_name, nodes)?;
        let counts = row_lengths(&words);
        let column = |column: &DenseColumn| -> Result<Vec<f32>, Error> {
            let values = column.recipe.values(&by_name, &counts)?;
            Ok(values.into_iter().map(|value| column.standardized(value)).collect())
        };
        // Collected in order, so that the first error does not depend on the threads.
        let columns = Vec::from_par_iter(self.dense.par_iter().map(column));
        let columns = columns.into_iter().collect::<Result<Vec<_>, _>>()?;
        let dense = Array2::from_shape_fn((nodes, columns.len()), |(node, at)| columns[at][node]);

        let (mut width, mut categories) = (self.vocabulary.0.len(), Vec::new());
        for (attribute, names) in &self.categories {
            let positions =
                HashMap::from_iter(names.iter().map(String::as_str).zip(width as u32..));
            categories.push(by_name.categories(attribute, |name| positions.get(name).copied())?);
            width += names.len();
        }
        if categories.is_empty() {
            return Ok(EncodedAttributes { dense, sparse: words });
        }
        let mut sparse = SparseRows::new(width);
        for node in 0..nodes {
            let own = categories.iter().filter_map(|positions| positions[node].flatten());
            sparse.push_row(words.row(node).chain(own.map(|position| (position, 1.0))));
        }
        Ok(EncodedAttributes { dense, sparse })
    }

    /// What each column of [`EncodedAttributes::dense`] stands for.
    pub fn dense_columns(&self) -> Vec<EncodedColumn> {
        self.dense.iter().map(|column| column.recipe.describe()).collect()
    }

    /// What each column of [`EncodedAttributes::sparse`] stands for.
    pub fn sparse_columns(&self) -> Vec<EncodedColumn> {
        let column = |name: &str, meaning| EncodedColumn { attribute: name.to_owned(), meaning };
        let words = self.vocabulary.0.iter().map(|word| column(&word.name, ColumnMeaning::Value));
        let categories = self.categories.iter().flat_map(|(attribute, names)| {
            names.iter().map(move |name| column(attribute, ColumnMeaning::Category(name.clone())))
        });
        words.chain(categories).collect()
    }

    /// Whether no attribute tells any nodes apart, so that there are no columns.
    pub fn is_empty(&self) -> bool {
        self.dense.is_empty() && self.vocabulary.0.is_empty() && self.categories.is_empty()
    }
}

/// The dense columns that an attribute may give.
fn recipes(Attribute { name, values }: &Attribute) -> Vec<Recipe> {
    let missing = Recipe::Missing { attribute: name.clone() };
    let (names, of_node) = match values {
        AttributeValues::Numbers(values) => {
            return Recipe::number(name, values).into_iter().chain([missing]).collect();
        }
        AttributeValues::Categories { names, of_node } => (names, of_node),
    };
    if names.len() <= MOST_DENSE_CATEGORIES {
        let flag = |category: &String| Recipe::Category {
            attribute: name.clone(),
            category: category.clone(),
        };
        return names.iter().map(flag).chain([missing]).collect();
    }
    let mut sizes = vec![0; names.len()];
    of_node.iter().flatten().for_each(|&category| sizes[category as usize] += 1);
    let sizes = names.iter().cloned().zip(sizes).filter(|&(_, size)| size > 1).collect();
    vec![Recipe::CategorySize { attribute: name.clone(), sizes }]
}

fn row_lengths(matrix: &SparseRows) -> Vec<usize> {
    (0..matrix.shape().0).map(|row| matrix.row(row).len()).collect()
}

fn check_rows(attributes: &Attributes, nodes: usize) -> Result<(), Error> {
    let dense = attributes.dense.iter().map(|attribute| match &attribute.values {
        AttributeValues::Numbers(values) => values.len(),
        AttributeValues::Categories { of_node, .. } => of_node.len(),
    });
    let sparse = attributes.sparse.iter().map(|sparse| sparse.offsets.len().saturating_sub(1));
    match dense.chain(sparse).find(|&rows| rows != nodes) {
        Some(rows) => Err(Error::Attributes(message!(
            "the attributes have {rows} rows, but the graph has {nodes} nodes"
        ))),
        None => Ok(()),
    }
}
