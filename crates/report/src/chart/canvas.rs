//! Shapes and text, laid out from the top down.

use super::svg::{self, Anchor, Colour, Font, Pixel, Shape};
use crate::{Error, text};

pub(super) const INK: Colour = Colour(0x1c, 0x24, 0x30);
pub(super) const MUTED: Colour = Colour(0x56, 0x60, 0x6e);
pub(super) const GRID: Colour = Colour(0xe2, 0xe6, 0xeb);

pub(super) const TITLE: Font = Font { size: 16, colour: INK, bold: true, ..LABEL };
pub(super) const LABEL: Font = Font { size: 12, colour: INK, bold: false, upright: true };
pub(super) const NOTE: Font = Font { colour: MUTED, ..LABEL };
pub(super) const SMALL: Font = Font { size: 11, ..NOTE };

/// Okabe and Ito's colours, with grey for their yellow, which is faint on white.
const COLOURS: [Colour; 8] = [
    Colour(0x00, 0x72, 0xb2),
    Colour(0xd5, 0x5e, 0x00),
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0x77, 0x77, 0x77),
    Colour(0xe6, 0x9f, 0x00),
    Colour(0x56, 0xb4, 0xe9),
    Colour(0x00, 0x00, 0x00),
];
/// The corners of each marker, in quarters of its radius. One without corners is a circle.
const OUTLINES: [&[Pixel]; 8] = [
    &[],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(-3, -5), (3, -5), (3, 5), (-3, 5)],
    &[(0, 5), (5, -4), (-5, -4)],
    &[(5, 0), (-4, 5), (-4, -5)],
    &[(-5, 0), (4, 5), (4, -5)],
];

pub(super) fn colour(series: usize) -> Colour {
    COLOURS[series % COLOURS.len()]
}

impl Font {
    /// An upper estimate of the width of `text`, since no font is at hand to measure.
    pub fn width(self, text: &str) -> i32 {
        text::clean(text).chars().map(|c| self.advance(c)).sum::<usize>().div_ceil(100) as i32
    }

    /// `text`, cut down to `width`.
    pub fn fit(self, text: &str, width: i32) -> String {
        const LONGEST: usize = 200;
        let text = text::clip(text, LONGEST);
        if self.width(&text) <= width {
            return text;
        }
        let lengths = Vec::from_iter(1..=LONGEST);
        let most = lengths.partition_point(|&most| self.width(&text::clip(&text, most)) <= width);
        text::clip(&text, most.max(1))
    }

    /// The width of `c`, in hundredths of a pixel.
    fn advance(self, c: char) -> usize {
        let share_of_size = match c {
            'i' | 'j' | 'l' | '\'' => 24,
            ' ' | '.' | ',' | ':' | ';' | 'f' | 't' | 'I' | '!' | '/' => 28,
            'r' | '-' | '(' | ')' | '*' => 34,
            'm' | 'w' => 84,
            'M' | 'W' | '@' | '%' => 102,
            'A'..='Z' | '&' | 'ψ' => 76,
            '0'..='9' | 'a'..='z' => 56,
            ' '..='ÿ' => 62,
            _ => 80 + 22 * text::columns(c),
        };
        share_of_size * self.size as usize * if self.bold { 11 } else { 10 } / 10
    }
}

/// What stands before a name in a legend.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Marker(usize),
    Swatch(Colour),
    Dashes,
    Flag,
}

pub(super) struct Canvas {
    pub left: i32,
    pub right: i32,
    /// Where the next block starts. All above it is taken.
    pub top: i32,
    shapes: Vec<Shape>,
}

impl Canvas {
    pub fn new(width: u32, margin: i32) -> Self {
        Self { left: margin, right: width as i32 - margin, top: margin, shapes: Vec::new() }
    }

    pub fn width(&self) -> i32 {
        self.right - self.left
    }

    /// Text that starts, is centred or ends `at` a point on its middle line.
    pub fn text(&mut self, text: &str, at: Pixel, anchor: Anchor, font: Font) {
        self.shapes.push(Shape::Text { text: text::clean(text), at, anchor, font });
    }

