//! Approximate search: the points are clustered into cells, and a query looks only in the cells
//! whose centres suit it best. This is an inverted file.

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::exact::{self, Points, TILE, Tile, gather};
use super::{Best, Scored};
use crate::{random, simd};

/// The centres are fitted on so many points to a cell, in so many rounds.
const POINTS_PER_CENTRE: usize = 40;
const ROUNDS: usize = 6;
/// Queries to a parallel task. They share the reading of each cell.
const TASK: usize = 4096;

/// Points, sorted by their cell.
pub(super) struct Cells {
    centres: Array2<f32>,
    items: Vec<u32>,
    vectors: Array2<f32>,
    /// Where each cell starts in `items`, and at the end their number.
    starts: Vec<usize>,
    /// The cell of each item, or 0 for a number that is no item.
    cell_of: Vec<u32>,
}

/// The `count` best centres for each of `vectors`.
fn best_centres<E: Send>(
    vectors: ArrayView2<f32>,
    centres: &Array2<f32>,
    count: usize,
    check: &(impl Fn(usize) -> Result<(), E> + Sync),
) -> Result<Vec<Vec<Scored>>, E> {
    let (nameless, cells) =
        (vec![u32::MAX; vectors.nrows()], Vec::from_iter(0..centres.nrows() as u32));
    let centres = Points { items: &cells, vectors: centres.view() };
    exact::search(Points { items: &nameless, vectors: vectors.view() }, centres, count, check)
}

/// Spherical k-means on a sample of `points`.
fn fit_centres<E: Send>(
    points: ArrayView2<f32>,
    seed: u64,
    check: &(impl Fn(usize) -> Result<(), E> + Sync),
) -> Result<Array2<f32>, E> {
    let cells = (2 * points.nrows().isqrt()).min(points.nrows());
    let mut order = random::permutation(&mut random::stream(seed, &[0]), points.nrows());
    order.truncate(cells * POINTS_PER_CENTRE);
    let (sample, mut centres) = (gather(points, &order), gather(points, &order[..cells]));
    for _ in 0..ROUNDS {
        let mut sums = Array2::<f32>::zeros(centres.dim());
        for (point, best) in
            sample.outer_iter().zip(best_centres(sample.view(), &centres, 1, check)?)
        {
            sums.row_mut(best[0].item as usize).scaled_add(1.0, &point);
        }
        for (mut centre, sum) in centres.outer_iter_mut().zip(sums.outer_iter()) {
            let length = sum.dot(&sum).sqrt();
            if length > 0.0 {
                centre.assign(&(&sum / length));
            }
        }
    }
    Ok(centres)
}

impl Cells {
    pub fn new<E: Send>(
        points: Points,
        seed: u64,
        check: &(impl Fn(usize) -> Result<(), E> + Sync),
    ) -> Result<Self, E> {
        let centres = fit_centres(points.vectors, seed, check)?;
        let homes = best_centres(points.vectors, &centres, 1, check)?;
        let home = |row: u32| homes[row as usize][0].item;
        let mut order = Vec::from_iter(0..homes.len() as u32);
        order.sort_by_key(|&row| home(row));
        let start = |cell| order.partition_point(|&row| home(row) < cell);
        let starts = (0..=centres.nrows() as u32).map(start).collect();
        let mut cell_of = vec![0; points.items.iter().max().map_or(0, |&last| last as usize + 1)];
        points.items.iter().zip(0..).for_each(|(&item, row)| cell_of[item as usize] = home(row));
        let items = order.iter().map(|&row| points.items[row as usize]).collect();
        Ok(Self { vectors: gather(points.vectors, &order), centres, items, starts, cell_of })
    }

