//! Figures measured over repeats, and rankings by them in which ties show as ties.

use std::ops::RangeInclusive;

use nodelens_numerics::stats::{self, Estimate};
use serde::{Deserialize, Serialize};

/// One figure, measured once per repeat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Repeated {
    /// The mean over the repeats, and its 95% interval.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The value in each repeat.
    pub values: Vec<f64>,
}

impl Repeated {
    /// Sums up the `values` of a figure that cannot leave `bounds`, so its interval ends there too.
    pub fn new(values: Vec<f64>, bounds: RangeInclusive<f64>) -> Self {
        let Estimate { mean, low, high } = Estimate::of(&values);
        // Rounding can carry the mean itself just past a bound.
        let (low, high) = (low.max(*bounds.start()).min(mean), high.min(*bounds.end()).max(mean));
        Self { estimate: Estimate { mean, low, high }, values }
    }
}

/// One entry's place in a ranking.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The entry's position in the input.
    pub index: usize,
    /// Its rank from 1. Tied entries share the rank of the first of them, as in 1, 1, 3.
    pub rank: usize,
    /// How far it is behind the best entry, from the paired differences.
    pub behind: Estimate,
}

/// Ranks entries by their mean, highest first. Value `i` of every entry must come from the same
/// split, so that the comparison is paired and the luck of a split cancels.
///
/// An entry ties with the leader of the group above it if the 95% interval of their difference
/// reaches down to `margin`, the least difference that matters.
pub fn rank(entries: &[impl AsRef<[f64]>], margin: f64) -> Vec<Place> {
    let values = |index: usize| entries[index].as_ref();
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by(|&a, &b| stats::mean(values(b)).total_cmp(&stats::mean(values(a))));
    let mut leader = 0;
    let place = |(position, &index): (usize, &usize)| {
        if Estimate::of_difference(values(order[leader]), values(index)).low > margin {
            leader = position;
        }
        let behind = Estimate::of_difference(values(order[0]), values(index));
        Place { index, rank: leader + 1, behind }
    };
    order.iter().enumerate().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_ends_at_the_bounds() {
        // Student's t for one degree of freedom is 12.706, and the standard error is 0.01.
        let [near_one, near_zero] = [[0.97, 0.99], [0.01, 0.03]]
            .map(|values| Repeated::new(values.into(), 0.0..=1.0).estimate);
        assert_eq!((near_zero.low, near_one.high), (0.0, 1.0));
        assert!((near_one.low - 0.85294).abs() < 1e-5 && (near_zero.high - 0.14706).abs() < 1e-5);
    }

    #[test]
    fn a_steady_lead_counts_and_a_noisy_one_does_not() {
        let (best, noisy, steady) = ([0.5, 0.7, 0.9], [0.6, 0.6, 0.88], [0.48, 0.68, 0.88]);
        let ranks = |margin| {
            rank(&[steady, best, noisy], margin)
                .iter()
                .map(|p| (p.index, p.rank))
                .collect::<Vec<_>>()
        };
        assert_eq!(ranks(0.0), [(1, 1), (2, 1), (0, 3)]);
        assert_eq!(ranks(0.03), [(1, 1), (2, 1), (0, 1)]);
    }
}
