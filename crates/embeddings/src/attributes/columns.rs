//! The dense columns that attributes turn into.

use std::collections::BTreeMap;
use std::fmt;

use nodelens_graph_core::AttributeValues;
use nodelens_numerics::stats;
use serde::{Deserialize, Serialize};

use super::ByName;
use crate::Error;

/// What a column of [`EncodedAttributes`](super::EncodedAttributes) stands for.
///
/// As text it reads `age`, `age is missing`, `city = Oslo` or `how common its city is`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EncodedColumn {
    /// The name of the attribute. It is empty for [`ColumnMeaning::SparseCount`].
    pub attribute: String,
    /// What the column says about it.
    pub meaning: ColumnMeaning,
}

/// What a column says about an attribute. A larger number always means more of that.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ColumnMeaning {
    /// Its value.
    Value,
    /// That the node has no value.
    Missing,
    /// That the node is in this category.
    Category(String),
    /// How many nodes are in the node's category.
    CategorySize,
    /// How many sparse attributes the node has.
    SparseCount,
}

impl fmt::Display for EncodedColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attribute = &self.attribute;
        match &self.meaning {
            ColumnMeaning::Value => f.write_str(attribute),
            ColumnMeaning::Missing => write!(f, "{attribute} is missing"),
            ColumnMeaning::Category(category) => write!(f, "{attribute} = {category}"),
            ColumnMeaning::CategorySize => write!(f, "how common its {attribute} is"),
            ColumnMeaning::SparseCount => f.write_str("number of attributes"),
        }
    }
}

/// How one dense column is computed, before it is standardised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Recipe {
    /// `asinh((value − median) / spread)`: straight among usual values, and a logarithm far out.
    Number {
        attribute: String,
        median: f64,
        spread: f64,
    },
    Missing {
        attribute: String,
    },
    Category {
        attribute: String,
        category: String,
    },
    /// The logarithm of the category's size. Those that are not listed have one node.
    CategorySize {
        attribute: String,
        sizes: BTreeMap<String, usize>,
    },
    SparseCount,
}

impl Recipe {
    /// The recipe for these numbers, unless they are all the same.
    pub fn number(attribute: &str, values: &[f64]) -> Option<Self> {
        let middle = |mut values: Vec<f64>| {
            let half = values.len() / 2;
            (!values.is_empty()).then(|| *values.select_nth_unstable_by(half, f64::total_cmp).1)
        };
        let present = values.iter().filter(|value| !value.is_nan());
        let median = middle(present.clone().copied().collect())?;
        let distances = present.map(|value| (value - median).abs()).filter(|&it| it > 0.0);
        // Two standard deviations, if the values are normal.
        let spread = (3.0 * middle(distances.collect())?).min(f64::MAX);
        Some(Self::Number { attribute: attribute.to_owned(), median, spread })
    }

    /// The column, with NaN for gaps. `sparse_counts` are each node's sparse attributes.
    pub fn values(&self, attributes: &ByName, sparse_counts: &[usize]) -> Result<Vec<f64>, Error> {
        let or_zero =
            |values: Vec<Option<f64>>| values.into_iter().map(|it| it.unwrap_or(0.0)).collect();
        Ok(match self {
            Self::Number { attribute, median, spread } => {
                let squashed =
                    |value: &f64| ((value - median) / spread).clamp(-1e100, 1e100).asinh();
                attributes.numbers(attribute)?.iter().map(squashed).collect()
            }
            Self::Missing { attribute } => match attributes.get(attribute)? {
                AttributeValues::Numbers(values) => {
                    values.iter().map(|it| it.is_nan().into()).collect()
                }
                AttributeValues::Categories { of_node, .. } => {
                    of_node.iter().map(|it| it.is_none().into()).collect()
                }
            },
            Self::Category { attribute, category } => {
                or_zero(attributes.categories(attribute, |name| f64::from(name == category))?)
            }
            Self::CategorySize { attribute, sizes } => {
                let log_size = |name: &str| (*sizes.get(name).unwrap_or(&1) as f64).ln_1p();
                or_zero(attributes.categories(attribute, log_size)?)
            }
            Self::SparseCount => {
                sparse_counts.iter().map(|&count| (count as f64).ln_1p()).collect()
            }
        })
    }

    pub fn describe(&self) -> EncodedColumn {
        let (attribute, meaning) = match self {
            Self::Number { attribute, .. } => (attribute.as_str(), ColumnMeaning::Value),
            Self::Missing { attribute } => (attribute.as_str(), ColumnMeaning::Missing),
            Self::Category { attribute, category } => {
                (attribute.as_str(), ColumnMeaning::Category(category.clone()))
            }
            Self::CategorySize { attribute, .. } => {
                (attribute.as_str(), ColumnMeaning::CategorySize)
            }
            Self::SparseCount => ("", ColumnMeaning::SparseCount),
        };
        EncodedColumn { attribute: attribute.to_owned(), meaning }
    }
}

/// A recipe, with what standardises its values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct DenseColumn {
    pub recipe: Recipe,
    mean: f64,
    deviation: f64,
}

impl DenseColumn {
    /// Fits to the recipe's `values`, unless they are all the same.
    pub fn fit(recipe: Recipe, mut values: Vec<f64>) -> Option<Self> {
        values.retain(|value| !value.is_nan());
        let (mean, deviation) = (stats::mean(&values), stats::standard_deviation(&values));
        // A flag that few nodes have would else make those nodes outliers.
        (deviation > 1e-9).then_some(Self { recipe, mean, deviation: deviation.max(0.1) })
    }

    /// A gap gets the mean.
    pub fn standardized(&self, value: f64) -> f32 {
        if value.is_nan() { 0.0 } else { ((value - self.mean) / self.deviation) as f32 }
    }
}
