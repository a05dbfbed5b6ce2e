//! The order of the entries, the verdicts, and the winner.

use nodelens_evaluate::ranking::{self, Place};
use nodelens_numerics::stats::Estimate;

use crate::{Comparison, Contrast, Entry, Kind, Metric, Verdict};

/// The metrics that get a verdict wherever they were measured, whatever the ranking goes by.
const ALWAYS_JUDGED: [Metric; 3] = [Metric::RoleScore, Metric::Cge, Metric::LinkAuc];

/// The standard error of a difference in score on so many test `nodes`, between two equally good
/// embeddings that disagree on an eighth of them.
pub fn noise_margin(nodes: usize) -> f64 {
    0.35 / (nodes as f64).sqrt()
}

impl Comparison {
    /// Ranks `entries`, and gives the verdicts. Set [`tuning`](Self::tuning) first.
    ///
    /// Value `i` of a metric must come from the same seed and split in every entry. An entry
    /// without the ranking's metric is kept only if it is a rule that scores links.
    pub fn rank(&mut self, entries: Vec<Entry>) {
        let has = |entry: &Entry, metric| entry.metrics.contains_key(&metric);
        let (ranked, mut others): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| has(entry, self.ranked_by));
        others.retain(|entry| entry.kind == Kind::Baseline && has(entry, Metric::LinkAuc));
        self.ranking = self.sorted(ranked, self.ranked_by);
        self.link_baselines = self.sorted(others, Metric::LinkAuc);
        let further = ALWAYS_JUDGED.into_iter().filter(|&metric| metric != self.ranked_by);
        let judged = std::iter::once(self.ranked_by).chain(further);
        self.verdicts = judged.filter_map(|metric| self.verdict(metric)).collect();
    }

    /// The embedding to use: the [best](Self::best) by the first verdict that measures something.
    pub fn winner(&self) -> Option<&Entry> {
        let telling = self.verdicts.iter().find(|verdict| !self.is_void(verdict.metric));
        self.best(telling.or(self.verdicts.first())?)
    }

    /// The embedding that a verdict names: the pick of tuning if that went by the same metric, and
    /// else the first of those that tie.
    pub fn best(&self, verdict: &Verdict) -> Option<&Entry> {
        let tuning = self.tuning.as_ref().filter(|_| verdict.metric == self.ranked_by);
        self.entry(tuning.map(|tuning| &tuning.winner).or(verdict.best.first())?)
    }

    /// Whether `metric` measures nothing here, because it is taken on features that do not vary.
    pub fn is_void(&self, metric: Metric) -> bool {
        metric.question().is_about_features() && self.features_are_constant()
    }

    /// Whether ψ was measured, and found every feature to be the same on all nodes.
    pub fn features_are_constant(&self) -> bool {
        let mut scores = self.ranking.iter().flat_map(|entry| &entry.scores).peekable();
        scores.peek().is_some() && scores.all(|score| !score.defined)
    }

    /// The order of `entries`, which all have `metric`, from best to worst.
    fn places<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a Entry>,
        metric: Metric,
    ) -> Vec<Place> {
        // Every split tests on the same reserved nodes, so their luck shows in no interval.
        let tuning = self.tuning.as_ref().filter(|_| metric == self.ranked_by);
        let noise = tuning.map_or(0.0, |tuning| noise_margin(tuning.reserved_nodes));
        let sign = if metric.higher_is_better() { 1.0 } else { -1.0 };
        let merits = |entry: &Entry| {
            Vec::from_iter(entry.metrics[&metric].values.iter().map(|value| sign * value))
        };
        ranking::rank(&Vec::from_iter(entries.into_iter().map(merits)), metric.margin().max(noise))
    }

    /// Sorts `entries`, which all have `metric`, and fills in their ranks and scores.
    fn sorted(&self, entries: Vec<Entry>, metric: Metric) -> Vec<Entry> {
        let places = self.places(&entries, metric);
        let mut entries: Vec<_> = entries.into_iter().map(Some).collect();
        let ranked = places.into_iter().filter_map(|Place { index, rank, behind }| {
            let entry = entries[index].take()?;
            Some(Entry { rank, behind, score: entry.metrics[&metric].estimate, ..entry })
        });
        ranked.collect()
    }

    /// Who is best by `metric`, if any embedding has it.
    fn verdict(&self, metric: Metric) -> Option<Verdict> {
        let measured = self.entries().filter(|entry| entry.metrics.contains_key(&metric));
        let (baselines, mut embeddings): (Vec<_>, Vec<_>) =
            measured.partition(|entry| entry.kind == Kind::Baseline);
        // Reading features off a copy of them proves nothing, unless there is no one else to name.
        let has_answers =
            |entry: &&Entry| entry.holds_features && metric.question().is_about_features();
        if !embeddings.iter().all(has_answers) {
            embeddings.retain(|entry| !has_answers(entry));
        }
        let places = self.places(embeddings.iter().copied(), metric);
        let leaders = places.into_iter().take_while(|place| place.rank == 1);
        let best: Vec<&Entry> = leaders.map(|place| embeddings[place.index]).collect();
        let leader = *best.first()?;
        let is_unbeaten = |baseline: &&Entry| {
            let places = self.places([leader, *baseline], metric);
            places.iter().any(|place| place.index == 1 && place.rank == 1)
        };
        let unbeaten = baselines.into_iter().filter(is_unbeaten);
        Some(Verdict {
            metric,
            best: best.iter().map(|entry| entry.name.clone()).collect(),
            unbeaten_baselines: unbeaten.map(|entry| entry.name.clone()).collect(),
        })
    }
}

impl Contrast {
    /// Sets a Mo- variant against its `base` method, on every metric that both have.
    pub fn between(refined: &Entry, base: &Entry) -> Self {
        let differences = refined.metrics.iter().filter_map(|(&metric, ours)| {
            let theirs = base.metrics.get(&metric)?;
            Some((metric, Estimate::of_difference(&ours.values, &theirs.values)))
        });
        Self {
            refined: refined.name.clone(),
            base: base.name.clone(),
            differences: differences.collect(),
        }
    }
}
