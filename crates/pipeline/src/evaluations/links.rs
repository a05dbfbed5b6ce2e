//! Link prediction. It embeds the training graph alone, so that no method sees a held-out edge.

use nodelens_evaluate::links::{LinkParams, Scorer, SplitParams, Threshold};
use nodelens_graph_core::{Dataset, Graph, LinkSplit, Parameter, message};
use nodelens_results::Metric::{self, *};
use nodelens_results::{Comparison, Entry};
use serde::{Deserialize, Serialize};

use super::evaluation::{Evaluation, Finding, Run};
use crate::error::Error;
use crate::job_context::Description;
use crate::job_inputs::{JobInputs, Phase};
use crate::source::Source;

/// Settings for link prediction. The split is by time where a graph has times.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Links {
    /// How many edges are held out.
    pub split: SplitParams,
    /// Whether pairs are scored by a model that is fitted on the training edges, not by cosine.
    pub learned: bool,
    /// How scores are cut into edges and non-edges.
    pub threshold: Threshold,
}

impl Links {
    /// Holds edges out of `graph`: the latest if there are `times`, and else random ones.
    pub fn split(&self, graph: &Graph, times: Option<&[f64]>) -> Result<LinkSplit, Error> {
        Ok(times
            .map_or_else(|| self.split.random(graph), |times| self.split.by_time(graph, times))?)
    }
}

#[derive(Serialize)]
pub(crate) struct Inputs<'a> {
    graph: &'a Graph,
    times: Option<&'a [f64]>,
    split: Option<&'a LinkSplit>,
}

impl Evaluation for Links {
    type Inputs<'a> = Inputs<'a>;
    /// That of the training graph's embedding.
    type Details = Option<Description>;

    const EMBEDS_WHOLE_GRAPH: bool = false;

    fn check(&self) -> Result<(), Error> {
        Ok(self.split.validate()?)
    }

    fn metrics(&self, _: &Dataset) -> Vec<Metric> {
        vec![LinkAuc, LinkAccuracy, LinkPrecision, LinkRecall, LinkSpecificity, LinkF1]
    }

    fn baselines(&self, _: &Dataset) -> Vec<Source> {
        vec![Source::AdamicAdar, Source::DegreeProduct]
    }

    fn applies(&self, _: &Dataset, _: &Source) -> bool {
        true
    }

    fn inputs<'a>(&self, all: &'a JobInputs, _: Phase) -> Result<Inputs<'a>, Error> {
        Ok(Inputs {
            graph: &all.graph,
            times: all.times.as_deref(),
            split: all.link_split.as_ref(),
        })
    }

    fn run(&self, inputs: Inputs, job: &Run) -> Result<Finding<Self::Details>, Error> {
        let source = &job.candidate.source;
        if source.holds_features() || (source.holds_any_given() && inputs.split.is_none()) {
            return Err(Error::plan(message!(
                "it may have seen the held-out edges; make a split with ",
                Parameter::ExportSplit,
                ", embed its training graph, and pass ",
                Parameter::Split
            )));
        }
        let split = job.shared(|| match inputs.split {
            Some(split) => Ok(split.clone()),
            None => {
                let split = SplitParams { seed: job.seed, ..self.split.clone() };
                Self { split, ..self.clone() }.split(inputs.graph, inputs.times)
            }
        })?;

        let embedded =
            (!source.is_link_rule()).then(|| job.embedded_on(&split.train)).transpose()?;
        let scorer = match &embedded {
            Some(embedded) if self.learned => Scorer::Learned(&embedded.vectors),
            Some(embedded) => Scorer::Cosine(&embedded.vectors),
            None if *source == Source::AdamicAdar => Scorer::AdamicAdar,
            None => Scorer::DegreeProduct,
        };
        let params = LinkParams { threshold: self.threshold, seed: job.seed };
        let scores = params.score(&split, scorer, job.monitor)?;
        let description = embedded.map(|embedded| embedded.description);
        let notices = description.iter().flat_map(|it| it.notices.clone()).collect();
        let graph_notices = [split.notices.clone(), scores.notices].concat();
        Ok(Finding { notices, graph_notices, ..Finding::new(description) }
            .with(LinkAuc, [scores.auc])
            .with(LinkAccuracy, [scores.accuracy])
            .with(LinkPrecision, [scores.precision])
            .with(LinkRecall, [scores.recall])
            .with(LinkSpecificity, [scores.specificity])
            .with(LinkF1, [scores.f1]))
    }

    /// Where the whole graph was not embedded, the training graph's embedding describes an entry.
    fn report(&self, found: Vec<(&mut Entry, Self::Details)>, _: &mut Comparison, _: &JobInputs) {
        for (entry, description) in found {
            if let Some(description) = description.filter(|_| entry.dimension == 0) {
                description.fill_in(entry);
            }
        }
    }
}
