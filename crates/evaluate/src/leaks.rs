//! Finds the label itself among the columns that are meant to predict it.
//!
//! A column is the label if it is one under other names: a code for each class, an indicator of
//! each class, or the numbers on another scale.

use std::collections::BTreeMap;

use nodelens_graph_core::{
    AttributeValues, Attributes, Classes, LabelValues, Labels, NodeTable, SparseAttributes,
};
use nodelens_numerics::stats;

use crate::Error;
use crate::error::check_labels;

/// A match counts if luck would give it, in any of the columns, less often than this.
const COINCIDENCE: f64 = 1e-4;
/// Numbers whose ranks correlate this much differ by no more than rounding.
const SAME: f64 = 1.0 - 1e-5;

/// Fails if a column of `table` is the label. `name` says what the table is, for the message.
pub fn check_table(table: &NodeTable, name: &str, labels: &Labels) -> Result<(), Error> {
    check_labels(labels, table.ids().len())?;
    let mut search = Search::new(labels, name, table.columns().len());
    for (column, values) in table.columns().iter().zip(table.values().columns()) {
        search.check(column, |node| Some(values[node as usize]))?;
    }
    Ok(())
}

/// Fails if one of the `attributes` of so many `nodes` is the label.
pub fn check_attributes(
    attributes: &Attributes,
    nodes: usize,
    labels: &Labels,
) -> Result<(), Error> {
    check_labels(labels, nodes)?;
    let sparse_columns = attributes.sparse.as_ref().map_or(0, |sparse| sparse.names.len());
    let mut search = Search::new(labels, "the attributes", attributes.dense.len() + sparse_columns);
    for attribute in &attributes.dense {
        search.check(&attribute.name, |node| match &attribute.values {
            AttributeValues::Numbers(numbers) => {
                Some(numbers[node as usize]).filter(|it| !it.is_nan())
            }
            AttributeValues::Categories { of_node, .. } => of_node[node as usize].map(f64::from),
        })?;
    }
    attributes.sparse.iter().try_for_each(|sparse| search.check_sparse(sparse))
}

struct Search<'a> {
    labels: &'a Labels,
    table: &'a str,
    /// The information that a match must hold, in nats.
    least_evidence: f64,
    /// For each class that has one, the column that marks its members.
    indicators: BTreeMap<u32, String>,
}

impl<'a> Search<'a> {
    fn new(labels: &'a Labels, table: &'a str, columns: usize) -> Self {
        let least_evidence = (columns as f64 / COINCIDENCE).ln();
        Self { labels, table, least_evidence, indicators: BTreeMap::new() }
    }

    /// Checks one column, on the labelled nodes that have a `value`.
    fn check(&mut self, column: &str, value: impl Fn(u32) -> Option<f64>) -> Result<(), Error> {
        let cells = self.labels.nodes.iter().enumerate();
        let cells = cells.filter_map(|(at, &node)| Some((at, value(node)?)));
        let leaking = match &self.labels.values {
            LabelValues::Numbers(numbers) => {
                let (labels, values) = cells.map(|(at, value)| (numbers[at], value)).unzip();
                self.is_rescaled(labels, values).then(|| vec![column.to_owned()])
            }
            LabelValues::Classes(classes) if self.is_code(classes, cells.clone()) => {
                Some(vec![column.to_owned()])
            }
            LabelValues::Classes(classes) => {
                let marked = self.marked_class(classes, cells);
                self.indicators.extend(marked.map(|class| (class, column.to_owned())));
                // With one class to a node, the last class needs no column of its own.
                let needed = classes.names.len()
                    - usize::from(marked.is_some() && !classes.is_multi_label());
                (self.indicators.len() >= needed)
                    .then(|| self.indicators.values().cloned().collect())
            }
        };
        let (table, labels) = (self.table.to_owned(), self.labels.name.clone());
        leaking.map_or(Ok(()), |columns| Err(Error::LabelInInput { columns, table, labels }))
    }

