//! Bars or dots by category. They lie on their side, so that names can be read.

use super::canvas::{Canvas, GRID, INK, Key, LABEL, MUTED, SMALL, colour};
use super::svg::Anchor;
use super::{Axis, Reference, Series, Value};

/// The height of a bar or a dot, and the room between categories.
const MARK: i32 = 14;
const GAP: i32 = 8;

/// For each category, a bar or a dot from each series, with its interval and its value.
#[derive(Debug, Clone, PartialEq)]
pub struct Grouped {
    axis: Axis,
    categories: Vec<String>,
    series: Vec<Series<Option<Value>>>,
    reference: Option<Reference>,
    has_bars: bool,
}

impl Grouped {
    /// Dots. Each series has a value, or `None`, for each of the `categories`.
    pub fn dots(
        axis: Axis,
        categories: impl IntoIterator<Item = impl Into<String>>,
        series: Vec<Series<Option<Value>>>,
    ) -> Self {
        let categories = categories.into_iter().map(Into::into).collect();
        Self { axis, categories, series, reference: None, has_bars: false }
    }

    /// As [`Self::dots`], but with bars from 0.
    pub fn bars(
        axis: Axis,
        categories: impl IntoIterator<Item = impl Into<String>>,
        series: Vec<Series<Option<Value>>>,
    ) -> Self {
        Self { has_bars: true, ..Self::dots(axis, categories, series) }
    }

    /// Adds a dashed line at `value`.
    pub fn with_reference(self, name: impl Into<String>, value: f64) -> Self {
        Self { reference: Some(Reference { name: name.into(), value }), ..self }
    }

    /// The values of one category, each with its series.
    fn marks(&self, category: usize) -> Vec<(usize, Value)> {
        let mark = |(at, series): (usize, &Series<Option<Value>>)| {
            Some((at, (*series.data.get(category)?)?))
        };
        self.series
            .iter()
            .enumerate()
            .filter_map(mark)
            .filter(|mark| self.axis.holds(mark.1.value))
            .collect()
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let rows: Vec<_> = (0..self.categories.len()).map(|at| self.marks(at)).collect();
        let marks = || rows.iter().flatten();
        let key = |at: usize| if self.has_bars { Key::Swatch(colour(at)) } else { Key::Marker(at) };
        let used = (0..self.series.len()).filter(|&at| marks().any(|mark| mark.0 == at));
        let dashes = self.reference.iter().map(|reference| (Key::Dashes, reference.name.as_str()));
        canvas.legend(used.map(|at| (key(at), self.series[at].name.as_str())).chain(dashes));

        let level = self.reference.as_ref().map(|reference| reference.value);
        let extent = marks().flat_map(|mark| mark.1.extent()).chain(level);
        let scale = self.axis.scale(extent.chain(self.has_bars.then_some(0.0)));
        let names: Vec<_> =
            self.categories.iter().map(|name| LABEL.fit(name, canvas.width() * 2 / 5)).collect();
        let left = canvas.left + names.iter().map(|name| LABEL.width(name)).max().unwrap_or(0);
        let widest_value = marks().map(|mark| SMALL.width(&scale.label(mark.1.value))).max();
        let span = [left + 10, canvas.right - widest_value.unwrap_or(0) - 10];
        let x = |value: f64| scale.place(value, span);

        let height = |marks: &Vec<_>| marks.len().max(1) as i32 * MARK + GAP;
        let mut top = canvas.top;
        canvas.top += rows.iter().map(height).sum::<i32>();
        let ends = [top, canvas.top];
        scale.draw_across(canvas, &self.axis.label, span, top);
        if self.has_bars {
            canvas.line(ends.map(|y| (x(0.0), y)), MUTED, 1);
        }
        for (name, marks) in names.iter().zip(&rows) {
            canvas.text(name, (left, top + height(marks) / 2), Anchor::End, LABEL);
            for (place, &(series, Value { value, interval })) in marks.iter().enumerate() {
                let y = top + (GAP + MARK) / 2 + place as i32 * MARK;
                let whisker = interval.map(|ends| ends.map(|end| (x(end), y)));
                if self.has_bars {
                    canvas.rectangle([(x(0.0), y - 6), (x(value), y + 6)], colour(series));
                    whisker.into_iter().for_each(|whisker| canvas.line(whisker, INK, 1));
                } else {
                    canvas.line(span.map(|x| (x, y)), GRID, 1);
                    whisker.into_iter().for_each(|whisker| canvas.line(whisker, colour(series), 2));
                    canvas.marker((x(value), y), series, 4, 1.0);
                }
                canvas.text(&scale.label(value), (canvas.right, y), Anchor::End, SMALL);
            }
            top += height(marks);
        }
        if let Some(level) = level {
            canvas.dashes((x(level), ends[0]), (x(level), ends[1]));
        }
    }
}
