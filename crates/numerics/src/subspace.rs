//! The leading eigenvectors of a normalised adjacency matrix, by Chebyshev-filtered subspace
//! iteration.
//!
//! A block of vectors is multiplied by a polynomial that is small on the unwanted part of the
//! spectrum, and then rotated to the best eigenvectors in its span. Being a block method, it finds
//! repeated eigenvalues as often as they occur.

use ndarray::{Array1, Array2, Axis, s};

use crate::chebyshev::Terms;
use crate::dense::{self, NoConvergence};
use crate::sparse::{LANES, Lanes, Sparse, map_panels};
use crate::{parallel, random, simd};

/// Single precision cannot bring residuals much lower than this.
const RESIDUAL_FLOOR: f64 = 2e-6;
/// Matrices up to this size are decomposed densely, whatever the block.
const DENSE_SIZE: usize = 200;
/// A larger dense decomposition would take over a second, and cannot be cancelled.
const LARGEST_DENSE_SIZE: usize = 1300;

/// Settings of the eigensolver.
#[derive(Debug, Clone, PartialEq)]
pub struct Subspace {
    /// The number of eigenpairs, which must be below the size of the matrix.
    pub count: usize,
    /// The residual to reach, as a share of the distance from the last eigenvalue to 1.
    pub tolerance: f64,
    /// The most products of the matrix with the block.
    pub products: usize,
    /// Seeds the first block.
    pub seed: u64,
}

/// Eigenpairs, largest eigenvalue first.
#[derive(Debug, Clone)]
pub struct Eigenpairs {
    /// The eigenvalues.
    pub values: Array1<f64>,
    /// One unit vector per column.
    pub vectors: Array2<f32>,
    /// The length of `matrix · vector − value · vector` for each pair.
    pub residuals: Array1<f64>,
    /// Whether every residual is within the tolerance.
    pub converged: bool,
}

impl Subspace {
    /// The number of vectors that are iterated. The extra ones speed up the last wanted ones.
    pub fn block(&self) -> usize {
        (self.count + (self.count / 6).max(6)).next_multiple_of(LANES)
    }

    /// Finds the largest eigenpairs of a symmetric `matrix` whose spectrum lies in `[-1, 1]`,
    /// leaving out its unit eigenvector `known` of eigenvalue 1. With zeros, none is left out.
    ///
    /// `step` is called once for each product with a panel, and `check` throughout the dense
    /// algebra. Both can end the work.
    pub fn solve<E: From<NoConvergence> + Send>(
        &self,
        matrix: &Sparse<f32>,
        known: &[f32],
        step: impl Fn() -> Result<(), E> + Sync,
        check: impl Fn() -> Result<(), E> + Sync,
    ) -> Result<Eigenpairs, E> {
        if matrix.size()
            <= (3 * self.block()).clamp(DENSE_SIZE, LARGEST_DENSE_SIZE).max(self.block())
        {
            return Ok(self.solve_densely(matrix, known)?);
        }
        let start = random::matrix(self.seed, matrix.size(), self.block());
        let mut filter = Filter { cut: 0.0, degrees: vec![5; self.block() / LANES] };
        let (mut block, mut products) = (start, 0);
        loop {
            block = filter.apply(matrix, known, block, &step)?;
            products += filter.degrees.iter().max().unwrap_or(&0) + 1;
            let pairs = best_in_span(matrix, block, &check)?;
            let goal = (self.tolerance * (1.0 - pairs.values[self.count - 1])).max(RESIDUAL_FLOOR);
            let converged = pairs.residuals.iter().take(self.count).all(|&left| left <= goal);
            if converged || products >= self.products {
                return Ok(Eigenpairs { converged, ..pairs.first(self.count) });
            }
            filter = Filter::plan(&pairs, self.count, goal, self.products - products);
            block = pairs.vectors;
        }
    }

