//! From findings to entries, their order, and the verdicts.

use nodelens_evaluate::ranking::{self, Place, Repeated};
use nodelens_numerics::stats::Estimate;

use crate::candidate::Candidate;
use crate::job::Finding;
use crate::{Contrast, Entry, Kind, Metric, Verdict};

/// An entry that is not ranked yet. `graph` and `seed` are for the command that makes it.
pub(crate) fn entry(
    name: String,
    candidate: &Candidate,
    finding: Finding,
    graph: &str,
    seed: u64,
) -> Entry {
    let description = finding.description.unwrap_or_default();
    let (scores, dimensions) = finding.psi.unwrap_or_default();
    let command = candidate.method().map(|method| {
        let mut command = format!("nodelens embed {graph} --method {}", method.name());
        // Where the dimension shrank, `embed` has to be asked for the smaller one.
        command.extend(candidate.dimension.map(|_| format!(" --dim {}", description.dimension)));
        command.extend(
            method
                .changed_settings()
                .iter()
                .map(|set| format!(" --set {}={}", set.name, set.value)),
        );
        command.extend((seed != 0).then(|| format!(" --seed {seed}")));
        command + " -o embedding.csv"
    });
    let inputs = candidate.method().map(|method| method.about().input_features);
    let metrics = finding
        .metrics
        .into_iter()
        .map(|(metric, values)| (metric, Repeated::new(values, metric.bounds())));
    let entry = Entry {
        name,
        rank: 0,
        kind: candidate.source.kind(),
        dimension: description.dimension,
        score: Estimate::of(&[]),
        behind: Estimate::of(&[]),
        psi: None,
        role_score: None,
        accuracy: None,
        metrics: metrics.collect(),
        seconds: description.seconds,
        command,
        scores,
        probes: finding.probes.map(|probes| probes.features).unwrap_or_default(),
        dimensions,
        input_features: inputs
            .unwrap_or_default()
            .iter()
            .map(|&feature| feature.to_owned())
            .collect(),
        roles: description.roles,
        projection: finding.projection.unwrap_or_default(),
        notices: finding.notices,
        vectors: finding.vectors,
    };
    let [psi, role_score, accuracy] =
        [Metric::Psi, Metric::RoleScore, Metric::Accuracy].map(|metric| entry.mean(metric));
    Entry { psi, role_score, accuracy, ..entry }
}

/// The order of `entries`, which all have `metric`, from best to worst. Those that are
/// not clearly more than `margin` apart are tied.
fn places<'a>(
    entries: impl IntoIterator<Item = &'a Entry>,
    metric: Metric,
    margin: f64,
) -> Vec<Place> {
    let sign = if metric.higher_is_better() { 1.0 } else { -1.0 };
    let merits = |entry: &Entry| {
        Vec::from_iter(entry.metrics[&metric].values.iter().map(|value| sign * value))
    };
    ranking::rank(&Vec::from_iter(entries.into_iter().map(merits)), margin)
}

/// Sorts `entries`, which all have `metric`, and fills in their ranks and scores.
pub(crate) fn sort(entries: Vec<Entry>, metric: Metric, margin: f64) -> Vec<Entry> {
    let places = places(&entries, metric, margin);
    let mut entries: Vec<_> = entries.into_iter().map(Some).collect();
    let ranked = places.into_iter().filter_map(|Place { index, rank, behind }| {
        let entry = entries[index].take()?;
        Some(Entry { rank, behind, score: entry.metrics[&metric].estimate, ..entry })
    });
    ranked.collect()
}

/// Who is best by `metric`, if any embedding has it.
pub(crate) fn verdict<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    metric: Metric,
    margin: f64,
) -> Option<Verdict> {
    let measured = entries.filter(|entry| entry.metrics.contains_key(&metric));
    let (baselines, embeddings): (Vec<_>, Vec<_>) =
        measured.partition(|entry| entry.kind == Kind::Baseline);
    let leaders = places(embeddings.iter().copied(), metric, margin)
        .into_iter()
        .take_while(|place| place.rank == 1);
    let best: Vec<&Entry> = leaders.map(|place| embeddings[place.index]).collect();
    let leader = *best.first()?;
    let is_unbeaten = |baseline: &&Entry| {
        places([leader, *baseline], metric, margin)
            .iter()
            .any(|place| place.index == 1 && place.rank == 1)
    };
    Some(Verdict {
        metric,
        best: best.iter().map(|entry| entry.name.clone()).collect(),
        unbeaten_baselines: baselines
            .into_iter()
            .filter(is_unbeaten)
            .map(|entry| entry.name.clone())
            .collect(),
    })
}

/// Pairs each Mo- variant with its base method, where both ran at the same settings.
pub(crate) fn contrasts(entries: &[(&Candidate, Entry)]) -> Vec<Contrast> {
    let contrast = |(candidate, refined): &(&Candidate, Entry)| {
        let method = candidate.method()?.base()?;
        let is_base = |other: &Candidate| {
            other.dimension == candidate.dimension && other.method() == Some(&method)
        };
        let (_, base) = entries.iter().find(|(other, _)| is_base(other))?;
        let differences = refined.metrics.iter().filter_map(|(metric, ours)| {
            Some((
                *metric,
                Estimate::of_difference(&ours.values, &base.metrics.get(metric)?.values),
            ))
        });
        Some(Contrast {
            refined: refined.name.clone(),
            base: base.name.clone(),
            differences: differences.collect(),
        })
    };
    entries.iter().filter_map(contrast).collect()
}
