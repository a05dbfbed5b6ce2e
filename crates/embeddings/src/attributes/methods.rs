//! The methods that embed attributes: alone, smoothed over the graph, or hop by hop.

use ndarray::Array2;
use nodelens_graph_core::{Graph, Parameter, message};
use serde::{Deserialize, Serialize};

use super::{AttributeEncoding, Reduced};
use crate::model::GraphKind;
use crate::projection::{Projection, Projector};
use crate::propagation::Propagation;
use crate::weights::{Weights, dense_cost, product_cost};
use crate::{
    About, AttributeUse, Context, Cost, Embedder, Error, Family, Learned, Trained, vectors,
};

/// The dimension when none is asked for, if there are so many attributes.
const USUAL_DIMENSION: usize = 128;

const ATTRIBUTE_METHOD: About = About {
    family: Family::Attribute,
    default_dimension: None,
    has_model: true,
    attributes: AttributeUse::Required,
    ..About::PLAIN
};

/// What an attribute method learned. It needs no node of the graph that it was trained on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AttributeModel {
    encoding: AttributeEncoding,
    kind: GraphKind,
    rank: usize,
    dimension: usize,
    projections: Vec<Projection>,
}

/// Trains, or applies the model of, a method whose output has at most `copies` columns for each
/// column of the attributes. `embed` makes that output, of the dimension that it is given.
fn train(
    graph: &Graph,
    context: &mut Context,
    copies: usize,
    embed: impl FnOnce(&Reduced, usize, &mut Projector) -> Result<Trained, Error>,
) -> Result<Trained, Error> {
    let (request, name) = (context.request, context.about.name);
    let saved = match context.learned {
        Some(Learned::Attributes(model)) => Some(model),
        Some(_) => return Err(Error::damaged_model()),
        None => None,
    };
    let kind = GraphKind { is_directed: graph.is_directed(), ..GraphKind::default() };
    saved.map_or(Ok(()), |model| model.kind.check(kind))?;
    let stage = request.monitor.stage("encoding attributes", 1);
    let mut projector = Projector::new(request, saved.map(|model| &model.projections[..]));
    let wanted = request.dimension.unwrap_or(0).clamp(USUAL_DIMENSION, crate::dimension::MOST);
    let rank = saved.map_or(wanted, |model| model.rank);
    let Some(reduced) =
        Reduced::of(graph, saved.map(|model| &model.encoding), rank, &mut projector)?
    else {
        return Err(Error::Attributes(match request.attributes {
            None => message!("{name} embeds the nodes' attributes; give ", Parameter::Attributes),
            Some(_) => message!("{name} embeds the nodes' attributes, but none tells nodes apart"),
        }));
    };
    stage.advance(1)?;
    drop(stage);

    let width = reduced.matrix.ncols().min(graph.node_count());
    let dimension = match (saved, request.dimension) {
        (Some(model), _) => model.dimension,
        (None, None) => (copies * width).min(USUAL_DIMENSION),
        (None, Some(_)) => context
            .dense_dimension(copies * width, &format!("the attributes give {width} columns"))?,
    };
    let trained = embed(&reduced, dimension, &mut projector)?;
    let keep = || {
        let (encoding, projections) = (reduced.encoding.into_owned(), projector.finish());
        Learned::Attributes(AttributeModel { encoding, kind, rank, dimension, projections })
    };
    Ok(Trained { learned: request.keep_model.then(keep), ..trained })
}

/// A cost is estimated without the attributes, so it takes them to be wide.
fn usual_width(graph: &Graph, dimension: usize) -> usize {
    dimension.max(USUAL_DIMENSION).min(graph.node_count())
}

fn reduction_cost(graph: &Graph, dimension: usize) -> Cost {
    dense_cost(graph, usual_width(graph, dimension), 6.0)
}

fn unblocked(vectors: &Array2<f32>) -> Trained {
    vectors::widen(vectors.view()).into()
}

settings! {
    /// The attributes alone, as a baseline that shows what the edges add.
    pub struct AttributesAlone {}
}

impl Embedder for AttributesAlone {
    fn about(&self) -> About {
        About {
            name: "attributes",
            title: "Attributes",
            captures: "a node's own attributes, and nothing of the graph",
            ignores_weights: Some("it reads no edges"),
            ..ATTRIBUTE_METHOD
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        reduction_cost(graph, dimension)
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        train(graph, context, 1, |reduced, dimension, projector| {
            Ok(unblocked(&reduced.leading(dimension, projector)?))
        })
    }
}

settings! {
    /// S²GC (Zhu and Koniusz, ICLR 2021): attributes averaged over walks of many lengths.
    pub struct S2gc {
        /// The longest walk.
        steps: usize = 16, in 1..=256, try ["2", "8", "16"];
        /// The share that a node's own attributes keep.
        alpha: f64 = 0.05, in 0..=1, try ["0.05", "0.3"];
    }
}

impl Embedder for S2gc {
    fn about(&self) -> About {
        About {
            name: "s2gc",
            title: "S2GC",
            captures: "the attributes that are common around a node, smoothed over many hops",
            ..ATTRIBUTE_METHOD
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        reduction_cost(graph, dimension)
            + product_cost(graph, usual_width(graph, dimension)) * self.steps as f64
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        train(graph, context, 1, |reduced, dimension, projector| {
            let walk = Propagation::symmetric(&Weights::of(graph), &projector.request.monitor);
            let smooth = walk.smooth(reduced.matrix.view(), self.steps, self.alpha)?;
            Ok(unblocked(&projector.narrow(smooth, dimension)?))
        })
    }
}

settings! {
    /// A node's attributes beside their means one hop away, two hops away, and so on.
    pub struct Hops {
        /// The number of hops.
        hops: usize = 2, in 1..=16, try ["1", "2", "4"];
    }
}

impl Embedder for Hops {
    fn about(&self) -> About {
        About {
            name: "hops",
            title: "Hops",
            captures: "a node's attributes and, kept apart from them, those at each hop",
            uses_direction: true,
            ..ATTRIBUTE_METHOD
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let width = usual_width(graph, dimension);
        reduction_cost(graph, dimension)
            + (product_cost(graph, width) + dense_cost(graph, width, 2.0)) * self.hops as f64
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let ways: &[&str] = if graph.is_directed() { &["out", "in"] } else { &["hop"] };
        let blocks = 1 + ways.len() * self.hops;
        train(graph, context, blocks, |reduced, dimension, projector| {
            let mut widths =
                (0..blocks).map(|block| dimension.saturating_sub(block).div_ceil(blocks));
            let own = reduced.leading(widths.next().unwrap_or(0), projector)?;
            let mut parts = vec![("attributes".to_owned(), own)];
            let walks = Propagation::means_each_way(graph, &projector.request.monitor);
            let mut means = vec![reduced.matrix.clone(); walks.len()];
            for hop in 1..=self.hops {
                for (((walk, way), means), width) in
                    walks.iter().zip(ways).zip(&mut means).zip(&mut widths)
                {
                    *means = walk.step(means.view())?;
                    parts.push((format!("{way}{hop}"), projector.narrow(means.clone(), width)?));
                }
            }
            Ok(Trained::from_blocks(&parts))
        })
    }
}
