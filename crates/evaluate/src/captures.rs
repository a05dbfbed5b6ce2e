//! How well an embedding captures named things, such as single communities or attributes.

use ndarray::{Array2, Axis, s};
use nodelens_graph_core::NodeTable;
use nodelens_models::{Examples, RidgeParams};
use nodelens_numerics::{dense, random, simd};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::check_nodes;
use crate::scale::{rows_of, standardized};

/// The most nodes that are looked at, and the share of them that the probe is fitted on.
const SAMPLE: usize = 4000;
const TRAIN: f64 = 0.7;
const FEWEST_NODES: usize = 10;

/// One thing that an embedding was searched for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    /// What it is.
    pub name: String,
    /// The share of its variance that a linear probe explains on held-out nodes, or 0.
    pub r2: f64,
    /// The dimension that follows it most closely.
    pub dimension: String,
    /// Pearson's correlation of that dimension with it.
    pub correlation: f64,
}

/// Named columns of numbers, on a random sample of the nodes.
#[derive(Debug, Clone)]
pub struct Targets {
    nodes: Vec<u32>,
    names: Vec<String>,
    values: Array2<f64>,
}

impl Targets {
    /// Takes `value(node, column)` for each of the `names`, on a sample of the nodes `0..nodes`.
    pub fn sample(
        nodes: usize,
        names: Vec<String>,
        seed: u64,
        value: impl Fn(u32, usize) -> f64,
    ) -> Self {
        let mut nodes = random::permutation(&mut random::stream(seed, &[]), nodes);
        nodes.truncate(SAMPLE);
        let values =
            Array2::from_shape_fn((nodes.len(), names.len()), |(row, at)| value(nodes[row], at));
        Self { values: standardized(values.view()), nodes, names }
    }

    /// Probes `embedding` for each target that varies among the held-out nodes.
    pub fn captured_by(&self, embedding: &NodeTable) -> Result<Vec<Capture>, Error> {
        check_nodes(&self.nodes, embedding.ids().len())?;
        if self.nodes.len() < FEWEST_NODES || self.names.is_empty() {
            return Ok(Vec::new());
        }
        let vectors = standardized(rows_of(embedding.values(), &self.nodes).view());
        let correlations =
            dense::cross_product(vectors.view(), self.values.view()) / self.nodes.len() as f64;

        let cut = (TRAIN * self.nodes.len() as f64) as usize;
        let centre = vectors.slice(s![..cut, ..]).mean_axis(Axis(0)).expect("there are rows");
        let [inputs, outputs] =
            [&(vectors - centre), &self.values].map(|it| it.mapv(|value| value as f32));
        let train = Examples::new(inputs.slice(s![..cut, ..]), outputs.slice(s![..cut, ..]))?;
        let predicted = RidgeParams::default().fit(train)?.predict(inputs.slice(s![cut.., ..]))?;

        let capture = |(at, name): (usize, &String)| {
            let truth = self.values.slice(s![cut.., at]);
            let variance = truth.iter().any(|&value| value != truth[0]).then(|| truth.var(0.0))?;
            let error = simd::squared_distance(&truth.to_vec(), &predicted.column(at).to_vec());
            let of_target = correlations.column(at);
            let closest = (0..of_target.len())
                .max_by(|&a, &b| of_target[a].abs().total_cmp(&of_target[b].abs()))?;
            Some(Capture {
                name: name.clone(),
                r2: (1.0 - error / truth.len() as f64 / variance).max(0.0),
                dimension: embedding.columns()[closest].clone(),
                correlation: of_target[closest].clamp(-1.0, 1.0),
            })
        };
        Ok(self.names.iter().enumerate().filter_map(capture).collect())
    }
}

#[cfg(test)]
#[test]
fn a_target_is_found_in_its_dimension_and_noise_in_none() {
    let noise = |node: u32, salt: u64| random::unit(&mut random::stream(salt, &[node.into()]));
    let values = Array2::from_shape_fn((2000, 3), |(node, at)| noise(node as u32, at as u64));
    let embedding =
        NodeTable::embedding(nodelens_graph_core::NodeIds::numbered(2000), values).unwrap();
    // Half of the first target's variance is that of the second dimension.
    let value = |node, at| [noise(node, 7) - noise(node, 1), noise(node, 8), 1.0][at];
    let names = ["half", "noise", "constant"].map(String::from).into();
    let found = Targets::sample(2000, names, 0, value).captured_by(&embedding).unwrap();
    let [half, noise] = &found[..] else { panic!("{found:?}") };
    assert!((half.r2 - 0.5).abs() < 0.06 && half.dimension == "d2" && noise.r2 < 0.01);
    assert!((half.correlation + 0.5f64.sqrt()).abs() < 0.04);
}
