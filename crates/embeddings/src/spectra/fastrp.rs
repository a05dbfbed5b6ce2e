//! FastRP (Chen et al., CIKM 2019).

use ndarray::{Array2, Zip};
use nodelens_graph_core::{Graph, limits};
use nodelens_numerics::random;

use crate::weights::{Weights, product_cost};
use crate::{
    About, Context, Cost, Embedder, Error, Family, Operation, Request, Trained, placement,
};

const CELL: Operation = Operation::new("fastrp: pass over a cell", 2.0);

settings! {
    /// FastRP: random vectors, averaged over each node's neighbours a few times.
    pub struct FastRp {
        /// The weight of the mean one hop away.
        hop1: f64 = 0.0, in 0..=1000, try ["0", "1"];
        /// The weight of the mean two hops away.
        hop2: f64 = 0.0, in 0..=1000, try ["0", "1"];
        /// The weight of the mean three hops away.
        hop3: f64 = 1.0, in 0..=1000;
        /// The weight of the mean four hops away.
        hop4: f64 = 1.0, in 0..=1000, try ["0", "1", "6"];
        /// The power of its degree that scales a node's random vector. Below 0, hubs count less.
        beta: f64 = 0.0, in -1..=1, try ["-0.6", "0"];
    }
}

impl FastRp {
    /// The weight of each hop, up to the last that counts.
    fn hop_weights(&self) -> Vec<f64> {
        let all = [self.hop1, self.hop2, self.hop3, self.hop4];
        all[..all.iter().rposition(|&weight| weight > 0.0).map_or(0, |last| last + 1)].to_vec()
    }

    /// Half of the entries are 0, and the others the node's scale with a random sign.
    pub(super) fn start(&self, weights: &Weights, dimension: usize, seed: u64) -> Array2<f32> {
        let mut signs = Array2::zeros((weights.strengths.len(), dimension));
        Zip::indexed(signs.rows_mut()).par_for_each(|node, row| {
            let scale = weights.strengths[node].clamp(1e-9, 1e9).powf(self.beta) as f32;
            let row = row.into_slice().expect("rows are contiguous");
            for (part, entries) in row.chunks_mut(32).enumerate() {
                let bits = random::derive(seed, &[node as u64, part as u64]);
                for (at, entry) in entries.iter_mut().enumerate() {
                    *entry = [0.0, 0.0, scale, -scale][(bits >> (2 * at) & 3) as usize];
                }
            }
        });
        signs
    }

    fn project(
        &self,
        graph: &Graph,
        dimension: usize,
        request: &Request,
    ) -> Result<Array2<f32>, Error> {
        let (weights, hops) = (Weights::of(graph), self.hop_weights());
        let walk = weights.matrix(|node, _, weight| (weight / weights.strengths[node]) as f32);
        let stage = request.monitor.stage("averaging over neighbours", hops.len());
        let mut means = self.start(&weights, dimension, request.seed);
        let mut sum = Array2::zeros(means.dim());
        for share in hops {
            means = walk.times_rounded(means, request.check())?;
            if share > 0.0 {
                Zip::from(sum.rows_mut()).and(means.rows()).par_for_each(|mut sum, mean| {
                    sum.scaled_add(share as f32 / mean.dot(&mean).sqrt().max(1e-18), &mean);
                });
            }
            stage.advance(1)?;
        }
        Ok(sum)
    }
}

impl Embedder for FastRp {
    fn about(&self) -> About {
        About {
            name: "fastrp",
            title: "FastRP",
            family: Family::Proximity,
            captures: "shared surroundings, from random vectors averaged over a few hops",
            has_model: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let cells = graph.node_count() as f64 * dimension as f64;
        (product_cost(graph, dimension.div_ceil(2)) + CELL * cells)
            * self.hop_weights().len() as f64
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        if self.hop_weights().is_empty() {
            let expected = "above 0 if the other hops weigh 0".into();
            return Err(Error::Setting { name: "hop3", expected, value: "0".into() });
        }
        placement::train(graph, context, |context| {
            let dimension = context.dimension(limits::MAX_DIMENSION, "no table may be wider")?;
            self.project(graph, dimension, context.request)
        })
    }
}
