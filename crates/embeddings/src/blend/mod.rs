//! One embedding that joins what the others see apart: communities, roles and attributes.

mod community;
mod neighbors;
mod plan;
mod role;
#[cfg(test)]
mod tests;

use ndarray::Array2;
use nodelens_graph_core::Graph;
use nodelens_graph_core::wording::count;
use serde::{Deserialize, Serialize};

use self::community::{Communities, LargeScale};
use self::neighbors::Surroundings;
use self::plan::{Findings, Plan, Share};
use crate::attributes::Reduced;
use crate::model::GraphKind;
use crate::projection::{Projection, Projector};
use crate::spectra::joined_nodes;
use crate::{
    About, AttributeEncoding, AttributeUse, Context, Cost, Embedder, Error, Family, Learned,
    Placement, Trained, dimension, vectors,
};

/// Wide attributes are reduced to so many columns before they are spread over the edges, or to
/// half the dimension if that is more.
const ATTRIBUTE_RANK: usize = 128;

settings! {
    /// Blocks for a node's community, its role, its attributes and those of its neighbours.
    ///
    /// The columns are shared out by what the graph shows. The settings then trim blocks, and
    /// leave the columns that remain exactly as they were.
    pub struct Blend {
        /// Keeps only so many first columns of the community block. Auto keeps all.
        community: Option<usize> = None, in 0..=65_536;
        /// Keeps only so many first columns of the role block. Auto keeps all.
        role: Option<usize> = None, in 0..=65_536;
        /// Keeps only so many first columns of the block of own attributes. Auto keeps all.
        attributes: Option<usize> = None, in 0..=65_536;
        /// Keeps only so many first columns of the block of neighbours' attributes. Auto keeps all.
        neighbors: Option<usize> = None, in 0..=65_536;
    }
}

/// One of the blocks of a [`Blend`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlendBlock {
    /// Where in the graph a node lies.
    Community,
    /// What its surroundings look like.
    Role,
    /// Its own attributes.
    Attributes,
    /// The attributes around it.
    Neighbors,
}

impl BlendBlock {
    /// Every block, in the order of their columns.
    pub const ALL: [Self; 4] = [Self::Community, Self::Role, Self::Attributes, Self::Neighbors];

    /// Its name in [`Embedding::blocks`](crate::Embedding::blocks), and that of the setting that
    /// trims it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Community => "community",
            Self::Role => "role",
            Self::Attributes => "attributes",
            Self::Neighbors => "neighbors",
        }
    }

    /// What it describes, for a sentence.
    pub fn subject(self) -> &'static str {
        nodelens_graph_core::Block::subject(self.name())
    }
}

/// What a [`Blend`] learned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BlendModel {
    kind: GraphKind,
    plan: Plan,
    attribute_rank: usize,
    encoding: Option<AttributeEncoding>,
    projections: Vec<Projection>,
    communities: Option<Placement>,
}

/// What the blocks other than the community block are made of.
struct Ingredients<'a> {
    roles: Array2<f32>,
    attributes: Option<Reduced<'a>>,
}

impl<'a> Ingredients<'a> {
    fn of(
        graph: &Graph,
        context: &Context,
        encoding: Option<&'a AttributeEncoding>,
        attribute_rank: Option<usize>,
        projector: &mut Projector,
    ) -> Result<Self, Error> {
        let attributes = match attribute_rank {
            Some(rank) => Reduced::of(graph, encoding, rank, projector)?,
            None => None,
        };
        Ok(Self { attributes, roles: role::features(graph, context, projector)? })
    }
}

impl Blend {
    /// How many of the columns in `plan` remain of `block`.
    fn kept(&self, block: BlendBlock, plan: &Plan) -> usize {
        let most = [self.community, self.role, self.attributes, self.neighbors][block as usize];
        plan.share(block).columns.min(most.unwrap_or(usize::MAX))
    }

    fn fit(&self, graph: &Graph, kind: GraphKind, context: &mut Context) -> Result<Trained, Error> {
        let (request, undirected) = (context.request, graph.undirected());
        let mut projector = Projector::new(request, None);
        let attribute_rank =
            (request.dimension.unwrap_or(0) / 2).clamp(ATTRIBUTE_RANK, dimension::MOST / 2);
        let ingredients =
            Ingredients::of(graph, context, None, Some(attribute_rank), &mut projector)?;
        if request.attributes.is_some() && ingredients.attributes.is_none() {
            context.notice(
                "every attribute is the same on all nodes, so the blend uses only \
             the graph",
            );
        }
        let surroundings = ingredients
            .attributes
            .as_ref()
            .map(|it| Surroundings::of(&undirected, kind, it, request));
        let mut findings = Findings {
            nodes: joined_nodes(graph),
            community_strength: 1.0,
            degree_spread: role::degree_spread(graph),
            role_features: ingredients.roles.ncols(),
            attributes: surroundings.transpose()?,
        };
        let dimension = self.dimension(&findings, context)?;
        let widest = Plan::new(&findings, dimension);
        widest.check(graph.node_count())?;
        let most = widest.share(BlendBlock::Community).columns;
        let large_scale = match ingredients.attributes {
            Some(_) => LargeScale::BESIDE_ATTRIBUTES,
            None => LargeScale::ALONE,
        };
        let communities = Communities::find(&undirected, most, large_scale, request)?;
        findings.community_strength = communities.strength;
        let plan = Plan::new(&findings, dimension);

        let community = match self.kept(BlendBlock::Community, &plan) {
            0 => None,
            _ => Some(communities.block(graph, plan.share(BlendBlock::Community), request)?),
        };
        let keep = |block: &Array2<f32>| Placement::new(graph, block.view());
        let communities = community.as_ref().filter(|_| request.keep_model).map(keep);
        let trained = self.assemble(graph, &plan, community, &ingredients, &mut projector)?;
        context.notice(findings.notice(|block| self.kept(block, &plan)));
        let keep = || {
            let encoding = ingredients.attributes.map(|it| it.encoding.into_owned());
            let projections = projector.finish();
            let model =
                BlendModel { kind, plan, attribute_rank, encoding, projections, communities };
            Learned::Blend(Box::new(model))
        };
        Ok(Trained { learned: request.keep_model.then(keep), ..trained })
    }