    /// How many cells `queries` must look in to find the share `recall` of their `nearest`, and the
    /// share of all points that they then look at.
    pub fn probes_for<E: Send>(
        &self,
        queries: Points,
        nearest: &[Vec<Scored>],
        recall: f64,
        check: &(impl Fn(usize) -> Result<(), E> + Sync),
    ) -> Result<(usize, f64), E> {
        let orders = best_centres(queries.vectors, &self.centres, self.centres.nrows(), check)?;
        let mut depths = Vec::new();
        for (order, nearest) in orders.iter().zip(nearest) {
            let cells = nearest.iter().map(|found| self.cell_of[found.item as usize]);
            depths.extend(cells.filter_map(|cell| order.iter().position(|it| it.item == cell)));
        }
        depths.sort_unstable();
        let probes = 1 + depths.get((recall * depths.len() as f64) as usize).unwrap_or(&0);
        let probed = orders.iter().flat_map(|order| &order[..probes]);
        let seen: usize = probed.map(|cell| self.cell(cell.item as usize).items.len()).sum();
        Ok((probes, seen as f64 / (orders.len() * self.items.len()) as f64))
    }

    fn cell(&self, cell: usize) -> Points<'_> {
        let all = Points { items: &self.items, vectors: self.vectors.view() };
        all.part(self.starts[cell]..self.starts[cell + 1])
    }

    /// The `count` best points for each of `queries`, within its `probes` best cells.
    pub fn search<E: Send>(
        &self,
        queries: Points,
        count: usize,
        probes: usize,
        advance: &(impl Fn(usize) -> Result<(), E> + Sync),
    ) -> Result<Vec<Vec<Scored>>, E> {
        // Queries of one cell look in much the same cells.
        let mut order = Vec::from_iter(0..queries.items.len() as u32);
        order.sort_by_key(|&row| self.cell_of.get(queries.items[row as usize] as usize));
        let tasks = order.par_chunks(TASK).map(|rows| {
            let items = Vec::from_iter(rows.iter().map(|&row| queries.items[row as usize]));
            let vectors = gather(queries.vectors, rows);
            self.search_together(
                Points { items: &items, vectors: vectors.view() },
                count,
                probes,
                advance,
            )
        });
        let found = tasks.collect::<Result<Vec<_>, E>>()?;
        let mut nearest = vec![Vec::new(); order.len()];
        for (&row, found) in order.iter().zip(found.into_iter().flatten()) {
            nearest[row as usize] = found;
        }
        Ok(nearest)
    }

    fn search_together<E: Send>(
        &self,
        queries: Points,
        count: usize,
        probes: usize,
        advance: &(impl Fn(usize) -> Result<(), E> + Sync),
    ) -> Result<Vec<Vec<Scored>>, E> {
        let mut visitors = vec![Vec::new(); self.centres.nrows()];
        let probed = best_centres(queries.vectors, &self.centres, probes, &|_| advance(0))?;
        for (cells, row) in probed.iter().zip(0u32..) {
            cells.iter().for_each(|cell| visitors[cell.item as usize].push(row));
        }
        // The busiest cells go first: they raise the floors, so that the others offer little.
        let mut cells = Vec::from_iter(visitors.iter().enumerate());
        cells.sort_by_key(|(_, rows)| std::cmp::Reverse(rows.len()));
        let (mut best, mut tile) = (vec![Best::new(count); probed.len()], Tile::new());
        for (cell, rows) in cells {
            for rows in rows.chunks(TILE) {
                let vectors = gather(queries.vectors, rows);
                for part in self.cell(cell).tiles() {
                    advance(0)?;
                    let scores = tile.products(vectors.view(), part.vectors);
                    simd::vectorized(
                        #[inline(always)]
                        || {
                            for (&row, scores) in rows.iter().zip(scores.chunks(part.items.len())) {
                                let query = queries.items[row as usize];
                                exact::offer_all(
                                    &mut best[row as usize],
                                    query,
                                    part.items,
                                    scores,
                                );
                            }
                        },
                    );
                }
            }
        }
        advance(best.len())?;
        Ok(best.into_iter().map(Best::into_sorted).collect())
    }
}
