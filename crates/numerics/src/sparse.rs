//! Products of a square sparse matrix with many vectors.
//!
//! The vectors go through in panels of [`LANES`]. A row of an `f32` panel is one cache line, so a
//! panel stays in the cache on graphs where the whole dense matrix would not.

use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView1, ArrayViewMut2, Axis, NdFloat};
use rayon::prelude::{IndexedParallelIterator, ParallelSliceMut};

use crate::{memory, simd};

/// The number of vectors in a panel.
pub const LANES: usize = 16;
/// Rows to a parallel task.
const BLOCK_ROWS: usize = 512;
/// Panels of more rows than this would push each other out of the cache, and so take turns.
const CACHED_ROWS: usize = 1 << 15;

/// One row of a panel.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C, align(64))]
pub struct Lanes<T>(pub [T; LANES]);

impl<T: NdFloat> Lanes<T> {
    /// A row of zeros.
    #[inline(always)]
    pub fn zero() -> Self {
        Self([T::zero(); LANES])
    }

    /// A panel of zeros.
    pub fn zeros(rows: usize) -> Vec<Self> {
        memory::filled(Self::zero(), rows)
    }

    /// Adds `scale * other`.
    #[inline(always)]
    pub fn add_scaled(&mut self, scale: T, other: &Self) {
        simd::add_scaled(&mut self.0, scale, &other.0);
    }
}

/// A square matrix in compressed sparse rows, on a borrowed pattern.
#[derive(Debug, Clone)]
pub struct Sparse<'a, T> {
    offsets: &'a [usize],
    columns: &'a [u32],
    values: Vec<T>,
    /// Added to the diagonal, for which a graph's pattern has no place. It starts as zeros.
    pub diagonal: Vec<T>,
}

impl<'a, T: NdFloat> Sparse<'a, T> {
    /// Row `i` has the `columns` and `values` from `offsets[i]` up to `offsets[i + 1]`.
    pub fn new(offsets: &'a [usize], columns: &'a [u32], values: Vec<T>) -> Self {
        Self { offsets, columns, values, diagonal: vec![T::zero(); offsets.len() - 1] }
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The same matrix, dense.
    pub fn to_dense(&self) -> Array2<T> {
        let mut dense = Array2::from_diag(&ndarray::aview1(&self.diagonal));
        for (row, ends) in self.offsets.windows(2).enumerate() {
            (ends[0]..ends[1])
                .for_each(|at| dense[(row, self.columns[at] as usize)] += self.values[at]);
        }
        dense
    }

    /// The product with `panel`.
    pub fn times(&self, panel: &[Lanes<T>]) -> Vec<Lanes<T>> {
        let mut product = Lanes::zeros(panel.len());
        self.update(panel, &mut product, [T::one(), T::zero(), T::zero()]);
        product
    }

    /// Replaces `out` by `a · self · panel + b · panel + c · out`.
    pub fn update(&self, panel: &[Lanes<T>], out: &mut [Lanes<T>], [a, b, c]: [T; 3]) {
        out.par_chunks_mut(BLOCK_ROWS).enumerate().for_each(|(block, out)| {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (row, out) in (block * BLOCK_ROWS..).zip(out) {
                        let (sum, own, old) = (self.row_times(row, panel).0, panel[row].0, out.0);
                        let b = b + a * self.diagonal[row];
                        for lane in 0..LANES {
                            out.0[lane] = a * sum[lane] + b * own[lane] + c * old[lane];
                        }
                    }
                },
            )
        });
    }

    #[inline(always)]
    fn row_times(&self, row: usize, panel: &[Lanes<T>]) -> Lanes<T> {
        let mut sum = Lanes::zero();
        self.for_each_term(
            row,
            panel,
            #[inline(always)]
            |value, lanes| sum.add_scaled(value, lanes),
        );
        sum
    }

    /// Visits each entry of `row` off the diagonal, with the row of `panel` that it multiplies.
    #[inline(always)]
    fn for_each_term<P>(&self, row: usize, panel: &[P], mut visit: impl FnMut(T, &P)) {
        let entries = self.offsets[row]..self.offsets[row + 1];
        let terms = self.columns[entries.clone()].iter().zip(&self.values[entries.clone()]);
        for (at, (&column, &value)) in entries.zip(terms) {
            if let Some(&later) = self.columns.get(at + simd::LOOK_AHEAD) {
                simd::prefetch(panel, later as usize);
            }
            visit(value, &panel[column as usize]);
        }
    }
}

