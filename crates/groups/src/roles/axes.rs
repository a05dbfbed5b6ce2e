//! The space in which nodes of one role lie close: an axis for each measure.

use nodelens_numerics::stats;
use nodelens_results::groups::Measure;
use rayon::prelude::*;

use crate::measures::{Measures, log};
use crate::selection::among;

/// The round amounts within a power of ten.
const ROUND: [f64; 12] = [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0];

/// One measure of every node.
pub(super) struct Axis<'a> {
    pub measure: Measure,
    /// In the user's units.
    pub values: &'a [f64],
    /// On a scale where 1 is a clear difference.
    pub places: Vec<f64>,
    /// The round values at which a role may end, in increasing order.
    pub cuts: Vec<f64>,
    /// How many cuts each node's value reaches.
    pub bins: Vec<u16>,
}

impl<'a> Axis<'a> {
    pub fn all(measures: &'a Measures) -> Vec<Self> {
        let axis =
            |(measure, values): &'a (Measure, Vec<f64>)| Self::new(*measure, values, measures);
        measures.columns.par_iter().map(axis).collect()
    }

    fn new(measure: Measure, values: &'a [f64], measures: &Measures) -> Self {
        // A share of one or two edges says little, so it is drawn toward the neutral value.
        let place = |(&value, &edges): (&f64, &f64)| match measure {
            Measure::Clustering => (value * (edges - 1.0).max(0.0) / (edges + 1.0)).sqrt(),
            Measure::Outgoing => (value - 0.5) * edges / (edges + 1.0),
            _ => log(value),
        };
        // A measure that hardly varies is not blown up to count like the others.
        let (importance, least_spread) = match measure {
            Measure::Edges => (1.5, 0.3),
            Measure::NeighborEdges => (1.0, 0.4),
            Measure::Clustering => (1.0, 0.15),
            Measure::Outgoing => (1.0, 0.15),
            Measure::Weight => (0.7, 0.5),
        };
        let mut places = Vec::from_iter(values.iter().zip(measures.edges()).map(place));
        for side in &measures.sides {
            let spread = stats::standard_deviation(&Vec::from_iter(among(&places, side)));
            let scale = importance / spread.max(least_spread);
            side.iter().for_each(|&node| places[node as usize] *= scale);
        }
        let cuts = cuts(measure, values);
        let bins = values.iter().map(|value| cuts.partition_point(|cut| cut <= value) as u16);
        Self { measure, values, places, bins: bins.collect(), cuts }
    }
}

fn cuts(measure: Measure, values: &[f64]) -> Vec<f64> {
    if measure.is_share() {
        let percents = [1, 2, 3].into_iter().chain((5..100).step_by(5));
        return percents.map(|percent| f64::from(percent) / 100.0).collect();
    }
    let powers = values.iter().filter(|&&value| value > 0.0).map(|it| it.log10().floor() as i32);
    let (low, high) = powers.fold((0, 0), |(low, high), power| (power.min(low), power.max(high)));
    // Parsing gives exactly the number that is printed.
    let round = |power| ROUND.map(|digits| format!("{digits}e{power}").parse().unwrap_or(f64::MAX));
    let is_possible = |cut: &f64| measure != Measure::Edges || cut.fract() == 0.0;
    (low..=high).flat_map(round).filter(is_possible).collect()
}
