//! Thousands of dots in a square without axes.

use super::canvas::{Canvas, INK, Key, SMALL};
use super::svg::{Anchor, Colour, Font, Pixel, WHITE};

const LARGEST_SIDE: i32 = 620;
const DOT_LABEL: Font = Font { colour: INK, ..SMALL };

/// The name and the colour of a series.
type Legend = (String, Colour);

/// Places from 0 to 1, in series.
#[derive(Debug, Clone, PartialEq)]
pub struct Dots {
    pub(crate) series: Vec<(Legend, Vec<[f64; 2]>)>,
    /// Written in this order, as long as there is room.
    pub(crate) labels: Vec<(String, [f64; 2])>,
}

impl Dots {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let mut series = Vec::from_iter(self.series.iter().filter(|it| !it.1.is_empty()));
        canvas.legend(series.iter().map(|((name, colour), _)| (Key::Swatch(*colour), &**name)));
        let side = canvas.width().min(LARGEST_SIDE) - 20;
        let (left, top) = (canvas.left + (canvas.width() - side) / 2, canvas.top + 10);
        let pixel = |&[x, y]: &[f64; 2]| -> Pixel {
            let scaled = |share: f64| (share * f64::from(side)).round() as i32;
            (left + scaled(x), top + scaled(y))
        };
        canvas.top = top + side + 10;

        let count: usize = series.iter().map(|it| it.1.len()).sum();
        let width = (side / 2 / (count.isqrt() as i32).max(1)).clamp(2, 9);
        // Large series go underneath, where they hide no small ones.
        series.sort_by_key(|it| std::cmp::Reverse(it.1.len()));
        for ((_, colour), places) in series {
            canvas.dots(places.iter().map(pixel).collect(), *colour, width);
        }

        let mut taken: Vec<[Pixel; 2]> = Vec::new();
        for (label, place) in &self.labels {
            let ((x, y), length) = (pixel(place), DOT_LABEL.width(label));
            let start = if x + 8 + length > canvas.right { x - 8 - length } else { x + 8 };
            let meets = |[(left, top), (right, _)]: &[Pixel; 2]| {
                start < right + 16 && left - 16 < start + length && (y - 7 - top).abs() < 20
            };
            if start > canvas.left && taken.len() < side as usize / 60 && !taken.iter().any(meets) {
                let area = [(start - 1, y - 7), (start + length + 1, y + 7)];
                canvas.dots(vec![(x, y)], INK, 4);
                canvas.rectangle(area, WHITE);
                canvas.text(label, (start, y), Anchor::Start, DOT_LABEL);
                taken.push(area);
            }
        }
    }
}
