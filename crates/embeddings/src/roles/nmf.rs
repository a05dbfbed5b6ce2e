//! Non-negative matrix factorisation by hierarchical alternating least squares.
//!
//! `data` (nodes × features) is approximated by `membershipsᵀ · profiles`. Both factors have one
//! row per role, so the same update serves both and runs along whole rows.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use nodelens_graph_core::{Cancelled, Monitor};
use nodelens_numerics::{dense, simd};
use rayon::prelude::*;

use crate::Error;

/// No entry of a profile falls below this, so a role that went out of use can come back.
const FLOOR: f64 = 1e-9;
/// Fitting ends when ten iterations lower the error by less than this share of it.
const TOLERANCE: f64 = 1e-3;
/// Added to the diagonal of each least-squares problem, which makes its solution unique.
const RIDGE: f64 = 1e-6;
/// Rounds of coordinate descent for the memberships, once the profiles are fixed.
const SWEEPS: usize = 24;
/// Nodes to a parallel task, once the profiles are fixed and while they are fitted.
const BLOCK: usize = 128;
const FIT_BLOCK: usize = 512;

/// The profiles of `roles` roles, each of length 1. There must be at least as many features.
pub(super) fn profiles(
    data: ArrayView2<f64>,
    roles: usize,
    iterations: usize,
    monitor: &Monitor,
) -> Result<Array2<f64>, Error> {
    let (memberships, mut profiles) = start(data, roles)?;
    // Each block of nodes, with its memberships.
    let memberships = memberships.axis_chunks_iter(Axis(1), FIT_BLOCK);
    let memberships = memberships.map(|block| block.as_standard_layout().into_owned());
    let mut blocks = Vec::from_iter(data.axis_chunks_iter(Axis(0), FIT_BLOCK).zip(memberships));
    let (total, mut last_error) = (data.fold(0.0, |sum, x| sum + x * x), f64::INFINITY);
    for iteration in 1..=iterations {
        monitor.check()?;
        let overlaps = ridged_gram(profiles.view());
        let sums = Vec::from_par_iter(blocks.par_iter_mut().map(|(data, memberships)| {
            descend(memberships, &overlaps, &dense::product(profiles.view(), data.t()), 0.0);
            [memberships.t(), data.view()].map(|other| dense::product(memberships.view(), other))
        }));
        let start = (RIDGE * Array2::eye(roles), Array2::zeros(profiles.dim()));
        let (gram, cross) = sums.iter().fold(start, |(a, b), [gram, cross]| (a + gram, b + cross));
        descend(&mut profiles, &gram, &cross, FLOOR);
        if iteration % 10 == 0 {
            let fitted = dense::product(gram.view(), profiles.view()) - 2.0 * cross;
            let error = total + (fitted * &profiles).sum();
            if error > (1.0 - TOLERANCE) * last_error {
                break;
            }
            last_error = error;
        }
    }
    crate::vectors::normalize_rows(&mut profiles);
    Ok(profiles)
}

/// How much of each role each row of `data` has: nodes × roles, by non-negative least squares.
pub(super) fn memberships(
    data: ArrayView2<f64>,
    profiles: ArrayView2<f64>,
    monitor: &Monitor,
) -> Result<Array2<f64>, Error> {
    let gram = ridged_gram(profiles);
    let dense::Eigen { values, vectors } = dense::symmetric_eigen(gram.view())?;
    let inverse = dense::product((&vectors / &values).view(), vectors.t());
    let mut all = Array2::zeros((data.nrows(), profiles.nrows()));
    let blocks = all.axis_chunks_iter_mut(Axis(0), BLOCK).into_par_iter();
    blocks.zip(data.axis_chunks_iter(Axis(0), BLOCK)).try_for_each(|(mut out, data)| {
        monitor.check()?;
        let cross = dense::product(profiles, data.t());
        let mut solution = dense::product(inverse.view(), cross.view()).mapv_into(|x| x.max(0.0));
        (0..SWEEPS).for_each(|_| descend(&mut solution, &gram, &cross, 0.0));
        out.assign(&solution.t());
        Ok::<_, Cancelled>(())
    })?;
    Ok(all)
}

