//! NRP, node-reweighted PageRank (Yang et al., VLDB 2020).

use ndarray::{Array2, Axis, s};
use nodelens_graph_core::Graph;
use nodelens_numerics::dense::{self, Eigen};
use nodelens_numerics::svd::{self, Operator, RandomizedSvd};

use super::{WithTranspose, factor_dimension, joined_nodes};
use crate::propagation::Propagation;
use crate::weights::{Weights, dense_cost, eigen_cost, product_cost};
use crate::{About, Context, Cost, Embedder, Error, Family, Request, Trained, vectors};

/// Walks that carry less than this share of the score are left out.
const NEGLIGIBLE: f64 = 0.01;
/// Merging the two factors of an undirected graph decomposes a matrix of twice the dimension.
const MOST_UNDIRECTED: usize = 512;

settings! {
    /// NRP: personalised PageRank in low rank, so that an inner product scores a link.
    pub struct Nrp {
        /// The chance that a walk ends at each step. With less, distant nodes count more.
        restart: f64 = 0.5, in 0.05..=1, try ["0.15", "0.5", "0.8"];
        /// The power of the degrees that divides each edge before it is factored. At 0, as in the
        /// paper, hubs take up most dimensions.
        damping: f64 = 0.35, in 0..=0.5, try ["0", "0.25", "0.35", "0.5"];
        /// Power iterations of the randomised factorisation.
        iterations: usize = 4, in 1..=100;
    }
}

/// An arc from `u` to `v` scores row `u` of `source` times row `v` of `target`.
struct Factors {
    source: Array2<f32>,
    target: Array2<f32>,
}

impl Nrp {
    /// The chance that a walk ends after each number of further steps.
    fn shares(&self) -> Vec<f64> {
        let going = std::iter::successors(Some(1.0), |going| Some(going * (1.0 - self.restart)));
        going.take_while(|&going| going >= NEGLIGIBLE).map(|going| going * self.restart).collect()
    }

    /// Factors PageRank, with each row multiplied by its node's out-degree.
    fn factors(&self, graph: &Graph, rank: usize, request: &Request) -> Result<Factors, Error> {
        let [leaving, entering] = [graph.outgoing(), graph.incoming()].map(Weights::of_arcs);
        let [left, right] = [&leaving, &entering].map(|weights| {
            Vec::from_iter(weights.strengths.iter().map(|strength| strength.powf(self.damping)))
        });
        let entry = |u: usize, v: usize, weight: f64| (weight / (left[u] * right[v])) as f32;
        let (forward, backward) =
            (leaving.matrix(entry), entering.matrix(|v, u, w| entry(u, v, w)));
        let matrix = WithTranspose { forward, backward, request };
        let svd = RandomizedSvd { rank, iterations: self.iterations, seed: request.seed };
        let mut target = svd.right_vectors(&matrix, &request.check())?;
        let mut first_step = matrix.times(target.clone())?;
        let degrees = &leaving.strengths;
        vectors::scale_rows(&mut first_step, |node| left[node] / degrees[node].max(1e-30));
        vectors::scale_rows(&mut target, |node| {
            right[node] * f64::from(entering.strengths[node] > 0.0)
        });
        let mut source = Propagation::mean(&leaving, &request.monitor)
            .series(first_step.view(), &self.shares())?;
        vectors::scale_rows(&mut source, |node| degrees[node]);
        Ok(Factors { source, target })
    }
}

impl Factors {
    /// Gives both factors the same length in each column, which changes no score.
    fn balanced(self) -> Self {
        let lengths = |factor: &Array2<f32>| {
            factor.fold_axis(Axis(0), 1e-30, |sum, &x| sum + f64::from(x).powi(2)).sqrt()
        };
        let ratios = (lengths(&self.target) / lengths(&self.source)).mapv(|it| it.sqrt() as f32);
        Self { source: self.source * &ratios, target: self.target / &ratios }
    }

    /// The vectors whose inner products come closest to the mean of each pair's two scores.
    fn symmetric(self, request: &Request) -> Result<Array2<f32>, Error> {
        let (check, rank) = (request.check(), self.source.ncols());
        // With S and D the half sum and half difference of the factors, that mean is S·Sᵀ − D·Dᵀ.
        let halves = [(&self.source + &self.target) / 2.0, (self.source - self.target) / 2.0];
        let both = vectors::side_by_side(&halves.each_ref().map(Array2::view));
        drop(halves);
        let to_basis = svd::axes(both.view(), 2 * rank, 0.0, &check)?.mapv(f64::from);
        let in_basis = dense::product(dense::gram(both.view(), &check)?.view(), to_basis.view());
        let (sums, differences) = in_basis.view().split_at(Axis(0), rank);
        let scores =
            dense::cross_product(sums, sums) - dense::cross_product(differences, differences);
        let Eigen { values, vectors } = dense::symmetric_eigen(scores.view())?;
        let lengths = values.slice(s![..rank]).mapv(|value| value.max(0.0).sqrt());
        let mut axes = dense::product(to_basis.view(), vectors.slice(s![.., ..rank])) * lengths;
        dense::fix_signs(&mut axes);
        dense::try_product(both.view(), axes.mapv(|entry| entry as f32).view(), &check)
    }
}

impl Embedder for Nrp {
    fn about(&self) -> About {
        About {
            name: "nrp",
            title: "NRP",
            family: Family::Proximity,
            captures: "likely links, from personalised PageRank, keeping each node's popularity",
            uses_direction: true,
            inner_product: true,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let rank = if graph.is_directed() { dimension / 2 } else { dimension };
        let (width, rounds) = ((rank + 8).min(graph.node_count()), self.iterations as f64);
        let merging = dense_cost(graph, 2 * width, 3.0) + eigen_cost(2 * width) * 2.0;
        product_cost(graph, width) * (2.0 * rounds + 1.0 + self.shares().len() as f64)
            + dense_cost(graph, width, rounds + 2.0)
            + merging * f64::from(!graph.is_directed())
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let (joined, request) = (joined_nodes(graph), context.request);
        if !graph.is_directed() {
            let dimension = match joined {
                ..=MOST_UNDIRECTED => factor_dimension(graph, context)?,
                _ => context
                    .dimension(MOST_UNDIRECTED, "the work grows much faster than the dimension")?,
            };
            let vectors = self.factors(graph, dimension, request)?.balanced().symmetric(request)?;
            return Ok(vectors::widen(vectors.view()).into());
        }
        let why = format!("{joined} nodes have edges, each as a source and as a target");
        let dimension = context.dense_dimension(2 * joined, &why)?;
        let why = "half of them describe a node as a source, and half as a target";
        let dimension =
            if dimension % 2 == 0 { dimension } else { context.dimension(dimension - 1, why)? };
        let Factors { source, target } = self.factors(graph, dimension / 2, request)?.balanced();
        Ok(Trained::from_blocks(&[("source".into(), source), ("target".into(), target)]))
    }
}
