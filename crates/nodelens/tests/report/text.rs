//! What a terminal shows, and Markdown.

use nodelens::evaluate::intervals::Repeated;
use nodelens::numerics::stats::Estimate;
use nodelens::report::{brief, markdown, notices, psi_table, terminal};
use nodelens::results::{Comparison, Metric, Omission, Verdict};

use crate::{crowded, full, hostile, run};

/// The text with its lines joined, and single spaces between words.
fn flowed(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn set(comparison: &mut Comparison, name: &str, metric: Metric, values: &[f64]) {
    let entry = comparison.ranking.iter_mut().find(|entry| entry.name == name).unwrap();
    entry.metrics.insert(metric, Repeated::new(values.to_vec(), metric.bounds()));
}

#[test]
fn lines_fit_and_the_last_one_makes_the_winner() {
    for comparison in [full(), crowded(3)] {
        let text = terminal(&comparison);
        assert_eq!(text.lines().last(), comparison.winner().unwrap().command.as_deref());
        for line in text.lines().rev().skip(1).chain(psi_table(&comparison).lines()) {
            assert!(line.chars().count() <= 100, "{line}");
        }
    }
}

#[test]
fn the_summary_answers_first_and_does_not_grow_with_the_ranking() {
    let comparison = full();
    let winner = comparison.winner().unwrap();
    let text = brief(&comparison, "--verbose");
    assert!(text.starts_with("For predicting role, "), "{text}");
    assert!(text.lines().count() <= 28 && text.contains("with --verbose"), "{text}");
    assert!(text.contains("\nnodelens predict GRAPH --labels LABELS -o predictions.csv\n"));
    assert_eq!(text.lines().last(), winner.command.as_deref());
    let [few, many] = [5, 500].map(|count| brief(&crowded(count), "").lines().count());
    assert!(many <= few + 1);
    assert!(!brief(&hostile(), "").contains('\u{1b}'));
}

#[test]
fn a_row_shows_its_tie_its_interval_and_psi() {
    let mut comparison = Comparison { ranked_by: Metric::ClassAuc, ..full() };
    let name = comparison.ranking[0].name.clone();
    comparison.ranking[1].rank = 1;
    // Student's t for one degree of freedom is 12.706, and the standard error is 0.01.
    for entry in &mut comparison.ranking {
        entry.metrics.remove(&Metric::AveragePrecision);
        entry.record(Metric::ClassAuc, Repeated::new(vec![0.79, 0.81], 0.0..=1.0));
    }
    set(&mut comparison, &name, Metric::Psi, &[0.25]);
    let row = format!("=1 {name} {} 0.800 ± 0.127 0.250 ", comparison.ranking[0].dimension);
    assert!(flowed(&terminal(&comparison)).contains(&row));

    set(&mut comparison, &name, Metric::ClassAuc, &[0.97, 0.99]);
    assert!(terminal(&comparison).contains(" 0.980 [0.853, 1.000] "));
}

#[test]
fn an_unbeaten_baseline_is_named() {
    let mut comparison = full();
    let (best, unbeaten_baselines) = (vec!["rolx".into(), "refex".into()], vec!["degree".into()]);
    comparison.verdicts = vec![Verdict {
        metric: Metric::RoleScore,
        best,
        unbeaten_baselines,
        score: None,
        at_chance: None,
    }];
    set(&mut comparison, "rolx", Metric::RoleScore, &[0.5]);
    for (degree, doubt) in [
        (0.6, "beat the baseline degree (0.600)"),
        (0.499, "clearly beat the baseline degree (0.499)"),
    ] {
        set(&mut comparison, "degree", Metric::RoleScore, &[degree]);
        let verdict = format!(
            "Best for roles: rolx (role score 0.500, tied with refex). It does not {doubt}."
        );
        assert!(flowed(&terminal(&comparison)).contains(&verdict));
    }
}

#[test]
fn baselines_that_are_better_are_told_from_those_that_may_be() {
    let mut comparison = full();
    let verdict = &mut comparison.verdicts[1];
    (verdict.best, verdict.score) = (vec!["rolx".into()], None);
    verdict.unbeaten_baselines = vec!["random".into(), "degree".into()];
    for (name, score) in [("rolx", 0.5), ("degree", 0.6), ("random", 0.4)] {
        set(&mut comparison, name, Metric::RoleScore, &[score]);
    }
    let doubt =
        "It does not beat the baseline degree (0.600), nor clearly the baseline random (0.400).";
    assert!(flowed(&terminal(&comparison)).contains(doubt));
}

#[test]
fn the_pick_of_a_search_leads_those_it_ties_with() {
    let mut comparison = full();
    let [first, second] = [0, 1].map(|at| comparison.ranking[at].name.clone());
    comparison.tuning.as_mut().unwrap().winner = second.clone();
    comparison.verdicts[0].best = vec![first.clone(), second.clone()];
    comparison.ranking[1].rank = 1;
    let text = flowed(&terminal(&comparison));
    assert!(text.contains(&format!("Best for predicting role: {second} (")));
    assert!(!text.contains("does better"));

    comparison.ranking[1].rank = 2;
    assert!(flowed(&terminal(&comparison)).contains(&format!("{first} does better")));
}

#[test]
fn a_lower_psi_is_a_gain() {
    let mut comparison = Comparison { ranked_by: Metric::Psi, ..full() };
    set(&mut comparison, "mo-prone", Metric::Psi, &[0.4, 0.4]);
    comparison.ranking.iter_mut().zip(1..).for_each(|(entry, rank)| entry.rank = rank);
    for (mean, outcome) in [
        (-0.2, "-0.200 ± 0.100, motifs help"),
        (0.2, "+0.200 ± 0.100, motifs hurt"),
        (0.05, "+0.050 ± 0.100, no clear difference"),
    ] {
        let difference = Estimate { mean, low: mean - 0.1, high: mean + 0.1 };
        comparison.refinements[0].differences.insert(Metric::Psi, difference);
        assert!(terminal(&comparison).contains(&format!("mo-prone against prone: ψ {outcome}.")));
    }
}

#[test]
fn constant_features_leave_nothing_to_explain() {
    let mut comparison = Comparison { ranked_by: Metric::RoleScore, ..full() };
    comparison
        .verdicts
        .retain(|verdict| [Metric::RoleScore, Metric::CommunityScore].contains(&verdict.metric));
    comparison
        .ranking
        .iter_mut()
        .flat_map(|entry| &mut entry.scores)
        .for_each(|score| score.defined = false);
    let text = terminal(&comparison);
    assert!(text.contains("Best for roles: none") && text.contains("There is nothing to explain"));
    let best_for_proximity = comparison.entry(&comparison.verdicts[1].best[0]).unwrap();
    assert_eq!(text.lines().last(), best_for_proximity.command.as_deref());
}

#[test]
fn a_ranking_by_links_names_the_scorers_and_has_the_baselines() {
    let plan = r#"{"methods": ["prone"], "seeds": [0, 1], 
        "evaluations": {"links": {}, "psi": {}, "cge": {}}}"#;
    let text = flowed(&terminal(&run(plan).comparisons[0]));
    for part in ["scorer recall@10 ψ MRR AUC", "pagerank*", "degree-product*"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn equal_remarks_share_a_line() {
    let mut comparison = full();
    for entry in comparison.ranking.iter_mut().filter(|entry| entry.name.ends_with("prone")) {
        entry.notices.push("same".into());
    }
    let merged = ["prone, mo-prone: same", "mo-prone, prone: same"];
    assert_eq!(
        notices(&comparison).iter().filter(|line| merged.contains(&line.as_str())).count(),
        1
    );
    comparison.failures =
        ["a", "b"].map(|name| Omission { name: name.into(), reason: "why".into() }).into();
    let text = terminal(&comparison);
    assert!(text.contains("\nFailed a, b: why\n") && !text.contains("same"));
}

#[test]
fn names_cannot_steer_a_terminal_or_become_markup() {
    let comparison = hostile();
    let markdown = markdown(&comparison);
    for text in
        [&terminal(&comparison), &psi_table(&comparison), &notices(&comparison).concat(), &markdown]
    {
        assert!(text.contains(r"\u{1b}") && !text.contains('\u{1b}'));
    }
    for line in markdown.lines().filter(|line| !line.starts_with("    ")) {
        assert_eq!(
            line.matches(['<', '`']).count(),
            line.matches(r"\<").count() + line.matches(r"\`").count()
        );
    }
}
