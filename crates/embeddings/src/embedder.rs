//! The trait that every method implements, and what all methods have in common.

use std::sync::Arc;

use ndarray::Array2;
use nodelens_graph_core::{
    Attributes, Block, Graph, Message, Monitor, NodeTable, Role, Sides, limits,
};
use serde::{Deserialize, Serialize};

use crate::{Cost, Error, Learned, Settings, vectors};

/// What makes two nodes close in an embedding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// They are near each other in the graph.
    Proximity,
    /// Their surroundings look alike, wherever they are.
    Structural,
    /// Their attributes, or those around them, are alike.
    Attribute,
    /// They are alike in several of these ways.
    Blend,
}

/// The fixed facts about a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct About {
    /// Its name in a plan and on the command line, in lower case.
    pub name: &'static str,
    /// Its name as its authors write it, which is that of its Python class.
    pub title: &'static str,
    /// Its family.
    pub family: Family,
    /// What it captures, in a few words.
    pub captures: &'static str,
    /// Why it cannot use edge weights, or `None` if it uses them.
    pub ignores_weights: Option<&'static str>,
    /// Whether it follows the direction of edges.
    pub uses_direction: bool,
    /// Whether it trains on random walks over the graph's own edges, which OFFER's Eq. 2 steers.
    pub walks: bool,
    /// The dimension when none is asked for, or `None` if the method picks one from the graph.
    pub default_dimension: Option<usize>,
    /// The node features that it is given as input, and so does not have to learn.
    pub input_features: &'static [&'static str],
    /// Whether it can save a [`Model`](crate::Model) for use on other nodes.
    pub has_model: bool,
    /// What it does with [`Request::attributes`].
    pub attributes: AttributeUse,
    /// Whether a link is scored by an inner product, and not by the cosine. It is that of the two
    /// rows or, if there are blocks, of one node's `source` block with the other's `target` block.
    pub inner_product: bool,
    /// What it cannot do on a graph with two sides, or `None` if it handles them.
    pub two_sided_limit: Option<&'static str>,
}

/// What a method does with the nodes' attributes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AttributeUse {
    /// It reads the edges alone.
    Ignored,
    /// It uses them if there are any.
    Optional,
    /// It cannot run without them.
    Required,
}

impl About {
    /// The facts of a method that reads only which edges there are, and saves no model. Override
    /// the fields in which a method differs.
    pub const fn new(name: &'static str, family: Family, captures: &'static str) -> Self {
        Self {
            name,
            title: name,
            family,
            captures,
            ignores_weights: Some("it reads only which edges there are"),
            uses_direction: false,
            walks: false,
            default_dimension: Some(128),
            input_features: &[],
            has_model: false,
            attributes: AttributeUse::Ignored,
            inner_product: false,
            two_sided_limit: None,
        }
    }

    /// What most built-in methods share.
    pub(crate) const PLAIN: Self =
        Self { ignores_weights: None, ..Self::new("", Family::Proximity, "") };
}

/// What is asked of any method.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The number of dimensions, or `None` for the method's default.
    pub dimension: Option<usize>,
    /// Whether a dimension that the method cannot give shrinks, with a notice, instead of failing.
    pub may_shrink: bool,
    /// The seed of all random choices.
    pub seed: u64,
    /// Whether to keep what was [`Learned`], to apply it to other nodes later.
    pub keep_model: bool,
    /// What is known about the nodes, for the methods that use it.
    pub attributes: Option<Arc<Attributes>>,
    /// The side of each node, if the graph has two.
    pub sides: Option<Sides>,
    /// Receives progress, and can cancel.
    pub monitor: Monitor,
}

impl Request {
    /// The check that long algebra makes, in order to end when it is cancelled.
    pub(crate) fn check(&self) -> impl Fn() -> Result<(), Error> + Sync + Copy {
        || Ok(self.monitor.check()?)
    }

    /// Asks for exactly `dimension` dimensions.
    pub fn with_dimension(dimension: usize) -> Self {
        Self { dimension: Some(dimension), ..Self::default() }
    }
}

/// A finished embedding.
#[derive(Debug, Clone)]
pub struct Embedding {
    /// One vector per node, in the graph's order.
    pub table: NodeTable,
    /// What a user should know: what was ignored, shrunk or approximated.
    pub notices: Vec<Message>,
    /// What each dimension stands for, if the method finds roles.
    pub roles: Vec<Role>,
    /// What each run of dimensions describes, if the method has several kinds. The blocks cover
    /// all columns, which are named after them: `role-1`, `role-2`, ….
    pub blocks: Vec<Block>,
    /// What the method learned, if [`Request::keep_model`] asked for it.
    pub learned: Option<Learned>,
}

/// What [`Embedder::train`] returns.
#[derive(Debug, Clone, Default)]
pub struct Trained {
    /// One row per node.
    pub vectors: Array2<f64>,
    /// See [`Embedding::roles`].
    pub roles: Vec<Role>,
    /// See [`Embedding::blocks`].
    pub blocks: Vec<Block>,
    /// See [`Embedding::learned`].
    pub learned: Option<Learned>,
}

impl Trained {
    /// Named blocks side by side. Those without columns are left out.
    pub(crate) fn from_blocks(parts: &[(String, Array2<f32>)]) -> Self {
        let mut blocks = Vec::<Block>::new();
        for (name, part) in parts.iter().filter(|(_, part)| part.ncols() > 0) {
            let start = blocks.last().map_or(0, |block| block.columns.end);
            blocks.push(Block { name: name.clone(), columns: start..start + part.ncols() });
        }
        let views = Vec::from_iter(parts.iter().map(|(_, part)| part.view()));
        Self { blocks, ..vectors::widen(vectors::side_by_side(&views).view()).into() }
    }
}

