//! The two things that a growing tree can be written to: storage, or the answers to some queries.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use super::grow::{Cut, TreeWriter, partition};

/// One tree, whose root is its first node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// The outputs of one leaf after another.
    outputs: Vec<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Node {
    /// Rows whose `column` is at most `threshold` go to `left`, and others to the node after it.
    Fork { column: u32, threshold: f32, left: u32 },
    /// Its outputs start at this position.
    Leaf(u32),
}

impl Tree {
    pub const ROOT: usize = 0;

    /// A tree with only a root, still to be grown.
    pub fn stump() -> Self {
        Self { nodes: vec![Node::Leaf(0)], outputs: Vec::new() }
    }

    /// The outputs, starting with those of the leaf that `row` falls in.
    pub fn outputs_from(&self, row: ArrayView1<f32>) -> &[f32] {
        let mut at = Self::ROOT;
        loop {
            match self.nodes[at] {
                Node::Leaf(start) => return &self.outputs[start as usize..],
                Node::Fork { column, threshold, left } => {
                    at = left as usize + usize::from(row[column as usize] > threshold);
                }
            }
        }
    }
}

impl TreeWriter<usize> for Tree {
    fn is_needed(_: &usize) -> bool {
        true
    }

    fn fork(&mut self, node: usize, Cut { column, threshold, .. }: Cut) -> (usize, usize) {
        let left = self.nodes.len();
        self.nodes[node] = Node::Fork { column: column as u32, threshold, left: left as u32 };
        self.nodes.extend([Node::Leaf(0); 2]);
        (left, left + 1)
    }

    fn leaf(&mut self, node: usize, outputs: &[f32]) {
        self.nodes[node] = Node::Leaf(self.outputs.len() as u32);
        self.outputs.extend(outputs);
    }
}

/// Rows that go down with the training rows, and the sums of the leaves that they reach.
pub(super) struct Queries<'a> {
    pub inputs: &'a [f32],
    pub columns: usize,
    pub sums: Vec<f32>,
}

impl<'b> TreeWriter<&'b mut [u32]> for Queries<'_> {
    #[inline(always)]
    fn is_needed(queries: &&mut [u32]) -> bool {
        !queries.is_empty()
    }

    #[inline(always)]
    fn fork(&mut self, queries: &'b mut [u32], cut: Cut) -> (&'b mut [u32], &'b mut [u32]) {
        let value = |query: u32| self.inputs[query as usize * self.columns + cut.column];
        partition(queries, |query| value(query) <= cut.threshold)
    }

    #[inline(always)]
    fn leaf(&mut self, queries: &'b mut [u32], outputs: &[f32]) {
        for &query in &*queries {
            let sums = &mut self.sums[query as usize * outputs.len()..];
            sums.iter_mut().zip(outputs).for_each(|(sum, output)| *sum += output);
        }
    }
}
