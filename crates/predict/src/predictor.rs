//! Fitting a predictor, using it, and saving it.

use ndarray::{Array2, Zip, aview1};
use nodelens_embeddings::{AttributeEncoding, Blend, Embedder, Model, ModelFile, Request};
use nodelens_evaluate::leaks;
use nodelens_graph_core::wording::count;
use nodelens_graph_core::{
    Dataset, Graph, Labels, Message, Monitor, NodeTable, Parameter, limits, message,
};
use nodelens_results::prediction::{PredictionSummary, Quality};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::coverage::Coverage;
use crate::decisions::{Answers, Intervals};
use crate::inputs::{self, Inputs};
use crate::known::{Example, Known, Parts, VIEWS};
use crate::learners::Trainer;
use crate::listing::Lister;
use crate::quality::Judge;
use crate::reasons;
use crate::signals::{Source, Spreader};
use crate::stack::{Stack, Stacked, Stacker};
use crate::target::Target;

/// Settings for [`predict`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PredictOptions {
    /// Whether to keep a [`Predictor`], for a grown graph.
    pub keep_model: bool,
    /// The seed of all random choices.
    pub seed: u64,
}

/// A prediction for every node, in the graph's order.
#[derive(Debug, Clone)]
pub struct Prediction {
    /// The classes or numbers. A labelled node's come from models that never saw its label.
    pub answers: Answers,
    /// Each node's label, as text, if it was used for training or validation.
    pub known: Vec<Option<String>>,
    /// A short reason for each node.
    pub reasons: Vec<String>,
    /// How far each node lies from the labelled ones: the natural logarithm of how much rarer its
    /// kind is among them than among the others, or 0.
    pub distances: Vec<f32>,
    /// Whether the estimate holds for each node. If not, its answer was pulled toward the prior.
    pub covered: Vec<bool>,
    /// How good it is, and what matters.
    pub summary: PredictionSummary,
    /// What a user should know.
    pub notices: Vec<Message>,
    /// What was learned, under [`PredictOptions::keep_model`].
    pub predictor: Option<Predictor>,
}

/// What [`predict`] learned, with the known labels. It serialises to a versioned document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Predictor {
    format_version: u32,
    setup: Setup,
    learned: Learned,
}

/// What is settled before any model is fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Setup {
    seed: u64,
    target: Target,
    examples: Vec<Example>,
    is_directed: bool,
    /// The blend, unless the user gave embeddings.
    blend: Option<Model>,
    /// The columns of each embedding, and its spread.
    dimensions: Vec<usize>,
    spreads: Vec<f64>,
    encoding: Option<AttributeEncoding>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Learned {
    stack: Stack,
    intervals: Intervals,
    quality: Quality,
}

/// Where the models come from.
#[derive(Clone, Copy)]
enum Models<'a> {
    Fitted(&'a Labels, &'a Parts),
    Saved(&'a Learned),
}

/// Predicts the label of every node, from a blend of the dataset or else from its embeddings.
pub fn predict(
    dataset: &Dataset,
    options: &PredictOptions,
    monitor: &Monitor,
) -> Result<Prediction, Error> {
    let (graph, &PredictOptions { keep_model, seed }) = (&dataset.graph, options);
    let Some(labels) = &dataset.labels else {
        return Err(Error::Unsuitable(message!("predicting needs ", Parameter::Labels)));
    };
    let no_attributes = Default::default();
    let attributes = dataset.attributes.as_deref().unwrap_or(&no_attributes);
    leaks::check_attributes(attributes, graph.node_count(), labels)?;
    let mut tables = given_tables(dataset)?;
    for (name, table) in &dataset.embeddings {
        leaks::check_table(table, &format!("the embedding {name:?}"), labels)?;
    }
    let parts = Parts::of(labels, dataset.node_split.as_ref());
    let target = Target::of(labels, &parts.train)?;
    // About so many matrices of all views are alive at once.
    let bytes = 12.0 * 4.0 * (VIEWS * target.width()) as f64 * graph.node_count() as f64;
    limits::check_memory(format_args!("predicting {} outputs", target.width()), bytes)?;

    let request = Request { keep_model, ..request(dataset, seed, monitor) };
    let mut blend =
        tables.is_empty().then(|| Blend::default().embed(graph, &request)).transpose()?;
    let learned = blend.as_mut().and_then(|blend| blend.learned.take());
    tables.extend(blend.as_ref().map(|blend| &blend.table));
    let encoding = Some(AttributeEncoding::fit(attributes, graph.node_count())?);
    let setup = Setup {
        seed,
        examples: parts.examples(graph, labels, &target, seed),
        target,
        is_directed: graph.is_directed(),
        blend: learned.map(|learned| Model::new(Blend::default().into(), learned)),
        dimensions: tables.iter().map(|table| table.columns().len()).collect(),
        spreads: tables.iter().map(|table| inputs::spread(table)).collect(),
        encoding: encoding.filter(|encoding| !encoding.is_empty()),
    };
    let inputs = Inputs::of(dataset, &tables, &setup.spreads, setup.encoding.as_ref())?;
    let notices = blend.map_or(Vec::new(), |blend| blend.notices);
    let (mut prediction, learned) =
        setup.run(dataset, &inputs, Models::Fitted(labels, &parts), notices, monitor)?;
    let format_version = Predictor::FORMAT_VERSION;
    prediction.predictor = keep_model.then_some(Predictor { format_version, setup, learned });
    Ok(prediction)
}

