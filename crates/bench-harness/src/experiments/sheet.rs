//! A table of results, and the plots that can be drawn of it.

use std::ops::RangeInclusive;

use nodelens::evaluate::intervals::Repeated;
use nodelens::features::Feature;
use nodelens::numerics::stats::Estimate;
use nodelens::report::chart::{Axis, Grouped, HeatMap, Point, Scatter, Series, Value};
use nodelens::report::{self, Table};
use nodelens::results::{Metric, Rule};
use serde_json::{Map, json};

/// One entry of a [`Sheet`].
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Cell {
    Absent,
    Text(String),
    /// A number, and the decimals that it is printed with.
    Number(f64, usize),
    Mean(Estimate),
    /// A paired difference in points, which are hundredths.
    Gain(Estimate),
}

impl Cell {
    /// The mean of `samples` of a figure that cannot leave `bounds`.
    pub fn mean(samples: Vec<f64>, bounds: RangeInclusive<f64>) -> Self {
        match samples[..] {
            [] => Self::Absent,
            [only] => Self::Number(only, 3),
            _ => Self::Mean(Repeated::new(samples, bounds).estimate),
        }
    }

    /// What was `found`, with its interval if it has one.
    pub fn level(found: Option<Repeated>) -> Self {
        match found.map(|found| found.estimate) {
            None => Self::Absent,
            Some(it) if it.low == it.high => Self::Number(it.mean, 3),
            Some(it) => Self::Mean(it),
        }
    }

    /// One comparison, which was fixed beforehand and so is not the best of many.
    pub fn gain(after: Option<Repeated>, before: Option<Repeated>, metric: Metric) -> Self {
        let Some((after, before)) = after.zip(before) else { return Self::Absent };
        let Estimate { mean, low, high } = Rule { metric, entries: 2 }.difference(&after, &before);
        Self::Gain(Estimate { mean: 100.0 * mean, low: 100.0 * low, high: 100.0 * high })
    }

    pub fn value(&self) -> Option<Value> {
        match *self {
            Self::Absent | Self::Text(_) => None,
            Self::Number(number, _) => Some(number.into()),
            Self::Mean(estimate) | Self::Gain(estimate) => Some(estimate.into()),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Absent => "-".into(),
            Self::Text(text) => text.clone(),
            Self::Number(number, decimals) => format!("{number:.decimals$}"),
            Self::Mean(it) => report::estimate(*it, |value| format!("{value:.3}")),
            Self::Gain(it) => format!("{:+.1} ± {:.1}", it.mean, it.high - it.mean),
        }
    }

    fn json(&self) -> serde_json::Value {
        match self {
            Self::Absent => json!(null),
            Self::Text(text) => json!(text),
            Self::Number(number, _) => json!(number),
            Self::Mean(estimate) | Self::Gain(estimate) => json!(estimate),
        }
    }
}

/// What can head a row or a column.
pub(super) trait Labelled {
    fn label(&self) -> String;
}

impl Labelled for usize {
    fn label(&self) -> String {
        self.to_string()
    }
}

impl Labelled for Feature {
    fn label(&self) -> String {
        self.to_string()
    }
}

/// Anything, with a label in front.
impl<L: ToString, T> Labelled for (L, T) {
    fn label(&self) -> String {
        self.0.to_string()
    }
}

/// Labelled rows of cells. In its plots, each column is a series.
#[derive(Debug, Clone)]
pub(super) struct Sheet {
    /// What the rows are.
    corner: String,
    columns: Vec<String>,
    rows: Vec<(String, Vec<Cell>)>,
}

impl Sheet {
    pub fn new(corner: &str, columns: impl IntoIterator<Item = impl ToString>) -> Self {
        let columns = columns.into_iter().map(|column| column.to_string()).collect();
        Self { corner: corner.into(), columns, rows: Vec::new() }
    }

