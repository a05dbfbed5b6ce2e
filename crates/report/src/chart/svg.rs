//! The shapes that charts are made of, as SVG.

use std::fmt::{self, Write};

/// A position in pixels, from the top left.
pub(super) type Pixel = (i32, i32);

/// Red, green and blue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Colour(pub u8, pub u8, pub u8);

pub(super) const WHITE: Colour = Colour(0xff, 0xff, 0xff);
pub(super) const BLACK: Colour = Colour(0, 0, 0);

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

/// Whether text starts, is centred or ends at its position.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: i32,
    pub colour: Colour,
    pub bold: bool,
    /// False for text that reads from the bottom up.
    pub upright: bool,
}

pub(super) enum Shape {
    Text { text: String, at: Pixel, anchor: Anchor, font: Font },
    Line { points: Vec<Pixel>, colour: Colour, width: u32 },
    Rectangle { corners: [Pixel; 2], colour: Colour },
    Circle { centre: Pixel, radius: i32, colour: Colour, opacity: f64 },
    Dots { centres: Vec<Pixel>, colour: Colour, width: i32 },
    Polygon { corners: Vec<Pixel>, colour: Colour, opacity: f64 },
}

/// A document with `shapes` on white. Its fonts all have the widths that `Font::width` assumes.
pub(super) fn document((width, height): Pixel, shapes: &[Shape]) -> Result<String, fmt::Error> {
    let mut svg = format!(
        r#"<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Arial,Helvetica,sans-serif" xmlns="http://www.w3.org/2000/svg">"#
    );
    let background = Shape::Rectangle { corners: [(0, 0), (width, height)], colour: WHITE };
    std::iter::once(&background).chain(shapes).try_for_each(|shape| write!(svg, "\n{shape}"))?;
    Ok(svg + "\n</svg>\n")
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |points: &[Pixel]| {
            Vec::from_iter(points.iter().map(|(x, y)| format!("{x},{y}"))).join(" ")
        };
        match self {
            Self::Text { text, at: (x, y), anchor, font: Font { size, colour, bold, upright } } => {
                write!(
                    f,
                    r#"<text x="{x}" y="{y}" dy="0.5ex" font-size="{size}" fill="{colour}""#
                )?;
                match anchor {
                    Anchor::Start => {}
                    Anchor::Middle => f.write_str(r#" text-anchor="middle""#)?,
                    Anchor::End => f.write_str(r#" text-anchor="end""#)?,
                }
                if *bold {
                    f.write_str(r#" font-weight="bold""#)?;
                }
                if !upright {
                    write!(f, r#" transform="rotate(270,{x},{y})""#)?;
                }
                write!(f, ">{}</text>", maud::html!((text)).into_string())
            }
            Self::Line { points, colour, width } => write!(
                f,
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#,
                list(points)
            ),
            Self::Rectangle { corners: [(x0, y0), (x1, y1)], colour } => {
                let (x, y, width, height) =
                    (x0.min(x1), y0.min(y1), x0.abs_diff(*x1), y0.abs_diff(*y1));
                write!(
                    f,
                    r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
                )
            }
            Self::Circle { centre: (x, y), radius, colour, opacity } => {
                write!(
                    f,
                    r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}" opacity="{opacity}"/>"#
                )
            }
            Self::Dots { centres, colour, width } => {
                // A line of no length with round ends is a dot, in an eighth of a circle's bytes.
                f.write_str(r#"<path d=""#)?;
                for (&(x, y), last) in centres.iter().zip([(0, 0)].iter().chain(centres)) {
                    write!(f, "m{} {}h0", x - last.0, y - last.1)?;
                }
                write!(f, r#"" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>"#)
            }
            Self::Polygon { corners, colour, opacity } => {
                write!(
                    f,
                    r#"<polygon points="{}" fill="{colour}" opacity="{opacity}"/>"#,
                    list(corners)
                )
            }
        }
    }
}
