//! The labels and attributes that set a group of nodes apart.
//!
//! Every column is read as facts that a node has or lacks: a class, a category, a word, or a number
//! above or below the median. A fact is a trait if a group has it more often than chance explains.

use std::borrow::Cow;

use nodelens_graph_core::{AttributeValues, Dataset, LabelValues, SparseAttributes};
use nodelens_results::groups::Trait;
use rayon::prelude::*;

use crate::selection::{among, median};

const TRAITS: usize = 4;
/// The chance that any group of a graph gets a trait that is not real.
const ERROR_RATE: f64 = 0.05;
/// A group's share of a category, or of numbers on one side of the median, exceeds all nodes' by this.
const CATEGORY_LEAD: f64 = 0.05;
const NUMBER_LEAD: f64 = 0.25;

enum Column<'a> {
    /// NaN is a gap.
    Numbers(Cow<'a, [f64]>),
    Categories(&'a [String], &'a [Option<u32>]),
    /// The classes of each node. One without a label has none.
    Classes(&'a [String], Vec<&'a [u32]>),
    Sparse(&'a SparseAttributes),
}

/// The labels and then the attributes of a dataset, by name.
pub(crate) struct Traits<'a> {
    columns: Vec<(&'a str, Column<'a>)>,
    has_labels: bool,
    nodes: usize,
}

/// How many nodes have a value in a column, and how many of those have each fact.
struct Tally {
    known: usize,
    counts: Vec<u32>,
    met: Vec<u32>,
}

impl Tally {
    fn new(facts: usize) -> Self {
        Self { known: 0, counts: vec![0; facts], met: Vec::new() }
    }

    /// Counts the facts of `nodes` afresh.
    fn count<'a>(
        &mut self,
        nodes: impl Iterator<Item = u32>,
        of: impl Fn(usize) -> Option<&'a [u32]>,
    ) {
        self.known = 0;
        self.met.drain(..).for_each(|fact| self.counts[fact as usize] = 0);
        for facts in nodes.filter_map(|node| of(node as usize)) {
            self.known += 1;
            for &fact in facts {
                self.met.extend((self.counts[fact as usize] == 0).then_some(fact));
                self.counts[fact as usize] += 1;
            }
        }
    }

    fn share(&self, fact: u32) -> f64 {
        f64::from(self.counts[fact as usize]) / self.known as f64
    }
}

impl<'a> Traits<'a> {
    pub fn of(dataset: &'a Dataset) -> Self {
        let nodes = dataset.graph.node_count();
        let mut columns = Vec::from_iter(dataset.labels.iter().map(|labels| {
            let labelled = labels.nodes.iter().map(|&node| node as usize);
            let column = match &labels.values {
                LabelValues::Numbers(numbers) => {
                    let mut all = vec![f64::NAN; nodes];
                    labelled.zip(numbers).for_each(|(node, &number)| all[node] = number);
                    Column::Numbers(all.into())
                }
                LabelValues::Classes(classes) => {
                    let mut all = vec![&[][..]; nodes];
                    labelled.zip(&classes.of_node).for_each(|(node, own)| all[node] = own);
                    Column::Classes(&classes.names, all)
                }
            };
            (&*labels.name, column)
        }));
        if let Some(attributes) = &dataset.attributes {
            columns.extend(attributes.dense.iter().map(|attribute| {
                let column = match &attribute.values {
                    AttributeValues::Numbers(numbers) => Column::Numbers(numbers.into()),
                    AttributeValues::Categories { names, of_node } => {
                        Column::Categories(names, of_node)
                    }
                };
                (&*attribute.name, column)
            }));
            columns.extend(attributes.sparse.iter().map(|it| ("attribute", Column::Sparse(it))));
        }
        Self { columns, has_labels: dataset.labels.is_some(), nodes }
    }

