//! What an evaluation declares, and the code that a list of them expands to.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use nodelens_evaluate::intervals::Repeated;
use nodelens_graph_core::{Dataset, Message};
use nodelens_results::{Comparison, Entry, Metric};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::job_context::{JobContext, Shared};
use crate::job_inputs::{JobInputs, Phase};
use crate::source::Source;

/// One thing to find out about an embedding. It is implemented by the settings for it.
pub(crate) trait Evaluation: Clone {
    /// All that it reads beside the job's vectors. [`run`](Self::run) sees nothing else, and its
    /// cache key is the hash of this, so a finding is recalled exactly when it still holds.
    type Inputs<'a>: Serialize;
    /// What it finds beside metrics. Those of all seeds are [merged](Self::merge).
    type Details;

    /// Whether it runs with every seed, or with the first alone.
    const ON_EVERY_SEED: bool = true;
    /// Whether it can keep to the nodes of [`Phase::Search`], so that tuning may go by it.
    const CAN_TUNE: bool = false;
    /// Whether the node features have to be computed for it.
    const NEEDS_FEATURES: bool = false;
    /// Whether it embeds the whole graph.
    const EMBEDS_WHOLE_GRAPH: bool = true;

    /// Rejects settings that no dataset could make valid.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Rejects inputs that no embedding could be scored on, before any work is done. The only
    /// features so far are those that came with the graph.
    fn check_inputs(&self, _all: &JobInputs) -> Result<(), Error> {
        Ok(())
    }

    /// The metrics that can rank `dataset`, the most telling first.
    fn metrics(&self, _dataset: &Dataset) -> Vec<Metric> {
        Vec::new()
    }

    /// The baselines that it adds to a ranking.
    fn baselines(&self, _dataset: &Dataset) -> Vec<Source> {
        Vec::new()
    }

    /// Whether it has anything to say about `source`.
    fn applies(&self, _dataset: &Dataset, source: &Source) -> bool {
        !source.is_link_rule()
    }

    /// Its settings for `source` in a [lean](crate::defaults) comparison: less work, where the plan
    /// leaves that open.
    fn lean(&self, _dataset: &Dataset, _source: &Source) -> Self {
        self.clone()
    }

    /// Picks out what it reads.
    fn inputs<'a>(&self, all: &'a JobInputs, phase: Phase) -> Result<Self::Inputs<'a>, Error>;

    /// Measures one job's vectors.
    fn run(&self, inputs: Self::Inputs<'_>, job: &Run) -> Result<Finding<Self::Details>, Error>;

    /// Joins the details of two seeds.
    fn merge(first: Self::Details, _later: Self::Details) -> Self::Details {
        first
    }

    /// Writes the details of every entry into the results, before they are ranked.
    fn report(&self, _found: Vec<(&mut Entry, Self::Details)>, _: &mut Comparison, _: &JobInputs) {}
}

/// One evaluation of one job, under way.
pub(crate) struct Run<'a> {
    pub job: &'a JobContext<'a>,
    pub shared: &'a Shared,
    /// The hash of the evaluation's settings, its phase and the seed.
    pub key: u128,
}

impl Run<'_> {
    /// What `prepare` makes, once for all jobs that take this evaluation with this seed.
    pub fn shared<T: Any + Send + Sync>(
        &self,
        prepare: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        self.shared.get(self.key, prepare)
    }
}

impl<'a> Deref for Run<'a> {
    type Target = JobContext<'a>;

    fn deref(&self) -> &JobContext<'a> {
        self.job
    }
}

/// The result of one evaluation of one job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Finding<D> {
    /// Each metric's value in every repeat.
    pub metrics: BTreeMap<Metric, Repeated>,
    /// Notices about this embedding.
    pub notices: Vec<Message>,
    /// Notices that hold for any embedding of the graph.
    pub graph_notices: Vec<Message>,
    pub details: D,
}

impl<D> Finding<D> {
    pub fn new(details: D) -> Self {
        Self { metrics: BTreeMap::new(), notices: Vec::new(), graph_notices: Vec::new(), details }
    }

    /// Adds what was `found` for a metric, if anything.
    pub fn with(mut self, metric: Metric, found: impl Into<Option<Repeated>>) -> Self {
        self.metrics.extend(found.into().map(|found| (metric, found)));
        self
    }

    /// Adds a figure that is not taken on test nodes, and so has no interval.
    pub fn with_value(self, metric: Metric, value: impl Into<Option<f64>>) -> Self {
        self.with(metric, value.into().map(|value| Repeated::new(vec![value], metric.bounds())))
    }

    pub fn map<T>(self, change: impl FnOnce(D) -> T) -> Finding<T> {
        let Self { metrics, notices, graph_notices, details } = self;
        Finding { metrics, notices, graph_notices, details: change(details) }
    }
}

