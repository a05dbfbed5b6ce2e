//! Scores one embedding: fits the model at each α in turn, and keeps the least of either score.

use ndarray::Array2;
use nodelens_graph_core::{Monitor, NodeTable};
use nodelens_numerics::simd;
use rayon::prelude::*;

use super::landmarks::{Cloud, Group};
use super::model::Model;
use super::{COMPARISONS, Cge, CgeScores};
use crate::Error;
use crate::error::check_rows;
use crate::scale::{centred, rows_of};

/// α runs up to 10 in quarters, and a score is settled after five steps without a gain.
const ALPHAS: usize = 40;
const PATIENCE: usize = 5;

impl Cge {
    /// Scores `embedding`, which must have the graph's rows.
    pub fn score(&self, embedding: &NodeTable, monitor: &Monitor) -> Result<CgeScores, Error> {
        check_rows(&self.ids, embedding)?;
        let stage = monitor.stage("CGE", ALPHAS);
        let points = centred(rows_of(embedding.values(), &self.nodes));
        let weights: Vec<f64> =
            (0..self.nodes.len()).map(|v| self.degrees.iter().map(|side| side[v]).sum()).collect();
        let cloud = Cloud { points: points.view(), weights: &weights };
        let is_exact = self.nodes.len() <= self.landmarks;
        let groups = if is_exact {
            cloud.singletons(0..self.nodes.len() as u32)
        } else {
            cloud.landmarks(&self.members, self.landmarks, monitor)?
        };
        let mut group_of = vec![0; self.nodes.len()];
        for (at, group) in groups.iter().enumerate() {
            group.members.iter().for_each(|&node| group_of[node as usize] = at);
        }
        let distances = group_distances(cloud, &groups);
        let closeness = self.pair_closeness(cloud, distances.fold(0.0, |most, d| d.max(most)));
        let summed = |side: &Vec<f64>| {
            groups
                .iter()
                .map(|group| group.members.iter().map(|&node| side[node as usize]).sum())
                .collect()
        };
        let mut model = Model::new(distances, self.degrees.iter().map(summed).collect());

        let (mut global, mut local) = (Least::default(), Least::default());
        let mut powers = vec![[1.0; 2]; closeness.len()];
        for step in 1..=ALPHAS {
            let fitted = model.advance(monitor)?;
            global.offer(step, fitted, || {
                let mut expected = self.no_weights();
                let node = |group: usize| groups[group].members[0];
                model.for_each_pair(|i, j, weight| expected[self.cell(node(i), node(j))] += weight);
                divergence(&self.observed, &expected)
            });
            local.offer(step, fitted, || {
                let factor = |end: usize, node: u32| {
                    let degree = self.degrees[end % self.degrees.len()][node as usize];
                    degree * model.factor_per_degree(end, group_of[node as usize])
                };
                let (mut won, mut total) = (0.0, f64::MIN_POSITIVE);
                for ((comparison, powers), roots) in
                    self.comparisons.iter().zip(&mut powers).zip(&closeness)
                {
                    *powers = [powers[0] * roots[0], powers[1] * roots[1]];
                    let [edge, non_edge] =
                        comparison.pairs.map(|[a, b]| factor(0, a) * factor(1, b));
                    won += comparison.weight * f64::from(edge * powers[0] > non_edge * powers[1]);
                    total += comparison.weight;
                }
                1.0 - won / total
            });
            stage.advance(1)?;
            if global.is_settled(step + 1) && local.is_settled(step + 1) {
                break;
            }
        }
        let rough = "its CGE scores are rough, as CGE's model could not match every node's degree. Its \
             other scores are not affected";
        Ok(CgeScores {
            global: global.value,
            global_alpha: global.step as f64 / 4.0,
            local: local.value,
            local_alpha: local.step as f64 / 4.0,
            local_error: 1.96 * (local.value * (1.0 - local.value) / COMPARISONS as f64).sqrt(),
            landmarks: (!is_exact).then_some(groups.len()),
            notices: Vec::from_iter((!global.fitted || !local.fitted).then(|| rough.into())),
        })
    }

    /// (1 − distance / diameter)^¼ of the compared pairs. The diameter is the longest distance
    /// met: between groups, in those pairs, or by hopping to the farthest node.
    fn pair_closeness(&self, cloud: Cloud, between_groups: f64) -> Vec<[f64; 2]> {
        let distance =
            |[a, b]: [u32; 2]| simd::squared_distance(cloud.point(a), cloud.point(b)).sqrt();
        let distances: Vec<[f64; 2]> =
            self.comparisons.iter().map(|c| c.pairs.map(distance)).collect();
        let mut diameter =
            distances.as_flattened().iter().fold(between_groups, |most, d| d.max(most));
        let mut from = 0;
        for _ in 0..3 {
            let others = (0..self.nodes.len() as u32).into_par_iter().with_min_len(4096);
            let hops = others.map(|to| (distance([from, to]), to));
            let (longest, to) = hops.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are nodes");
            (diameter, from) = (diameter.max(longest), to);
        }
        let root = |distance: f64| (1.0 - distance / diameter.max(f64::MIN_POSITIVE)).sqrt().sqrt();
        distances.into_iter().map(|pair| pair.map(root)).collect()
    }
}

fn group_distances(cloud: Cloud, groups: &[Group]) -> Array2<f64> {
    let centre = |at: usize| groups[at].centre.as_slice().expect("it is contiguous");
    let mut distances = Array2::zeros((groups.len(), groups.len()));
    ndarray::Zip::indexed(&mut distances).par_for_each(|(i, j), distance| {
        *distance = if i == j {
            cloud.self_distance(&groups[i])
        } else {
            simd::squared_distance(centre(i), centre(j)).sqrt()
        };
    });
    distances
}

/// The least value of one score so far, and the step of α that gave it.
#[derive(Debug, Default)]
struct Least {
    value: f64,
    step: usize,
    fitted: bool,
}

impl Least {
    fn is_settled(&self, step: usize) -> bool {
        step > self.step + PATIENCE
    }

    fn offer(&mut self, step: usize, fitted: bool, score: impl FnOnce() -> f64) {
        if !self.is_settled(step) {
            let value = score();
            if step == 1 || value < self.value {
                *self = Self { value, step, fitted };
            }
        }
    }
}

/// The Jensen-Shannon divergence of two lists of weights, after adding 1 to each weight.
fn divergence(a: &[f64], b: &[f64]) -> f64 {
    let [a_total, b_total] =
        [a, b].map(|weights| weights.iter().sum::<f64>() + weights.len() as f64);
    let terms = a.iter().zip(b).map(|(a, b)| {
        let (p, q) = ((a + 1.0) / a_total, (b + 1.0) / b_total);
        p * (p / p.midpoint(q)).ln() + q * (q / p.midpoint(q)).ln()
    });
    (terms.sum::<f64>() / 2.0).max(0.0)
}