    /// Checks only the columns whose entries lie on all nodes, on one class, or on all but one.
    fn check_sparse(&mut self, sparse: &SparseAttributes) -> Result<(), Error> {
        let entries = |node: u32| sparse.offsets[node as usize]..sparse.offsets[node as usize + 1];
        // A sum of hashes stands for a set of nodes.
        let sum = |sum: &mut u64, node: u32| {
            *sum = sum.wrapping_add(nodelens_numerics::random::mix(node.into()));
        };
        let mut supports = vec![0; sparse.names.len()];
        let (mut all, mut by_label) = (0, BTreeMap::<u64, u64>::new());
        for (at, &node) in self.labels.nodes.iter().enumerate() {
            entries(node)
                .for_each(|entry| sum(&mut supports[sparse.columns[entry] as usize], node));
            sum(&mut all, node);
            let mut add = |label: u64| sum(by_label.entry(label).or_default(), node);
            match &self.labels.values {
                LabelValues::Numbers(numbers) => add(u64::from(numbers[at] == 0.0)),
                LabelValues::Classes(classes) => {
                    classes.of_node[at].iter().for_each(|&it| add(it.into()))
                }
            }
        }
        let could_be_label = |support: u64| {
            support == all
                || by_label.values().any(|&own| support == own || support == all.wrapping_sub(own))
        };
        for (column, name) in
            (0..).zip(&sparse.names).filter(|&(at, _)| could_be_label(supports[at as usize]))
        {
            self.check(name, |node| {
                let found = sparse.columns[entries(node)].binary_search(&column);
                Some(found.map_or(0.0, |at| sparse.values[entries(node).start + at].into()))
            })?;
        }
        Ok(())
    }

    /// Whether groups of these `sizes` are too much for luck to have matched.
    fn is_beyond_luck(&self, sizes: impl Iterator<Item = usize> + Clone) -> bool {
        let all = sizes.clone().sum::<usize>() as f64;
        // The first node of a group matches by definition.
        let evidence = sizes.map(|size| (size.max(1) - 1) as f64 * (all / size.max(1) as f64).ln());
        evidence.sum::<f64>() >= self.least_evidence
    }

    /// Whether the values rise or fall with the labels throughout, as under any change of scale.
    fn is_rescaled(&self, labels: Vec<f64>, values: Vec<f64>) -> bool {
        let correlates = |nodes: usize, least: f64| {
            stats::spearman(&labels[..nodes], &values[..nodes]).map(|r| r.abs() >= least)
        };
        // Most columns fail on a few nodes, which saves sorting all.
        labels.len() as f64 >= self.least_evidence
            && correlates(labels.len().min(200), 0.9) != Some(false)
            && correlates(labels.len(), SAME) == Some(true)
    }

    /// Whether each class has a value of its own. Past two classes these must be whole numbers or
    /// evenly spaced, as a structural embedding may well give each exact role one value.
    fn is_code(&self, classes: &Classes, cells: impl Iterator<Item = (usize, f64)>) -> bool {
        let mut codes = BTreeMap::<&[u32], (f64, usize)>::new();
        for (at, value) in cells {
            let (code, size) = codes.entry(&classes.of_node[at]).or_insert((value, 0));
            if *code != value {
                return false;
            }
            *size += 1;
        }
        let mut values: Vec<f64> = codes.values().map(|&(code, _)| code).collect();
        values.sort_by(f64::total_cmp);
        let gaps: Vec<f64> = values.array_windows().map(|[a, b]| b - a).collect();
        let is_even = gaps.iter().all(|gap| (gap / gaps[0] - 1.0).abs() < 1e-3);
        gaps.iter().all(|&gap| gap > 0.0)
            && (is_even || values.iter().all(|value| value.fract() == 0.0))
            && self.is_beyond_luck(codes.values().map(|&(_, size)| size))
    }

    /// The class whose members have one value, while all other nodes have another.
    fn marked_class(
        &self,
        classes: &Classes,
        cells: impl Iterator<Item = (usize, f64)>,
    ) -> Option<u32> {
        let mut groups: Vec<(f64, Vec<usize>)> = Vec::new();
        for (at, value) in cells {
            match groups.iter().position(|group| group.0 == value) {
                Some(group) => groups[group].1.push(at),
                None if groups.len() < 2 => groups.push((value, vec![at])),
                None => return None,
            }
        }
        let [(_, one), (_, other)] = &groups[..] else { return None };
        let marked = [(one, other), (other, one)].into_iter().find_map(|(members, others)| {
            classes.of_node[members[0]].iter().copied().find(|class| {
                let has = |&at: &usize| classes.of_node[at].contains(class);
                members.iter().all(has) && !others.iter().any(has)
            })
        });
        // A rare class proves little alone, but every class has to be marked.
        marked.filter(|_| (one.len() + other.len()) as f64 >= self.least_evidence)
    }
}
