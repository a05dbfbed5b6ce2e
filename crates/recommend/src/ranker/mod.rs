//! Learns which of a source's candidates it links to next.
//!
//! A network scores each candidate, and a softmax over the source's candidates and "none of them"
//! turns the scores into shares. It is fitted to the held-out edges by Adam (Kingma and Ba, 2015).

mod inputs;
mod network;

use ndarray::{Array2, Axis, Zip};
use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::random;
use rayon::prelude::*;

use crate::features::{Family, Row};
use inputs::Inputs;
use network::Network;

/// The rows that set the scales of the inputs.
const SCALING_ROWS: usize = 10_000;
/// Lists to a step of the optimiser.
const BATCH: usize = 16;
/// So many networks are fitted, and their scores averaged. Each passes over so many rows.
const NETWORKS: usize = 2;
const ROWS_SEEN: usize = 1_500_000;
const MOST_EPOCHS: usize = 8;

/// Some candidates of one source, and which of them were held out.
pub(crate) struct Example {
    pub rows: Vec<Row>,
    pub outcomes: Vec<Outcome>,
    /// The held-out edges of the source that are not among its candidates.
    pub missed: usize,
    /// How much each held-out edge counts.
    pub weight: f32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Outcome {
    Linked,
    /// It stands for so many candidates that were not linked.
    Unlinked(f32),
}

impl Example {
    /// Writes the slope of the cross-entropy in each of `scores`, in their place.
    fn slopes(&self, scores: &mut [f32]) {
        let top = scores.iter().fold(0.0, |top, score| score.max(top));
        let (mut total, mut edges) = ((-top).exp(), self.missed as f32);
        for (score, outcome) in scores.iter_mut().zip(&self.outcomes) {
            *score = (*score - top).max(-30.0).exp();
            match outcome {
                Outcome::Linked => edges += 1.0,
                Outcome::Unlinked(copies) => *score *= copies,
            }
            total += *score;
        }
        for (score, outcome) in scores.iter_mut().zip(&self.outcomes) {
            let observed = f32::from(matches!(outcome, Outcome::Linked));
            *score = self.weight * (edges * *score / total - observed);
        }
    }
}

/// A fitted ranker.
#[derive(Debug, Clone)]
pub(crate) struct Ranker {
    inputs: Inputs,
    networks: Vec<Network>,
}

impl Ranker {
    pub fn fit(
        examples: &[Example],
        without: &[Family],
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Self, Cancelled> {
        let rows: usize = examples.iter().map(|example| example.rows.len()).sum();
        let sample = examples.iter().flat_map(|it| &it.rows).step_by(rows.div_ceil(SCALING_ROWS));
        let inputs = Inputs::fit(&Vec::from_iter(sample), without);
        let scaled = Vec::from_par_iter(examples.par_iter().map(|it| inputs.of(&it.rows)));
        let epochs = (ROWS_SEEN / rows).clamp(2, MOST_EPOCHS);
        let stage = monitor.stage("learning to rank", NETWORKS * epochs * examples.len());
        let networks = (0..NETWORKS as u64).into_par_iter().map(|number| {
            let seed = random::derive(seed, &[number]);
            let order = |epoch| {
                random::permutation(&mut random::stream(seed, &[epoch as u64]), scaled.len())
            };
            let order = Vec::from_iter((0..epochs).flat_map(order));
            let mut optimiser =
                Adam::new(Network::new(inputs.width(), seed), order.len().div_ceil(BATCH));
            for batch in order.chunks(BATCH) {
                let views = Vec::from_iter(batch.iter().map(|&at| scaled[at as usize].view()));
                let inputs = ndarray::concatenate(Axis(0), &views).expect("the widths agree");
                let outputs = optimiser.network.forward(inputs.view());
                let mut slopes = outputs[outputs.len() - 1].clone();
                let mut left = slopes.as_slice_mut().expect("it is contiguous");
                for example in batch.iter().map(|&at| &examples[at as usize]) {
                    example.slopes(
                        left.split_off_mut(..example.outcomes.len()).expect("each has a row"),
                    );
                }
                optimiser.step(&optimiser.network.gradient(inputs.view(), &outputs, slopes));
                stage.advance(batch.len())?;
            }
            Ok(optimiser.network)
        });
        Ok(Self { networks: networks.collect::<Result<_, _>>()?, inputs })
    }

    /// The share of the source's next link that goes to each of `rows`. The first so many are all
    /// its `candidates`.
    pub fn shares(&self, rows: &[Row], candidates: usize) -> Vec<f64> {
        let (inputs, mut scores) = (self.inputs.of(rows), Array2::<f32>::zeros((rows.len(), 1)));
        for network in &self.networks {
            scores += &network.forward(inputs.view()).pop().expect("it has layers");
        }
        let count = self.networks.len() as f64;
        let odds =
            Vec::from_iter(scores.iter().map(|&sum| (f64::from(sum) / count).min(80.0).exp()));
        let total = 1.0 + odds[..candidates].iter().sum::<f64>();
        odds.iter().map(|odds| (odds / total).min(1.0)).collect()
    }
}

/// Adam with weight decay, at a rate that warms up and then falls to 0.
struct Adam {
    network: Network,
    /// Running means of the gradient, and of its square.
    means: Vec<Array2<f32>>,
    squares: Vec<Array2<f32>>,
    done: usize,
    steps: usize,
}

impl Adam {
    fn new(network: Network, steps: usize) -> Self {
        let zeros = Vec::from_iter(network.layers.iter().map(|layer| Array2::zeros(layer.dim())));
        Self { network, means: zeros.clone(), squares: zeros, done: 0, steps }
    }

    fn step(&mut self, gradient: &[Array2<f32>]) {
        const RATE: f32 = 0.01;
        const DECAY: f32 = 0.2;
        const MEMORY: f32 = 0.9;
        const SQUARE_MEMORY: f32 = 0.99;
        self.done += 1;
        let progress = self.done as f32 / (self.steps + 1) as f32;
        let rate = RATE * (20.0 * progress).min(1.0 - progress);
        let kept = 1.0 - rate * DECAY;
        let unbiased = rate * (1.0 - SQUARE_MEMORY.powi(self.done as i32)).sqrt();
        let layers = self.network.layers.iter_mut().zip(&mut self.means).zip(&mut self.squares);
        for (((weights, means), squares), gradient) in layers.zip(gradient) {
            Zip::from(weights).and(means).and(squares).and(gradient).for_each(
                |weight, mean, square, &slope| {
                    // The floors keep idle weights from decaying into subnormal numbers, which are slow.
                    *mean = MEMORY * *mean + (1.0 - MEMORY) * slope + 1e-20;
                    *square =
                        SQUARE_MEMORY * *square + (1.0 - SQUARE_MEMORY) * slope * slope + 1e-16;
                    *weight = kept * *weight - unbiased * *mean / square.sqrt();
                },
            );
        }
    }
}
