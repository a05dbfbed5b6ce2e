//! Scores that come from the two nodes' vectors.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use nodelens_graph_core::{Graph, Monitor, NodeTable, Sides};
use nodelens_models::{Examples, LogisticParams, Scaler};
use nodelens_numerics::{dense, random, simd};

use super::negatives;
use crate::Error;
use crate::scale::rows_of;

/// The most edges that the learned scorer trains on, beside as many non-edges.
const TRAINING_EDGES: usize = 10_000;
/// Edge vectors are wide, and the embedding has already fitted the training edges.
const PENALTY: f64 = 10.0;
/// A term that varies less than this is rounding, and is not scaled up to a variance of 1.
const LEAST_DEVIATION: f32 = 1e-3;
/// The nodes whose distances are taken together. Their vectors stay in cache for all sources.
const BLOCK: usize = 512;

/// The inner product of `vectors`, or a weighted sum of terms of them.
#[derive(Debug)]
pub(super) struct VectorScorer {
    vectors: Array2<f32>,
    /// The nodes' vectors as sources, if those differ.
    as_sources: Option<Array2<f32>>,
    learned: Option<Learned>,
}

#[derive(Debug)]
struct Learned {
    /// A row for each of the [`terms`], and a column for each dimension.
    weights: Array2<f32>,
    intercept: f32,
    /// The vectors, with a row for each dimension.
    transposed: Array2<f32>,
}

/// What the learned scorer sees of one dimension. The last counts only in a directed graph.
#[inline(always)]
fn terms(source: f32, target: f32) -> [f32; 4] {
    [source * target, (source - target).abs(), source + target, source - target]
}

fn largest<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest))
}

impl VectorScorer {
    pub fn cosine(embedding: &NodeTable) -> Self {
        let mut vectors = Array2::zeros(embedding.values().dim());
        ndarray::Zip::from(vectors.rows_mut()).and(embedding.values().rows()).par_for_each(
            |mut unit, row| {
                let size = largest(row);
                let length = row.fold(0.0, |sum, value| sum + (value / size).powi(2)).sqrt();
                let length = length.max(f64::MIN_POSITIVE);
                unit.zip_mut_with(&row, |to, value| *to = (value / size / length) as f32);
            },
        );
        Self { vectors, as_sources: None, learned: None }
    }

    /// In units of the largest value, so that nothing overflows.
    pub fn inner_product(embedding: &NodeTable) -> Self {
        let size = largest(embedding.values());
        Self {
            vectors: embedding.values().mapv(|value| (value / size) as f32),
            as_sources: None,
            learned: None,
        }
    }

    /// The first half of the source's vector with the second half of the target's.
    pub fn source_target(embedding: &NodeTable) -> Result<Self, Error> {
        let Self { vectors, .. } = Self::inner_product(embedding);
        let columns = vectors.ncols();
        if columns % 2 == 1 {
            let needs = format!("an even number of dimensions, got {columns}");
            return Err(Error::Unsuitable { task: "the source-target scorer", needs });
        }
        let [sources, targets] = [s![.., ..columns / 2], s![.., columns / 2..]]
            .map(|half| vectors.slice(half).as_standard_layout().into_owned());
        Ok(Self { vectors: targets, as_sources: Some(sources), learned: None })
    }

