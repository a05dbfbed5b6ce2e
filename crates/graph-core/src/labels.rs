//! What is known about some of a graph's nodes: their classes, or a number each.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// The target of a prediction task. It may cover only some nodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    /// What the labels are called, such as the name of their column.
    pub name: String,
    /// The labelled nodes, in increasing order.
    pub nodes: Vec<u32>,
    /// One entry per labelled node.
    pub values: LabelValues,
}

/// The two kinds of label.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum LabelValues {
    /// One or more classes per node.
    Classes(Classes),
    /// One finite number per node.
    Numbers(Vec<f64>),
}

/// Named classes, and their members.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Classes {
    /// The name of each class, in sorted order.
    pub names: Vec<String>,
    /// The classes of each labelled node: at least one index into `names`, in increasing order.
    pub of_node: Vec<Vec<u32>>,
}

impl Classes {
    /// Numbers the classes that each node is given by name.
    pub fn from_names<S: AsRef<str>>(of_node: &[impl AsRef<[S]>]) -> Self {
        let all = of_node.iter().flat_map(|names| names.as_ref()).map(S::as_ref);
        let names = Vec::from_iter(BTreeSet::from_iter(all));
        let index = |name: &S| names.partition_point(|&other| other < name.as_ref()) as u32;
        let indices = |own: &[S]| Vec::from_iter(BTreeSet::from_iter(own.iter().map(index)));
        Self {
            of_node: of_node.iter().map(|own| indices(own.as_ref())).collect(),
            names: names.iter().map(|&name| name.to_owned()).collect(),
        }
    }

    /// Whether any node has several classes.
    pub fn is_multi_label(&self) -> bool {
        self.of_node.iter().any(|classes| classes.len() > 1)
    }
}

impl Labels {
    /// The classes, if they are one to each labelled node.
    pub fn single_classes(&self) -> Option<&Classes> {
        match &self.values {
            LabelValues::Classes(classes) if !classes.is_multi_label() => Some(classes),
            _ => None,
        }
    }

    /// Labels that give node `i` the single class `classes[i]`.
    pub fn from_classes(name: &str, classes: &[impl AsRef<str>]) -> Self {
        let of_node: Vec<_> = classes.iter().map(std::slice::from_ref).collect();
        Self {
            name: name.to_owned(),
            nodes: (0..classes.len() as u32).collect(),
            values: LabelValues::Classes(Classes::from_names(&of_node)),
        }
    }
}
