//! What a method learned, kept so that it can embed nodes that it has not seen.

use nodelens_graph_core::Graph;
use serde::{Deserialize, Serialize};

use crate::{Embedding, Error, Method, ModelFile, Request, embedder};

/// The state of a trained method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Learned {
    /// What the base method of a Mo- variant learned.
    Refined {
        /// The motif that refined the graph.
        motif: nodelens_motifs::Motif,
        /// The base method's state.
        base: Box<Learned>,
    },
    /// The vectors of a skip-gram method.
    SkipGram(crate::SkipGramModel),
    /// The features that refex chose.
    Refex(crate::RefexModel),
    /// The roles that rolx found.
    Rolx(crate::RolxModel),
    /// The vectors of a matrix method, among which new nodes are placed.
    Placement(crate::Placement),
    /// How an attribute method turns attributes into columns.
    Attributes(crate::AttributeModel),
    /// The blocks of a blend.
    Blend(Box<crate::BlendModel>),
}

/// A method together with what it learned. It serialises to a versioned document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    format_version: u32,
    method: Method,
    learned: Learned,
}

impl Model {
    /// The version of the serialised form.
    pub const FORMAT_VERSION: u32 = 2;
    const FILE: ModelFile =
        ModelFile { heading: "nodelens model\n", version: Self::FORMAT_VERSION };

    /// Pairs `method` with what it learned under [`Request::keep_model`].
    pub fn new(method: Method, learned: Learned) -> Self {
        Self { format_version: Self::FORMAT_VERSION, method, learned }
    }

    /// The content of the model's file, in which a number of a vector takes four bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::FILE.write(self)
    }

    /// Reads a model's file, of this or any earlier version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let read = Self::FILE.read(bytes).map_err(|error| Error::Model(error.to_string()))?;
        Ok(Self { format_version: Self::FORMAT_VERSION, ..read })
    }

    /// The method that was trained.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// Embeds `graph` in the model's space. The request's dimension is not used.
    pub fn apply(&self, graph: &Graph, request: &Request) -> Result<Embedding, Error> {
        embedder::run(&mut *self.method.embedder.clone(), graph, request, Some(&self.learned))
    }
}

/// What a graph has beside plain edges, where that decides what a model's columns mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GraphKind {
    pub is_directed: bool,
    pub is_weighted: bool,
    pub is_two_sided: bool,
}

impl GraphKind {
    /// Refuses to apply a model that was trained on this kind of graph to an `other` kind.
    pub fn check(self, other: Self) -> Result<(), Error> {
        let traits = [
            ("directed", self.is_directed, other.is_directed),
            ("weighted", self.is_weighted, other.is_weighted),
            ("two-sided", self.is_two_sided, other.is_two_sided),
        ];
        let Some((word, was, _)) = traits.into_iter().find(|(_, was, is)| was != is) else {
            return Ok(());
        };
        let (then, now) = if was { ("", " not") } else { (" not", "") };
        Err(Error::Model(format!(
            "its graph was{then} {word}, and this one is{now}; read both the same way"
        )))
    }
}
