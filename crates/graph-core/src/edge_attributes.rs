//! What is known about the edges, and its summaries for each node.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Attribute, AttributeValues, Attributes, Graph};

/// A column of categories is summed up by the shares of at most this many: its commonest.
const MAX_CATEGORIES: usize = 16;

/// Columns of an edge list. Rows that merged into one edge are still apart here.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EdgeAttributes {
    /// The source and the target of each row, as nodes of the graph.
    pub ends: Vec<[u32; 2]>,
    /// The columns, each with a value for every row.
    pub columns: Vec<Attribute>,
}

type Statistic = (&'static str, fn(&[f64]) -> f64);

const STATISTICS: [Statistic; 4] = [
    ("mean", mean),
    ("total", |sorted| sorted.iter().fold(0.0, |sum, value| sum + value)),
    ("lowest", |sorted| sorted.first().copied().unwrap_or(f64::NAN)),
    ("highest", |sorted| sorted.last().copied().unwrap_or(f64::NAN)),
];
const NEGATIVE_SHARE: Statistic = ("share of negative", |sorted| {
    sorted.partition_point(|&value| value < 0.0) as f64 / sorted.len() as f64
});

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl EdgeAttributes {
    /// `attributes`, with the summaries among them taken over the edges of `train` alone.
    pub fn within(&self, train: &Graph, mut attributes: Arc<Attributes>) -> Arc<Attributes> {
        for summary in self.summarize(train) {
            let dense = &mut Arc::make_mut(&mut attributes).dense;
            if let Some(column) = dense.iter_mut().find(|column| column.name == summary.name) {
                *column = summary;
            }
        }
        attributes
    }

    /// Node attributes, from the rows that are edges of `graph`.
    ///
    /// Numbers give their mean, total, lowest and highest, and signed ones the share below 0.
    /// Categories give their shares. A directed graph has each for incoming and outgoing edges.
    /// The columns do not depend on which edges `graph` has.
    pub fn summarize(&self, graph: &Graph) -> Vec<Attribute> {
        let is_edge = Vec::from_iter(self.ends.iter().map(|&[u, v]| graph.has_edge(u, v)));
        let ways: &[(&str, &[usize])] =
            if graph.is_directed() { &[(" in", &[1]), (" out", &[0])] } else { &[("", &[0, 1])] };
        let mut summaries = Vec::new();
        let mut add = |name: &str, value_of: &dyn Fn(usize) -> f64, statistics: &[Statistic]| {
            for &(way, ends) in ways {
                let mut of_node = vec![Vec::new(); graph.node_count()];
                for row in (0..self.ends.len()).filter(|&row| is_edge[row]) {
                    let value = Some(value_of(row)).filter(|value| !value.is_nan());
                    ends.iter()
                        .for_each(|&end| of_node[self.ends[row][end] as usize].extend(value));
                }
                // Sorting also keeps the order of the rows out of the sums.
                of_node.iter_mut().for_each(|values| values.sort_unstable_by(f64::total_cmp));
                summaries.extend(statistics.iter().map(|(word, statistic)| {
                    let values = of_node.iter().map(|own| statistic(own).clamp(f64::MIN, f64::MAX));
                    let values = AttributeValues::Numbers(values.collect());
                    Attribute { name: format!("{word} {name}{way}"), values }
                }));
            }
        };
        for Attribute { name, values } in &self.columns {
            match values {
                AttributeValues::Numbers(numbers) => {
                    let is_signed = numbers.iter().any(|&number| number < 0.0);
                    let statistics =
                        STATISTICS.into_iter().chain(is_signed.then_some(NEGATIVE_SHARE));
                    add(name, &|row| numbers[row], &Vec::from_iter(statistics));
                }
                AttributeValues::Categories { names, of_node: of_row } => {
                    for category in commonest(of_row, names.len()) {
                        let is_it = |row: usize| {
                            of_row[row].map_or(f64::NAN, |own| (own == category).into())
                        };
                        let name = format!("{name}={}", names[category as usize]);
                        add(&name, &is_it, &[("share of", mean)]);
                    }
                }
            }
        }
        summaries
    }
}

fn commonest(of_row: &[Option<u32>], categories: usize) -> Vec<u32> {
    let mut counts = vec![0_usize; categories];
    of_row.iter().flatten().for_each(|&category| counts[category as usize] += 1);
    let mut order = Vec::from_iter(0..categories as u32);
    order.sort_by_key(|&category| std::cmp::Reverse(counts[category as usize]));
    order.truncate(MAX_CATEGORIES);
    order
}
