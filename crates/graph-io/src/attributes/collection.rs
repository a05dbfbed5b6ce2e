//! The attributes of several tables, brought together and kept free of the labels.

use std::collections::HashSet;
use std::sync::Arc;

use nodelens_graph_core::{
    Attribute, AttributeValues, Attributes, LabelValues, Labels, Message, NodeNames, message,
};

use super::sparse::{self, Entries};
use crate::text::{names, numbers};
use crate::wording::count;

/// A table with at least this many columns of numbers may be sparse, as a bag of words is.
const MIN_SPARSE_COLUMNS: usize = 100;
/// It is, if at most this share of its cells is not 0.
const MAX_SPARSE_DENSITY: f64 = 0.1;

/// Attributes on their way to [`Attributes`].
#[derive(Debug, Default)]
pub(crate) struct Collection {
    pub(super) dense: Vec<Attribute>,
    pub(super) sparse: Vec<Entries>,
    pub names: Option<NodeNames>,
}

impl Collection {
    pub fn of(Attributes { dense, sparse }: Attributes) -> Self {
        Self { dense, sparse: Vec::from_iter(sparse.map(Entries::of_sparse)), names: None }
    }

    /// Adds the columns of another table. A name that is taken gets a number.
    pub fn append(&mut self, other: Self) {
        let mut taken = HashSet::<String>::from_iter(self.dense.iter().map(|it| it.name.clone()));
        for Attribute { name, values } in other.dense {
            let numbered = (taken.len() + 1..).map(|number| format!("{name} ({number})"));
            let mut names = std::iter::once(name.clone()).chain(numbered);
            let name = names.find(|name| taken.insert(name.clone())).expect("numbers do not end");
            self.dense.push(Attribute { name, values });
        }
        self.sparse.extend(other.sparse);
        self.names = self.names.take().or(other.names);
    }

    /// Makes the columns of numbers sparse, if they are many and mostly 0. Only those are taken
    /// that have a value for every node that `has_row`.
    pub(super) fn thin_out(&mut self, has_row: impl Fn(usize) -> bool) {
        let nonzeros = |column: &Attribute| match &column.values {
            AttributeValues::Numbers(numbers) => {
                let given = numbers.iter().enumerate().filter(|&(node, _)| has_row(node));
                let is_whole = given.clone().all(|(_, number)| !number.is_nan());
                is_whole.then(|| {
                    given.clone().filter(|it| *it.1 != 0.0).count() as f64 / given.count() as f64
                })
            }
            AttributeValues::Categories { .. } => None,
        };
        // An age among words is still a dense column.
        let densities =
            Vec::from_iter(self.dense.iter().map(|it| nonzeros(it).filter(|&share| share < 0.9)));
        let (columns, total) =
            (densities.iter().flatten().count(), densities.iter().flatten().sum::<f64>());
        if columns < MIN_SPARSE_COLUMNS || total > MAX_SPARSE_DENSITY * columns as f64 {
            return;
        }
        let mut entries = Entries::default();
        for (column, density) in std::mem::take(&mut self.dense).into_iter().zip(densities) {
            let (Some(_), AttributeValues::Numbers(numbers)) = (density, &column.values) else {
                self.dense.push(column);
                continue;
            };
            for (&number, node) in numbers.iter().zip(0..).filter(|it| it.0.abs() > 0.0) {
                entries.push(node, entries.names.len() as u32, number);
            }
            entries.names.push(column.name);
        }
        self.sparse.push(entries);
    }

    /// The attributes of a graph with so many `nodes`, if there are any.
    pub fn finish(self, nodes: usize) -> Option<Arc<Attributes>> {
        let (dense, sparse) = (self.dense, sparse::compress(self.sparse, nodes));
        (!dense.is_empty() || sparse.is_some()).then(|| Arc::new(Attributes { dense, sparse }))
    }
}

/// A line for the summary.
pub(crate) fn describe(Attributes { dense, sparse }: &Attributes) -> Message {
    let numbers =
        dense.iter().filter(|it| matches!(it.values, AttributeValues::Numbers(_))).count();
    let kinds = [(numbers, "of numbers"), (dense.len() - numbers, "of categories")];
    let kinds = kinds.iter().filter(|kind| kind.0 > 0);
    let mut parts = Vec::from_iter(
        kinds.map(|(columns, kind)| format!("{} {kind}", count(*columns, "column"))),
    );
    parts.extend(sparse.iter().map(|sparse| {
        format!(
            "{} with {}",
            count(sparse.names.len(), "sparse column"),
            count(sparse.values.len(), "value")
        )
    }));
    message!("attributes: ", parts.join(", "))
}

/// Removes the columns that have the name of the `labels` or their values, and gives their names.
pub(crate) fn leave_out_labels(collection: &mut Collection, labels: &Labels) -> Vec<String> {
    let is_namesake = |name: &str| names::fold(name) == names::fold(&labels.name);
    let is_leak =
        |column: &mut Attribute| is_namesake(&column.name) || repeats(&column.values, labels);
    let mut names = Vec::from_iter(collection.dense.extract_if(.., is_leak).map(|it| it.name));
    // A column of lists became a sparse column `NAME=ITEM` for each item.
    let list_name = |block: &Entries| Some(block.names.first()?.split_once('=')?.0.to_owned());
    let is_leak = |block: &mut Entries| list_name(block).is_some_and(|name| is_namesake(&name));
    names.extend(collection.sparse.extract_if(.., is_leak).filter_map(|block| list_name(&block)));
    names
}

/// Whether every labelled node has its label as its value.
fn repeats(values: &AttributeValues, labels: &Labels) -> bool {
    let number = |text: &str| numbers::plain(text).or(numbers::truth(text).map(f64::from));
    labels.nodes.iter().map(|&node| node as usize).enumerate().all(|(at, node)| {
        let class = match &labels.values {
            LabelValues::Numbers(label) => {
                return matches!(values, AttributeValues::Numbers(own) if own[node] == label[at]);
            }
            LabelValues::Classes(classes) => &classes.names[classes.of_node[at][0] as usize],
        };
        match values {
            AttributeValues::Numbers(own) => number(class) == Some(own[node]),
            AttributeValues::Categories { names, of_node } => {
                of_node[node].is_some_and(|own| names[own as usize] == *class)
            }
        }
    })
}
