//! The types that every other nodelens crate speaks in: [`Graph`], [`NodeTable`] and [`Dataset`].
//!
//! ```
//! use nodelens_graph_core::{Direction, GraphBuilder};
//!
//! let mut builder = GraphBuilder::new(Direction::Undirected);
//! builder.add_edge("ada", "bo");
//! builder.add_edge("bo", "cy");
//! builder.add_edge("cy", "bo");
//! let built = builder.build()?;
//! assert_eq!((built.graph.edge_count(), built.merges.repeats), (2, 1));
//!
//! // petgraph's algorithms run on the graph as it is.
//! let graph = built.graph;
//! let [ada, cy] = ["ada", "cy"].map(|id| graph.ids().index_of(id).unwrap());
//! let hops = petgraph::algo::dijkstra(&graph, ada, None, |_| 1);
//! assert_eq!(hops[&cy], 2);
//! # Ok::<(), nodelens_graph_core::Error>(())
//! ```

mod adjacency;
mod attributes;
mod builder;
mod components;
mod dataset;
mod dimensions;
mod edge_attributes;
mod error;
pub mod generators;
mod graph;
mod ids;
mod interop;
mod labels;
pub mod limits;
mod message;
mod monitor;
mod names;
mod parameter;
mod rings;
mod serde_impls;
mod sides;
mod splits;
mod table;
pub mod wording;

pub use adjacency::Adjacency;
pub use attributes::{Attribute, AttributeValues, Attributes, SparseAttributes};
pub use builder::{Built, EdgeList, GraphBuilder, Merges};
pub use components::{Components, spanning_forest};
pub use dataset::{Dataset, Origin};
pub use dimensions::{Block, Role};
pub use edge_attributes::EdgeAttributes;
pub use error::Error;
pub use graph::{Direction, Edge, Graph};
pub use ids::{IdInterner, NodeIds};
pub use labels::{Classes, LabelValues, Labels};
pub use message::Message;
pub use monitor::{Cancelled, Monitor, Observer, Stage};
pub use names::NodeNames;
pub use parameter::{Argument, ArgumentValue, Parameter};
pub use rings::Rings;
pub use sides::Sides;
pub use splits::{HeldOut, LinkSplit, NodeSplit};
pub use table::NodeTable;
