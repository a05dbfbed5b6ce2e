//! Runs the trainer for a method: from scratch, or to fold new nodes into an earlier training.

use ndarray::{Array2, ArrayView2, Axis};
use nodelens_graph_core::{Graph, NodeIds};
use nodelens_numerics::random;
use serde::{Deserialize, Serialize};

use super::Tokens;
use super::trainer::{Corpus, LARGEST_VALUE, Objective, Trainer, Vectors};
use crate::stored::Floats;
use crate::{Context, Error, Family, Learned, Request, Trained, vectors};

const MOST_DIMENSIONS: usize = 1 << 14;
/// The most values in an embedding.
const MOST_VALUES: usize = 1 << 31;

/// What a skip-gram method learned: every node's input and context vectors.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SkipGramModel {
    ids: NodeIds,
    dimension: usize,
    spaces: Vec<Space>,
}

/// The outcome of one run of the trainer. Each matrix has a row per node, in row-major order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Space {
    inputs: Floats,
    /// A matrix for each of [`Tokens::contexts`].
    contexts: Vec<Floats>,
}

/// A model, matched with the graph at hand.
struct Earlier<'a> {
    model: &'a SkipGramModel,
    /// Each node that the model knows, with its row there.
    known: Vec<(usize, usize)>,
    /// The graph, if neighbours have similar vectors.
    proximity: Option<&'a Graph>,
}

/// One embedding in the making.
pub(super) struct Session<'a> {
    pub request: &'a Request,
    pub dimension: usize,
    ids: &'a NodeIds,
    earlier: Option<Earlier<'a>>,
    /// One entry per finished run, filled if the model is to be kept.
    spaces: Vec<Option<Space>>,
}

impl<'a> Session<'a> {
    /// Starts from what the `context` says was learned, or else from nothing.
    pub(super) fn start<'r: 'a>(
        graph: &'a Graph,
        context: &mut Context<'r>,
    ) -> Result<Self, Error> {
        if let Some(learned) = context.learned {
            return Self::resumed(learned, graph, context);
        }
        let dimension =
            context.dimension(most_dimensions(graph), "more would take too much memory")?;
        let (request, ids) = (context.request, graph.ids());
        Ok(Self { request, dimension, ids, earlier: None, spaces: Vec::new() })
    }

    /// Starts from a model, whose vectors stay as they are.
    fn resumed<'r: 'a>(
        learned: &'a Learned,
        graph: &'a Graph,
        context: &mut Context<'r>,
    ) -> Result<Self, Error> {
        let Learned::SkipGram(model) = learned else { return Err(damaged()) };
        if !(1..=most_dimensions(graph)).contains(&model.dimension) {
            return Err(damaged());
        }
        let (request, ids, dimension) = (context.request, graph.ids(), model.dimension);
        let rows = ids.iter().map(|id| model.ids.index_of(id)).enumerate();
        let known: Vec<_> = rows.filter_map(|(node, row)| Some((node, row? as usize))).collect();
        if known.is_empty() {
            return Err(Error::unknown_nodes(graph));
        }
        let proximity = (context.about.family == Family::Proximity).then_some(graph);
        let (old, new) = (known.len(), ids.len() - known.len());
        context.notice(format!(
            "nodes that keep their vectors: {old}; new nodes, placed among \
         those: {new}"
        ));
        Ok(Self {
            request,
            dimension,
            ids,
            earlier: Some(Earlier { model, known, proximity }),
            spaces: Vec::new(),
        })
    }

    /// Makes the whole embedding in one run.
    pub(super) fn embed(
        mut self,
        corpus: &dyn Corpus,
        tokens: &Tokens,
        objective: Objective,
    ) -> Result<Trained, Error> {
        let vectors = self.learn(corpus, tokens, objective, self.dimension)?;
        Ok(self.finish(vectors.view()))
    }

