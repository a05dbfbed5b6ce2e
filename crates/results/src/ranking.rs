//! The order of the entries, the verdicts, and the winner.

use crate::{Comparison, Contrast, Entry, Kind, Metric, Question, Rule, Verdict};

/// The metrics that give a verdict whatever the ranking goes by: for each question, the first of
/// these that was measured.
const ALWAYS_JUDGED: [Metric; 4] =
    [Metric::RoleScore, Metric::CommunityScore, Metric::Cge, Metric::RecallAt10];

impl Comparison {
    /// Ranks `entries`, and gives the verdicts. Set [`tuning`](Self::tuning) and
    /// [`recommended`](Self::recommended) first.
    ///
    /// Value `i` of a metric must come from the same seed and split in every entry. An entry
    /// without the ranking's metric is kept only if it is a rule that scores links.
    pub fn rank(&mut self, entries: Vec<Entry>) {
        let (count, ranked_by) = (entries.len(), self.ranked_by);
        let rule = |metric| Rule { metric, entries: count };
        let has = |entry: &Entry, metric| entry.metrics.contains_key(&metric);
        let (ranked, mut others): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| has(entry, ranked_by));
        others.retain(|entry| entry.kind == Kind::Baseline && has(entry, Metric::RecallAt10));
        self.ranking = sorted(ranked, rule(ranked_by));
        mark_noise(&mut self.ranking, rule(ranked_by));
        self.link_baselines = sorted(others, rule(Metric::RecallAt10));
        self.verdicts.clear();
        for metric in std::iter::once(ranked_by).chain(ALWAYS_JUDGED) {
            if self.verdicts.iter().all(|given| given.metric.question() != metric.question()) {
                self.verdicts.extend(self.verdict(rule(metric)));
            }
        }
        self.smallest = self.smallest_tie().map(|entry| entry.name.clone());
    }

    /// The embedding to use: the recommended one, or else the [best](Self::best) by the first
    /// verdict that measures something.
    pub fn winner(&self) -> Option<&Entry> {
        if let Some(recommended) = &self.recommended {
            return self.entry(recommended);
        }
        let telling = self.verdicts.iter().find(|verdict| !self.is_void(verdict.metric));
        self.best(telling.or(self.verdicts.first())?)
    }

    /// The embedding that a verdict names: the pick of tuning if that went by the same metric, and
    /// else the first of those that tie.
    pub fn best(&self, verdict: &Verdict) -> Option<&Entry> {
        let tuning = self.tuning.as_ref().filter(|_| verdict.metric == self.ranked_by);
        self.entry(tuning.map(|tuning| &tuning.winner).or(verdict.best.first())?)
    }

    /// See [`smallest`](Self::smallest).
    fn smallest_tie(&self) -> Option<&Entry> {
        let verdict =
            self.verdicts.first().filter(|it| it.metric.question() == Question::Labels)?;
        // The verdict lists the embeddings at the top of the ranking.
        let tied = self
            .ranking
            .iter()
            .filter(|entry| entry.kind != Kind::Baseline)
            .take(verdict.best.len());
        let smallest =
            tied.filter(|entry| !entry.is_like_noise).min_by_key(|entry| entry.dimension)?;
        (smallest.dimension < self.winner()?.dimension).then_some(smallest)
    }

    /// Whether `metric` measures nothing here, because the features that it is taken on do not
    /// vary enough, or there are no communities to tell apart.
    pub fn is_void(&self, metric: Metric) -> bool {
        let has_no_probe = |entry: &Entry| entry.probes.is_empty() && entry.role_score == Some(0.0);
        match metric.question() {
            Question::Roles if self.ranking.iter().all(has_no_probe) => true,
            _ if metric == Metric::CommunityScore => {
                self.ranking.iter().all(|entry| entry.mean(metric) == Some(0.0))
            }
            question => question.is_about_features() && self.features_are_constant(),
        }
    }

    /// Whether ψ was measured, and found every feature to be the same on all nodes.
    pub fn features_are_constant(&self) -> bool {
        let mut scores = self.ranking.iter().flat_map(|entry| &entry.scores).peekable();
        scores.peek().is_some() && scores.all(|score| !score.defined)
    }

    /// Who is best by the `rule`, if any embedding has its metric.
    fn verdict(&self, rule: Rule) -> Option<Verdict> {
        let metric = rule.metric;
        let measured = self.entries().filter(|entry| entry.metrics.contains_key(&metric));
        let (mut baselines, mut embeddings): (Vec<_>, Vec<_>) =
            measured.partition(|entry| entry.kind == Kind::Baseline);
        baselines.retain(|entry| entry.is_baseline_for(metric));
        // Reading features off a copy of them proves nothing, and a blend is made of roles and
        // communities. They are named only if there is no one else.
        let is_for_single_methods =
            matches!(metric.question(), Question::Roles | Question::Communities)
                && (metric != self.ranked_by || self.recommended.is_some());
        let is_passed_over = |entry: &&Entry| {
            (entry.holds_features && metric.question().is_about_features())
                || (entry.kind == Kind::Blend && is_for_single_methods)
        };
        if !embeddings.iter().all(is_passed_over) {
            embeddings.retain(|entry| !is_passed_over(entry));
        }
        embeddings.sort_by(|a, b| best_first(a, b, metric));
        let leader = *embeddings.first()?;
        let beats = |a: &Entry, b: &Entry| rule.beats(&a.metrics[&metric], &b.metrics[&metric]);
        let tied = embeddings.iter().take_while(|entry| !beats(leader, entry));

        // Tuning picked without the test nodes, so its pick is not the best of many on them.
        let tuning = self.tuning.as_ref().filter(|_| metric == self.ranked_by);
        let picked =
            tuning.and_then(|tuning| embeddings.iter().find(|it| it.name == tuning.winner));
        let (named, choices) = picked.map_or((leader, embeddings.len()), |&picked| (picked, 1));
        let is_at_chance = |&metric: &Metric| {
            named
                .metrics
                .get(&metric)
                .is_some_and(|auc| !Rule { metric, ..rule }.beats_chance(auc, 0.5))
        };
        let auc = match metric.question() {
            Question::Labels => Some(Metric::ClassAuc),
            Question::Links => Some(Metric::LinkAucMatched),
            _ => None,
        };
        baselines.retain(|baseline| !beats(named, baseline));
        Some(Verdict {
            metric,
            best: tied.map(|entry| entry.name.clone()).collect(),
            unbeaten_baselines: baselines.iter().map(|entry| entry.name.clone()).collect(),
            score: Some(named.metrics[&metric].interval(choices, metric.bounds())),
            at_chance: auc.filter(is_at_chance),
        })
    }
}

