//! What a model's scores mean, and how their errors are charged.

use ndarray::Array2;
use nodelens_numerics::simd;
use serde::{Deserialize, Serialize};

use crate::series::{exp_of_negative, ln_1p};

/// The cost of a model's scores, given the true outputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    /// Each output is 0 or 1, on its own. Scores are log-odds.
    Logistic,
    /// One output of a row is 1, and the others are 0. Scores are log-probabilities, up to a shift.
    Softmax,
    /// Outputs are any numbers, and scores estimate them.
    Squared,
}

impl Loss {
    /// Turns scores into probabilities. Those of [`Squared`](Self::Squared) stay as they are.
    pub fn predictions(self, mut scores: Array2<f32>) -> Array2<f32> {
        match self {
            Self::Logistic => scores.mapv_inplace(|score| sigmoid(score).0),
            Self::Softmax => scores.outer_iter_mut().for_each(|mut row| {
                let most = row.fold(f32::MIN, |most, &score| most.max(score));
                row.mapv_inplace(|score| exp_of_negative(most - score));
                row /= row.sum();
            }),
            Self::Squared => {}
        }
        scores
    }

    /// The constant score that best fits an output of this `mean`.
    pub fn score_of_mean(self, mean: f64) -> f32 {
        let chance = mean.clamp(1e-6, 1.0 - 1e-6);
        match self {
            Self::Logistic => (chance / (1.0 - chance)).ln() as f32,
            Self::Softmax => chance.ln() as f32,
            Self::Squared => mean as f32,
        }
    }

    /// The loss of each score, in rows of `width`, with its first two derivatives.
    pub fn terms(self, scores: &[f32], truth: &[f32], width: usize) -> Terms {
        let [mut losses, mut slopes, mut curvatures] = [(); 3].map(|_| vec![0.0; scores.len()]);
        simd::vectorized(
            #[inline(always)]
            || {
                let pairs = scores.iter().zip(truth);
                let terms = losses.iter_mut().zip(&mut slopes).zip(&mut curvatures);
                match self {
                    Self::Logistic => {
                        for ((&z, y), ((loss, slope), curvature)) in pairs.zip(terms) {
                            let (chance, tail) = sigmoid(z);
                            *loss = z.max(0.0) - y * z + ln_1p(tail);
                            (*slope, *curvature) = (chance - y, chance * (1.0 - chance));
                        }
                    }
                    Self::Squared => {
                        for ((z, y), ((loss, slope), curvature)) in pairs.zip(terms) {
                            (*loss, *slope, *curvature) = ((z - y) * (z - y) / 2.0, z - y, 1.0);
                        }
                    }
                    Self::Softmax => {
                        for (gaps, row) in losses.chunks_mut(width).zip(scores.chunks(width)) {
                            let most = row.iter().fold(f32::MIN, |most, &z| most.max(z));
                            gaps.iter_mut().zip(row).for_each(|(gap, z)| *gap = most - z);
                        }
                        for (power, &gap) in slopes.iter_mut().zip(&losses) {
                            *power = exp_of_negative(gap);
                        }
                        for (gaps, powers) in losses.chunks_mut(width).zip(slopes.chunks_mut(width))
                        {
                            let total: f32 = powers.iter().sum();
                            let log_total = total.ln();
                            gaps.iter_mut().for_each(|gap| *gap += log_total);
                            powers.iter_mut().for_each(|power| *power /= total);
                        }
                        let terms = losses.iter_mut().zip(&mut slopes).zip(&mut curvatures);
                        for (y, ((loss, slope), curvature)) in truth.iter().zip(terms) {
                            let chance = *slope;
                            (*loss, *slope) = (*loss * y, chance - y);
                            *curvature = chance * (1.0 - chance);
                        }
                    }
                }
            },
        );
        Terms { losses, slopes, curvatures }
    }
}

/// A loss and its derivatives, score by score.
#[derive(Debug, Clone, PartialEq)]
pub struct Terms {
    /// The loss.
    pub losses: Vec<f32>,
    /// Its first derivative.
    pub slopes: Vec<f32>,
    /// Its second derivative.
    pub curvatures: Vec<f32>,
}

/// The chance that has these log-odds, and e to the minus their size.
#[inline(always)]
fn sigmoid(log_odds: f32) -> (f32, f32) {
    let tail = exp_of_negative(log_odds.abs());
    (if log_odds < 0.0 { tail } else { 1.0 } / (1.0 + tail), tail)
}
