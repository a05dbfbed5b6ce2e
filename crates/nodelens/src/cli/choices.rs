//! The flags that choose features and methods.

use clap::Args;
use nodelens_pipeline::Grid;

use crate::{CompareOptions, FeatureOptions, Seeds};

/// Which node features to compute.
#[derive(Debug, Clone, Default, Args)]
#[command(about = None, long_about = None)]
pub struct FeatureFlags {
    /// Any of degree, closeness, pagerank, load, neighbor-degree, eigenvector, harmonic, betweenness,
    /// hub, constraint, coreness, eccentricity, clustering; or all, paper (no clustering), orbits [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub features: Option<Vec<String>>,
    /// Search from every node, where a large graph would have its sources sampled
    #[arg(long)]
    pub exact: bool,
    /// Let features read edge weights as strengths
    #[arg(long)]
    pub weighted_features: bool,
}

impl FeatureFlags {
    pub(super) fn options(&self) -> FeatureOptions {
        FeatureOptions {
            names: self.features.clone(),
            exact: self.exact,
            weighted: self.weighted_features,
        }
    }
}

/// Which methods to run, and how often.
#[derive(Debug, Clone, Default, Args)]
#[command(about = None, long_about = None)]
pub struct MethodFlags {
    /// Methods such as rolx, mo-node2vec:p=2:q=0.5, deepwalk@64 or rolx+lsme, or none [default: by the graph's size]
    #[arg(long, visible_alias = "method", value_name = "A,B", value_delimiter = ',')]
    pub methods: Vec<String>,
    /// The dimension, or several [default: by the graph's size]
    #[arg(long, value_name = "D", value_delimiter = ',')]
    pub dim: Vec<usize>,
    /// Run each method with this many seeds, from --seed on [default: 3 on a small graph, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub seeds: Option<u16>,
}

impl MethodFlags {
    /// The options that run these methods.
    pub(super) fn options(&self, seed: u64) -> CompareOptions {
        let methods = self.methods.iter().cloned().map(Grid::One);
        CompareOptions {
            methods: (!self.methods.is_empty()).then(|| methods.collect()),
            dim: self.dim.clone(),
            seed,
            seeds: self.seeds.map(Seeds::Count),
            ..CompareOptions::default()
        }
    }
}
