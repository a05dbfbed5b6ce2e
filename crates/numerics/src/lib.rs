//! Numerical building blocks that give the same bits at any thread count.
//!
//! Each work item draws from its own [`random::stream`], work is split by the input and never by
//! the number of threads, and [`parallel`] adds the pieces in a fixed order.
//!
//! ```
//! use nodelens_numerics::{parallel, random};
//! use rand::Rng;
//! use rayon::prelude::*;
//!
//! let darts = 100_000;
//! let hits = parallel::sum((0..darts).into_par_iter().map(|dart| {
//!     let mut rng = random::stream(7, &[dart as u64]);
//!     f64::from(f64::hypot(rng.r#gen(), rng.r#gen()) < 1.0)
//! }));
//! assert!((4.0 * hits / darts as f64 - std::f64::consts::PI).abs() < 0.03);
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | `algebra` (default) | matrix products and factorisations, on faer, the sparse eigensolver, the randomised SVD and nearest neighbours |
//! | `kmeans` (default) | k-means, on linfa-clustering |
//! | `lapack` | runs the factorisations on ndarray-linalg and the system's OpenBLAS instead |

pub mod chebyshev;
pub mod memory;
pub mod parallel;
pub mod random;
pub mod simd;
pub mod sparse;
pub mod sparse_rows;
pub mod stats;

#[cfg(feature = "algebra")]
pub mod dense;
#[cfg(feature = "kmeans")]
pub mod kmeans;
#[cfg(feature = "algebra")]
pub mod nearest;
#[cfg(feature = "algebra")]
pub mod subspace;
#[cfg(feature = "algebra")]
pub mod svd;