fn ridged_gram(factor: ArrayView2<f64>) -> Array2<f64> {
    dense::product(factor, factor.t()) + RIDGE * Array2::eye(factor.nrows())
}

/// One round of coordinate descent on `½·xᵀ·gram·x − crossᵀ·x` for every column `x` of `factor`.
fn descend(factor: &mut Array2<f64>, gram: &Array2<f64>, cross: &Array2<f64>, floor: f64) {
    const LANES: usize = 32;
    let width = factor.ncols();
    let factor = factor.as_slice_mut().expect("factors are contiguous");
    let cross = cross.as_slice().expect("products are contiguous");
    // A few columns at a time, so that the running sums stay in registers.
    let mut rows = vec![[0.0; LANES]; gram.nrows()];
    for start in (0..width).step_by(LANES) {
        let count = LANES.min(width - start);
        let part = |role: usize| role * width + start..role * width + start + count;
        (0..rows.len()).for_each(|role| rows[role][..count].copy_from_slice(&factor[part(role)]));
        simd::vectorized(
            #[inline(always)]
            || {
                for (role, overlaps) in gram.rows().into_iter().enumerate() {
                    let mut slope = [0.0; LANES];
                    slope[..count].copy_from_slice(&cross[part(role)]);
                    for (row, &overlap) in rows.iter().zip(overlaps) {
                        simd::add_scaled(&mut slope, -overlap, row);
                    }
                    let rate = overlaps[role].recip();
                    for (value, slope) in rows[role].iter_mut().zip(slope) {
                        *value = (*value + rate * slope).max(floor);
                    }
                }
            },
        );
        (0..rows.len()).for_each(|role| factor[part(role)].copy_from_slice(&rows[role][..count]));
    }
}

/// The start of Boutsidis and Gallopoulos (NNDSVD): the larger of the positive and the negative
/// parts of each pair of singular vectors.
fn start(data: ArrayView2<f64>, roles: usize) -> Result<(Array2<f64>, Array2<f64>), Error> {
    let right = dense::symmetric_eigen(dense::cross_product(data, data).view())?.vectors;
    let mut profiles = right.slice(s![.., ..roles]).t().as_standard_layout().into_owned();
    let mut memberships = dense::product(profiles.view(), data.t());
    for (mut left, mut right) in memberships.rows_mut().into_iter().zip(profiles.rows_mut()) {
        let part = |sign: f64| [&left, &right].map(|side| side.mapv(|x| (sign * x).max(FLOOR)));
        let size = |[a, b]: &[Array1<f64>; 2]| a.dot(a) * b.dot(b);
        let [a, b] = std::cmp::max_by(part(-1.0), part(1.0), |a, b| size(a).total_cmp(&size(b)));
        left.assign(&a);
        right.assign(&b);
    }
    Ok((memberships, profiles))
}

#[cfg(test)]
mod tests {
    use super::*;
    use nodelens_numerics::random;

    #[test]
    fn a_product_of_sparse_factors_is_recovered() {
        let mut rng = random::stream(1, &[]);
        let mut sparse = |shape| {
            Array2::from_shape_simple_fn(shape, || (2.0 * random::unit(&mut rng) - 1.0).max(0.0))
        };
        let data = sparse((300, 4)).dot(&sparse((4, 20)));
        let profiles = profiles(data.view(), 4, 500, &Monitor::default()).unwrap();
        let memberships = memberships(data.view(), profiles.view(), &Monitor::default()).unwrap();
        assert!(memberships.iter().chain(&profiles).all(|&value| value >= 0.0));
        assert!((memberships.dot(&profiles) - data).iter().all(|gap| gap.abs() < 1e-3));
    }
}