impl Sparse<'_, f32> {
    /// The product with `dense`, whose entries are first rounded to 8 significant bits.
    ///
    /// Twice as many of those fit a cache line, which nearly halves the time on a large graph.
    /// `check` is called before each panel, and can end the work.
    pub fn times_rounded<E>(
        &self,
        mut dense: Array2<f32>,
        check: impl Fn() -> Result<(), E>,
    ) -> Result<Array2<f32>, E> {
        let mut panel = memory::with_capacity(dense.nrows());
        for columns in dense.axis_chunks_iter_mut(Axis(1), 2 * LANES) {
            check()?;
            self.multiply_rounded(columns, &mut panel);
        }
        Ok(dense)
    }

    fn multiply_rounded(&self, mut columns: ArrayViewMut2<f32>, panel: &mut Vec<Lanes<u32>>) {
        let pack = |row: ArrayView1<f32>| {
            let mut whole = [0.0f32; 2 * LANES];
            whole[..row.len()].copy_from_slice(row.as_slice().expect("rows are contiguous"));
            let rounded = |at: usize| whole[at].to_bits().wrapping_add(0x8000) & HIGH;
            Lanes(std::array::from_fn(|lane| rounded(lane) | rounded(LANES + lane) >> 16))
        };
        columns
            .outer_iter()
            .into_par_iter()
            .with_min_len(BLOCK_ROWS)
            .map(pack)
            .collect_into_vec(panel);
        // With a mask that it knows, the compiler loads the halves one by one.
        let (panel, mask) = (&panel[..], std::hint::black_box(HIGH));
        let blocks = columns.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS).into_par_iter();
        blocks.enumerate().for_each(|(block, mut out)| {
            simd::vectorized(
                #[inline(always)]
                || {
                    for (row, out) in (block * BLOCK_ROWS..).zip(out.rows_mut()) {
                        let mut sums = [[0.0f32; LANES]; 2];
                        add_pairs(&mut sums, self.diagonal[row], &panel[row], mask);
                        self.for_each_term(
                            row,
                            panel,
                            #[inline(always)]
                            |value, pairs| add_pairs(&mut sums, value, pairs, mask),
                        );
                        let out = out.into_slice().expect("rows are contiguous");
                        out.copy_from_slice(&sums.as_flattened()[..out.len()]);
                    }
                },
            )
        });
    }
}

/// The half of an `f32` that holds its sign, its exponent and 8 significant bits.
const HIGH: u32 = 0xffff_0000;

/// Adds `scale` times the high half of each of `pairs` to the first sums, and the low half to the
/// second. `mask` is [`HIGH`].
#[inline(always)]
fn add_pairs([high, low]: &mut [[f32; LANES]; 2], scale: f32, pairs: &Lanes<u32>, mask: u32) {
    for lane in 0..LANES {
        high[lane] += scale * f32::from_bits(pairs.0[lane] & mask);
        low[lane] += scale * f32::from_bits(pairs.0[lane] << 16);
    }
}

/// Cuts the columns of `matrix` into panels, the last one padded with zeros, and replaces each by
/// what `map` makes of it and of its number.
pub fn map_panels<T: NdFloat, E: Send>(
    mut matrix: Array2<T>,
    map: impl Fn(usize, Vec<Lanes<T>>) -> Result<Vec<Lanes<T>>, E> + Sync,
) -> Result<Array2<T>, E> {
    let together = if matrix.nrows() > CACHED_ROWS { usize::MAX } else { 1 };
    let panels = matrix.axis_chunks_iter_mut(Axis(1), LANES).into_par_iter().enumerate();
    panels.with_min_len(together).try_for_each(|(number, mut columns)| {
        let pack = |row: ArrayView1<T>| match row.as_slice().and_then(<[T]>::as_array) {
            Some(&whole) => Lanes(whole),
            None => Lanes(std::array::from_fn(|lane| row.get(lane).map_or(T::zero(), |&x| x))),
        };
        let rows = columns.outer_iter().into_par_iter().with_min_len(BLOCK_ROWS);
        let mut panel = memory::with_capacity(rows.len());
        rows.map(pack).collect_into_vec(&mut panel);
        let panel = map(number, panel)?;
        let rows = columns.outer_iter_mut().into_par_iter().zip(&panel).with_min_len(BLOCK_ROWS);
        rows.for_each(|(mut row, lanes)| match row.as_slice_mut().and_then(<[T]>::as_mut_array) {
            Some(whole) => *whole = lanes.0,
            None => row.iter_mut().zip(lanes.0).for_each(|(to, from)| *to = from),
        });
        Ok(())
    })?;
    Ok(matrix)
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        ..Default::default()
    })]

    #[test]
    fn products_agree_with_dense_ones(
        rows in proptest::collection::vec(proptest::collection::btree_map(0..9u32, -5..5i8, 0..9), 9),
        width in 1..40usize,
    ) {
        let offsets: Vec<_> = (0..=9).map(|row| rows[..row].iter().map(|row| row.len()).sum()).collect();
        let (columns, values): (Vec<u32>, _) =
            rows.iter().flatten().map(|(&column, &value)| (column, f32::from(value))).unzip();
        let matrix = Sparse { diagonal: vec![2.0; 9], ..Sparse::new(&offsets, &columns, values) };
        let dense = Array2::from_shape_fn((9, width), |(row, at)| (row * at % 7) as f32);
        let product = map_panels(dense.clone(), |_, panel| Ok::<_, ()>(matrix.times(&panel)));
        proptest::prop_assert_eq!(product.unwrap(), matrix.to_dense().dot(&dense));
        let rounded = matrix.times_rounded(&dense * 1.001, || Ok::<_, ()>(()));
        proptest::prop_assert_eq!(rounded.unwrap(), matrix.to_dense().dot(&dense));
    }
}
