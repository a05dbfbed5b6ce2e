//! Classical and structural node embeddings, behind one trait.
//!
//! Every method is a struct of settings that implements [`Embedder`]. [`Method`] names one as text,
//! for command lines and plans, and `mo-NAME` runs it on the graph as OFFER refines it.
//!
//! ```
//! use nodelens_embeddings::{DeepWalk, Embedder, Method, Request};
//! use nodelens_graph_core::generators::karate_club;
//!
//! let graph = karate_club();
//! let embedding = DeepWalk::default().embed(&graph, &Request::with_dimension(8))?;
//! assert_eq!(embedding.table.values().dim(), (34, 8));
//!
//! let method: Method = "mo-node2vec:p=0.5:motif=cycle4".parse()?;
//! let refined = method.embed(&graph, &Request::with_dimension(8))?;
//! assert_ne!(refined.table, embedding.table);
//! # Ok::<(), nodelens_embeddings::Error>(())
//! ```

#[macro_use]
mod settings;

mod alias;
mod attributes;
mod blend;
mod colours;
mod cost;
mod dimension;
mod distinct;
mod embedder;
mod error;
mod method;
mod model;
mod model_file;
mod placement;
mod projection;
mod propagation;
mod refined;
mod roles;
mod signatures;
mod skipgram;
mod spectra;
mod stored;
mod vectors;
mod walks;
mod weights;

pub use attributes::{
    AttributeEncoding, AttributeModel, AttributesAlone, ColumnMeaning, EncodedAttributes,
    EncodedColumn, Hops, S2gc,
};
pub use blend::{Blend, BlendBlock, BlendModel};
pub use cost::{Cost, Operation};
pub use embedder::{
    About, AttributeUse, CloneEmbedder, Context, Embedder, Embedding, Family, Request, Trained,
};
pub use error::Error;
pub use method::Method;
pub use model::{Learned, Model};
pub use model_file::{ModelFile, UnreadableModel};
pub use placement::Placement;
pub use propagation::Propagation;
pub use refined::{Offer, Refined};
pub use roles::{FeatureScale, Refex, RefexModel, Rolx, RolxModel};
pub use settings::{Field, Setting, Settings, Value};
pub use signatures::{Encoder, Lsme, RingBudget, XNetMf};
pub use skipgram::{
    DeepWalk, Line, LineOrder, Node2Vec, Role2Vec, RoleLabels, SkipGram, SkipGramModel, Struc2Vec,
};
pub use spectra::{FastRp, GraphWave, NetMf, Nrp, Prone, Spectral};
pub use walks::{WalkBatch, Walks};
