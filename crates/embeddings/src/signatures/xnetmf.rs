//! xNetMF (Heimann et al., "REGAL", CIKM 2018).

use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, Axis, Zip, s};
use nodelens_graph_core::Graph;
use nodelens_numerics::{dense, random};

use super::RingBudget;
use super::second_ring::Census;
use crate::distinct::{Distinct, select_rows};
use crate::{About, Context, Cost, Embedder, Error, Family, Operation, Trained, vectors};

const LIKENESS: Operation = Operation::new("xnetmf: compare with a landmark", 12.0);

settings! {
    /// xNetMF: how alike the degrees around a node are to those around a few landmarks.
    pub struct XNetMf {
        /// What each hop counts for, compared with the one before.
        discount: f64 = 0.1, in 0..=1, try ["0.03", "0.1", "0.5"];
        /// How fast likeness falls off, in units of the mean distance between landmarks.
        gamma: f64 = 1.0, in 0.001..=1000, try ["0.25", "1", "4"];
    }
    include {
        /// Bounds the work on large graphs.
        rings: RingBudget = RingBudget::default();
    }
}

impl XNetMf {
    /// For each node, how many nodes of each class of degree it has within two hops, with further
    /// hops discounted, on a logarithmic scale.
    fn identities(&self, graph: &Graph, context: &mut Context) -> Result<Array2<f64>, Error> {
        let classes: Vec<_> =
            graph.nodes().map(|node| graph.degree(node).max(1).ilog2() as u8).collect();
        let mut counts =
            self.rings.count(graph, &Census { classes: &classes, edges: false }, context)?;
        Zip::indexed(counts.rows_mut()).par_for_each(|node, mut row| {
            let (neighbors, mut near) = (graph.neighbors(node as u32), [0u32; 32]);
            neighbors.iter().for_each(|&far| near[usize::from(classes[far as usize])] += 1);
            for (class, count) in row.indexed_iter_mut() {
                let own = f64::from(!neighbors.is_empty() && class == usize::from(classes[node]));
                *count = (own + self.discount * (f64::from(near[class]) + self.discount * *count))
                    .ln_1p();
            }
        });
        Ok(counts)
    }
}

/// The distance from every row of `points` to every row of `landmarks`.
fn distances(points: ArrayView2<f64>, landmarks: &Array2<f64>) -> Array2<f64> {
    let mut distances = Array2::zeros((points.nrows(), landmarks.nrows()));
    let landmarks = landmarks.t().as_standard_layout().into_owned();
    Zip::from(distances.rows_mut()).and(points.rows()).for_each(|mut row, point| {
        for (&own, others) in point.iter().zip(landmarks.rows()) {
            row.zip_mut_with(&others, |sum, &other| *sum += (own - other) * (own - other));
        }
    });
    distances.mapv_into(f64::sqrt)
}

impl Embedder for XNetMf {
    fn about(&self) -> About {
        About {
            name: "xnetmf",
            title: "XNetMF",
            family: Family::Structural,
            captures: "the degrees of the nodes within two hops",
            ignores_weights: Some("it only counts nodes by their degree"),
            uses_direction: false,
            walks: false,
            default_dimension: Some(32),
            input_features: &["degree"],
            has_model: false,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let pairs = graph.node_count() * landmark_count(graph, dimension);
        self.rings.cost(graph, false) + LIKENESS * pairs as f64
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let (dimension, request) = (context.bounded_dimension()?, context.request);
        let distinct = Distinct::of(&self.identities(graph, context)?);
        let (kinds, mut rng) = (distinct.rows.nrows(), random::stream(request.seed, &[1]));
        let landmarks = random::distinct(&mut rng, kinds, landmark_count(graph, dimension));
        let landmarks = select_rows(distinct.rows.view(), &landmarks);
        if kinds < dimension {
            context.notice(format!(
                "the graph has only {kinds} kinds of node, so the dimensions past that number \
                 are not used. Nothing is lost"
            ));
        }

        // Nyström's method: the landmarks' own likeness says how to factor that of all nodes.
        let apart = distances(landmarks.view(), &landmarks);
        let rate = self.gamma / apart.mean().unwrap_or(0.0).max(1e-12);
        let likeness = |apart: Array2<f64>| apart.mapv_into(|distance| (-rate * distance).exp());
        let dense::Eigen { values, vectors: axes } =
            dense::symmetric_eigen(likeness(apart).view())?;
        let used =
            values.iter().take(dimension).filter(|&&value| value > 1e-10 * values[0]).count();
        let mut projection = Array2::zeros((landmarks.nrows(), dimension));
        projection
            .slice_mut(s![.., ..used])
            .assign(&(&axes.slice(s![.., ..used]) / &values.slice(s![..used]).sqrt()));
        dense::fix_signs(&mut projection);

        let stage = request.monitor.stage("comparing with landmarks", kinds);
        let mut map = Array2::zeros((kinds, dimension));
        let blocks = map.axis_chunks_iter_mut(Axis(0), 256).into_par_iter();
        blocks.zip(distinct.rows.axis_chunks_iter(Axis(0), 256)).try_for_each(
            |(out, points)| {
                dense::product_into(
                    out,
                    likeness(distances(points, &landmarks)).view(),
                    projection.view(),
                );
                stage.advance(points.nrows())
            },
        )?;
        vectors::normalize_rows(&mut map);
        Ok(distinct.spread(map.view()).into())
    }
}

/// The paper's `10·log₂ n`, or more, so that the weakest directions can be left out.
fn landmark_count(graph: &Graph, dimension: usize) -> usize {
    (10 * graph.node_count().max(2).ilog2() as usize).max(dimension + dimension / 2)
}
