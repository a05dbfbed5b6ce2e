//! Vectors dealt into parts, so that threads can work on different parts without locks.

use bytemuck::{Pod, Zeroable};
use ndarray::Array2;
use nodelens_numerics::memory;
use nodelens_numerics::random::{self, Stream};
use rayon::prelude::*;

/// A cache line of a vector. Rows are padded to whole lines with zeros, which training keeps.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([f32; CacheLine::VALUES]);

impl CacheLine {
    pub(super) const VALUES: usize = 16;
}

/// Where a token's vector is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(super) part: u16,
    pub(super) row: u16,
}

/// One vector per token. Row `r` of all parts together holds the tokens of ranks
/// `r * parts..(r + 1) * parts` by frequency, so all parts are about equally busy.
pub(super) struct Table {
    /// The tokens, most frequent first.
    ranked: Vec<u32>,
    /// For each row, by how many parts its tokens are rotated.
    turns: Vec<usize>,
    pub places: Vec<Place>,
    lines: Vec<CacheLine>,
    /// The lines in a row.
    pub width: usize,
    parts: usize,
}

impl Table {
    /// Deals `vectors` into `parts` parts, which is a power of two.
    pub(super) fn new(
        vectors: Array2<f32>,
        counts: &[f64],
        parts: usize,
        rng: &mut Stream,
    ) -> Self {
        let mut ranked: Vec<u32> = (0..counts.len() as u32).collect();
        ranked.sort_by(|&a, &b| counts[b as usize].total_cmp(&counts[a as usize]));
        let (rows, width) =
            (counts.len().div_ceil(parts), vectors.ncols().div_ceil(CacheLine::VALUES));
        let places = vec![Place::default(); counts.len()];
        let mut table =
            Self { ranked, turns: vec![0; rows], places, lines: Vec::new(), width, parts };
        table.lines = table.blank_lines();
        table.turn(rng);
        table
            .update(|token, row| row.iter_mut().zip(vectors.row(token)).for_each(|(a, b)| *a = *b));
        table
    }

    /// Room for this table's vectors.
    pub(super) fn blank_lines(&self) -> Vec<CacheLine> {
        memory::filled(CacheLine::zeroed(), self.parts * self.rows() * self.width)
    }

    /// The rows in a part.
    pub(super) fn rows(&self) -> usize {
        self.turns.len()
    }

    /// The token in a row of a part. The last row of a part may be vacant.
    pub(super) fn token(&self, part: usize, row: usize) -> Option<usize> {
        let rank = row * self.parts + ((part + self.turns[row]) & (self.parts - 1));
        self.ranked.get(rank).map(|&token| token as usize)
    }

    /// The largest share that one token has of the `weights` in a part.
    pub(super) fn top_share(&self, part: usize, weights: &[f64]) -> f64 {
        let weights = (0..self.rows()).filter_map(|row| Some(weights[self.token(part, row)?]));
        weights.clone().fold(0.0, f64::max) / weights.sum::<f64>().max(f64::MIN_POSITIVE)
    }

    /// The vector of `token`, with its padding.
    pub(super) fn vector(&self, token: usize) -> &[f32] {
        Self::find(&self.lines, self.places[token], self.rows(), self.width)
    }

    fn find(lines: &[CacheLine], place: Place, rows: usize, width: usize) -> &[f32] {
        let row = usize::from(place.part) * rows + usize::from(place.row);
        bytemuck::cast_slice(&lines[row * width..][..width])
    }

    /// The parts, in order.
    pub(super) fn parts_mut(&mut self) -> impl Iterator<Item = &mut [CacheLine]> {
        let size = self.rows() * self.width;
        self.lines.chunks_mut(size)
    }

    /// Lets `change` rewrite the vector of every token, in parallel.
    pub(super) fn update(&mut self, change: impl Fn(usize, &mut [f32]) + Sync) {
        let mut lines = std::mem::take(&mut self.lines);
        lines.par_chunks_mut(self.rows() * self.width).enumerate().for_each(|(part, lines)| {
            for (row, lines) in lines.chunks_mut(self.width).enumerate() {
                if let Some(token) = self.token(part, row) {
                    change(token, bytemuck::cast_slice_mut(lines));
                }
            }
        });
        self.lines = lines;
    }

    /// Deals the tokens anew, so that each gets other company. `spare` is from [`Self::blank_lines`].
    pub(super) fn redeal(&mut self, spare: &mut Vec<CacheLine>, rng: &mut Stream) {
        let (places, rows, width) = (self.places.clone(), self.rows(), self.width);
        std::mem::swap(&mut self.lines, spare);
        self.turn(rng);
        self.update(|token, row| {
            row.copy_from_slice(Self::find(spare, places[token], rows, width))
        });
    }

    fn turn(&mut self, rng: &mut Stream) {
        for (row, tokens) in self.ranked.chunks(self.parts).enumerate() {
            let turn = random::below(rng, self.parts);
            self.turns[row] = turn;
            for (offset, &token) in tokens.iter().enumerate() {
                let part = offset.wrapping_sub(turn) & (self.parts - 1);
                self.places[token as usize] = Place { part: part as u16, row: row as u16 };
            }
        }
    }

    /// The vectors in the order of their tokens, without padding.
    pub(super) fn into_vectors(self, dimension: usize) -> Array2<f32> {
        let mut vectors = Array2::zeros((self.places.len(), dimension));
        vectors.outer_iter_mut().into_par_iter().enumerate().for_each(|(token, mut row)| {
            row.iter_mut().zip(self.vector(token)).for_each(|(a, b)| *a = *b);
        });
        vectors
    }
}
