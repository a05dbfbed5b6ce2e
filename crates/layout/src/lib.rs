//! Lays vectors out in the plane, so that those which are alike stay together.
//!
//! This is UMAP (McInnes, Healy and Melville, arXiv 1802.03426), with the kernel `1 / (1 + d²)`.
//! Every point moves at once, from the places of the step before, so the result does not depend on
//! the number of threads.
//!
//! ```
//! use nodelens_graph_core::Monitor;
//! use nodelens_layout::{Directions, Likeness, Umap};
//!
//! // Even rows point one way, and odd rows another.
//! let vectors = ndarray::Array2::from_shape_fn((60, 3), |(row, column)| match column {
//!     2 => row as f64 / 600.0,
//!     _ => f64::from(row % 2 == column),
//! });
//! let monitor = Monitor::default();
//! let directions = Directions::of(vectors.view(), Likeness::Angle, &monitor)?;
//! let layout = Umap::default().fit(&directions, &monitor)?;
//!
//! let gap = |a: usize, b: usize| {
//!     let ([ax, ay], [bx, by]) = (layout.places[a], layout.places[b]);
//!     (ax - bx).hypot(ay - by)
//! };
//! assert!(gap(0, 2) < gap(0, 1));
//! assert_eq!(layout.nearest[0][0], 2);
//! # Ok::<(), nodelens_layout::Error>(())
//! ```

mod affinities;
mod descent;
mod directions;
mod frame;

use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::dense::NoConvergence;
use nodelens_numerics::nearest::Nearest;

use affinities::Affinities;
pub use directions::{Directions, Likeness};

/// Settings of a layout.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Umap {
    /// The most similar points that each point is drawn towards.
    pub neighbors: usize,
    /// The number of times that every point moves.
    pub steps: usize,
    /// The seed of all random choices.
    pub seed: u64,
}

impl Default for Umap {
    fn default() -> Self {
        Self { neighbors: 15, steps: 200, seed: 0 }
    }
}

/// Points in the plane.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// Where each point lies. Both coordinates are from 0 to 1, on the same scale.
    pub places: Vec<[f32; 2]>,
    /// The points that are most like each one, by their vectors, most alike first.
    pub nearest: Vec<Vec<u32>>,
}

/// Why there is no layout.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("the vectors must be finite")]
    NotFinite,
    #[error(transparent)]
    Algebra(#[from] NoConvergence),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Umap {
    /// Lays out `directions`. Finding the neighbours is quadratic in the points, up to some
    /// 100,000 of them, and the rest is linear.
    pub fn fit(&self, directions: &Directions, monitor: &Monitor) -> Result<Layout, Error> {
        let rows = directions.unit_rows();
        if rows.nrows() < 2 {
            let (places, nearest) = (vec![[0.5; 2]; rows.nrows()], vec![vec![]; rows.nrows()]);
            return Ok(Layout { places, nearest });
        }
        let all = Vec::from_iter(0..rows.nrows() as u32);
        // With a larger share of all points as neighbours, a small set would be one even blob.
        let count = self.neighbors.min((all.len() / 6).max(5));
        let search = Nearest { count, seed: self.seed, ..Nearest::default() };
        let found = search.among(rows.view(), &all, &all, &|_| monitor.check())?.neighbors;

        let start = directions::principal(rows, 2, monitor)?;
        let places = descent::settle(&Affinities::new(&found), start.view(), self, monitor)?;
        let nearest = found.iter().map(|found| found.iter().map(|it| it.item).collect());
        Ok(Layout { places: frame::fitted(places), nearest: nearest.collect() })
    }
}