    fn solve_densely(
        &self,
        matrix: &Sparse<f32>,
        known: &[f32],
    ) -> Result<Eigenpairs, NoConvergence> {
        // Moves the known eigenvalue to -2, below all others.
        let mut moved = matrix.to_dense().mapv(f64::from);
        moved.indexed_iter_mut().for_each(|((i, j), entry)| {
            *entry -= 3.0 * f64::from(known[i]) * f64::from(known[j]);
        });
        let dense::Eigen { values, vectors } = dense::symmetric_eigen(moved.view())?;
        let residuals = residuals(dense::product(moved.view(), vectors.view()), &vectors, &values);
        let vectors = vectors.mapv(|entry| entry as f32);
        Ok(Eigenpairs { values, vectors, residuals, converged: true }.first(self.count))
    }
}

impl Eigenpairs {
    fn first(&self, count: usize) -> Self {
        Self {
            values: self.values.slice(s![..count]).to_owned(),
            vectors: self.vectors.slice(s![.., ..count]).to_owned(),
            residuals: self.residuals.slice(s![..count]).to_owned(),
            converged: self.converged,
        }
    }
}

/// Chebyshev polynomials that stay small from -1 to `cut`, with one degree per panel.
struct Filter {
    cut: f64,
    degrees: Vec<usize>,
}

impl Filter {
    /// The logarithm of the factor by which each product magnifies the eigenvalue `value`.
    fn growth(cut: f64, value: f64) -> f64 {
        ((2.0 * value + 1.0 - cut) / (1.0 + cut)).max(1.0).acosh()
    }

    /// Chooses the degrees that should bring the first `count` residuals down to `goal`.
    fn plan(pairs: &Eigenpairs, count: usize, goal: f64, most: usize) -> Self {
        let Eigenpairs { values, residuals, .. } = pairs;
        // The margin keeps things moving when one eigenvalue fills the end of the block.
        let last = values[count - 1].min(1.0);
        let cut = values[values.len() - 1].min(last - 0.01 * (1.0 - last) - goal).max(-0.9);
        // What is left of the first vector in the others must not grow until it drowns them, and
        // nothing may overflow.
        let leftover = (residuals[0] / (1.0 - cut)).clamp(1e-6, 1.0);
        let safe = ((3e3 / leftover).ln() / Self::growth(cut, values[0]))
            .min(35.0 / Self::growth(cut, 1.0))
            .min(most as f64);
        let needed = |at: usize| {
            if residuals[at] <= goal {
                return 0;
            }
            let degree = (2.0 * residuals[at] / goal).acosh() / Self::growth(cut, values[at]);
            degree.min(safe).ceil() as usize
        };
        let of_panel =
            |first: usize| (first..first + LANES).map(|at| needed(at.min(count - 1))).max();
        Self { cut, degrees: (0..values.len()).step_by(LANES).filter_map(of_panel).collect() }
    }

    fn apply<E: Send>(
        &self,
        matrix: &Sparse<f32>,
        known: &[f32],
        block: Array2<f32>,
        check: &(impl Fn() -> Result<(), E> + Sync),
    ) -> Result<Array2<f32>, E> {
        // Rounding brings the known vector back, and it grows fastest of all.
        let period = ((7.0 / Self::growth(self.cut, 1.0)) as usize).max(1);
        map_panels(block, |number, panel| {
            let mut terms = Terms::new(matrix, -1.0..=self.cut, panel);
            for step in 0..self.degrees[number] {
                check()?;
                if step % period == 0 {
                    remove(known, &mut terms.current);
                    remove(known, &mut terms.previous);
                }
                terms.advance();
            }
            // A long recurrence piles up rounding at the far end of the spectrum. A few steps of a
            // lazy walk wipe that out.
            let Terms { mut current, mut previous, .. } = terms;
            for _ in 0..(self.degrees[number] / 24).min(32) {
                check()?;
                matrix.update(&current, &mut previous, [0.5, 0.5, 0.0]);
                std::mem::swap(&mut current, &mut previous);
            }
            remove(known, &mut current);
            Ok(current)
        })
    }
}

