//! Exact search: inner products by tiles that stay in the cache, each sifted as soon as it is made.

use std::sync::{Mutex, PoisonError};

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;

use super::{Best, Scored};
use crate::sparse::LANES;
use crate::{dense, parallel, simd};

/// The rows and the columns of a tile.
pub(super) const TILE: usize = 384;

/// Some vectors, with the number that each goes by.
#[derive(Debug, Clone, Copy)]
pub(super) struct Points<'a> {
    pub items: &'a [u32],
    pub vectors: ArrayView2<'a, f32>,
}

impl<'a> Points<'a> {
    pub fn part(self, rows: std::ops::Range<usize>) -> Self {
        let vectors = self.vectors.slice_move(s![rows.clone(), ..]);
        Self { items: &self.items[rows], vectors }
    }

    pub fn tiles(self) -> impl Iterator<Item = Self> {
        let len = self.items.len();
        (0..len).step_by(TILE).map(move |first| self.part(first..len.min(first + TILE)))
    }
}

/// Room for the inner products of one tile.
pub(super) struct Tile(Vec<f32>);

impl Tile {
    pub fn new() -> Self {
        Self(vec![0.0; TILE * TILE])
    }

    /// The inner products of each of `rows` with all `columns`, row by row.
    pub fn products(&mut self, rows: ArrayView2<f32>, columns: ArrayView2<f32>) -> &[f32] {
        let shape = (rows.nrows(), columns.nrows());
        let room = &mut self.0[..shape.0 * shape.1];
        let out = ArrayViewMut2::from_shape(shape, &mut *room).expect("the room has that size");
        dense::product_into(out, rows, columns.t());
        room
    }
}

/// Calls `offer` with the position of every score that reaches its `floor`, and of few others.
#[inline(always)]
fn sift(scores: &[f32], floors: &[f32], floor: f32, mut offer: impl FnMut(usize)) {
    let (blocks, floors) = (scores.as_chunks::<LANES>().0, floors.as_chunks::<LANES>().0);
    for (number, (block, floors)) in blocks.iter().zip(floors).enumerate() {
        let mut reaches = false;
        for lane in 0..LANES {
            reaches |= (block[lane] >= floor) | (block[lane] >= floors[lane]);
        }
        if reaches {
            (number * LANES..(number + 1) * LANES).for_each(&mut offer);
        }
    }
    (blocks.len() * LANES..scores.len()).for_each(offer);
}

/// Offers `best` the `scores` of some `items`, other than the `query` itself.
#[inline(always)]
pub(super) fn offer_all(best: &mut Best, query: u32, items: &[u32], scores: &[f32]) {
    sift(scores, &[f32::INFINITY; TILE], best.floor(), |at| {
        if items[at] != query {
            best.offer(items[at], scores[at]);
        }
    });
}

/// The `count` best of `points` for each of `queries`.
pub(super) fn search<E: Send>(
    queries: Points,
    points: Points,
    count: usize,
    advance: &(impl Fn(usize) -> Result<(), E> + Sync),
) -> Result<Vec<Vec<Scored>>, E> {
    let blocks = parallel::chunks(queries.items.len(), TILE).map(|rows| {
        let (block, mut tile) = (queries.part(rows), Tile::new());
        let mut best = vec![Best::new(count); block.items.len()];
        for part in points.tiles() {
            advance(0)?;
            let rows = tile.products(block.vectors, part.vectors).chunks(part.items.len());
            simd::vectorized(
                #[inline(always)]
                || {
                    for ((best, &query), scores) in best.iter_mut().zip(block.items).zip(rows) {
                        offer_all(best, query, part.items, scores);
                    }
                },
            );
        }
        advance(best.len())?;
        Ok(Vec::from_iter(best.into_iter().map(Best::into_sorted)))
    });
    Ok(blocks.collect::<Result<Vec<_>, E>>()?.into_iter().flatten().collect())
}

/// The lists of one tile's worth of points, with their floors side by side.
struct Lists {
    best: Vec<Best>,
    floors: Vec<f32>,
}

impl Lists {
    fn new(count: usize, len: usize) -> Self {
        Self { best: vec![Best::new(count); len], floors: vec![f32::NEG_INFINITY; len] }
    }

    #[inline(always)]
    fn offer(&mut self, list: usize, item: u32, score: f32) {
        if score >= self.floors[list] {
            self.best[list].offer(item, score);
            self.floors[list] = self.best[list].floor();
        }
    }
}

/// [`search`] of `points` for themselves. Each product serves both its points, which halves the
/// work.
pub(super) fn search_all<E: Send>(
    points: Points,
    count: usize,
    advance: &(impl Fn(usize) -> Result<(), E> + Sync),
) -> Result<Vec<Vec<Scored>>, E> {
    let blocks = Vec::from_iter(points.tiles());
    let lists = blocks.iter().map(|block| Mutex::new(Lists::new(count, block.items.len())));
    let lists = Vec::from_iter(lists);
    let lock = |block: usize| lists[block].lock().unwrap_or_else(PoisonError::into_inner);
    (0..blocks.len()).into_par_iter().with_max_len(1).try_for_each(|own| {
        let (block, mut tile) = (blocks[own], Tile::new());
        // Each block takes the half of the others that follow it round a circle.
        let is_own_pair = |step: &usize| 2 * step < blocks.len() || 2 * own < blocks.len();
        for step in (0..=blocks.len() / 2).filter(is_own_pair) {
            advance(0)?;
            let other = (own + step) % blocks.len();
            let items = blocks[other].items;
            let rows = tile.products(block.vectors, blocks[other].vectors).chunks(items.len());
            // Taking the locks in one order rules out a deadlock.
            let earlier = (other < own).then(|| lock(other));
            let mut of_rows = lock(own);
            let mut of_columns = earlier.or_else(|| (other > own).then(|| lock(other)));
            simd::vectorized(
                #[inline(always)]
                || {
                    let mut floors = [f32::INFINITY; TILE];
                    if let Some(lists) = &of_columns {
                        floors[..items.len()].copy_from_slice(&lists.floors);
                    }
                    for (row, (scores, &item)) in rows.zip(block.items).enumerate() {
                        sift(scores, &floors, of_rows.floors[row], |column| {
                            if items[column] != item {
                                of_rows.offer(row, items[column], scores[column]);
                            }
                            if let Some(lists) = &mut of_columns {
                                lists.offer(column, item, scores[column]);
                            }
                        });
                    }
                },
            );
        }
        advance(block.items.len())
    })?;
    let lists = lists.into_iter().map(|it| it.into_inner().unwrap_or_else(PoisonError::into_inner));
    Ok(lists.flat_map(|lists| lists.best).map(Best::into_sorted).collect())
}

/// A copy of some `rows`, in row-major order.
pub(super) fn gather(vectors: ArrayView2<f32>, rows: &[u32]) -> Array2<f32> {
    let mut copy = Array2::zeros((rows.len(), vectors.ncols()));
    for (mut to, &row) in copy.axis_iter_mut(Axis(0)).zip(rows) {
        to.assign(&vectors.row(row as usize));
    }
    copy
}
