//! Public datasets, the experiments of the two papers behind nodelens, and its benchmarks.
//!
//! ```
//! let wiki = nodelens_bench_harness::datasets::named("soc-wiki-Vote")?;
//! assert_eq!((wiki.nodes, wiki.edges), (889, 2914));
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod bench;
pub mod datasets;
pub mod experiments;
