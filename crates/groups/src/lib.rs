//! Describes a graph in plain words: its communities, its roles and its unusual nodes.
//!
//! A community is a part of the graph whose nodes mostly link to each other. A role is a way of
//! being connected, such as "hub", which nodes share wherever they are.
//!
//! ```
//! use nodelens_graph_core::{Dataset, Monitor, generators};
//! use nodelens_groups::GroupsOptions;
//!
//! // Two cliques of 10 nodes, and a path of 4 between them.
//! let dataset = Dataset::new("barbell", generators::barbell(10, 4));
//! let groups = GroupsOptions::default().describe(&dataset, None, &Monitor::default())?;
//!
//! let cliques = &groups.roles[0];
//! assert_eq!((&*cliques.name, cliques.size), ("clique member", 20));
//! println!("{}: {}", cliques.name, cliques.rule);
//! # Ok::<(), nodelens_groups::Error>(())
//! ```

mod communities;
mod describe;
mod error;
mod measures;
mod random_graph;
mod roles;
mod selection;
mod traits;
mod unusual;

pub use describe::GroupsOptions;
pub use error::Error;
pub use nodelens_results::groups::*;