/// Marks the `entries` that are not clearly better than random numbers, if those are among them.
fn mark_noise(entries: &mut [Entry], rule: Rule) {
    let noise = entries.iter().find(|it| it.kind == Kind::Baseline && it.name == "random");
    let Some(noise) = noise.map(|entry| entry.metrics[&rule.metric].clone()) else { return };
    for entry in entries {
        entry.is_like_noise = !rule.beats(&entry.metrics[&rule.metric], &noise);
    }
}

fn best_first(a: &Entry, b: &Entry, metric: Metric) -> std::cmp::Ordering {
    let [a, b] = [a, b].map(|entry| entry.metrics[&metric].estimate.mean);
    if metric.higher_is_better() { b.total_cmp(&a) } else { a.total_cmp(&b) }
}

/// Sorts `entries`, which all have the rule's metric, and fills in their ranks and scores. An entry
/// ties with the leader of the group above it, unless that clearly beats it.
fn sorted(mut entries: Vec<Entry>, rule: Rule) -> Vec<Entry> {
    entries.sort_by(|a, b| best_first(a, b, rule.metric));
    let mut leader = 0;
    for at in 0..entries.len() {
        let [best, above, own] = [0, leader, at].map(|at| &entries[at].metrics[&rule.metric]);
        if rule.beats(above, own) {
            leader = at;
        }
        let (score, behind) = (own.estimate, rule.lead(best, own));
        (entries[at].rank, entries[at].score, entries[at].behind) = (leader + 1, score, behind);
    }
    entries
}

impl Contrast {
    /// Sets a Mo- variant against its `base` method, on every metric that both have. They are two
    /// of so many `entries`.
    pub fn between(refined: &Entry, base: &Entry, entries: usize) -> Self {
        let differences = refined.metrics.iter().filter_map(|(&metric, ours)| {
            let theirs = base.metrics.get(&metric)?;
            Some((metric, Rule { metric, entries }.difference(ours, theirs)))
        });
        Self {
            refined: refined.name.clone(),
            base: base.name.clone(),
            differences: differences.collect(),
        }
    }
}
