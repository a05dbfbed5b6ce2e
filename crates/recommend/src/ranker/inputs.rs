//! Puts features on the scale that a network learns from.

use ndarray::Array2;
use nodelens_numerics::{simd, stats};

use crate::features::{Family, Feature, Row};

/// Takes a logarithm of each feature that varies, and standardises it. A product of counts and
/// degrees, which most link scores are, then is a sum.
#[derive(Debug, Clone)]
pub(super) struct Inputs {
    features: Vec<Feature>,
    /// 1 / the size below which the logarithm turns into a straight line through 0.
    gains: Vec<f32>,
    means: Vec<f32>,
    scales: Vec<f32>,
}

/// Nearly `log₂(1 + |value|)`, with the sign of `value`. It is read off the bits of the float, and
/// bent by a parabola.
#[inline(always)]
fn soft_log(value: f32) -> f32 {
    const ONE: i32 = 1f32.to_bits() as i32;
    const STEP: f32 = 1.0 / (1 << 23) as f32;
    let bits = (1.0 + value.abs()).to_bits() as i32 - ONE;
    let fraction = (bits & ((1 << 23) - 1)) as f32 * STEP;
    (bits as f32 * STEP + 0.346 * fraction * (1.0 - fraction)).copysign(value)
}

impl Inputs {
    /// Fits the scales on a `sample` of rows, and leaves out the families `without`.
    pub fn fit(sample: &[&Row], without: &[Family]) -> Self {
        let [mut gains, mut means, mut scales] = [const { Vec::new() }; 3];
        let mut features = Vec::new();
        for &feature in Feature::ALL.iter().filter(|it| !without.contains(&it.family())) {
            let values = || sample.iter().map(|row| row[feature]);
            let mut sizes = Vec::from_iter(values().map(f32::abs).filter(|&size| size > 1e-12));
            if sizes.is_empty() {
                continue;
            }
            let is_signed = values().any(|value| value < 0.0);
            // Values near 0 are noise in a feature that has a sign, and telling in a count.
            let share = if is_signed { 0.6 } else { 0.15 };
            let at = (sizes.len() as f32 * share) as usize;
            let gain = sizes.select_nth_unstable_by(at, f32::total_cmp).1.recip();
            let logs = Vec::from_iter(values().map(|value| f64::from(soft_log(value * gain))));
            let spread = stats::standard_deviation(&logs) as f32;
            if spread > 1e-6 {
                features.push(feature);
                gains.push(gain);
                means.push(stats::mean(&logs) as f32);
                // A feature that is nearly always 0 must not come out huge where it is not.
                scales.push(spread.max(0.25).recip());
            }
        }
        Self { features, gains, means, scales }
    }

    /// The features, and a constant.
    pub fn width(&self) -> usize {
        self.features.len() + 1
    }

    pub fn of(&self, rows: &[Row]) -> Array2<f32> {
        let mut inputs = vec![1.0; rows.len() * self.width()];
        simd::vectorized(
            #[inline(always)]
            || {
                for (row, out) in rows.iter().zip(inputs.chunks_mut(self.width())) {
                    out.iter_mut()
                        .zip(&self.features)
                        .for_each(|(to, &feature)| *to = row[feature]);
                    let settings = self.gains.iter().zip(&self.means).zip(&self.scales);
                    for (value, ((gain, mean), scale)) in out.iter_mut().zip(settings) {
                        *value = (soft_log(*value * gain) - mean) * scale;
                    }
                }
            },
        );
        Array2::from_shape_vec((rows.len(), self.width()), inputs).expect("it has that size")
    }
}

#[cfg(test)]
#[test]
fn the_soft_logarithm_is_within_a_hundredth() {
    for value in (-2000..2000).map(|step| (step as f32 / 100.0).powi(3)) {
        assert!((soft_log(value) - (1.0 + value.abs()).log2().copysign(value)).abs() < 0.01);
    }
}