    /// Fits logistic regression on the training graph alone.
    pub fn learned(
        embedding: &NodeTable,
        train: &Graph,
        sides: Option<&Sides>,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let rng = &mut random::stream(seed, &[2]);
        let mut chosen =
            random::distinct(rng, train.edge_count(), TRAINING_EDGES).into_iter().peekable();
        let edges = train.edges().enumerate().filter(|(at, _)| chosen.next_if_eq(at).is_some());
        let mut pairs: Vec<[u32; 2]> = edges.map(|(_, edge)| [edge.source, edge.target]).collect();
        let edges = pairs.len();
        pairs.extend(negatives::uniform(train, &[], sides, edges, rng));
        let outputs = Array2::from_shape_fn((pairs.len(), 1), |(row, _)| f32::from(row < edges));

        let vectors = Scaler::standardizing(embedding.values()).transform(embedding.values());
        let (dimensions, used) = (vectors.ncols(), if train.is_directed() { 4 } else { 3 });
        let mut inputs = Array2::zeros((pairs.len(), used * dimensions));
        for (mut input, ends) in inputs.outer_iter_mut().zip(&pairs) {
            let [source, target] = ends.map(|node| vectors.row(node as usize));
            for (at, (&a, &b)) in source.iter().zip(target).enumerate() {
                (0..used).for_each(|term| input[term * dimensions + at] = terms(a, b)[term]);
            }
        }
        let means = inputs.sum_axis(Axis(0)) / pairs.len().max(1) as f32;
        inputs -= &means;
        let variances =
            inputs.fold_axis(Axis(0), 0.0, |sum, it| sum + it * it) / pairs.len().max(1) as f32;
        let deviations = variances.mapv(|variance| variance.sqrt().max(LEAST_DEVIATION));
        inputs /= &deviations;
        let examples = Examples::new(inputs.view(), outputs.view())?;
        let model = LogisticParams { penalty: PENALTY }.fit(examples, monitor)?;

        let slopes = &model.coefficients().slice(s![..-1, 0]) / &deviations;
        let intercept = model.coefficients()[[slopes.len(), 0]] - (&slopes * &means).sum();
        let weight = |(term, at)| slopes.get(term * dimensions + at).copied().unwrap_or(0.0);
        let weights = Array2::from_shape_fn((4, dimensions), weight);
        let transposed = vectors.t().as_standard_layout().into_owned();
        Ok(Self {
            vectors,
            as_sources: None,
            learned: Some(Learned { weights, intercept, transposed }),
        })
    }

    fn sources(&self) -> &Array2<f32> {
        self.as_sources.as_ref().unwrap_or(&self.vectors)
    }

    pub fn pair(&self, [source, target]: [u32; 2]) -> f64 {
        let (source, target) =
            (self.sources().row(source as usize), self.vectors.row(target as usize));
        let values = source.into_iter().zip(target);
        let Some(Learned { weights, intercept, .. }) = &self.learned else {
            return values.map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
        };
        let weighted = |((&a, &b), weights): ((&f32, &f32), ArrayView1<f32>)| {
            terms(a, b)
                .iter()
                .zip(weights)
                .map(|(term, weight)| f64::from(term * weight))
                .sum::<f64>()
        };
        f64::from(*intercept) + values.zip(weights.columns()).map(weighted).sum::<f64>()
    }

    /// The scores of a few `sources`, each against every node.
    pub fn rows(&self, sources: &[u32]) -> Array2<f32> {
        let sources = rows_of(self.sources().view(), sources);
        let mut rows = Array2::zeros((sources.nrows(), self.vectors.nrows()));
        let Some(Learned { weights, intercept, transposed }) = &self.learned else {
            dense::product_into(rows.view_mut(), sources.view(), self.vectors.t());
            return rows;
        };
        // All terms but the distance are linear in the target, and so make one matrix product.
        let [product, distance, sum, difference] = [0, 1, 2, 3].map(|term| weights.row(term));
        let linear = &sources * &product + sum - difference;
        dense::product_into(rows.view_mut(), linear.view(), transposed.view());
        let offsets: Array1<f32> = (&sources * (&sum + &difference)).sum_axis(Axis(1)) + *intercept;
        rows += &offsets.insert_axis(Axis(1));
        let blocks = rows.axis_chunks_iter_mut(Axis(1), BLOCK);
        for (mut rows, targets) in blocks.zip(transposed.axis_chunks_iter(Axis(1), BLOCK)) {
            let targets = Vec::from_iter(targets.outer_iter().filter_map(|row| row.to_slice()));
            for (row, source) in rows.outer_iter_mut().zip(sources.outer_iter()) {
                add_distances(
                    row.into_slice().expect("it is contiguous"),
                    source,
                    &targets,
                    distance,
                );
            }
        }
        rows
    }
}

/// Adds the weighted distance from `source` to each target. `targets` has a slice per dimension.
fn add_distances(
    scores: &mut [f32],
    source: ArrayView1<f32>,
    targets: &[&[f32]],
    weights: ArrayView1<f32>,
) {
    simd::vectorized(
        #[inline(always)]
        || {
            for ((&own, &weight), values) in source.iter().zip(weights).zip(targets) {
                for (score, value) in scores.iter_mut().zip(*values) {
                    *score += weight * (own - value).abs();
                }
            }
        },
    );
}
