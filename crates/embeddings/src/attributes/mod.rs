//! Node attributes as numbers, and the methods that embed them.

mod columns;
mod encoding;
mod methods;
mod reduction;
#[cfg(test)]
mod tests;
mod words;

pub use columns::{ColumnMeaning, EncodedColumn};
pub use encoding::{AttributeEncoding, EncodedAttributes};
pub use methods::{AttributeModel, AttributesAlone, Hops, S2gc};
pub(crate) use reduction::Reduced;

use foldhash::HashMap;
use nodelens_graph_core::{AttributeValues, Attributes, Parameter, message};

use crate::Error;

/// The dense attributes, by name.
struct ByName<'a>(HashMap<&'a str, &'a AttributeValues>);

impl<'a> ByName<'a> {
    fn of(attributes: &'a Attributes) -> Self {
        Self(attributes.dense.iter().map(|it| (it.name.as_str(), &it.values)).collect())
    }

    fn get(&self, name: &str) -> Result<&'a AttributeValues, Error> {
        self.0.get(name).copied().ok_or_else(|| missing(&format!("the attribute {name:?}")))
    }

    fn numbers(&self, name: &str) -> Result<&'a [f64], Error> {
        match self.get(name)? {
            AttributeValues::Numbers(values) => Ok(values),
            AttributeValues::Categories { .. } => Err(other_kind(name, "numbers", "categories")),
        }
    }

    /// For each node, what `value` makes of the name of its category, or `None` for a gap.
    fn categories<T: Copy>(
        &self,
        name: &str,
        value: impl Fn(&str) -> T,
    ) -> Result<Vec<Option<T>>, Error> {
        match self.get(name)? {
            AttributeValues::Categories { names, of_node } => {
                let values = Vec::from_iter(names.iter().map(|name| value(name)));
                Ok(of_node.iter().map(|category| category.map(|at| values[at as usize])).collect())
            }
            AttributeValues::Numbers(values) if values.iter().all(|it| it.is_nan()) => {
                Ok(vec![None; values.len()])
            }
            AttributeValues::Numbers(_) => Err(other_kind(name, "categories", "numbers")),
        }
    }
}

fn missing(what: &str) -> Error {
    Error::Attributes(message!(
        "the model was trained with {what}; add that to ",
        Parameter::Attributes
    ))
}

fn other_kind(name: &str, then: &str, now: &str) -> Error {
    Error::Attributes(message!(
        "the attribute {name:?} held {then} when the model was trained, but now holds {now}"
    ))
}
