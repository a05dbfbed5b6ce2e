//! What is compared, and how its figures are looked up.

use nodelens::embeddings::Method;
use nodelens::evaluate::intervals::Repeated;
use nodelens::results::{Comparison, Entry, Metric};

use super::sheet::{Cell, Labelled, Sheet};

/// A row of a ranking, under the label that tables give it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Contender {
    pub label: String,
    /// What plans and rankings call it.
    pub name: String,
}

impl Contender {
    /// `name` is a method with any settings, or a word of the pipeline such as `features`.
    pub fn new(label: impl Into<String>, name: impl Into<String>) -> Self {
        let name = name.into();
        // A ranking lists only the settings that differ from the defaults.
        Self { label: label.into(), name: name.parse::<Method>().map_or(name, String::from) }
    }
}

/// A variant of a method, and the method that it should beat. It goes by the variant's label.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Pair {
    pub base: Contender,
    pub variant: Contender,
}

impl Pair {
    /// `base` and its Mo- variant by one of OFFER's two equations.
    pub fn refining(base: &Contender, equation: u8) -> Self {
        let label = format!("Mo-{}, Eq. {equation}", base.label);
        let variant = Contender::new(label, format!("mo-{}:equation={equation}", base.name));
        Self { base: base.clone(), variant }
    }

    /// Every contender of `pairs`, once.
    pub fn members<'a>(pairs: impl IntoIterator<Item = &'a Self>) -> Vec<Contender> {
        let mut members = Vec::new();
        for member in pairs.into_iter().flat_map(|pair| [&pair.base, &pair.variant]) {
            if !members.contains(member) {
                members.push(member.clone());
            }
        }
        members
    }
}

/// The comparisons of one graph, one for each seed.
pub(super) struct Runs {
    pub graph: String,
    pub comparisons: Vec<Comparison>,
}

impl Runs {
    /// A figure of `contender` for each seed, or none at all if some seed lacks it.
    pub fn each(&self, contender: &Contender, figure: impl Fn(&Entry) -> Option<f64>) -> Vec<f64> {
        let figures = self.comparisons.iter().map(|it| figure(it.entry(&contender.name)?));
        figures.collect::<Option<_>>().unwrap_or_default()
    }

    /// What all seeds found for `metric`, unless one of them lacks it.
    pub fn pooled(&self, contender: &Contender, metric: Metric) -> Option<Repeated> {
        let of_seed = |it: &Comparison| it.entry(&contender.name)?.metrics.get(&metric).cloned();
        let seeds: Vec<Repeated> = self.comparisons.iter().map(of_seed).collect::<Option<_>>()?;
        Repeated::pooled(seeds, metric.bounds())
    }

    /// The mean of `metric`, or 0 if it was not measured.
    pub fn mean(&self, contender: &Contender, metric: Metric) -> f64 {
        self.pooled(contender, metric).map_or(0.0, |found| found.estimate.mean)
    }

    pub fn level(&self, contender: &Contender, metric: Metric) -> Cell {
        Cell::level(self.pooled(contender, metric))
    }

    /// The variant's `metric` minus that of its base.
    pub fn gain(&self, pair: &Pair, metric: Metric) -> Cell {
        Cell::gain(self.pooled(&pair.variant, metric), self.pooled(&pair.base, metric), metric)
    }
}

/// `metric` by contender and graph.
pub(super) fn levels(contenders: &[Contender], graphs: &[Runs], metric: Metric) -> Sheet {
    Sheet::grid("method", contenders, graphs, |it, runs| runs.level(it, metric))
}

/// The gain in `metric` by pair and graph.
pub(super) fn gains(pairs: &[Pair], graphs: &[Runs], metric: Metric) -> Sheet {
    Sheet::grid("method", pairs, graphs, |pair, runs| runs.gain(pair, metric))
}

impl Labelled for Contender {
    fn label(&self) -> String {
        self.label.clone()
    }
}

impl Labelled for Pair {
    fn label(&self) -> String {
        self.variant.label.clone()
    }
}

impl Labelled for Runs {
    fn label(&self) -> String {
        self.graph.clone()
    }
}