impl Predictor {
    /// The version of the serialised form.
    pub const FORMAT_VERSION: u32 = 1;
    /// Its kind of file.
    pub const FILE: ModelFile =
        ModelFile { heading: "nodelens predictor\n", version: Self::FORMAT_VERSION };

    /// Predicts every node of a grown graph. Nodes are matched by id, and keep their known labels.
    pub fn apply(&self, dataset: &Dataset, monitor: &Monitor) -> Result<Prediction, Error> {
        let (setup, graph) = (&self.setup, &dataset.graph);
        if setup.is_directed != graph.is_directed() {
            let was = if setup.is_directed { "directed" } else { "not directed" };
            return Err(Error::Saved(format!("its graph was {was}; read both the same way")));
        }
        let mut tables = given_tables(dataset)?;
        if setup.blend.is_some() && !tables.is_empty() {
            return Err(Error::Saved("it makes its own embedding, and takes no other".into()));
        }
        let request = request(dataset, setup.seed, monitor);
        let blend = setup.blend.as_ref().map(|model| model.apply(graph, &request)).transpose()?;
        tables.extend(blend.as_ref().map(|blend| &blend.table));
        let dimensions = Vec::from_iter(tables.iter().map(|table| table.columns().len()));
        if dimensions != setup.dimensions {
            return Err(Error::Saved(format!(
                "it needs embeddings of {:?} dimensions, in the space that it was trained in, and \
                 got {dimensions:?}",
                setup.dimensions
            )));
        }
        let inputs = Inputs::of(dataset, &tables, &setup.spreads, setup.encoding.as_ref())?;
        let notices = blend.map_or(Vec::new(), |blend| blend.notices);
        Ok(setup.run(dataset, &inputs, Models::Saved(&self.learned), notices, monitor)?.0)
    }

    /// The content of the predictor's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::FILE.write(self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let predictor: Self =
            Self::FILE.read(bytes).map_err(|error| Error::Saved(error.to_string()))?;
        let Setup { target, dimensions, spreads, .. } = &predictor.setup;
        let is_sound = target.prior.len() == target.width().max(1)
            && dimensions.len() == spreads.len()
            && !spreads.is_empty();
        is_sound.then_some(predictor).ok_or_else(Error::damaged)
    }
}

impl Setup {
    fn labels_in(&self, graph: &Graph) -> Vec<Option<String>> {
        let mut labels = vec![None; graph.node_count()];
        for Example { id, label, .. } in &self.examples {
            if let Some(node) = graph.ids().index_of(id) {
                labels[node as usize] = Some(label.clone());
            }
        }
        labels
    }