    /// The strongest traits of each of `groups`. One of the labels comes first.
    pub fn of_groups(&self, groups: &[Vec<u32>]) -> Vec<Vec<Trait>> {
        let in_column = |(name, column): &(&str, Column)| self.in_column(name, column, groups);
        let mut by_column: Vec<_> = self.columns.par_iter().map(in_column).collect();
        if self.has_labels {
            let firsts = by_column[0].iter_mut().filter_map(|found| found.first_mut());
            firsts.for_each(|first| first.0 = f64::INFINITY);
        }
        let of_group = |group: usize| {
            let all = by_column.iter_mut().flat_map(|found| std::mem::take(&mut found[group]));
            strongest(all.collect()).into_iter().map(|it| it.1).collect()
        };
        (0..groups.len()).map(of_group).collect()
    }

    /// Each group's traits in one column, with their strength.
    fn in_column(
        &self,
        name: &str,
        column: &Column,
        groups: &[Vec<u32>],
    ) -> Vec<Vec<(f64, Trait)>> {
        let (facts, middle, is_yes_or_no) = match column {
            Column::Numbers(all) => {
                let is_yes_or_no = given(all.iter().copied()).all(|it| it == 0.0 || it == 1.0);
                (
                    2,
                    if is_yes_or_no { 0.5 } else { median(given(all.iter().copied())) },
                    is_yes_or_no,
                )
            }
            Column::Categories(names, _) | Column::Classes(names, _) => (names.len(), 0.0, false),
            Column::Sparse(sparse) => (sparse.names.len(), 0.0, false),
        };
        let facts_of = |node: usize| match column {
            Column::Numbers(all) => all[node]
                .partial_cmp(&middle)
                .map(|order| [&[0][..], &[], &[1]][(order as i8 + 1) as usize]),
            Column::Categories(_, of_node) => of_node[node].as_ref().map(std::slice::from_ref),
            Column::Classes(_, of_node) => Some(of_node[node]).filter(|own| !own.is_empty()),
            Column::Sparse(it) => Some(&it.columns[it.offsets[node]..it.offsets[node + 1]]),
        };
        let (mut all, mut own) = (Tally::new(facts), Tally::new(facts));
        all.count(0..self.nodes as u32, facts_of);
        let tests = self.columns.len() as f64 * facts as f64 * groups.len() as f64;

        let of_group = |members: &Vec<u32>| {
            own.count(members.iter().copied(), facts_of);
            let found = own.met.iter().filter_map(|&fact| {
                let (here, overall) = (own.share(fact), all.share(fact));
                let strength = divergence(here, overall);
                // By Chernoff's bound, so great a lead has a chance below exp(−nodes × strength).
                let is_real = own.known as f64 * strength > (tests / ERROR_RATE).ln();
                if !is_real || here < overall + CATEGORY_LEAD {
                    return None;
                }
                let (column, value) = match column {
                    Column::Numbers(_) if is_yes_or_no => (name, ["0", "1"][fact as usize]),
                    Column::Numbers(all) => {
                        let own = median(given(among(all, members)));
                        let found =
                            Trait { column: name.into(), value: None, here: own, overall: middle };
                        let differs = here >= overall + NUMBER_LEAD && own != middle;
                        return differs.then_some((strength, found));
                    }
                    Column::Categories(names, _) | Column::Classes(names, _) => {
                        (name, &*names[fact as usize])
                    }
                    Column::Sparse(sparse) => {
                        let full = &*sparse.names[fact as usize];
                        full.split_once('=').unwrap_or((name, full))
                    }
                };
                let (column, value) = (column.into(), Some(value.into()));
                Some((strength, Trait { column, value, here, overall }))
            });
            strongest(found.collect())
        };
        groups.iter().map(of_group).collect()
    }
}

fn given(numbers: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    numbers.filter(|number| !number.is_nan())
}

fn strongest(mut traits: Vec<(f64, Trait)>) -> Vec<(f64, Trait)> {
    traits.sort_by(|a, b| b.0.total_cmp(&a.0));
    traits.truncate(TRAITS);
    traits
}

/// The Kullback-Leibler divergence of the share `here` from the share `overall`.
fn divergence(here: f64, overall: f64) -> f64 {
    let term = |p: f64, q: f64| if p > 0.0 { p * (p / q).ln() } else { 0.0 };
    term(here, overall) + term(1.0 - here, 1.0 - overall)
}
