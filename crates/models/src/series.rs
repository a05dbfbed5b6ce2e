//! The exponential and the logarithm, for the inner loops of losses.

/// e⁻ˣ for x ≥ 0, in arithmetic that vectorises, as the library call does not.
#[inline(always)]
pub(crate) fn exp_of_negative(x: f32) -> f32 {
    // Adding 1.5 · 2²³ rounds to a whole number, and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let x = -x.min(60.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let rest = x - (shifted - ROUND) * std::f32::consts::LN_2;
    let terms = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let series = terms.iter().fold(1.0 / 720.0, |sum, term| sum * rest + term);
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// ln(1 + x) for x from 0 to 1, as 2·artanh(x / (2 + x)).
#[inline(always)]
pub(crate) fn ln_1p(x: f32) -> f32 {
    let t = x / (2.0 + x);
    let terms = [1.0 / 11.0, 1.0 / 9.0, 1.0 / 7.0, 0.2, 1.0 / 3.0, 1.0];
    2.0 * t * terms.iter().fold(1.0 / 13.0, |sum, term| sum * (t * t + 1e-20) + term)
}

#[cfg(test)]
#[test]
fn the_series_agree_with_the_library() {
    for x in (0..4000).map(|step| step as f32 / 100.0) {
        assert!((exp_of_negative(x) / (-x).exp() - 1.0).abs() < 1e-5);
        assert!((ln_1p(x / 40.0) - (x / 40.0).ln_1p()).abs() < 3e-7);
    }
}