    /// The dimension that was asked for. It may be more than the graph can fill.
    fn dimension(
        &self,
        findings: &Findings,
        context: &mut Context,
    ) -> Result<Option<usize>, Error> {
        let (capacity, request) = (findings.capacity(), context.request);
        match request.dimension {
            Some(asked) if asked > capacity && !request.may_shrink => {
                let filled = count(capacity, "column");
                context.notice(format!(
                    "the graph has only enough in it for {filled}; the other \
                 columns are zero and can be dropped"
                ));
                Ok(Some(asked))
            }
            Some(_) => {
                context.dimension(capacity, "the graph has too little in it for more").map(Some)
            }
            None => Ok(None),
        }
    }

    fn apply(
        &self,
        graph: &Graph,
        model: &BlendModel,
        context: &mut Context,
    ) -> Result<Trained, Error> {
        let BlendModel { plan, encoding, .. } = model;
        plan.check(graph.node_count())?;
        if context.request.attributes.is_some() && encoding.is_none() {
            context.notice("the model was trained without attributes, so they are ignored");
        }
        let mut projector = Projector::new(context.request, Some(&model.projections));
        let rank = encoding.is_some().then_some(model.attribute_rank);
        let ingredients = Ingredients::of(graph, context, encoding.as_ref(), rank, &mut projector)?;
        let community = model.communities.as_ref().map(|known| known.place(graph, context));
        self.assemble(graph, plan, community.transpose()?, &ingredients, &mut projector)
    }

    /// Makes the blocks that follow the `community` block, and joins them all.
    fn assemble(
        &self,
        graph: &Graph,
        plan: &Plan,
        mut community: Option<Array2<f32>>,
        Ingredients { roles, attributes }: &Ingredients,
        projector: &mut Projector,
    ) -> Result<Trained, Error> {
        let mut parts = Vec::new();
        for block in BlendBlock::ALL {
            let (Share { columns, length }, kept @ 1..) =
                (plan.share(block), self.kept(block, plan))
            else {
                continue;
            };
            let unscaled = match (block, attributes) {
                (BlendBlock::Community, _) => None,
                (BlendBlock::Role, _) => Some(vectors::first_columns(roles, columns).to_owned()),
                (BlendBlock::Attributes, Some(own)) => Some(own.leading(columns, projector)?),
                (BlendBlock::Neighbors, Some(own)) => {
                    Some(neighbors::block(graph, own, columns, plan.agreement, projector)?)
                }
                (_, None) => return Err(Error::damaged_model()),
            };
            let whole = match unscaled {
                Some(unscaled) => projector.scale(unscaled.view(), length)?,
                None => community.take().ok_or_else(Error::damaged_model)?,
            };
            let trimmed = if kept < whole.ncols() {
                vectors::first_columns(&whole, kept).to_owned()
            } else {
                whole
            };
            parts.push((block.name().to_owned(), vectors::padded(trimmed, kept)));
        }
        if parts.is_empty() {
            return Err(Error::Refused(
                "the settings of blend leave no block with a column".into(),
            ));
        }
        Ok(Trained::from_blocks(&parts))
    }
}

impl Embedder for Blend {
    fn about(&self) -> About {
        About {
            name: "blend",
            title: "Blend",
            family: Family::Blend,
            captures: "communities, roles, attributes and neighbours' attributes, side by side",
            uses_direction: true,
            default_dimension: None,
            input_features: &["degree", "neighbor-degree", "clustering", "coreness", "pagerank"],
            has_model: true,
            attributes: AttributeUse::Optional,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let columns = (dimension - dimension / 8).min(graph.node_count()).min(dimension::MOST);
        Communities::cost(graph, columns, self.community != Some(0)) + role::cost(graph)
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let kind = GraphKind {
            is_directed: graph.is_directed(),
            // Refining gives any graph weights, unless it has no motif.
            is_weighted: graph.is_weighted() || context.motif_degrees.is_some(),
            is_two_sided: context.request.sides.is_some(),
        };
        match context.learned {
            None => self.fit(graph, kind, context),
            Some(Learned::Blend(model)) => {
                model.kind.check(kind)?;
                self.apply(graph, model, context)
            }
            Some(_) => Err(Error::damaged_model()),
        }
    }
}
