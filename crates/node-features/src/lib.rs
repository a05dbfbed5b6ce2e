//! Thirteen structural node features, exact or sampled.