    fn run(
        &self,
        dataset: &Dataset,
        inputs: &Inputs,
        models: Models,
        blend_notices: Vec<Message>,
        monitor: &Monitor,
    ) -> Result<(Prediction, Learned), Error> {
        let (graph, undirected, Self { target, seed, .. }) =
            (&dataset.graph, dataset.graph.undirected(), self);
        let known = Known::of(graph, target, &self.examples)?;
        let spreader = Spreader::new(graph, &undirected, &known, monitor);
        let saved = match models {
            Models::Saved(learned) => Some(learned),
            Models::Fitted(..) => None,
        };
        let stacker = Stacker {
            inputs,
            known: &known,
            spreader: &spreader,
            trainer: Trainer { target, seed: *seed, monitor },
            saved: saved.map(|learned| &learned.stack),
            stack: Stack::default(),
        };
        let Stacked { stack, signals, weights, lifts, from_attributes } = stacker.run()?;
        let coverage = Coverage::of(inputs.matrix.view(), &known, *seed, monitor)?;
        let trust = Vec::from_iter((0..known.nodes()).map(|node| coverage.trust(node, &known)));
        let mut expected = target.expectations(lifts.view());
        Zip::from(expected.rows_mut()).and(&trust).for_each(|mut row, &trust| {
            row *= trust;
            row.scaled_add(1.0 - trust, &aview1(&target.prior));
        });
        let intervals = match saved {
            Some(learned) => learned.intervals.clone(),
            None if target.is_number() => Intervals::fit(expected.column(0), &known),
            None => Intervals::default(),
        };
        let answers = Answers::of(target, expected.view(), &trust, &intervals);
        let quality = match models {
            Models::Saved(learned) => learned.quality.clone(),
            Models::Fitted(labels, parts) => {
                let vote = signals.iter().find(|signal| signal.source == Source::Vote);
                let constant = if target.is_number() { "the mean" } else { "the commonest class" };
                let rules = [
                    (constant, Some(&Array2::zeros(lifts.dim()))),
                    ("attributes alone", from_attributes.as_ref()),
                    ("the neighbours' vote", vote.map(|signal| &signal.own)),
                ];
                let rules = rules
                    .iter()
                    .filter_map(|&(name, lifts)| Some((name, target.expectations(lifts?.view()))));
                Judge::new(labels, parts, &known).quality(
                    expected.view(),
                    &answers,
                    rules.collect(),
                )
            }
        };

        let mut explanation =
            reasons::explain(graph, inputs, &known, &spreader, &signals, lifts.view())?;
        monitor.check()?;
        let covered = Vec::from_iter(trust.iter().map(|&trust| trust == 1.0));
        for (reason, _) in explanation.reasons.iter_mut().zip(&covered).filter(|it| !it.1) {
            *reason = format!(
                "unlike the labelled nodes, so moved toward the average answer; \
             {reason}"
            );
        }
        let unlabelled = known.nodes() - known.train.len() - known.validation.len();
        let uncovered = covered.iter().filter(|&&is_covered| !is_covered).count();
        let lister =
            Lister { dataset, known: &known, answers: &answers, reasons: &explanation.reasons };
        let model_size = |(signal, weight): (&crate::signals::Signal, &f32)| {
            (signal.source.description(), weight * signal.own.std(0.0))
        };
        let summary = PredictionSummary {
            graph: dataset.name.clone(),
            label: target.name.clone(),
            nodes: known.nodes(),
            train_nodes: known.train.len(),
            quality: quality.clone(),
            covered: 1.0 - uncovered as f64 / unlabelled.max(1) as f64,
            importance: explanation.importance,
            explained: explanation.explained,
            models: reasons::shares(signals.iter().zip(&weights).map(model_size)),
            rounds: stack.rounds,
            top: lister.top(),
            doubtful: lister.doubtful(),
        };
        let mut notices =
            Vec::from_iter(blend_notices.into_iter().map(|notice| message!("blend: ", notice)));
        notices.extend(doubts(&quality, uncovered));
        let prediction = Prediction {
            answers,
            known: self.labels_in(graph),
            reasons: explanation.reasons,
            distances: coverage.distances,
            covered,
            summary,
            notices,
            predictor: None,
        };
        Ok((prediction, Learned { stack, intervals, quality }))
    }
}

/// Reasons to trust the predictions less than the estimate alone suggests.
fn doubts(quality: &Quality, uncovered: usize) -> Vec<Message> {
    let mut notices = Vec::new();
    if let Some(constant) = quality.baselines.first()
        && quality.estimate.value.low <= constant.value.mean
    {
        notices
            .push(format!("the predictions are not clearly better than {}", constant.name).into());
    }
    if uncovered > 0 {
        let nodes = count(uncovered, "node");
        notices.push(message!(
            "the measured quality does not hold for {nodes} unlike the labelled ones, so their \
             predictions were moved toward the average answer. They have 0 in the column \
              `covered`; labelling some of them would help"
        ));
    }
    notices
}

/// The user's embeddings, if each has every node.
fn given_tables(dataset: &Dataset) -> Result<Vec<&NodeTable>, Error> {
    let ids = dataset.graph.ids();
    match dataset
        .embeddings
        .iter()
        .find(|(_, table)| table.ids() != ids || table.columns().is_empty())
    {
        Some((name, _)) => Err(Error::Unsuitable(message!(
            "the embedding {name:?} needs a vector for every node, in the graph's order"
        ))),
        None => Ok(dataset.embeddings.iter().map(|(_, table)| table).collect()),
    }
}

fn request(dataset: &Dataset, seed: u64, monitor: &Monitor) -> Request {
    let (attributes, sides) = (dataset.attributes.clone(), dataset.sides.clone());
    Request { seed, attributes, sides, monitor: monitor.clone(), ..Request::default() }
}
