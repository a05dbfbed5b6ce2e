//! What an evaluation has at hand while it runs: the job's vectors, and what jobs share.

use std::any::Any;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use nodelens_embeddings::{AttributeUse, Method, Request};
use nodelens_evaluate::baselines;
use nodelens_graph_core::{
    Attributes, Block, EdgeAttributes, Graph, Message, Monitor, NodeTable, Role, Sides,
};
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, graph_fingerprint};
use crate::candidate::Candidate;
use crate::error::Error;
use crate::job_inputs::{JobInputs, ScoredNodes};
use crate::source::Source;

/// The facts of one run of a source.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Description {
    pub dimension: usize,
    pub roles: Vec<Role>,
    pub blocks: Vec<Block>,
    pub seconds: f64,
    pub notices: Vec<Message>,
}

/// What a source gave.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Embedded {
    pub vectors: NodeTable,
    pub description: Description,
}

impl From<NodeTable> for Embedded {
    fn from(vectors: NodeTable) -> Self {
        let dimension = vectors.columns().len();
        Self { vectors, description: Description { dimension, ..Description::default() } }
    }
}

/// All that a source's vectors are made from. Its part of a cache key is the hash of this.
#[derive(Serialize)]
pub(crate) struct SourceInputs<'a> {
    graph: &'a Graph,
    sides: Option<&'a Sides>,
    attributes: Option<&'a Arc<Attributes>>,
    edge_attributes: Option<&'a EdgeAttributes>,
    scored: &'a ScoredNodes,
    features: Option<&'a NodeTable>,
    given: Vec<&'a (String, NodeTable)>,
}

impl<'a> SourceInputs<'a> {
    pub fn new(source: &Source, all: &'a JobInputs) -> Self {
        Self {
            graph: &all.graph,
            sides: all.sides.as_ref(),
            attributes: all.attributes.as_ref(),
            edge_attributes: all.edge_attributes.as_deref(),
            scored: &all.scored,
            features: all.features.as_ref().filter(|_| source.holds_features()),
            given: all.given.iter().filter(|(name, _)| source.holds_given(name)).collect(),
        }
    }

    /// Tells these from the inputs of other sources of the same graph, without reading them.
    pub fn selection(&self) -> impl Serialize {
        (self.features.is_some(), Vec::from_iter(self.given.iter().map(|(name, _)| name)))
    }
}

/// Values that the first job to need them prepares for all.
#[derive(Debug, Default)]
pub(crate) struct Shared(Mutex<HashMap<u128, Arc<Slot>>>);

type Slot = Mutex<Option<Arc<dyn Any + Send + Sync>>>;

impl Shared {
    pub fn get<T: Any + Send + Sync>(
        &self,
        key: u128,
        prepare: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        let slot =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match &*slot {
            Some(value) => value.clone(),
            None => slot.insert(Arc::new(prepare()?)).clone(),
        };
        Ok(value.downcast().expect("a key always stands for the same type"))
    }
}

/// One job, as its evaluations see it.
pub(crate) struct JobContext<'a> {
    pub candidate: &'a Candidate,
    /// It replaces any seed in an evaluation's settings.
    pub seed: u64,
    pub monitor: &'a Monitor,
    inputs: SourceInputs<'a>,
    cache: &'a Cache,
    /// Names the job's vectors in the cache.
    key: &'a dyn Fn() -> u128,
    whole: OnceCell<Result<Embedded, Message>>,
}

impl<'a> JobContext<'a> {
    pub fn new(
        candidate: &'a Candidate,
        seed: u64,
        all: &'a JobInputs,
        monitor: &'a Monitor,
        cache: &'a Cache,
        key: &'a dyn Fn() -> u128,
    ) -> Self {
        let inputs = SourceInputs::new(&candidate.source, all);
        Self { candidate, seed, monitor, inputs, cache, key, whole: OnceCell::new() }
    }

    /// The embedding of the whole graph, which is made once.
    pub fn embedded(&self) -> Result<&Embedded, Error> {
        let embed = || self.embed(&self.candidate.source, None).map_err(|error| error.message());
        self.whole.get_or_init(embed).as_ref().map_err(|message| Error::plan(message.clone()))
    }

    /// Its rows for the scored nodes.
    pub fn scored_vectors(&self) -> Result<Cow<'_, NodeTable>, Error> {
        Ok(self.inputs.scored.rows_of(&self.embedded()?.vectors))
    }

    /// The embedding of a `training` graph, which has the same nodes and only some of the edges.
    pub fn embedded_on(&self, training: &Graph) -> Result<Embedded, Error> {
        self.embed(&self.candidate.source, Some(training))
    }

    fn embed(&self, source: &Source, training: Option<&Graph>) -> Result<Embedded, Error> {
        let graph = training.unwrap_or(self.inputs.graph);
        let given = self.inputs.given.iter();
        let embedded = match source {
            Source::Method(method) => {
                let key = || ((self.key)(), method, training.map(graph_fingerprint));
                Some(self.cache.get_or_compute(key, || self.train(method, training))?)
            }
            Source::Joined(parts) => {
                let parts = parts.iter().map(|part| self.embed(part, training));
                self.side_by_side(parts.collect::<Result<_, _>>()?)?
            }
            Source::AllGiven => {
                self.side_by_side(given.map(|(_, table)| table.clone().into()).collect())?
            }
            Source::Given(name) => {
                given.into_iter().find(|given| given.0 == *name).map(|given| given.1.clone().into())
            }
            Source::Features => self.inputs.features.cloned().map(Embedded::from),
            Source::Random => {
                let dimension = self.candidate.dimension.unwrap_or(1);
                Some(baselines::random(graph.ids(), dimension, self.seed).into())
            }
            Source::Degree => Some(baselines::degree(graph).into()),
            Source::LinkRule(_) => None,
        };
        embedded.ok_or_else(|| Error::plan(format!("there is no table for {source}")))
    }

    fn train(&self, method: &Method, training: Option<&Graph>) -> Result<Embedded, Error> {
        // In a comparison it goes without saying that most methods ignore them.
        let uses_attributes = method.about().attributes != AttributeUse::Ignored;
        let attributes = self.inputs.attributes.filter(|_| uses_attributes).cloned();
        let attributes = match training.zip(self.inputs.edge_attributes) {
            Some((training, of_edges)) => attributes.map(|all| of_edges.within(training, all)),
            None => attributes,
        };
        let request = Request {
            dimension: self.candidate.dimension,
            may_shrink: true,
            seed: self.seed,
            attributes,
            sides: self.inputs.sides.cloned(),
            monitor: self.monitor.clone(),
            keep_model: false,
        };
        let started = Instant::now();
        let embedding = method.embed(training.unwrap_or(self.inputs.graph), &request)?;
        let description = Description {
            dimension: embedding.table.columns().len(),
            roles: embedding.roles,
            blocks: embedding.blocks,
            seconds: started.elapsed().as_secs_f64(),
            notices: embedding.notices,
        };
        Ok(Embedded { vectors: embedding.table, description })
    }

    fn side_by_side(&self, parts: Vec<Embedded>) -> Result<Option<Embedded>, Error> {
        let tables = Vec::from_iter(parts.iter().map(|part| &part.vectors));
        let Some(table) = self.inputs.scored.join(&tables)? else { return Ok(None) };
        // The parts' column names repeat.
        let mut joined =
            Embedded::from(NodeTable::embedding(table.ids().clone(), table.into_values())?);
        for part in parts {
            joined.description.seconds += part.description.seconds;
            joined.description.notices.extend(part.description.notices);
        }
        Ok(Some(joined))
    }
}
