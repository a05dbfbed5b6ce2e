//! Nearest neighbours by inner product, which for rows of unit length is the cosine.
//!
//! ```
//! use nodelens_numerics::nearest::Nearest;
//!
//! let vectors = ndarray::array![[1.0, 0.0], [0.0, 1.0], [0.8, 0.6]];
//! let search = Nearest { count: 1, ..Nearest::default() };
//! let found = search.among(vectors.view(), &[0], &[0, 1, 2], &|_| Ok::<_, ()>(())).unwrap();
//! assert_eq!((found.neighbors[0][0].item, found.recall), (2, None));
//! ```

mod best;
mod cells;
mod exact;
#[cfg(test)]
mod tests;

use ndarray::{ArrayView2, CowArray, Ix2};

use crate::random;
use crate::stats::Estimate;
pub use best::{Best, Scored};
use cells::Cells;
use exact::{Points, gather};

/// An approximate search aims at this recall, so that it is at least 0.95 despite sampling.
const RECALL_GOAL: f64 = 0.96;
/// So many queries set the depth of an approximate search, and as many others measure its recall.
const SAMPLE: usize = 1000;
/// To look at a larger share of the points costs as much as an exact search.
const MOST_SEEN: f64 = 0.35;

/// Settings of a search.
#[derive(Debug, Clone, PartialEq)]
pub struct Nearest {
    /// The neighbours to find for each query.
    pub count: usize,
    /// The search is exact if that takes at most so many multiplications.
    pub exact_work: f64,
    /// Seeds an approximate search.
    pub seed: u64,
}

impl Default for Nearest {
    fn default() -> Self {
        Self { count: 10, exact_work: 3e11, seed: 0 }
    }
}

/// What a search found.
#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    /// For each query its neighbours, best first. A row is not its own neighbour.
    pub neighbors: Vec<Vec<Scored>>,
    /// The share of the true neighbours that a sample of queries found, unless the search was exact.
    pub recall: Option<Estimate>,
}

impl Nearest {
    /// Finds the rows of `vectors` among `candidates` that have the highest inner product with each
    /// of the rows `queries`. The vectors must be finite, and the candidates distinct.
    ///
    /// `advance` is called often, with the number of queries that are newly done, and can end the
    /// work.
    pub fn among<E: Send>(
        &self,
        vectors: ArrayView2<f32>,
        queries: &[u32],
        candidates: &[u32],
        advance: &(impl Fn(usize) -> Result<(), E> + Sync),
    ) -> Result<Found, E> {
        let rows_of = |rows: &[u32]| -> CowArray<f32, Ix2> {
            let is_all = rows.iter().copied().eq(0..vectors.nrows() as u32);
            if is_all { vectors.as_standard_layout() } else { gather(vectors, rows).into() }
        };
        let is_symmetric = queries == candidates;
        let (of_queries, of_candidates) = (rows_of(queries), rows_of(candidates));
        let queries = Points { items: queries, vectors: of_queries.view() };
        let points = Points { items: candidates, vectors: of_candidates.view() };

        // Sifting a product costs about as much as 16 multiplications.
        let pairs = queries.items.len() as f64 * candidates.len() as f64;
        let work = pairs * (vectors.ncols() + 16) as f64 * if is_symmetric { 0.5 } else { 1.0 };
        if work > self.exact_work
            && queries.items.len() > 4 * SAMPLE
            && let Some(found) = self.approximate(queries, points, advance)?
        {
            return Ok(found);
        }
        let neighbors = match is_symmetric {
            true => exact::search_all(points, self.count, advance)?,
            false => exact::search(queries, points, self.count, advance)?,
        };
        Ok(Found { neighbors, recall: None })
    }

    /// Searches by cells, unless the points are spread so evenly that this saves nothing.
    fn approximate<E: Send>(
        &self,
        queries: Points,
        points: Points,
        advance: &(impl Fn(usize) -> Result<(), E> + Sync),
    ) -> Result<Option<Found>, E> {
        let check = |_| advance(0);
        let mut rows =
            random::permutation(&mut random::stream(self.seed, &[1]), queries.items.len());
        rows.truncate(2 * SAMPLE);
        let items = Vec::from_iter(rows.iter().map(|&row| queries.items[row as usize]));
        let vectors = gather(queries.vectors, &rows);
        let sample = Points { items: &items, vectors: vectors.view() };
        let truth = exact::search(sample, points, self.count, &check)?;

        let cells = Cells::new(points, self.seed, &check)?;
        let (probes, seen) =
            cells.probes_for(sample.part(0..SAMPLE), &truth[..SAMPLE], RECALL_GOAL, &check)?;
        if seen > MOST_SEEN {
            return Ok(None);
        }
        let neighbors = cells.search(queries, self.count, probes, advance)?;
        let measured = rows.iter().zip(&truth).skip(SAMPLE);
        let shares = measured.map(|(&row, truth)| share_found(&neighbors[row as usize], truth));
        let recall = Estimate::of(&Vec::from_iter(shares));
        Ok(Some(Found {
            neighbors,
            recall: Some(Estimate { high: recall.high.min(1.0), ..recall }),
        }))
    }
}

/// A neighbour that ties with the last true one, to rounding, is as good as that one.
fn share_found(found: &[Scored], truth: &[Scored]) -> f64 {
    let Some(last) = truth.last() else { return 1.0 };
    let least = last.score - 1e-6 * last.score.abs();
    found.iter().filter(|neighbor| neighbor.score >= least).count() as f64 / truth.len() as f64
}
