//! Link prediction. It embeds the training graph alone, so that no method sees a held-out edge.

use nodelens_evaluate::links::{LinkParams, LinkTask, Similarity, SplitParams, Threshold};
use nodelens_graph_core::{Dataset, Graph, LinkSplit, Parameter, Sides, message};
use nodelens_results::Metric::{self, *};
use nodelens_results::{Comparison, Entry};
use serde::{Deserialize, Serialize};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_context::{Description, Embedded};
use crate::job_inputs::{JobInputs, Phase};
use crate::source::{LinkRule, Source};

/// Settings for link prediction. The split is by time where a graph has times.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Links {
    /// How many edges are held out.
    pub split: SplitParams,
    /// How vectors score a pair. By default each embedding gets the way that ranks the validation
    /// edges best.
    pub scorer: Option<Similarity>,
    /// Short for a `scorer`: the learned one if true, and the cosine if false.
    pub learned: Option<bool>,
    /// The most sources that rank their candidates. The default goes by the size of the graph.
    pub sources: Option<usize>,
    /// How scores are cut into edges and non-edges.
    pub threshold: Threshold,
}

impl Links {
    /// The dataset's own split, with non-edges if it had none. Without one, holds edges out: the
    /// latest if there are times, and else random ones.
    pub fn split(&self, dataset: &Dataset) -> Result<LinkSplit, Error> {
        let Dataset { graph, sides, times, link_split, .. } = dataset;
        let (sides, times, given) = (sides.as_ref(), times.as_deref(), link_split.as_ref());
        Inputs { graph, sides, times, given }.split(&self.split)
    }

    fn similarity(&self) -> Option<Similarity> {
        let by_switch = |learned| if learned { Similarity::Learned } else { Similarity::Cosine };
        self.scorer.or(self.learned.map(by_switch))
    }

    fn params(&self) -> LinkParams {
        let (sources, threshold, max_edges) = (self.sources, self.threshold, self.split.max_edges);
        LinkParams { sources, threshold, max_edges, ..LinkParams::default() }
    }

    fn prepare(&self, inputs: &Inputs, seed: u64) -> Result<LinkTask, Error> {
        let split = inputs.split(&SplitParams { seed, ..self.split.clone() })?;
        let is_only_split = inputs.given.is_some() || inputs.times.is_some();
        Ok(LinkParams { is_only_split, seed, ..self.params() }.prepare(&split, inputs.sides)?)
    }
}

#[derive(Serialize)]
pub(crate) struct Inputs<'a> {
    graph: &'a Graph,
    sides: Option<&'a Sides>,
    times: Option<&'a [f64]>,
    given: Option<&'a LinkSplit>,
}

impl Inputs<'_> {
    fn split(&self, params: &SplitParams) -> Result<LinkSplit, Error> {
        Ok(match self.given {
            Some(split) => params.with_non_edges(split.clone(), self.sides)?,
            None => params.split(self.graph, self.sides, self.times)?,
        })
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// That of the training graph's embedding.
    description: Option<Description>,
    /// How its vectors were compared, with each seed.
    similarities: Vec<Similarity>,
}

impl Evaluation for Links {
    type Inputs<'a> = Inputs<'a>;
    type Details = Details;

    const EMBEDS_WHOLE_GRAPH: bool = false;

    fn check(&self) -> Result<(), Error> {
        if self
            .learned
            .is_some_and(|learned| learned != (self.similarity() == Some(Similarity::Learned)))
        {
            return Err(Error::plan("`learned` and `scorer` disagree; give only one"));
        }
        self.split.validate()?;
        Ok(self.params().validate()?)
    }

    fn metrics(&self, _: &Dataset) -> Vec<Metric> {
        vec![
            RecallAt10,
            Mrr,
            LinkAuc,
            LinkAucMatched,
            LinkAccuracy,
            LinkPrecision,
            LinkRecall,
            LinkSpecificity,
            LinkF1,
        ]
    }

    fn baselines(&self, _: &Dataset) -> Vec<Source> {
        LinkRule::ALL.map(Source::LinkRule).into()
    }

    /// The features are those of the whole graph. As the baseline of a task, they just stay out.
    fn applies(&self, dataset: &Dataset, source: &Source) -> bool {
        *source != Source::Features || dataset.labels.is_none()
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<Inputs<'a>, Error> {
        Ok(Inputs {
            graph: &all.graph,
            times: all.times.as_deref(),
            sides: all.sides.as_ref(),
            given: all.link_split.as_ref(),
        })
    }

    fn run(&self, inputs: Inputs, job: &Run) -> Result<Finding<Self::Details>, Error> {
        let source = &job.candidate.source;
        if source.holds_features() || (source.holds_any_given() && inputs.given.is_none()) {
            return Err(Error::plan(message!(
                "it may have seen the held-out edges; make a split with ",
                Parameter::ExportSplit,
                ", embed its training graph, and pass ",
                Parameter::Split
            )));
        }
        let task = job.shared(|| self.prepare(&inputs, job.seed))?;
        let (scores, details) = if let Source::LinkRule(rule) = source {
            (task.score(rule.scorer(), job.monitor)?, Details::default())
        } else {
            let Embedded { vectors, description } = job.embedded_on(task.train())?;
            let (similarity, scores) = match self.similarity() {
                Some(given) => (given, task.score(given.of(&vectors), job.monitor)?),
                None => task.score_embedding(&vectors, job.monitor)?,
            };
            (scores, Details { description: Some(description), similarities: vec![similarity] })
        };
        let notices = details.description.iter().flat_map(|it| it.notices.clone()).collect();
        Ok(Finding { notices, graph_notices: task.notices.clone(), ..Finding::new(details) }
            .with(RecallAt10, scores.recall_at_10)
            .with(Mrr, scores.mrr)
            .with(LinkAuc, scores.auc)
            .with(LinkAucMatched, scores.matched_auc)
            .with(LinkAccuracy, scores.accuracy)
            .with(LinkPrecision, scores.precision)
            .with(LinkRecall, scores.recall)
            .with(LinkSpecificity, scores.specificity)
            .with(LinkF1, scores.f1))
    }

    fn merge(mut first: Details, later: Details) -> Details {
        first.similarities.extend(later.similarities);
        first
    }

    /// Where the whole graph was not embedded, the training graph's embedding describes an entry.
    fn report(&self, found: Vec<(&mut Entry, Details)>, _: &mut Comparison, _: &JobInputs) {
        for (entry, Details { description, similarities }) in found {
            let seeds =
                |it: &Similarity| similarities.iter().filter(|&chosen| chosen == it).count();
            entry.scorer =
                Similarity::ALL.into_iter().rev().max_by_key(seeds).filter(|it| seeds(it) > 0);
            if let Some(description) = description.filter(|_| entry.dimension == 0) {
                description.fill_in(entry);
            }
        }
    }
}
