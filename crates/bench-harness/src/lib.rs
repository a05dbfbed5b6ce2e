//! Datasets, the papers' experiments and benchmarks for nodelens.
