//! Points on two axes, loose or joined by lines, with labels where there is room.

use super::canvas::{Canvas, GRID, INK, Key, MUTED, NOTE, SMALL, colour};
use super::svg::{Anchor, Font, Pixel, WHITE};
use super::{Axis, Reference, Series, Value};

/// Past this many points, they are drawn smaller and see-through.
const CROWD: usize = 120;
const POINT_LABEL: Font = Font { colour: INK, ..SMALL };

/// One point of a [`Scatter`].
#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    /// Its position across.
    pub x: f64,
    /// Its position up, with any interval.
    pub y: Value,
    /// Written beside it, unless that would cover a point or another label.
    pub label: Option<String>,
}

impl Point {
    /// A point without a label.
    pub fn new(x: f64, y: impl Into<Value>) -> Self {
        Self { x, y: y.into(), label: None }
    }

    /// Adds a label.
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }
}

/// Series of points.
#[derive(Debug, Clone, PartialEq)]
pub struct Scatter {
    x: Axis,
    y: Axis,
    series: Vec<Series<Point>>,
    reference: Option<Reference>,
    has_lines: bool,
}

impl Scatter {
    /// Loose points.
    pub fn points(x: Axis, y: Axis, series: Vec<Series<Point>>) -> Self {
        Self { x, y, series, reference: None, has_lines: false }
    }

    /// Points that a line joins in the order of their series.
    pub fn lines(x: Axis, y: Axis, series: Vec<Series<Point>>) -> Self {
        Self { has_lines: true, ..Self::points(x, y, series) }
    }

    /// Adds a horizontal dashed line at `value`.
    pub fn with_reference(self, name: impl Into<String>, value: f64) -> Self {
        Self { reference: Some(Reference { name: name.into(), value }), ..self }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let all = self
            .series
            .iter()
            .enumerate()
            .flat_map(|(at, series)| series.data.iter().map(move |point| (at, point)));
        let mut points: Vec<(usize, &Point)> =
            all.filter(|(_, point)| self.x.holds(point.x) && self.y.holds(point.y.value)).collect();
        let by_series = points.chunk_by(|a, b| a.0 == b.0);
        let keys = by_series
            .clone()
            .map(|run| (Key::Marker(run[0].0), self.series[run[0].0].name.as_str()));
        canvas.legend(
            keys.chain(
                self.reference.iter().map(|reference| (Key::Dashes, reference.name.as_str())),
            ),
        );
        canvas.paragraph(&format!("↑ {}", self.y.label), NOTE);

        let level = self.reference.as_ref().map(|reference| reference.value);
        let across = self.x.scale(points.iter().map(|(_, point)| point.x));
        let up = self.y.scale(points.iter().flat_map(|(_, point)| point.y.extent()).chain(level));
        let height = (canvas.width() * 4 / 5).min(360);
        let (top, ticks) = (canvas.top + 6, up.ticks(height / 36));
        let left =
            canvas.left + ticks.iter().map(|tick| SMALL.width(&tick.1)).max().unwrap_or(0) + 6;
        let (right, bottom) = (canvas.right, top + height);
        let y = |value: f64| up.place(value, [bottom, top]);
        let place = |point: &Point| (across.place(point.x, [left, right]), y(point.y.value));

        canvas.top = bottom;
        across.draw_across(canvas, &self.x.label, [left, right], top);
        for (value, tick) in ticks {
            canvas.line([(left, y(value)), (right, y(value))], GRID, 1);
            canvas.text(&tick, (left - 6, y(value)), Anchor::End, SMALL);
        }
        canvas.line([(left, top), (left, bottom), (right, bottom)], MUTED, 1);
        if let Some(level) = level {
            canvas.dashes((left, y(level)), (right, y(level)));
        }
        for run in by_series.filter(|_| self.has_lines) {
            canvas.line(
                Vec::from_iter(run.iter().map(|(_, point)| place(point))),
                colour(run[0].0),
                2,
            );
        }

        // Large series go underneath, where they hide no small ones.
        points.sort_by_key(|&(series, _)| std::cmp::Reverse(self.series[series].data.len()));
        let (radius, opacity) = if points.len() > CROWD { (3, 0.65) } else { (4, 0.9) };
        let mut taken = Vec::new();
        for &(series, point) in &points {
            let at = place(point);
            if let Some(ends) = point.y.interval {
                canvas.line(ends.map(|end| (at.0, y(end))), colour(series), 1);
                taken.push(Area {
                    left: at.0 - 1,
                    right: at.0 + 1,
                    top: y(ends[1]),
                    bottom: y(ends[0]),
                });
            }
            canvas.marker(at, series, radius, opacity);
            taken.push(Area::around(at, radius + 1, radius + 1));
        }
        let frame = Area { left: left + 2, right, top: top - 4, bottom };
        // Labels prefer the right of their points, so those furthest right have the least choice.
        points.sort_by(|a, b| b.1.x.total_cmp(&a.1.x));
        for (point, label) in
            points.iter().filter_map(|(_, point)| Some((point, point.label.as_ref()?)))
        {
            write_label(
                canvas,
                &POINT_LABEL.fit(label, canvas.width() / 3),
                place(point),
                frame,
                &mut taken,
            );
        }
    }
}

#[derive(Clone, Copy)]
struct Area {
    left: i32,
    right: i32,
    top: i32,
    bottom: i32,
}

impl Area {
    fn around((x, y): Pixel, across: i32, up: i32) -> Self {
        Self { left: x - across, right: x + across, top: y - up, bottom: y + up }
    }

    fn meets(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    fn holds(self, other: Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }
}

/// Writes `label` at the nearest free spot in `frame`, with a line to its point if that is far.
fn write_label(
    canvas: &mut Canvas,
    label: &str,
    (x, y): Pixel,
    frame: Area,
    taken: &mut Vec<Area>,
) {
    const SIDES: [Pixel; 8] =
        [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)];
    const NEAR: i32 = 6;
    let (across, up) = (POINT_LABEL.width(label) / 2 + 2, 7);
    let mut spots =
        [NEAR, 14, 24, 36, 50].into_iter().flat_map(|gap| SIDES.map(|side| (gap, side)));
    let spot = spots.find_map(|(gap, (dx, dy))| {
        // Above or below its point, a label may slide sideways to stay in the frame.
        let middle = match dx {
            0 => x.max(frame.left + across).min(frame.right - across),
            _ => x + dx * (gap + across),
        };
        let centre = (middle, y + dy * (gap + up - 5 * dx.abs()));
        let area = Area::around(centre, across, up);
        // The line from the point must not cross anything either.
        let path =
            (8..gap).step_by(2).map(|step| Area::around((x + dx * step, y + dy * step), 1, 1));
        let claim: Vec<Area> = path.chain([area]).collect();
        let is_free = !claim.iter().any(|area| taken.iter().any(|other| other.meets(*area)));
        (frame.holds(area) && is_free).then_some((
            centre,
            claim,
            [5, gap].map(|step| (x + dx * step, y + dy * step)),
            gap,
        ))
    });
    if let Some((centre, claim, leader, gap)) = spot {
        if gap > NEAR {
            canvas.line(leader, MUTED, 1);
        }
        let backing = Area::around(centre, across - 1, up - 1);
        canvas.rectangle([(backing.left, backing.top), (backing.right, backing.bottom)], WHITE);
        canvas.text(label, centre, Anchor::Middle, POINT_LABEL);
        taken.extend(claim);
    }
}