/// Takes the part along the unit vector `known` out of each vector of `panel`.
fn remove(known: &[f32], panel: &mut [Lanes<f32>]) {
    simd::vectorized(
        #[inline(always)]
        || {
            let mut along = Lanes::<f64>::zero();
            for (row, &entry) in panel.iter().zip(known) {
                along.add_scaled(f64::from(entry), &Lanes(row.0.map(f64::from)));
            }
            let along = Lanes(along.0.map(|sum| sum as f32));
            for (row, &entry) in panel.iter_mut().zip(known) {
                row.add_scaled(-entry, &along);
            }
        },
    );
}

/// The Rayleigh-Ritz step.
fn best_in_span<E: From<NoConvergence> + Send>(
    matrix: &Sparse<f32>,
    block: Array2<f32>,
    check: &(impl Fn() -> Result<(), E> + Sync),
) -> Result<Eigenpairs, E> {
    let (block, whitening) = dense::conditioned(block, check)?;
    // Working with `matrix − I` keeps the digits of eigenvalues that are close to 1.
    let image = map_panels(block.clone(), |_, panel| {
        let mut image = Lanes::zeros(panel.len());
        matrix.update(&panel, &mut image, [1.0, -1.0, 0.0]);
        check().map(|()| image)
    })?;
    let small = dense::try_cross_product(block.view(), image.view(), check)?.mapv(f64::from);
    let small =
        dense::product(whitening.t(), dense::product(small.view(), whitening.view()).view());
    let dense::Eigen { values, vectors } = dense::symmetric_eigen(small.view())?;
    let rotation = dense::product(whitening.view(), vectors.view()).mapv(|entry| entry as f32);
    let vectors = dense::transformed(block, rotation.view(), check)?;
    let image = dense::transformed(image, rotation.view(), check)?;
    let residuals = residuals(image, &vectors, &values.mapv(|value| value as f32));
    Ok(Eigenpairs { values: values + 1.0, vectors, residuals, converged: false })
}

/// The length of each column of `image − vectors · diag(values)`.
fn residuals<T: dense::Real + Into<f64>>(
    image: Array2<T>,
    vectors: &Array2<T>,
    values: &Array1<T>,
) -> Array1<f64> {
    let squares = |rows: std::ops::Range<usize>| {
        let gaps = &vectors.slice(s![rows.clone(), ..]) * values - image.slice(s![rows, ..]);
        gaps.mapv_into(|gap| gap * gap).sum_axis(Axis(0)).mapv(T::into)
    };
    parallel::reduce(0..image.nrows(), 256, &squares, &|a: Array1<f64>, b| a + b).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_ring(size: u32, solver: &Subspace) -> Eigenpairs {
        let offsets = Vec::from_iter((0..=size as usize).map(|row| 2 * row));
        let columns =
            Vec::from_iter((0..size).flat_map(|at| [(at + 1) % size, (at + size - 1) % size]));
        let matrix = Sparse::new(&offsets, &columns, vec![0.5; columns.len()]);
        let known = vec![(size as f32).sqrt().recip(); size as usize];
        let check = || Ok::<_, NoConvergence>(());
        solver.solve(&matrix, &known, check, check).unwrap()
    }

    #[test]
    fn a_ring_has_each_cosine_twice() {
        for size in [40, 1000, 5000] {
            let pairs =
                on_ring(size, &Subspace { count: 20, tolerance: 1e-3, products: 9999, seed: 0 });
            assert!(pairs.converged);
            for (at, value) in pairs.values.iter().enumerate() {
                let angle = std::f64::consts::TAU * (at / 2 + 1) as f64 / f64::from(size);
                assert!((value - angle.cos()).abs() < 1e-6, "{size}: {at}");
            }
            let gaps = pairs.vectors.t().dot(&pairs.vectors) - Array2::<f32>::eye(20);
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-3));
        }
    }

    #[test]
    fn running_out_of_products_is_reported() {
        let solver = Subspace { count: 4, tolerance: 1e-3, products: 20, seed: 0 };
        assert!(!on_ring(1000, &solver).converged);
    }
}
