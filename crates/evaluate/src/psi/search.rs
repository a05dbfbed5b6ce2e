//! The search for the weights that minimise ψ.
//!
//! ψ has local minima, and most weights end at 0. So the search first runs from several starts on
//! a small, weighted sketch of the pairs. It then refines the best of those on all pairs, in only
//! the dimensions that have weight, and lets in any other whose slope says that it would help.
//! The optimiser moves the roots of the weights, which keeps them from going negative.

use nodelens_graph_core::{Cancelled, Monitor};
use rayon::prelude::*;

use super::gaps::Gaps;
use super::pairs::Pairs;
use super::space::Space;
use crate::minimize::{Stop, minimize};

/// The pairs in a sketch.
const SKETCH: usize = 4096;
/// The starts that favour a single dimension.
const SINGLE_STARTS: usize = 3;
/// An optimum of the sketch is refined if its r² is this close to the best.
const CLOSE: f64 = 0.02;
/// Two optima are the same if their weights differ by less than this in all.
const SAME: f64 = 0.3;
/// Smaller weights count as 0.
const NEGLIGIBLE: f64 = 1e-5;
/// A dimension is let in if r² rises by this much for each unit of its weight.
const STEEP: f64 = 0.004;
/// The weight that a dimension comes in with.
const ENTRY: f64 = 1e-3;
/// The most times that dimensions are let in.
const ROUNDS: usize = 4;
const STOP: Stop = Stop { gain: 3e-6, evaluations: 300 };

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
    pub space: &'a Space,
    pub pairs: &'a Pairs,
    pub monitor: &'a Monitor,
}

impl Search<'_> {
    /// The correlation at `weights`, on all pairs.
    pub fn at(&self, weights: Vec<f64>) -> Fit {
        Fit { r: self.space.correlation(self.pairs, &weights), weights }
    }

    /// The best weights found from `before` and from other starts. They are never worse than it.
    pub fn best(&self, before: &Fit) -> Result<Fit, Cancelled> {
        let Some(sketch) = self.sketch(before) else { return Ok(before.clone()) };
        let mut optima = sketch.optima(before)?;
        optima.sort_by(|a, b| a.psi().total_cmp(&b.psi()));
        let mut best = before.clone();
        for (rank, optimum) in optima.iter().enumerate() {
            let gap = |other: &Fit| -> f64 {
                other.weights.iter().zip(&optimum.weights).map(|(a, b)| (a - b).abs()).sum()
            };
            let is_new = optima[..rank].iter().all(|better| gap(better) > SAME);
            if is_new && optimum.psi() < optima[0].psi() + CLOSE {
                let refined = self.refine(optimum.weights.clone())?;
                best = if refined.psi() < best.psi() { refined } else { best };
            }
        }
        Ok(best)
    }

    /// The weights that one descent from `before` finds on the sketch.
    pub fn rough(&self, before: &Fit) -> Result<Fit, Cancelled> {
        let Some(sketch) = self.sketch(before) else { return Ok(before.clone()) };
        sketch.climb(&before.weights, 1.0)
    }

    /// Keeps about [`SKETCH`] pairs, favouring those that are far apart in either space, and
    /// weighs each by the inverse of its chance. There is none if ψ is undefined.
    fn sketch(&self, before: &Fit) -> Option<Subspace<'_>> {
        let dimensions: Vec<usize> =
            (0..before.weights.len()).filter(|&at| before.weights[at] > 0.0).collect();
        if dimensions.is_empty() || !self.pairs.vary() {
            return None;
        }
        let Pairs { ends, targets } = self.pairs;
        let leverage =
            |&[a, b]: &[u32; 2]| self.space.leverage[a as usize] + self.space.leverage[b as usize];
        let total: f64 = ends.iter().map(|ends| f64::from(leverage(ends))).sum();
        let per_leverage = (ends.len() as f64 / total.max(1e-9)) as f32;
        let rate = if ends.len() > SKETCH { SKETCH as f32 / ends.len() as f32 / 3.0 } else { 1.0 };
        let (mut kept, mut masses, mut credit) = (Pairs::default(), Vec::new(), 0.5);
        for (ends, &x) in ends.iter().zip(targets) {
            let chance = (rate * (1.0 + x * x + per_leverage * leverage(ends))).min(1.0);
            credit += chance;
            if credit >= 1.0 {
                credit -= 1.0;
                kept.ends.push(*ends);
                kept.targets.push(x);
                masses.push(1.0 / chance);
            }
        }
        let gaps = Gaps::new(self.space, &kept, masses, &dimensions);
        Some(Subspace { gaps, dimensions, monitor: self.monitor })
    }

    /// Descends on all pairs from `weights`, until no dimension without weight would help.
    fn refine(&self, weights: Vec<f64>) -> Result<Fit, Cancelled> {
        let mut best = Fit { weights, r: 0.0 };
        let mut gain = f64::INFINITY;
        for round in 0..=ROUNDS {
            let (r, slopes) = self.space.slopes(self.pairs, &best.weights);
            best.r = r;
            let mut start = best.weights.clone();
            for (weight, slope) in start.iter_mut().zip(slopes) {
                if *weight < ENTRY && 2.0 * r * slope > STEEP {
                    *weight = ENTRY;
                }
            }
            if round == ROUNDS || gain < 1e-4 || (round > 0 && start == best.weights) {
                break;
            }
            let dimensions: Vec<_> =
                (0..start.len()).filter(|&at| start[at] > NEGLIGIBLE).collect();
            let masses = vec![1.0; self.pairs.ends.len()];
            let gaps = Gaps::new(self.space, self.pairs, masses, &dimensions);
            let subspace = Subspace { gaps, dimensions, monitor: self.monitor };
            let found = subspace.climb(&start, r.signum())?;
            if round > 0 {
                gain = best.psi() - found.psi();
            }
            if found.psi() < best.psi() {
                best = found;
            }
        }
        Ok(best)
    }
}

