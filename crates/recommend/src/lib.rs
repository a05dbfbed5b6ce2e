//! Recommends new links, each with a reason, and estimates how good they are.
//!
//! A source gathers about a hundred candidates. Each is described by the triangles, 4-cycles and
//! cliques that the link would close, by walks, a regression, an embedding and attributes. A ranker
//! learns from edges that are hidden from the same graph, and is tested on others.
//!
//! ```
//! use nodelens_graph_core::{Dataset, Monitor, generators};
//! use nodelens_recommend::RecommendParams;
//!
//! let (dataset, monitor) = (Dataset::new("karate", generators::karate_club()), Monitor::default());
//! let recommender = RecommendParams { k: 3, ..RecommendParams::default() }.fit(&dataset, &monitor)?;
//! for link in &recommender.recommend(&[0], &monitor)?[0] {
//!     assert!(!dataset.graph.has_edge(0, link.target));
//!     println!("{}: {}", link.target, link.reason.worded(|node| dataset.graph.ids().get(node)));
//! }
//! # Ok::<(), nodelens_recommend::Error>(())
//! ```

mod error;
mod evidence;
mod features;
mod folds;
mod learning;
mod quality;
mod ranker;
mod recommender;

pub use error::Error;
pub use evidence::{Reason, Witnesses};
pub use features::Family;
pub use quality::{Quality, Rule};
pub use recommender::{Assessment, Link, MOST_LINKS, RecommendParams, Recommender};
