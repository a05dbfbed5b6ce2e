//! Places the new nodes of a grown graph among the known ones.
//!
//! A new node starts at the mean of its known neighbours. That mean is blurred, so it goes through
//! the linear map that best restores the known nodes from theirs. For eigenvectors, this map is
//! Nyström's extension.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use nodelens_graph_core::wording::count;
use nodelens_graph_core::{Graph, NodeIds};
use nodelens_numerics::dense::{self, Eigen};
use nodelens_numerics::random;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::projection::SAMPLE_ROWS;
use crate::stored::StoredMatrix;
use crate::weights::Weights;
use crate::{Context, Error, Learned, Request, Trained, vectors};

/// The vector of every node of the graph that a method was trained on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    ids: NodeIds,
    vectors: StoredMatrix,
}

/// Trains a method by `embed`, or places the nodes of `graph` by the model in `context`.
pub(crate) fn train(
    graph: &Graph,
    context: &mut Context,
    embed: impl FnOnce(&mut Context) -> Result<Array2<f32>, Error>,
) -> Result<Trained, Error> {
    let vectors = match context.learned {
        Some(Learned::Placement(placement)) => placement.place(graph, context)?,
        Some(_) => return Err(Error::damaged_model()),
        None => embed(context)?,
    };
    let keep = || Learned::Placement(Placement::new(graph, vectors.view()));
    let learned = context.request.keep_model.then(keep);
    Ok(Trained { learned, ..vectors::widen(vectors.view()).into() })
}

impl Placement {
    pub(crate) fn new(graph: &Graph, vectors: ArrayView2<f32>) -> Self {
        Self { ids: graph.ids().clone(), vectors: StoredMatrix::of(vectors) }
    }

    /// A vector for each node of `graph`. Nodes are matched by id, and known ones keep theirs.
    pub(crate) fn place(&self, graph: &Graph, context: &mut Context) -> Result<Array2<f32>, Error> {
        let (stored, graph) = (self.vectors.view(self.ids.len())?, &graph.undirected());
        let mut layout = Layout {
            weights: Weights::of(graph),
            vectors: Array2::zeros((graph.node_count(), stored.ncols())),
            is_placed: vec![false; graph.node_count()],
        };
        let mut found = 0;
        for (node, id) in graph.ids().iter().enumerate() {
            let Some(row) = self.ids.index_of(id).map(|row| stored.row(row as usize)) else {
                continue;
            };
            found += 1;
            layout.vectors.row_mut(node).assign(&row);
            // A node that had no edges has the zero vector, and is placed once it has some.
            layout.is_placed[node] =
                row.iter().any(|&x| x != 0.0) || graph.degree(node as u32) == 0;
        }
        if found == 0 {
            return Err(Error::unknown_nodes(graph));
        }

        let known = Vec::from_iter(graph.nodes().filter(|&node| layout.is_placed[node as usize]));
        let new = graph.node_count() - found;
        layout.spread_from(known, context.request)?;
        context.notice(format!(
            "nodes that keep their vectors: {found}; new nodes, placed among \
         those: {new}"
        ));
        let is_lost = |&node: &u32| {
            !layout.is_placed[node as usize] && self.ids.index_of(graph.ids().get(node)).is_none()
        };
        if let lost @ 1.. =
            graph.nodes().filter(is_lost).filter(|&node| graph.degree(node) > 0).count()
        {
            let lost = count(lost, "new node");
            context.notice(format!("no known node can be reached from {lost}, which stay at zero"));
        }
        Ok(layout.vectors)
    }
}

/// A grown graph whose nodes are being placed.
struct Layout<'a> {
    weights: Weights<'a>,
    vectors: Array2<f32>,
    is_placed: Vec<bool>,
}

impl Layout<'_> {
    /// Places the nodes that the `known` ones lead to, nearest first.
    fn spread_from(&mut self, known: Vec<u32>, request: &Request) -> Result<(), Error> {
        let mut ring = self.next_ring(&known);
        if ring.is_empty() {
            return Ok(());
        }
        let picks =
            random::distinct(&mut random::stream(request.seed, &[]), known.len(), SAMPLE_ROWS);
        let sample = Vec::from_iter(picks.into_iter().map(|at| known[at]));
        let own =
            self.vectors.select(Axis(0), &Vec::from_iter(sample.iter().map(|&it| it as usize)));
        let mut lengths = own.rows().into_iter().map(|row| row.dot(&row));
        let has_unit_rows = lengths.all(|square| square == 0.0 || (square - 1.0).abs() < 1e-3);
        let map = restoring_map(self.neighbor_means(&sample).view(), own.view(), request)?;

        let mut means =
            dense::try_product(self.neighbor_means(&ring).view(), map.view(), &request.check())?;
        while !ring.is_empty() {
            request.monitor.check()?;
            if has_unit_rows {
                vectors::normalize_rows(&mut means);
            }
            for (&node, mean) in ring.iter().zip(means.rows()) {
                self.vectors.row_mut(node as usize).assign(&mean);
                self.is_placed[node as usize] = true;
            }
            // Further out the plain mean serves, since the map would grow errors at each hop.
            ring = self.next_ring(&ring);
            means = self.neighbor_means(&ring);
        }
        Ok(())
    }

    /// The neighbours of `ring` that have no place yet.
    fn next_ring(&self, ring: &[u32]) -> Vec<u32> {
        let neighbors = ring.iter().flat_map(|&node| self.weights.arcs.neighbors(node)).copied();
        let mut next = Vec::from_iter(neighbors.filter(|&node| !self.is_placed[node as usize]));
        next.sort_unstable();
        next.dedup();
        next
    }

    /// For each of `nodes`, the weighted mean of its placed neighbours.
    fn neighbor_means(&self, nodes: &[u32]) -> Array2<f32> {
        let (arcs, mut means) =
            (self.weights.arcs, Array2::zeros((nodes.len(), self.vectors.ncols())));
        means.outer_iter_mut().into_par_iter().zip(nodes).for_each(|(mut mean, &node)| {
            let edges =
                arcs.arcs(node).map(|arc| (arcs.targets()[arc] as usize, self.weights.get(arc)));
            let placed = edges.filter(|&(other, _)| self.is_placed[other]);
            let total: f64 = placed.clone().map(|(_, weight)| weight).sum();
            for (other, weight) in placed {
                mean.scaled_add((weight / total) as f32, &self.vectors.row(other));
            }
        });
        means
    }
}

/// The matrix that best turns `means` into `own`, by least squares with a pull to the identity.
fn restoring_map(
    means: ArrayView2<f32>,
    own: ArrayView2<f32>,
    request: &Request,
) -> Result<Array2<f32>, Error> {
    let (check, width) = (request.check(), own.ncols());
    let gram = dense::gram(means, &check)?;
    // The pull weighs as much as one example per dimension, and a hundredth of all examples.
    let pull = gram.diag().sum() * (1.0 / own.nrows() as f64 + 0.01 / width as f64) + 1e-12;
    let cross =
        dense::try_cross_product(means, own, &check)?.mapv(f64::from) + pull * Array2::eye(width);
    let Eigen { values, vectors } = dense::symmetric_eigen(gram.view())?;
    let inverses: Array1<f64> = values.mapv(|value| (value.max(0.0) + pull).recip());
    let rotated = dense::product(vectors.t(), cross.view());
    Ok(dense::product((vectors * inverses).view(), rotated.view()).mapv(|entry| entry as f32))
}