/// Pairs laid out in some dimensions; the others have no weight.
struct Subspace<'a> {
    gaps: Gaps,
    dimensions: Vec<usize>,
    monitor: &'a Monitor,
}

impl Subspace<'_> {
    /// The optima reached from equal weights, for either sign of r, and from single dimensions.
    fn optima(&self, before: &Fit) -> Result<Vec<Fit>, Cancelled> {
        let mut singles: Vec<_> =
            self.gaps.single_correlations().into_iter().zip(&self.dimensions).collect();
        singles.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let mut starts = vec![(before.weights.clone(), 1.0)];
        if before.r < 0.1 {
            starts.push((before.weights.clone(), -1.0));
        }
        for &(r, &dimension) in singles.iter().take(SINGLE_STARTS) {
            let mut weights: Vec<f64> = before.weights.iter().map(|w| 0.05 * w).collect();
            weights[dimension] = 1.0;
            starts.push((weights, r.signum()));
        }
        starts.par_iter().map(|(weights, sign)| self.climb(weights, *sign)).collect()
    }

    /// Maximises `sign · r` from the weights `start`.
    fn climb(&self, start: &[f64], sign: f64) -> Result<Fit, Cancelled> {
        let roots = self.dimensions.iter().map(|&at| start[at].sqrt()).collect();
        let shares = |roots: &[f64]| {
            let total: f64 = roots.iter().map(|root| root * root).sum();
            (roots.iter().map(|root| root * root / total).collect::<Vec<_>>(), total)
        };
        let best = minimize(roots, STOP, self.monitor, |roots, gradient| {
            let (weights, total) = shares(roots);
            let weights: Vec<f32> = weights.iter().map(|&weight| weight as f32).collect();
            let r = self.gaps.correlation(&weights, gradient);
            gradient.iter_mut().zip(roots).for_each(|(g, root)| *g *= -2.0 * sign * root / total);
            -sign * r
        })?;
        let mut weights = vec![0.0; start.len()];
        self.dimensions.iter().zip(shares(&best.at).0).for_each(|(&at, w)| weights[at] = w);
        Ok(Fit { weights, r: -sign * best.cost })
    }
}