    /// Runs the trainer once, and returns a vector per node.
    pub(super) fn learn(
        &mut self,
        corpus: &dyn Corpus,
        tokens: &Tokens,
        objective: Objective,
        dimension: usize,
    ) -> Result<Array2<f32>, Error> {
        let run = self.spaces.len();
        let (seed, monitor) =
            (random::derive(self.request.seed, &[run as u64]), &self.request.monitor);
        let mut vectors = Vectors::initial(corpus.census(), dimension, seed);
        let (mut old_inputs, mut old_contexts) = (None, Vec::new());
        let (mut frozen_inputs, mut frozen_contexts) = (Vec::new(), Vec::new());
        let known = self.earlier.as_ref().map_or(&[][..], |earlier| &earlier.known);
        if let Some(Earlier { model, .. }) = &self.earlier {
            let space =
                model.spaces.get(run).filter(|space| space.contexts.len() == tokens.contexts.len());
            let space = space.ok_or_else(damaged)?;
            let inputs = model.matrix(&space.inputs, dimension)?;
            for contexts in &space.contexts {
                old_contexts.push(model.matrix(contexts, dimension)?);
            }
            frozen_inputs = adopt(&mut vectors.inputs, [(&tokens.inputs.of_node, &inputs)], known);
            frozen_contexts =
                adopt(&mut vectors.contexts, tokens.contexts.iter().zip(&old_contexts), known);
            old_inputs = Some(inputs);
        }

        if frozen_inputs.is_empty() || frozen_inputs.contains(&false) {
            let (frozen_inputs, frozen_contexts) = (&frozen_inputs[..], &frozen_contexts[..]);
            let trainer = Trainer { objective, frozen_inputs, frozen_contexts, seed, monitor };
            // From inside the pool, the many short rounds start without waking a thread.
            vectors = rayon::scope(|_| trainer.train(corpus, vectors))?;
        }

        let mut inputs =
            by_node(&vectors.inputs, &tokens.inputs.of_node, old_inputs.as_ref(), known);
        if let Some(Earlier { proximity: Some(graph), .. }) = self.earlier {
            lean_on_neighbors(&mut inputs, graph, &frozen_inputs);
        }
        let flat = |matrix: &Array2<f32>| Floats::of(matrix.view());
        self.spaces.push(self.request.keep_model.then(|| {
            Space {
                inputs: flat(&inputs),
                contexts: (tokens.contexts.iter().enumerate())
                    .map(|(i, map)| {
                        flat(&by_node(&vectors.contexts, map, old_contexts.get(i), known))
                    })
                    .collect(),
            }
        }));
        Ok(inputs)
    }

    /// Hands over the embedding, and the model if it was asked for.
    pub(super) fn finish(self, vectors: ArrayView2<f32>) -> Trained {
        let spaces: Option<_> = self.spaces.into_iter().collect();
        let model =
            |spaces| SkipGramModel { ids: self.ids.clone(), dimension: self.dimension, spaces };
        Trained {
            learned: spaces.map(model).map(Learned::SkipGram),
            ..vectors::widen(vectors).into()
        }
    }
}

impl SkipGramModel {
    fn matrix<'a>(
        &self,
        Floats(values): &'a Floats,
        dimension: usize,
    ) -> Result<ArrayView2<'a, f32>, Error> {
        let sound = values.len() == self.ids.len() * dimension
            && values.iter().all(|value| value.abs() < LARGEST_VALUE);
        let matrix = ArrayView2::from_shape((self.ids.len(), dimension), values);
        matrix.ok().filter(|_| sound).ok_or_else(damaged)
    }
}

fn most_dimensions(graph: &Graph) -> usize {
    MOST_DIMENSIONS.min(MOST_VALUES / graph.node_count())
}

fn damaged() -> Error {
    Error::Model("its vectors are damaged or belong to another method; save it again".into())
}

/// Gives each token that has known nodes the mean of their vectors, and says which tokens those are.
fn adopt<'a, 'b: 'a>(
    vectors: &mut Array2<f32>,
    sources: impl IntoIterator<Item = (&'a Vec<u32>, &'a ArrayView2<'b, f32>)>,
    known: &[(usize, usize)],
) -> Vec<bool> {
    let mut members = vec![0u32; vectors.nrows()];
    for (tokens, old) in sources {
        for &(node, row) in known {
            let token = tokens[node] as usize;
            members[token] += 1;
            let share = 1.0 / members[token] as f32;
            let mut mean = vectors.row_mut(token);
            mean.zip_mut_with(&old.row(row), |mean, x| *mean = *mean * (1.0 - share) + x * share);
        }
    }
    members.iter().map(|&count| count > 0).collect()
}

/// Each node's old vector if it has one, and else that of its token.
fn by_node(
    vectors: &Array2<f32>,
    tokens: &[u32],
    old: Option<&ArrayView2<f32>>,
    known: &[(usize, usize)],
) -> Array2<f32> {
    let rows: Vec<usize> = tokens.iter().map(|&token| token as usize).collect();
    let mut vectors = vectors.select(Axis(0), &rows);
    if let Some(old) = old {
        known.iter().for_each(|&(node, row)| vectors.row_mut(node).assign(&old.row(row)));
    }
    vectors
}

/// Moves each new node half way to the mean of its known neighbours. Training against frozen
/// vectors alone overfits, and puts it where no known node lies.
fn lean_on_neighbors(vectors: &mut Array2<f32>, graph: &Graph, known: &[bool]) {
    for node in graph.nodes().filter(|&node| !known[node as usize]) {
        let around = graph.neighbors(node).iter().chain(graph.incoming().neighbors(node));
        let is_placed =
            |&other: &usize| known[other] && vectors.row(other).iter().any(|&x| x != 0.0);
        let placed = Vec::from_iter(around.map(|&other| other as usize).filter(is_placed));
        if let Some(mean) = vectors.select(Axis(0), &placed).mean_axis(Axis(0)) {
            vectors.row_mut(node as usize).zip_mut_with(&mean, |x, mean| *x = 0.5 * (*x + mean));
        }
    }
}
