//! The search for the weights that minimise ψ.
//!
//! ψ has local minima, so the search runs from several starts, on a small [`Sketch`] of the
//! pairs. To refine an optimum, one pass over all pairs measures the error of the sketch's slopes,
//! and the search goes on with that error taken out. A few such passes reach the optimum of all
//! pairs. The optimiser moves the roots of the weights, which keeps them from going negative.

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_models::minimize::{Stop, minimize};
use nodelens_numerics::simd::dot;
use rayon::prelude::*;

use super::pairs::Pairs;
use super::sketch::Sketch;
use super::space::Space;
use super::summing_to_one;

/// The starts that favour a single dimension.
const SINGLE_STARTS: usize = 3;
/// An optimum of the sketch is refined if its ψ is this close to the best.
const CLOSE: f64 = 0.02;
/// Two optima are the same if their weights differ by less than this in all.
const SAME: f64 = 0.3;
/// A root near 0 has no gradient. If r² rises this steeply with its weight, it restarts at `SMALL`.
const STEEP: f64 = 0.004;
const SMALL: f64 = 1e-3;
/// Refining ends when a pass promises to lower ψ by less than this, or after `PASSES`.
const SETTLED: f64 = 4e-5;
const PASSES: usize = 20;
/// The sketch itself errs by more than this gain in r.
const ROUGH: Stop = Stop { gain: 2e-5, evaluations: 200 };
const FINE: Stop = Stop { gain: 2e-6, evaluations: 300 };

/// Weights that sum to 1, and the correlation that they give.
#[derive(Debug, Clone)]
pub(super) struct Fit {
    pub weights: Vec<f64>,
    pub r: f64,
}

impl Fit {
    pub fn psi(&self) -> f64 {
        1.0 - self.r * self.r
    }
}

/// One embedding on one sample of pairs.
pub(super) struct Search<'a> {
    space: &'a Space,
    pairs: &'a Pairs,
    sketch: Sketch,
    monitor: &'a Monitor,
}

impl<'a> Search<'a> {
    pub fn new(space: &'a Space, pairs: &'a Pairs, monitor: &'a Monitor) -> Self {
        Self { space, pairs, sketch: Sketch::new(space, pairs), monitor }
    }

    /// The optimum of the sketch that one climb from `equal` weights finds.
    pub fn rough(&self, equal: &[f64]) -> Result<Fit, Cancelled> {
        self.climb(equal, 1.0, ROUGH, |_, _| 0.0)
    }

    /// The best weights found from `equal` weights, and from single dimensions.
    pub fn best(&self, equal: &[f64]) -> Result<Fit, Cancelled> {
        let mut optima = vec![self.rough(equal)?];
        let starts = self.other_starts(equal, optima[0].r);
        let climb = |(start, sign): &(Vec<f64>, f64)| self.climb(start, *sign, ROUGH, |_, _| 0.0);
        optima.extend(starts.par_iter().map(climb).collect::<Result<Vec<_>, _>>()?);
        optima.sort_by(|a, b| a.psi().total_cmp(&b.psi()));
        let mut best = self.refine(optima[0].weights.clone(), 1.0)?;
        for (rank, optimum) in optima.iter().enumerate().skip(1) {
            let gap = |other: &Fit| -> f64 {
                other.weights.iter().zip(&optimum.weights).map(|(a, b)| (a - b).abs()).sum()
            };
            let is_new = optima[..rank].iter().all(|better| gap(better) > SAME);
            if is_new && optimum.psi() < optima[0].psi() + CLOSE {
                let refined = self.refine(optimum.weights.clone(), best.psi())?;
                best = if refined.psi() < best.psi() { refined } else { best };
            }
        }
        Ok(Fit { r: self.space.correlation(self.pairs, &best.weights), ..best })
    }

    /// Starts, each with the sign of r to seek, that could beat the correlation `found`.
    fn other_starts(&self, equal: &[f64], found: f64) -> Vec<(Vec<f64>, f64)> {
        let mut singles: Vec<_> = self.sketch.single_correlations().into_iter().zip(0..).collect();
        singles.retain(|&(r, _)| r.abs() > found.max(0.0) / 2.0);
        singles.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let favouring = |&(r, dimension): &(f64, usize)| {
            let mut weights: Vec<f64> = equal.iter().map(|weight| 0.05 * weight).collect();
            weights[dimension] += 0.95;
            (weights, r.signum())
        };
        let negative = self.sketch.correlation(equal, &mut []) < 0.05;
        let negative = negative.then(|| (equal.to_vec(), -1.0));
        singles.iter().take(SINGLE_STARTS).map(favouring).chain(negative).collect()
    }