    pub fn grid<R: Labelled, C: Labelled>(
        corner: &str,
        rows: &[R],
        columns: &[C],
        cell: impl Fn(&R, &C) -> Cell,
    ) -> Self {
        let mut sheet = Self::new(corner, columns.iter().map(C::label));
        for row in rows {
            sheet.push(row.label(), columns.iter().map(|column| cell(row, column)));
        }
        sheet
    }

    pub fn push(&mut self, label: impl ToString, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push((label.to_string(), cells.into_iter().collect()));
    }

    /// How many of its gains have an interval above 0, around 0, and below 0.
    pub fn tally(&self) -> [usize; 3] {
        let mut tally = [0; 3];
        for cell in self.rows.iter().flat_map(|(_, cells)| cells) {
            if let Cell::Gain(gain) = cell {
                tally[usize::from(gain.low <= 0.0) + usize::from(gain.high < 0.0)] += 1;
            }
        }
        tally
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new([&self.corner].into_iter().chain(&self.columns));
        for (label, cells) in &self.rows {
            table.push([label.clone()].into_iter().chain(cells.iter().map(Cell::text)));
        }
        table
    }

    /// An object for each row.
    pub fn json(&self) -> serde_json::Value {
        let object = |(label, cells): &(String, Vec<Cell>)| {
            let cells = self.columns.iter().cloned().zip(cells.iter().map(Cell::json));
            Map::from_iter([(self.corner.clone(), json!(label))].into_iter().chain(cells))
        };
        self.rows.iter().map(object).collect()
    }

    pub fn dots(&self, quantity: &str) -> Grouped {
        Grouped::dots(Axis::linear(quantity), self.labels(), self.series(|_, value| Some(value)))
    }

    pub fn bars(&self, quantity: &str) -> Grouped {
        Grouped::bars(Axis::linear(quantity), self.labels(), self.series(|_, value| Some(value)))
    }

    /// For rows that are labelled by numbers, which go on a logarithmic axis.
    pub fn lines(&self, quantity: &str) -> Scatter {
        let points = self.series(|label, value| Some(Point::new(label.parse().ok()?, value?)));
        Scatter::lines(Axis::logarithmic(&self.corner), Axis::linear(quantity), points)
    }

    /// `range` runs from the palest value to the darkest.
    pub fn heat_map(&self, quantity: &str, range: [f64; 2]) -> HeatMap {
        let mut map = HeatMap::new(quantity, range, &self.columns);
        for (label, cells) in &self.rows {
            map.push(label, cells.iter().map(|cell| Some(cell.value()?.value.into())));
        }
        map
    }

    fn labels(&self) -> impl Iterator<Item = &String> {
        self.rows.iter().map(|(label, _)| label)
    }

    fn series<T>(&self, datum: impl Fn(&str, Option<Value>) -> Option<T>) -> Vec<Series<T>> {
        let series = |(at, name): (usize, &String)| {
            let data =
                self.rows.iter().filter_map(|(label, cells)| datum(label, cells[at].value()));
            Series::new(name, data)
        };
        self.columns.iter().enumerate().map(series).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gains_are_paired_and_tallied_by_their_intervals() {
        let before = [0.1, 0.5, 0.9];
        let after = [[0.12, 0.53, 0.94], [0.2, 0.4, 0.9], [0.1, 0.5, 0.9], [0.0, 0.4, 0.8]];
        let measured = |values: [f64; 3]| Some(Repeated::new(values.into(), 0.0..=1.0));
        let cells =
            after.map(|after| Cell::gain(measured(after), measured(before), Metric::Accuracy));
        // The differences 2, 3 and 4 deviate by 1, and t is 4.30 at two degrees of freedom.
        assert_eq!(cells[0].text(), "+3.0 ± 2.5");
        let mut sheet = Sheet::new("method", ["a", "b", "c", "d"]);
        sheet.push("x", cells);
        assert_eq!(sheet.tally(), [1, 2, 1]);
    }
}
