//! Scores node embeddings with and without labels: psi, probes, CGE and prediction tasks.
