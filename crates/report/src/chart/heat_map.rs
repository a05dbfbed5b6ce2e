//! A table of values in shades of one hue. Where it is too wide, its columns go on below.

use std::ops::Range;

use super::canvas::{Canvas, INK, Key, LABEL, MUTED, SMALL};
use super::svg::{Anchor, BLACK, Colour, Font, WHITE};

const ROW: i32 = 22;
/// The least width of a cell with its value, and without.
const NUMBERED: i32 = 31;
const BARE: i32 = 13;
const WIDEST: i32 = 72;
const HEADER: Font = Font { colour: INK, ..SMALL };

/// One cell of a [`HeatMap`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    /// What its shade shows.
    pub value: f64,
    /// Whether it gets a flag in place of its shade.
    pub flagged: bool,
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        Self { value, flagged: false }
    }
}

/// Values by row and column.
#[derive(Debug, Clone, PartialEq)]
pub struct HeatMap {
    quantity: String,
    range: [f64; 2],
    columns: Vec<String>,
    rows: Vec<(String, Vec<Option<Cell>>)>,
    flag: String,
    narrowest: i32,
}

impl HeatMap {
    /// A map of `quantity` without rows. The `range` runs from the palest value to the darkest.
    pub fn new(
        quantity: impl Into<String>,
        range: [f64; 2],
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self {
            quantity: quantity.into(),
            range,
            columns,
            rows: Vec::new(),
            flag: String::new(),
            narrowest: NUMBERED,
        }
    }

    /// Adds a row, with a cell or `None` for each column.
    pub fn push(&mut self, name: impl Into<String>, cells: impl IntoIterator<Item = Option<Cell>>) {
        let is_finite = |cell: &Cell| cell.value.is_finite();
        let cells =
            cells.into_iter().map(|cell| cell.filter(is_finite)).chain(std::iter::repeat(None));
        self.rows.push((name.into(), cells.take(self.columns.len()).collect()));
    }

    /// Says in the legend what a flagged cell means.
    pub fn with_flag(self, meaning: impl Into<String>) -> Self {
        Self { flag: meaning.into(), ..self }
    }

    /// Where room is short, drops the values from the cells before it moves any columns below.
    pub fn compact(self) -> Self {
        Self { narrowest: BARE, ..self }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        self.draw_legend(canvas);
        // Names get two fifths of the width, and more if the cells can spare it.
        let spare = canvas.width() - NUMBERED * self.columns.len() as i32;
        let longest = spare.clamp(canvas.width() * 2 / 5, canvas.width() * 3 / 5) - 6;
        let names: Vec<_> = self.rows.iter().map(|row| LABEL.fit(&row.0, longest)).collect();
        let left = canvas.left + names.iter().map(|name| LABEL.width(name)).max().unwrap_or(0) + 6;
        let (room, columns) = (canvas.right - left, self.columns.len().max(1));
        let bands = columns.div_ceil((room / self.narrowest).max(1) as usize);
        let per_band = columns.div_ceil(bands);
        let width = (room / per_band as i32).min(WIDEST);
        for first in (0..self.columns.len()).step_by(per_band) {
            let band = first..(first + per_band).min(columns);
            self.draw_headers(canvas, band.clone(), left, width);
            for (name, (_, cells)) in names.iter().zip(&self.rows) {
                canvas.text(name, (left - 6, canvas.top + ROW / 2), Anchor::End, LABEL);
                for (at, &cell) in cells[band.clone()].iter().enumerate() {
                    self.draw_cell(canvas, cell, left + at as i32 * width, width);
                }
                canvas.top += ROW;
            }
            canvas.top += 8;
        }
    }

    fn draw_legend(&self, canvas: &mut Canvas) {
        const STEPS: i32 = 16;
        let [pale, dark] = self.range.map(|end| self.label(end));
        let start = format!("{}: {pale}", LABEL.fit(&self.quantity, canvas.width() - 200));
        let (left, y) = (canvas.left + LABEL.width(&start) + 4, canvas.top + 9);
        canvas.text(&start, (canvas.left, y), Anchor::Start, LABEL);
        for step in 0..STEPS {
            let corners = [(left + 6 * step, y - 6), (left + 6 * step + 6, y + 6)];
            canvas.rectangle(corners, shade(f64::from(step) / f64::from(STEPS - 1)));
        }
        canvas.text(&dark, (left + 6 * STEPS + 5, y), Anchor::Start, LABEL);
        canvas.top += 19;
        let has_flags = self.rows.iter().flat_map(|row| &row.1).flatten().any(|cell| cell.flagged);
        canvas.legend(has_flags.then_some((Key::Flag, self.flag.as_str())));
    }

    /// Names the columns across if the names fit side by side, and else from the bottom up.
    fn draw_headers(&self, canvas: &mut Canvas, band: Range<usize>, left: i32, width: i32) {
        let names: Vec<_> = self.columns[band].iter().map(|name| HEADER.fit(name, 130)).collect();
        let longest = names.iter().map(|name| HEADER.width(name)).max().unwrap_or(0);
        let upright = longest + 4 <= width;
        canvas.top += if upright { 18 } else { longest + 6 };
        let (y, anchor) = if upright {
            (canvas.top - 9, Anchor::Middle)
        } else {
            (canvas.top - 5, Anchor::Start)
        };
        for (at, name) in names.iter().enumerate() {
            canvas.text(
                name,
                (left + at as i32 * width + width / 2, y),
                anchor,
                Font { upright, ..HEADER },
            );
        }
    }

    fn draw_cell(&self, canvas: &mut Canvas, cell: Option<Cell>, left: i32, width: i32) {
        let corners = [(left, canvas.top), (left + width - 1, canvas.top + ROW - 1)];
        let Some(Cell { value, flagged }) = cell else {
            return canvas.rectangle(corners, Colour(0xf7, 0xf8, 0xfa));
        };
        let depth = (value - self.range[0]) / (self.range[1] - self.range[0]);
        let colour = if flagged {
            canvas.flagged(corners);
            MUTED
        } else {
            canvas.rectangle(corners, shade(depth));
            if depth > 0.72 { WHITE } else { BLACK }
        };
        let label = self.label(value);
        if SMALL.width(&label) + 3 <= width {
            canvas.text(
                &label,
                (left + width / 2, canvas.top + ROW / 2),
                Anchor::Middle,
                Font { colour, ..SMALL },
            );
        }
    }

    fn label(&self, value: f64) -> String {
        let decimals = 2.0 - self.range[0].abs().max(self.range[1].abs()).log10().floor().max(0.0);
        format!("{value:.*}", decimals as usize)
    }
}

/// From pale blue at 0 to navy at 1. Only the lightness matters.
fn shade(depth: f64) -> Colour {
    const STOPS: [[f64; 3]; 3] = [[238.0, 245.0, 251.0], [112.0, 176.0, 218.0], [6.0, 52.0, 112.0]];
    let position = 2.0 * depth.clamp(0.0, 1.0);
    let at = (position as usize).min(1);
    let channel = |c: usize| {
        (STOPS[at][c] + (position - at as f64) * (STOPS[at + 1][c] - STOPS[at][c])) as u8
    };
    Colour(channel(0), channel(1), channel(2))
}
