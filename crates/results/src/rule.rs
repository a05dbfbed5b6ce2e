//! The one rule for "clearly better". It decides ties, baselines, motifs and tuning.

use nodelens_evaluate::intervals::Repeated;
use nodelens_numerics::stats::Estimate;

use crate::Metric;

/// Compares entries that were measured by one metric, on the same splits and seeds.
///
/// One is clearly better than another if the 95% interval of their paired difference excludes 0.
/// That interval is widened for the number of entries, since the best of many is partly the luckiest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rule {
    /// What is compared.
    pub metric: Metric,
    /// The entries that could have come out best.
    pub entries: usize,
}

impl Rule {
    /// `ours` less `theirs`, with the interval that decides.
    pub fn difference(self, ours: &Repeated, theirs: &Repeated) -> Estimate {
        ours.minus(theirs, self.metric.bounds()).interval(self.rivals())
    }

    /// How much better `ours` is than `theirs`, whichever way the metric runs.
    pub fn lead(self, ours: &Repeated, theirs: &Repeated) -> Estimate {
        match self.metric.higher_is_better() {
            true => self.difference(ours, theirs),
            false => self.difference(theirs, ours),
        }
    }

    /// Whether `ours` is clearly better than `theirs`.
    pub fn beats(self, ours: &Repeated, theirs: &Repeated) -> bool {
        self.lead(ours, theirs).low > 0.0
    }

    /// Whether `ours` is clearly above the level of `chance`.
    pub fn beats_chance(self, ours: &Repeated, chance: f64) -> bool {
        ours.above(chance, self.metric.bounds()).interval(self.rivals()).low > 0.0
    }

    fn rivals(self) -> usize {
        self.entries.saturating_sub(1)
    }
}

impl crate::Contrast {
    /// Whether the variant is clearly better by `metric`, or clearly worse. `None` is unclear.
    pub fn helps(&self, metric: Metric) -> Option<bool> {
        let Estimate { mean, low, high } = *self.differences.get(&metric)?;
        let is_clear = low < high && !(low..=high).contains(&0.0);
        is_clear.then_some((mean > 0.0) == metric.higher_is_better())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_must_be_larger_to_stand_out_among_many() {
        let of = |values: [f64; 4]| Repeated::new(values.into(), Metric::Rmse.bounds());
        // The differences have a t of 4.9 at three degrees of freedom. One comparison needs 3.18,
        // and five need 5.84.
        let (low, high) = (of([1.0, 2.0, 3.0, 4.0]), of([2.0, 4.0, 5.0, 7.0]));
        let among = |entries| Rule { metric: Metric::Rmse, entries };
        assert!(among(2).beats(&low, &high) && !among(2).beats(&high, &low));
        assert!(!among(6).beats(&low, &high));
    }
}