    /// Moves `weights` to the optimum of all pairs, unless that cannot beat the ψ `to_beat`.
    fn refine(&self, weights: Vec<f64>, to_beat: f64) -> Result<Fit, Cancelled> {
        let measure = |weights: Vec<f64>| {
            let (r, slopes) =
                self.space.slopes(self.pairs, &weights, self.sketch.smoothing(&weights));
            (Fit { weights, r }, slopes)
        };
        let (mut best, mut slopes) = measure(weights);
        // After a step that disappoints, the next is held closer.
        let mut restraint = 0.0;
        for _ in 0..PASSES {
            let (sign, size) = (best.r.signum(), best.r.abs());
            let mut sketched = vec![0.0; slopes.len()];
            let offset = best.r - self.sketch.correlation(&best.weights, &mut sketched);
            // The correction is linear in a root of the weight, as distances between ties are.
            let anchors: Vec<f64> = best.weights.iter().map(|w| (w + SMALL).sqrt()).collect();
            let correction = |at: usize, weight: f64| {
                let error = 2.0 * anchors[at] * sign * (slopes[at] - sketched[at]);
                let root = (weight + SMALL).sqrt();
                let step = root - anchors[at];
                let value = step * (error - restraint * step);
                [value, (error - 2.0 * restraint * step) / (2.0 * root)]
            };
            let corrected = |weights: &[f64], gradient: &mut [f64]| {
                let terms =
                    weights.iter().zip(gradient).enumerate().map(|(at, (&weight, slope))| {
                        let [value, derivative] = correction(at, weight);
                        *slope += derivative;
                        value
                    });
                terms.sum::<f64>() + sign * offset
            };
            let revived = |(&weight, slope): (&f64, &f64)| {
                if 2.0 * best.r * slope > STEEP {
                    weight.max(SMALL / (1.0 + restraint).powi(2))
                } else {
                    weight
                }
            };
            let start: Vec<f64> = best.weights.iter().zip(&slopes).map(revived).collect();
            let proposal = self.climb(&start, sign, FINE, corrected)?;
            let promised = best.psi() - proposal.psi();
            if promised < SETTLED || best.psi() - 3.0 * promised > to_beat {
                break;
            }
            let (trial, trial_slopes) = measure(proposal.weights);
            let kept = (best.psi() - trial.psi()) / promised;
            if kept < 0.4 {
                restraint = (4.0 * restraint).max(0.1 * size + 0.01);
            } else if kept > 0.8 {
                restraint /= 3.0;
            }
            if kept > 0.0 {
                (best, slopes) = (trial, trial_slopes);
            }
        }
        Ok(best)
    }

    /// Maximises `sign · r + extra` on the sketch. `extra` adds its slopes to its second argument.
    fn climb(
        &self,
        start: &[f64],
        sign: f64,
        stop: Stop,
        extra: impl Fn(&[f64], &mut [f64]) -> f64,
    ) -> Result<Fit, Cancelled> {
        let weights_at = |roots: &[f64]| summing_to_one(roots.iter().map(|u| u * u).collect());
        let roots = start.iter().map(|weight| weight.sqrt()).collect();
        let best = minimize(roots, stop, self.monitor, |roots, gradient| {
            let weights = weights_at(roots);
            let r = self.sketch.correlation(&weights, gradient);
            gradient.iter_mut().for_each(|slope| *slope *= sign);
            let value = sign * r + extra(&weights, gradient);
            let (mean, total) = (dot(&weights, gradient), dot(roots, roots).max(f64::MIN_POSITIVE));
            for (slope, root) in gradient.iter_mut().zip(roots) {
                *slope = -2.0 * root * (*slope - mean) / total;
            }
            -value
        })?;
        Ok(Fit { weights: weights_at(&best.at), r: -sign * best.cost })
    }
}
