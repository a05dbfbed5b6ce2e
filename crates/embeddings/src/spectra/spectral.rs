//! Laplacian eigenmaps (Belkin and Niyogi, 2003).

use ndarray::{Array2, Zip, s};
use nodelens_graph_core::{Components, Graph};
use nodelens_numerics::sparse::LANES;
use nodelens_numerics::subspace::Subspace;
use nodelens_numerics::{dense, random};

use super::joined_nodes;
use crate::weights::{Weights, eigen_cost, product_cost};
use crate::{
    About, Context, Cost, Embedder, Error, Family, Operation, Trained, placement, vectors,
};

const ROTATION: Operation = Operation::new("spectral: rotate the block", 0.6);
const RANDOM: Operation = Operation::new("spectral: draw a random entry", 15.0);

settings! {
    /// Laplacian eigenmaps: the smoothest patterns that a graph can carry.
    pub struct Spectral {
        /// Steps of a lazy random walk, which fade the later dimensions as in a diffusion map.
        diffusion: usize = 0, in 0..=1000, try ["0", "4", "16"];
        /// Whether each node's vector is scaled to length 1.
        normalize: bool = true;
        /// The residual to reach, as a share of the last eigenvalue of the Laplacian.
        tolerance: f64 = 5e-3, in 1e-6..=0.5;
        /// The most products with the graph's matrix. Auto allows fewer on larger graphs.
        products: Option<usize> = None, in 1..=10_000_000;
    }
}

impl Spectral {
    fn solver(&self, graph: &Graph, count: usize, seed: u64) -> Subspace {
        let affordable = (1.0 / product_cost(graph, 1).seconds()).clamp(150.0, 20_000.0) as usize;
        let products = self.products.unwrap_or(affordable);
        Subspace { count, tolerance: self.tolerance, products, seed }
    }

    /// The eigenmap of a graph without isolated nodes. Its entries are of about size 1.
    fn eigenmap(
        &self,
        graph: &Graph,
        count: usize,
        context: &mut Context,
    ) -> Result<Array2<f32>, Error> {
        let (weights, request) = (Weights::of(graph), context.request);
        let volume: f64 = weights.strengths.iter().sum();
        let trivial: Vec<_> =
            weights.strengths.iter().map(|s| (s / volume).sqrt() as f32).collect();
        let solver = self.solver(graph, count, request.seed);
        let stage =
            request.monitor.stage("finding eigenvectors", solver.products * solver.block() / LANES);
        let matrix = weights.normalized(|entry| entry as f32);
        let pairs = solver.solve(&matrix, &trivial, || Ok(stage.advance(1)?), request.check())?;
        if !pairs.converged {
            let (products, worst) = (solver.products, pairs.residuals.fold(0.0, |a, &b| b.max(a)));
            context.notice(format!(
                "the eigenvectors are approximate, as the solver stopped at its limit of \
                 {products} products with an error of {worst:.1e}. Every node has a vector; \
                 raise `products` for more exact ones"
            ));
        }

        let fading = pairs
            .values
            .mapv(|value| (0.5 + value / 2.0) / (0.5 + pairs.values[0] / 2.0).max(1e-9));
        let fading = fading.mapv(|share| share.clamp(0.0, 1.0).powi(self.diffusion as i32) as f32);
        let mut map = pairs.vectors;
        Zip::from(map.rows_mut()).and(&trivial).par_for_each(|mut row, &trivial| {
            // A row that is zero but for rounding, like a star's centre, must not be scaled up.
            let is_noise = row.dot(&row).sqrt() < 1e-6 * trivial;
            row *= &fading;
            row *= if is_noise { 0.0 } else { trivial.max(1e-15).recip() };
        });
        dense::fix_signs(&mut map);
        Ok(map)
    }

    fn vectors(&self, graph: &Graph, context: &mut Context) -> Result<Array2<f32>, Error> {
        let Components { of_node, sizes } = Components::of(graph);
        let joined: usize = sizes.iter().filter(|&&size| size > 1).sum();
        let why = format!("{joined} nodes have edges, and one eigenvector is constant");
        let dimension = context.dense_dimension(joined - 1, &why)?;

        // Each component has an eigenvector that merely marks it. The small ones would use up all
        // dimensions that way, so each of them gets one random point instead.
        let size_at = |node: u32| sizes[of_node[node as usize] as usize];
        let (major, minor): (Vec<_>, Vec<_>) = graph
            .nodes()
            .filter(|&node| size_at(node) > 1)
            .partition(|&node| is_major(size_at(node), joined, dimension));
        let mut map = Array2::zeros((graph.node_count(), dimension));
        if !major.is_empty() {
            let count = dimension.min(major.len() - 1);
            let core =
                if major.len() < graph.node_count() { &graph.induced(&major) } else { graph };
            for (row, &node) in self.eigenmap(core, count, context)?.rows().into_iter().zip(&major)
            {
                map.slice_mut(s![node as usize, ..count]).assign(&row);
            }
        }
        for &node in &minor {
            let seed = random::derive(context.request.seed, &[of_node[node as usize].into()]);
            map.row_mut(node as usize).assign(&random::matrix(seed, 1, dimension).row(0));
        }
        if !minor.is_empty() {
            let count = minor.len();
            context.notice(format!(
                "{count} nodes lie in small components. The nodes of each share one random \
                 vector, which says only that they belong together"
            ));
        }
        if self.normalize {
            vectors::normalize_rows(&mut map);
        }
        Ok(map)
    }
}

/// Whether a component of `size` nodes is solved for, among so many nodes that are `joined` by edges.
fn is_major(size: usize, joined: usize, dimension: usize) -> bool {
    size > 1 && size * (dimension + 1) >= joined
}

impl Embedder for Spectral {
    fn about(&self) -> About {
        About {
            name: "spectral",
            title: "Spectral",
            family: Family::Proximity,
            captures: "communities, from the Laplacian's smoothest eigenvectors",
            ignores_weights: None,
            uses_direction: false,
            walks: false,
            default_dimension: Some(128),
            input_features: &[],
            has_model: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let dimension = dimension.min(graph.node_count());
        // Only so sparse a graph is likely to be all small components, which is worth finding out.
        if graph.edge_count() < graph.node_count() {
            let (sizes, joined) = (Components::of(graph).sizes, joined_nodes(graph));
            if !sizes.into_iter().any(|size| is_major(size, joined, dimension)) {
                return RANDOM * (joined * dimension) as f64;
            }
        }
        let (solver, nodes) = (self.solver(graph, dimension, 0), graph.node_count() as f64);
        // Sparse graphs have small gaps between their eigenvalues.
        let products = 45.0 + 2.0 * nodes.sqrt() * nodes / graph.edge_count().max(1) as f64;
        product_cost(graph, solver.block()) * products.min(solver.products as f64)
            + ROTATION * (nodes * (solver.block() as f64).powi(2))
            + eigen_cost(solver.block().min(graph.node_count())) * 5.0
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        placement::train(graph, context, |context| self.vectors(graph, context))
    }
}