impl From<Array2<f64>> for Trained {
    fn from(vectors: Array2<f64>) -> Self {
        Self { vectors, ..Self::default() }
    }
}

/// What a method is given while it runs, and where it leaves its notices.
#[derive(Debug)]
pub struct Context<'a> {
    /// What was asked.
    pub request: &'a Request,
    /// Each node's motif count, when the method runs as a Mo- variant.
    pub motif_degrees: Option<Vec<u64>>,
    /// An earlier training, with whose vectors the new ones must be comparable. Only a method that
    /// [has a model](About::has_model) is given one.
    pub learned: Option<&'a Learned>,
    pub(crate) about: About,
    notices: Vec<Message>,
}

impl Context<'_> {
    /// Tells the user something about the result.
    pub fn notice(&mut self, notice: impl Into<Message>) {
        self.notices.push(notice.into());
    }

    /// The dimension asked for, or else the method's default.
    pub fn wanted_dimension(&self) -> Option<usize> {
        self.request.dimension.or(self.about.default_dimension)
    }

    /// The dimension to use, given that the method can give at `most` so many because of `why`.
    pub fn dimension(&mut self, most: usize, why: &str) -> Result<usize, Error> {
        let asked = self.wanted_dimension().unwrap_or(most);
        if asked <= most {
            return Ok(asked);
        }
        if most == 0 || (self.request.dimension.is_some() && !self.request.may_shrink) {
            return Err(Error::Dimension { asked, most, why: why.to_owned() });
        }
        self.notice(format!("it has {most} dimensions instead of {asked}, because {why}"));
        Ok(most)
    }
}

/// A way to embed nodes. Users call [`embed`](Self::embed); methods implement the rest.
pub trait Embedder: Settings + CloneEmbedder + std::fmt::Debug + Send + Sync {
    /// The fixed facts about the method.
    fn about(&self) -> About;

    /// A rough cost, from the graph's size and degrees alone.
    fn cost(&self, graph: &Graph, dimension: usize) -> Cost;

    /// Computes the vectors. The settings are valid, the graph has edges, and it has only such
    /// weights and directions as [`about`](Self::about) says the method uses.
    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error>;

    /// Embeds every node of `graph`.
    fn embed(&self, graph: &Graph, request: &Request) -> Result<Embedding, Error> {
        run(&mut *self.boxed(), graph, request, None)
    }
}

/// Lets a boxed [`Embedder`] be cloned. Every embedder that is `Clone` has it.
pub trait CloneEmbedder {
    /// A boxed copy.
    fn boxed(&self) -> Box<dyn Embedder>;
}

impl<T: Embedder + Clone + 'static> CloneEmbedder for T {
    fn boxed(&self) -> Box<dyn Embedder> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Embedder> {
    fn clone(&self) -> Self {
        (**self).boxed()
    }
}

/// Trains, from what was `learned` if anything, with the checks and notices that all methods share.
pub(crate) fn run(
    embedder: &mut dyn Embedder,
    graph: &Graph,
    request: &Request,
    learned: Option<&Learned>,
) -> Result<Embedding, Error> {
    let about = embedder.about();
    embedder.validate()?;
    if request.dimension == Some(0) {
        return Err(Error::Setting {
            name: "dim",
            expected: "at least 1".into(),
            value: "0".into(),
        });
    }
    if let Some(dimension) = request.dimension {
        limits::check_dimension(dimension)?;
        // Training holds a few tables of this size at once.
        let bytes = 16.0 * graph.node_count() as f64 * dimension as f64;
        limits::check_memory(format_args!("an embedding of {dimension} dimensions"), bytes)?;
    }
    request.monitor.check()?;
    if (request.keep_model || learned.is_some()) && !about.has_model {
        return Err(Error::NoModel(about.name));
    }
    if graph.edge_count() == 0 {
        return Err(Error::NoEdges { nodes: graph.node_count() });
    }

    if request.sides.as_ref().is_some_and(|sides| sides.of_node.len() != graph.node_count()) {
        return Err(Error::Refused("the sides are those of another graph".into()));
    }

    let mut context = Context { request, motif_degrees: None, learned, about, notices: Vec::new() };
    let mut graph = graph.clone();
    if graph.is_weighted() && about.ignores_weights.is_some() {
        context.notice("edge weights are ignored");
        graph = graph.unweighted();
    }
    if graph.is_directed() && !about.uses_direction {
        context.notice("edge directions are ignored");
        graph = graph.undirected();
    }
    if let Some(limit) = about.two_sided_limit.filter(|_| request.sides.is_some()) {
        context.notice(format!("the graph has two sides, and {} {limit}", about.name));
    }
    if request.attributes.is_some() && about.attributes == AttributeUse::Ignored {
        context.notice("attributes are ignored");
    }
    let Trained { vectors, roles, blocks, learned } = embedder.train(&graph, &mut context)?;

    if about.family == Family::Proximity {
        let isolated = graph.nodes().filter(|&node| graph.degree(node) == 0);
        let zeros = isolated.filter(|&node| vectors.row(node as usize).iter().all(|&x| x == 0.0));
        match zeros.count() {
            0 => {}
            1 => context.notice("1 node has no edges and gets the zero vector"),
            count => context.notice(format!("{count} nodes have no edges and get the zero vector")),
        }
    }
    let table = if blocks.is_empty() {
        NodeTable::embedding(graph.ids().clone(), vectors)?
    } else {
        NodeTable::new(
            graph.ids().clone(),
            blocks.iter().flat_map(column_names).collect(),
            vectors,
        )?
    };
    Ok(Embedding { table, notices: context.notices, roles, blocks, learned })
}

fn column_names(block: &Block) -> impl Iterator<Item = String> {
    (1..=block.columns.len()).map(|number| format!("{}-{number}", block.name))
}
