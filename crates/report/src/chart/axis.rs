//! From values to pixels, with ticks at round numbers.

use super::canvas::{Canvas, GRID, NOTE, SMALL};
use super::svg::Anchor;

/// What a direction of a plot measures. Its range follows the data.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Axis {
    /// The quantity, with its unit.
    pub label: String,
    /// Whether equal ratios get equal room. Values that are not positive are then not drawn.
    pub logarithmic: bool,
}

impl Axis {
    /// An axis on which equal differences get equal room.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), logarithmic: false }
    }

    /// An axis on which equal ratios get equal room.
    pub fn logarithmic(label: impl Into<String>) -> Self {
        Self { label: label.into(), logarithmic: true }
    }

    /// Whether `value` has a place on this axis.
    pub(super) fn holds(&self, value: f64) -> bool {
        value.abs() < 1e300 && (!self.logarithmic || value > 1e-300)
    }

    /// A scale that reaches a little past all `values`.
    pub(super) fn scale(&self, values: impl Iterator<Item = f64>) -> Scale {
        let mut scale = Scale { logarithmic: self.logarithmic, low: 0.0, high: 1.0 };
        let placed: Vec<f64> = values
            .filter(|&value| self.holds(value))
            .map(|value| scale.linearised(value))
            .collect();
        if let [Some(low), Some(high)] =
            [f64::min, f64::max].map(|pick| placed.iter().copied().reduce(pick))
        {
            let size = low.abs().max(high.abs());
            let varies = high - low > (1e-6 * size).max(1e-100);
            let margin = if varies { 0.04 * (high - low) } else { 0.1 * size.max(1.0) };
            (scale.low, scale.high) = (low - margin, high + margin);
        }
        scale
    }
}

pub(super) struct Scale {
    logarithmic: bool,
    low: f64,
    high: f64,
}

impl Scale {
    /// The pixel of `value`, if the scale runs `from` one pixel `to` another.
    pub fn place(&self, value: f64, [from, to]: [i32; 2]) -> i32 {
        let share = (self.linearised(value) - self.low) / (self.high - self.low);
        from + (share.clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }

    /// About `most` round values, each with its label.
    pub fn ticks(&self, most: i32) -> Vec<(f64, String)> {
        let most = most.max(2);
        let [low, high] =
            [self.low, self.high].map(|end| if self.logarithmic { 10f64.powf(end) } else { end });
        if self.logarithmic && self.high - self.low > 0.7 {
            let decades = self.high - self.low;
            let factors: &[f64] = if decades < 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let powers = (self.low.floor() as i32..=self.high.ceil() as i32)
                .step_by(decades as usize / most as usize + 1);
            let values = powers
                .flat_map(|power| factors.iter().map(move |factor| factor * 10f64.powi(power)));
            return values
                .filter(|value| (low..=high).contains(value))
                .map(|value| (value, rounded(value, value)))
                .collect();
        }
        let least = (high - low) / f64::from(most);
        let unit = 10f64.powf(least.log10().floor());
        let step = unit
            * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= least).unwrap_or(10.0);
        let values = (0..=most).map(|at| ((low / step).ceil() + f64::from(at)) * step);
        values.filter(|&value| value <= high).map(|value| (value, rounded(value, step))).collect()
    }

    /// `value`, to about what a pixel is worth.
    pub fn label(&self, value: f64) -> String {
        rounded(
            value,
            if self.logarithmic {
                value / 100.0
            } else {
                (self.high - self.low).max(value.abs()) / 120.0
            },
        )
    }

    /// Draws grid lines from `top` down to the top of what is free, and ticks and a label there.
    pub fn draw_across(&self, canvas: &mut Canvas, label: &str, span: [i32; 2], top: i32) {
        let (bottom, mut free) = (canvas.top, canvas.left);
        for (value, tick) in self.ticks((span[1] - span[0]) / 45) {
            let (x, half) = (self.place(value, span), SMALL.width(&tick) / 2 + 1);
            canvas.line([(x, top), (x, bottom)], GRID, 1);
            if x - half >= free && x + half <= canvas.right {
                canvas.text(&tick, (x, bottom + 13), Anchor::Middle, SMALL);
                free = x + half + 6;
            }
        }
        let label = NOTE.fit(label, canvas.width());
        let middle = i32::midpoint(span[0], span[1]).min(canvas.right - NOTE.width(&label) / 2);
        canvas.text(&label, (middle, bottom + 30), Anchor::Middle, NOTE);
        canvas.top += 40;
    }

    fn linearised(&self, value: f64) -> f64 {
        if self.logarithmic { value.max(f64::MIN_POSITIVE).log10() } else { value }
    }
}

/// `value` down to the first digit of `step`.
fn rounded(value: f64, step: f64) -> String {
    let power = |value: f64| (value.abs().log10() + 1e-9).floor() as i32;
    if value.abs() < step * 1e-6 {
        "0".into()
    } else if power(step) < -5 || value.abs() >= 1e6 {
        format!("{value:.*e}", (power(value) - power(step)).clamp(0, 6) as usize)
    } else {
        format!("{value:.*}", (-power(step)).max(0) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(axis: &Axis, values: [f64; 2]) -> Vec<String> {
        axis.scale(values.into_iter()).ticks(6).into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn ticks_are_round_numbers() {
        let (linear, logarithmic) = (Axis::linear(""), Axis::logarithmic(""));
        assert_eq!(ticks(&linear, [-0.2, 0.7]), ["-0.2", "0", "0.2", "0.4", "0.6"]);
        assert_eq!(ticks(&linear, [0.0, 3e9]), ["0", "1e9", "2e9", "3e9"]);
        assert_eq!(ticks(&logarithmic, [0.001, 30.0]), ["0.001", "0.01", "0.1", "1", "10"]);
        assert_eq!(ticks(&logarithmic, [8.0, 128.0]), ["10", "20", "50", "100"]);
    }

    #[test]
    fn any_two_values_get_a_few_ticks_and_a_place() {
        let values = [0.0, 1e-320, 1e-200, -1.0, 1.0, 1.0 + 1e-15, 1e299, f64::MAX, f64::NAN];
        for axis in [Axis::linear(""), Axis::logarithmic("")] {
            for pair in values.iter().flat_map(|&a| values.map(|b| [a, b])) {
                assert!(ticks(&axis, pair).len() <= 9, "{pair:?}");
                assert!((10..=20).contains(&axis.scale(pair.into_iter()).place(pair[0], [10, 20])));
            }
        }
    }
}
