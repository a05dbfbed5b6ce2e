//! What the dimensions of an embedding stand for.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// One dimension of a role-finding method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Role {
    /// The number of nodes whose strongest role this is.
    pub nodes: usize,
    /// The features behind the role, by name, with shares that add up to 1. Largest first.
    pub features: Vec<(String, f64)>,
}

/// Adjacent dimensions that describe one thing, such as a node's community. The most telling
/// come first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// What they describe.
    pub name: String,
    /// Their positions, from 0.
    pub columns: Range<usize>,
}

impl Block {
    /// What the block called `name` describes, for a sentence.
    pub fn subject(name: &str) -> &str {
        match name {
            "community" => "communities",
            "role" => "roles",
            "neighbors" => "neighbours' attributes",
            other => other,
        }
    }
}