    /// A block of text across the whole width.
    pub fn paragraph(&mut self, text: &str, font: Font) {
        let lines =
            text::wrap(&text::clip(text, 600), self.width() as usize * 100, |c| font.advance(c));
        for line in lines.iter().filter(|line| !line.is_empty()) {
            self.text(line, (self.left, self.top + font.size * 2 / 3), Anchor::Start, font);
            self.top += font.size * 3 / 2;
        }
    }

    /// A block of keys, in as many lines as they need. Those without a name are skipped.
    pub fn legend<'a>(&mut self, keys: impl IntoIterator<Item = (Key, &'a str)>) {
        const HEIGHT: i32 = 19;
        let mut x = self.right;
        for (key, name) in keys.into_iter().filter(|(_, name)| !name.is_empty()) {
            let name = LABEL.fit(name, self.width() - 20);
            if x + 20 + LABEL.width(&name) > self.right {
                (x, self.top) = (self.left, self.top + HEIGHT);
            }
            let y = self.top - HEIGHT / 2;
            let square = [(x, y - 7), (x + 14, y + 7)];
            match key {
                Key::Marker(series) => self.marker((x + 7, y), series, 4, 1.0),
                Key::Swatch(colour) => self.rectangle(square, colour),
                Key::Dashes => self.dashes((x, y), (x + 14, y)),
                Key::Flag => self.flagged(square),
            }
            self.text(&name, (x + 19, y), Anchor::Start, LABEL);
            x += 19 + LABEL.width(&name) + 14;
        }
        self.top += 6;
    }

    pub fn line(&mut self, points: impl Into<Vec<Pixel>>, colour: Colour, width: u32) {
        self.shapes.push(Shape::Line { points: points.into(), colour, width });
    }

    /// A dashed line, rightwards or downwards.
    pub fn dashes(&mut self, (x, y): Pixel, end: Pixel) {
        let length = (end.0 - x).max(end.1 - y);
        let at = |step: i32| ((x + step).min(end.0), (y + step).min(end.1));
        for step in (0..length).step_by(9) {
            self.line([at(step), at(step + 5)], INK, 1);
        }
    }

    pub fn rectangle(&mut self, corners: [Pixel; 2], colour: Colour) {
        self.shapes.push(Shape::Rectangle { corners, colour });
    }

    pub fn dots(&mut self, mut centres: Vec<Pixel>, colour: Colour, width: i32) {
        centres.sort_unstable();
        centres.dedup();
        self.shapes.push(Shape::Dots { centres, colour, width });
    }

    /// A grey rectangle with a dark corner, which no shade of a heat map looks like.
    pub fn flagged(&mut self, corners @ [(_, top), (right, _)]: [Pixel; 2]) {
        self.rectangle(corners, Colour(0xee, 0xeb, 0xe6));
        let corner = vec![(right - 7, top), (right, top), (right, top + 7)];
        self.shapes.push(Shape::Polygon { corners: corner, colour: colour(1), opacity: 1.0 });
    }

    pub fn marker(&mut self, (x, y): Pixel, series: usize, radius: i32, opacity: f64) {
        let colour = colour(series);
        let scaled = |quarters: i32| (f64::from(quarters * radius) / 4.0).round() as i32;
        // Once the colours repeat, they do so with other shapes.
        self.shapes.push(match OUTLINES[(series + series / COLOURS.len()) % OUTLINES.len()] {
            [] => Shape::Circle { centre: (x, y), radius, colour, opacity },
            outline => {
                let corners = outline.iter().map(|&(dx, dy)| (x + scaled(dx), y + scaled(dy)));
                Shape::Polygon { corners: corners.collect(), colour, opacity }
            }
        });
    }

    pub fn svg(self) -> Result<String, Error> {
        Ok(svg::document((self.right + self.left, self.top + self.left), &self.shapes)?)
    }
}
