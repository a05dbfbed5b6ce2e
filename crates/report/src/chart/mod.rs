//! Charts that lay themselves out for any width, with text that never shrinks or collides.
//!
//! Series differ in shape as well as in colour, and the colours are Okabe and Ito's, so that
//! colour-blind readers and grey print tell them apart. Values that are not finite are not drawn.
//!
//! ```
//! use nodelens_report::chart::{Axis, Chart, Grouped, Series};
//!
//! let series = vec![
//!     Series::new("base", [Some(0.81.into()), Some(0.66.into())]),
//!     Series::new("with motifs", [Some(0.83.into()), None]),
//! ];
//! let plot = Grouped::bars(Axis::linear("AUC"), ["Wiki", "Twitter"], series);
//! let svg = Chart::new("Link prediction", plot.with_reference("chance", 0.5)).svg()?;
//! assert!(svg.starts_with("<svg") && svg.contains("Twitter"));
//! # Ok::<(), nodelens_report::Error>(())
//! ```

mod axis;
mod canvas;
mod dots;
mod grouped;
mod heat_map;
mod scatter;
mod svg;

use nodelens_numerics::stats::Estimate;

pub use axis::Axis;
use canvas::{Canvas, NOTE, TITLE};
pub use dots::Dots;
pub use grouped::Grouped;
pub use heat_map::{Cell, HeatMap};
pub use scatter::{Point, Scatter};
pub(crate) use svg::Colour;

use crate::Error;

/// The width of a chart that stands alone, in pixels.
const STANDALONE: u32 = 760;

/// A plot with the words that explain it.
#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// How to read it, in smaller type under the title.
    pub note: String,
    /// What is drawn.
    pub plot: Plot,
}

impl Chart {
    /// A chart without a note.
    pub fn new(title: impl Into<String>, plot: impl Into<Plot>) -> Self {
        Self { title: title.into(), note: String::new(), plot: plot.into() }
    }

    /// Adds a few words on how to read it.
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// An SVG document, 760 pixels wide and as tall as it needs to be.
    pub fn svg(&self) -> Result<String, Error> {
        let mut canvas = Canvas::new(STANDALONE, 16);
        canvas.paragraph(&self.title, TITLE);
        canvas.paragraph(&self.note, NOTE);
        canvas.top += 10;
        self.plot.draw(&mut canvas);
        canvas.svg()
    }
}

/// The kinds of plot.
#[derive(Debug, Clone, PartialEq)]
pub enum Plot {
    /// Bars or dots, by category.
    Grouped(Grouped),
    /// Points, loose or joined by lines.
    Scatter(Scatter),
    /// A shaded table.
    HeatMap(HeatMap),
    /// A map of nodes.
    Dots(Dots),
}

impl Plot {
    /// The plot alone, for a page that sets the title and the note itself.
    pub(crate) fn svg(&self, width: u32) -> Result<String, Error> {
        let mut canvas = Canvas::new(width, 1);
        self.draw(&mut canvas);
        canvas.svg()
    }

    fn draw(&self, canvas: &mut Canvas) {
        match self {
            Self::Grouped(plot) => plot.draw(canvas),
            Self::Scatter(plot) => plot.draw(canvas),
            Self::HeatMap(plot) => plot.draw(canvas),
            Self::Dots(plot) => plot.draw(canvas),
        }
    }
}

impl From<Grouped> for Plot {
    fn from(plot: Grouped) -> Self {
        Self::Grouped(plot)
    }
}

impl From<Scatter> for Plot {
    fn from(plot: Scatter) -> Self {
        Self::Scatter(plot)
    }
}

impl From<Dots> for Plot {
    fn from(plot: Dots) -> Self {
        Self::Dots(plot)
    }
}

impl From<HeatMap> for Plot {
    fn from(plot: HeatMap) -> Self {
        Self::HeatMap(plot)
    }
}

/// Data that share a colour, a shape and a place in the legend. Its position decides its looks.
#[derive(Debug, Clone, PartialEq)]
pub struct Series<T> {
    /// Its name in the legend. A series without a name, or without data, is not listed.
    pub name: String,
    /// Its values or points.
    pub data: Vec<T>,
}

impl<T> Series<T> {
    /// A series called `name`.
    pub fn new(name: impl Into<String>, data: impl IntoIterator<Item = T>) -> Self {
        Self { name: name.into(), data: data.into_iter().collect() }
    }
}

/// A number, from an `f64`, or with its interval from an [`Estimate`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Value {
    /// Where its mark goes.
    pub value: f64,
    /// The ends of its interval.
    pub interval: Option<[f64; 2]>,
}

impl Value {
    /// What an axis has to reach.
    fn extent(self) -> impl Iterator<Item = f64> {
        self.interval.into_iter().flatten().chain([self.value])
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self { value, interval: None }
    }
}

impl From<Estimate> for Value {
    fn from(Estimate { mean, low, high }: Estimate) -> Self {
        Self { value: mean, interval: (low < high).then_some([low, high]) }
    }
}

/// A level to compare with, drawn as a dashed line and named in the legend.
#[derive(Debug, Clone, PartialEq)]
struct Reference {
    name: String,
    value: f64,
}