/// Declares `Evaluations`, with a key for each `planned` one, and `AnyEvaluation`, which forwards
/// to whichever [`Evaluation`] it holds. The `implied` ones follow from the rest of a plan.
macro_rules! list {
    (
        planned { $($(#[$doc:meta])* $key:ident: $planned:ident($settings:ty),)+ }
        implied { $($implied:ident($implied_settings:ty),)+ }
    ) => {
        /// The measurements to take. The default takes none.
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Evaluations {
            $($(#[$doc])* pub $key: Option<$settings>,)+
            /// The graph's components, degrees and clustering.
            pub statistics: bool,
            /// The graph's communities, roles and unusual nodes.
            pub groups: bool,
            /// The graph's motif profile.
            pub motifs: Option<nodelens_motifs::ProfileSettings>,
            /// A map of the nodes under the leading embeddings.
            pub projection: bool,
        }

        impl Evaluations {
            /// Those that measure each embedding.
            pub(crate) fn planned(&self) -> Vec<AnyEvaluation> {
                let listed = [$(self.$key.clone().map(AnyEvaluation::$planned)),+];
                listed.into_iter().flatten().collect()
            }
        }

        evaluation::list!(@any $($planned($settings),)+ $($implied($implied_settings),)+);
    };
    (@any $($name:ident($type:ty),)+) => {
        use crate::error::Error;
        use crate::job_inputs::{JobInputs, Phase};
        use crate::source::Source;
        use evaluation::Evaluation;
        use nodelens_graph_core::Dataset;
        use nodelens_results::{Comparison, Entry, Metric};

        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(crate) enum AnyEvaluation { $($name($type),)+ }

        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
        pub(crate) enum AnyDetails { $($name(<$type as Evaluation>::Details),)+ }

        impl AnyEvaluation {
            pub fn on_every_seed(&self) -> bool {
                match self { $(Self::$name(_) => <$type>::ON_EVERY_SEED,)+ }
            }
            pub fn can_tune(&self) -> bool {
                match self { $(Self::$name(_) => <$type>::CAN_TUNE,)+ }
            }
            pub fn needs_features(&self) -> bool {
                match self { $(Self::$name(_) => <$type>::NEEDS_FEATURES,)+ }
            }
            pub fn embeds_whole_graph(&self) -> bool {
                match self { $(Self::$name(_) => <$type>::EMBEDS_WHOLE_GRAPH,)+ }
            }
            pub fn check(&self) -> Result<(), Error> {
                match self { $(Self::$name(it) => it.check(),)+ }
            }
            pub fn check_inputs(&self, all: &JobInputs) -> Result<(), Error> {
                match self { $(Self::$name(it) => it.check_inputs(all),)+ }
            }
            pub fn metrics(&self, dataset: &Dataset) -> Vec<Metric> {
                match self { $(Self::$name(it) => it.metrics(dataset),)+ }
            }
            pub fn baselines(&self, dataset: &Dataset) -> Vec<Source> {
                match self { $(Self::$name(it) => it.baselines(dataset),)+ }
            }
            pub fn applies(&self, dataset: &Dataset, source: &Source) -> bool {
                match self { $(Self::$name(it) => it.applies(dataset, source),)+ }
            }
            pub fn lean(&self, dataset: &Dataset, source: &Source) -> Self {
                match self { $(Self::$name(it) => Self::$name(it.lean(dataset, source)),)+ }
            }

            /// The hash of what it reads.
            pub fn fingerprint(&self, all: &JobInputs, phase: Phase) -> u128 {
                match self {
                    $(Self::$name(it) => crate::cache::fingerprint(&it.inputs(all, phase).ok()),)+
                }
            }

            pub fn run(&self, all: &JobInputs, phase: Phase, job: &Run) -> Result<Finding<AnyDetails>, Error> {
                match self {
                    $(Self::$name(it) => Ok(it.run(it.inputs(all, phase)?, job)?.map(AnyDetails::$name)),)+
                }
            }

            /// Takes its own details out of those of each entry, and reports them.
            pub fn report<'a>(
                &self,
                entries: impl Iterator<Item = (&'a mut Entry, &'a mut Vec<AnyDetails>)>,
                comparison: &mut Comparison,
                all: &JobInputs,
            ) {
                match self {$(
                    Self::$name(it) => {
                        let found = entries.filter_map(|(entry, details)| {
                            let own = details.extract_if(.., |it| matches!(it, AnyDetails::$name(_)));
                            let own = own.filter_map(|it| if let AnyDetails::$name(it) = it { Some(it) } else { None });
                            Some((entry, own.reduce(<$type>::merge)?))
                        });
                        it.report(found.collect(), comparison, all)
                    }
                )+}
            }
        }
    };
}
pub(super) use list;
