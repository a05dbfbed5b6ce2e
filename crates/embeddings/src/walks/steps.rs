//! One step along an edge, chosen by weight.

use nodelens_graph_core::Adjacency;
use nodelens_numerics::parallel;
use rayon::prelude::*;

use crate::alias::{self, Column};

/// Draws a node's neighbours in proportion to the weights of its arcs.
pub(crate) struct Steps<'a> {
    pub(crate) arcs: &'a Adjacency,
    /// An alias table for every node, indexed by arc. Empty without weights.
    columns: Vec<Column>,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(arcs: &'a Adjacency) -> Self {
        let Some(weights) = arcs.weights() else { return Self { arcs, columns: Vec::new() } };
        let mut columns = vec![Column::default(); weights.len()];
        let tables = parallel::split_rows(&mut columns, arcs.offsets());
        tables.into_par_iter().enumerate().with_min_len(256).for_each(|(node, table)| {
            let (weights, ends) = (&weights[arcs.arcs(node as u32)], arcs.neighbors(node as u32));
            alias::fill(table, |index| weights[index], |index| ends[index]);
        });
        Self { arcs, columns }
    }

    /// The neighbour of `node` that 64 random bits select, or `None` at a dead end.
    #[inline(always)]
    pub(crate) fn draw(&self, node: u32, bits: u64) -> Option<u32> {
        let arcs = self.arcs.arcs(node);
        if arcs.is_empty() {
            None
        } else if self.columns.is_empty() {
            let offset = (u128::from(bits) * arcs.len() as u128) >> 64;
            Some(self.arcs.targets()[arcs.start + offset as usize])
        } else {
            Some(alias::draw(&self.columns[arcs], bits))
        }
    }
}
