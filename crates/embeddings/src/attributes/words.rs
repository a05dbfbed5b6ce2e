//! Attributes that most nodes lack, such as words, weighted by TF-IDF.

use foldhash::HashMap;
use nodelens_graph_core::{AttributeValues, Attributes};
use nodelens_numerics::sparse_rows::SparseRows;
use serde::{Deserialize, Serialize};

use super::{ByName, missing};
use crate::Error;

/// A table with at least so many columns of mostly zeros is a bag of words that was saved dense.
const FEWEST_DENSE_WORDS: usize = 33;

/// The words that at least two nodes have.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Vocabulary(pub Vec<Word>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Word {
    pub name: String,
    /// Its inverse document frequency.
    weight: f32,
    /// Whether it is a column of the dense attributes.
    is_dense: bool,
}

/// The dense columns that are treated as words, with their names.
pub(super) fn dense_words(attributes: &Attributes) -> Vec<(&str, &[f64])> {
    let words = attributes.dense.iter().filter_map(|attribute| match &attribute.values {
        AttributeValues::Numbers(values) => {
            let is_word =
                !values.iter().any(|&value| value < 0.0) && 2 * holders(values) <= values.len();
            is_word.then_some((attribute.name.as_str(), &values[..]))
        }
        AttributeValues::Categories { .. } => None,
    });
    let words = Vec::from_iter(words);
    let entries: usize = words.iter().map(|(_, values)| holders(values)).sum();
    let cells: usize = words.iter().map(|(_, values)| values.len()).sum();
    if words.len() >= FEWEST_DENSE_WORDS && 5 * entries <= cells { words } else { Vec::new() }
}

fn holders(values: &[f64]) -> usize {
    values.iter().filter(|&&value| value > 0.0).count()
}

impl Vocabulary {
    pub fn fit(attributes: &Attributes, dense_words: &[(&str, &[f64])], nodes: usize) -> Self {
        let word = |name: &str, holders: usize, is_dense| {
            let weight = ((1.0 + nodes as f32) / (1.0 + holders as f32)).ln() + 1.0;
            (holders > 1).then(|| Word { name: name.to_owned(), weight, is_dense })
        };
        let mut words = Vec::new();
        if let Some(sparse) = &attributes.sparse {
            let mut counts = vec![0; sparse.names.len()];
            sparse.columns.iter().for_each(|&column| counts[column as usize] += 1);
            words.extend(
                sparse
                    .names
                    .iter()
                    .zip(counts)
                    .filter_map(|(name, count)| word(name, count, false)),
            );
        }
        words.extend(
            dense_words.iter().filter_map(|(name, values)| word(name, holders(values), true)),
        );
        Self(words)
    }

    /// A row of length 1 for each node that has a known word.
    pub fn rows(
        &self,
        attributes: &Attributes,
        by_name: &ByName,
        nodes: usize,
    ) -> Result<SparseRows, Error> {
        let mut by_word = SparseRows::new(nodes);
        for word in &self.0 {
            let values = if word.is_dense { by_name.numbers(&word.name)? } else { &[] };
            let entries = (0..).zip(values).filter(|&(_, value)| value.abs() > 0.0);
            by_word.push_row(entries.map(|(node, &value)| (node, value.clamp(-1e30, 1e30) as f32)));
        }
        let from_dense = by_word.transposed();

        let sparse_words = self.0.iter().zip(0u32..).filter(|(word, _)| !word.is_dense);
        let positions = HashMap::from_iter(sparse_words.map(|(word, at)| (word.name.as_str(), at)));
        let names = attributes.sparse.iter().flat_map(|sparse| &sparse.names);
        let known = Vec::from_iter(names.map(|name| positions.get(name.as_str()).copied()));
        if let Some(word) = self.0.iter().find(|word| !word.is_dense)
            && known.iter().all(Option::is_none)
        {
            return Err(missing(&format!("sparse attributes such as {:?}", word.name)));
        }

        let (mut rows, mut row) = (SparseRows::new(self.0.len()), Vec::new());
        for node in 0..nodes {
            if let Some(sparse) = &attributes.sparse {
                let entry =
                    |at: usize| Some((known[sparse.columns[at] as usize]?, sparse.values[at]));
                row.extend((sparse.offsets[node]..sparse.offsets[node + 1]).filter_map(entry));
            }
            row.extend(from_dense.row(node));
            row.sort_unstable_by_key(|&(word, _)| word);
            for (word, value) in &mut row {
                *value = value.asinh() * self.0[*word as usize].weight;
            }
            let length = row.iter().map(|&(_, value)| f64::from(value).powi(2)).sum::<f64>().sqrt();
            rows.push_row(
                row.drain(..)
                    .map(|(word, value)| (word, (f64::from(value) / length.max(1e-300)) as f32)),
            );
        }
        Ok(rows)
    }
}
