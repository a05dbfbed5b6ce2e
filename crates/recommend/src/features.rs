//! The numbers that describe a pair of nodes.

use std::ops::{Index, IndexMut};

use serde::Serialize;

/// A kind of evidence for a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// How many edges the two nodes, and their neighbours, have.
    Degrees,
    /// The triangles that the link would close.
    Triangles,
    /// The 4-cycles that it would close.
    Cycles,
    /// The 4-cliques and diamonds that it would close.
    Cliques,
    /// Where random walks from the source end.
    Walks,
    /// What a ridge regression of each hub's edges on those of the others predicts (EASE).
    Regression,
    /// Inner products and cosines of an embedding.
    Embeddings,
    /// How alike the attributes of the nodes, and of their neighbours, are.
    Attributes,
    /// The direction, weights and times of the edges around the pair.
    Edges,
}

macro_rules! features {
    ($($family:ident: $($(#[$doc:meta])* $name:ident),+;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Feature {
            $($($(#[$doc])* $name,)+)+
        }

        impl Feature {
            pub const ALL: &[Self] = &[$($(Self::$name,)+)+];

            pub fn family(self) -> Family {
                match self { $($(Self::$name)|+ => Family::$family,)+ }
            }
        }
    };
}

features! {
    Degrees:
        SourceDegree, TargetDegree,
        /// The mean of 1 / √degree over the node's neighbours.
        SourceRarity, TargetRarity,
        /// The nodes within two steps of the source.
        SourceReach;
    Triangles:
        Triangles, ResourceAllocation, AdamicAdar,
        /// Common neighbours, each counting 1 / √degree, over the same sums for both nodes.
        Likeness,
        /// 1 / the lowest degree of a common neighbour.
        RarestCommon,
        TrianglesOfBest, ResourceAllocationOfBest, LikenessOfBest;
    Cycles:
        Cycles, PathsOfThree, WalksOfThree,
        /// Sums and a peak of the likeness of the target's neighbours to the source.
        PeersSquared, PeersFourth, ClosestPeer,
        /// The sum of the shares of their edges that lead to the source's neighbours.
        PeersContained,
        /// The target's neighbours within two steps of the source.
        PeersReached,
        /// The votes of the source's closest peers, of which none is lost to sampling.
        Votes,
        PathsOfThreeOfBest, PeersFourthOfBest, VotesOfBest;
    Cliques:
        Cliques, Diamonds,
        /// Common neighbours, each counting its edges to the others over its remaining ones.
        LocalCommunity,
        /// Common neighbours, each counting the share of its edges that go to the source's neighbours.
        Embeddedness,
        LocalCommunityOfBest;
    Walks:
        PageRank,
        /// The part of PageRank from walks of four steps or more.
        LongWalks,
        PageRankOfBest;
    Regression:
        /// The prediction of the target's edges for the source, and the other way round.
        Predicted, PredictedBack,
        /// The weight of the one's edges in predicting the other's.
        Coefficient,
        /// The predictions for the source of all the target's neighbours.
        PredictedNeighbors,
        /// How well the other hubs predict the node's edges, or 0 if it is no hub.
        TargetFit, SourceFit,
        PredictedOfBest;
    Embeddings:
        /// The inner product over the first columns, and over ever more.
        Product0, Product1, Product2, Product3,
        ProductCosine,
        /// The cosine of the two nodes as targets, over the same columns.
        Cosine0, Cosine1, Cosine2, Cosine3,
        SourceLength, TargetLength;
    Attributes:
        OwnAttributes, TargetAmongNeighbors, SourceAmongNeighbors, NeighborsAttributes, AttributeVotes;
    Edges:
        SourceOutDegree, TargetInDegree,
        /// Whether the target links to the source.
        Reverse,
        /// Common neighbours by the direction of their edges: source → it → target, and so on.
        Chains, SharedTargets, SharedSources, ReverseChains,
        /// Triangles and 4-cycles through the source's heavy and recent edges.
        StressedTriangles, StressedCycles,
        /// Triangles whose two edges are both heavy, or both recent.
        HeavyTriangles, RecentTriangles,
        /// The node's edges, each counting by its weight, or by how recent it is.
        SourceWeight, TargetWeight, SourceRecent, TargetRecent, TargetLatest;
}

/// Features that are also given as a share of the highest value among the source's candidates.
pub(crate) const OF_BEST: [(Feature, Feature); 9] = [
    (Feature::Triangles, Feature::TrianglesOfBest),
    (Feature::ResourceAllocation, Feature::ResourceAllocationOfBest),
    (Feature::Likeness, Feature::LikenessOfBest),
    (Feature::PathsOfThree, Feature::PathsOfThreeOfBest),
    (Feature::PeersFourth, Feature::PeersFourthOfBest),
    (Feature::Votes, Feature::VotesOfBest),
    (Feature::LocalCommunity, Feature::LocalCommunityOfBest),
    (Feature::PageRank, Feature::PageRankOfBest),
    (Feature::Predicted, Feature::PredictedOfBest),
];

/// Every feature of one pair. Those that do not apply are 0.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row(pub [f32; Feature::ALL.len()]);

impl Row {
    pub const ZERO: Self = Self([0.0; Feature::ALL.len()]);
}

impl Index<Feature> for Row {
    type Output = f32;

    #[inline(always)]
    fn index(&self, feature: Feature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<Feature> for Row {
    #[inline(always)]
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}
