//! Counts of small subgraphs per node and per edge, and the OFFER refinement that reweights a
//! graph by them (Yu et al., "OFFER: A Motif Dimensional Framework for Network Representation
//! Learning", CIKM 2020). Motifs are induced, and ignore direction and weights.
//!
//! ```
//! use nodelens_graph_core::{Monitor, generators};
//! use nodelens_motifs::{Motif, Refinement, count};
//!
//! let graph = generators::karate_club();
//! let triangles = count(&graph, Motif::Triangle, &Monitor::default())?;
//! assert_eq!((triangles.total, triangles.per_node[0]), (45, 18));
//!
//! // Members 0 and 1 have seven friends in common.
//! let refined = triangles.refine(&graph, Refinement::Weights)?;
//! assert_eq!(refined.outgoing().weight(0), 1.0 + 7.0 / 3.0);
//! # Ok::<(), nodelens_motifs::Error>(())
//! ```

mod census;
mod choose;
mod cliques;
pub mod closing;
mod counts;
mod cycles;
mod error;
mod links;
mod motif;
mod orbits;
mod oriented;
mod profile;
mod refine;
mod rewire;
mod tally;
mod triangles;

pub use choose::{Choice, choose};
pub use counts::{MotifCounts, count, count_at_nodes};
pub use error::Error;
pub use motif::Motif;
pub use orbits::{GRAPHLETS, ORBITS, Orbits, orbits};
pub use oriented::Oriented;
pub use profile::{MotifProfile, MotifSummary, ProfileSettings, profile};
pub use refine::Refinement;
pub use tally::Count;
pub use triangles::Triangle;
