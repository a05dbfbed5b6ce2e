//! Plans on datasets in memory: identities, the winner, the cache, and partial tables.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use nodelens_graph_core::generators::{karate_club, preferential_attachment, ring};
use nodelens_graph_core::{Dataset, Labels, NodeSplit, NodeTable, Parameter};
use nodelens_pipeline::{
    Cache, Comparison, Error, Executor, Job, Local, Outcome, Plan, Runner, Worker,
};
use nodelens_results::Metric;

fn karate() -> Dataset {
    Dataset::new("karate", karate_club())
}

fn compare(dataset: &Dataset, plan: &str) -> Comparison {
    Runner::default().compare(dataset, &Plan::from_json(plan).unwrap()).unwrap()
}

/// A table with one arbitrary column, for the first `rows` nodes.
fn table(dataset: &Dataset, rows: u32, salt: u32) -> NodeTable {
    let ids = dataset.graph.ids().select(&Vec::from_iter(0..rows));
    let column = (0..rows).map(|node| f64::from((node * node + salt * node) % 7)).collect();
    NodeTable::from_columns(ids, vec![("x".into(), column)]).unwrap()
}

fn sorted_names(comparison: &Comparison) -> Vec<&str> {
    let mut names = Vec::from_iter(comparison.ranking.iter().map(|entry| &*entry.name));
    names.sort_unstable();
    names
}

#[test]
fn no_two_entries_share_a_name_and_each_name_asks_for_its_entry() {
    let mut dataset = karate();
    let given = ["rolx", "rolx (given)"].map(|name| (name.to_owned(), table(&dataset, 34, 0)));
    dataset.embeddings = given.into();
    let plan = |methods: &str| {
        format!(
            r#"{{"methods": [{methods}], "seeds": [0], "evaluations": {{"probes": {{}}}},
                "baselines": false, "keep_embeddings": true}}"#
        )
    };
    let all = compare(&dataset, &plan(r#""rolx", "rolx@8", "prone", "prone@8", "prone@4""#));
    let expected = ["prone", "prone@4", "rolx", "rolx (given)", "rolx (given) (given)", "rolx@8"];
    assert_eq!(sorted_names(&all), expected);
    for name in ["rolx", "rolx@8", "prone", "prone@4"] {
        let alone = compare(&karate(), &plan(&format!("{name:?}")));
        assert_eq!(alone.ranking[0].vectors, all.entry(name).unwrap().vectors, "{name}");
    }
}

#[test]
fn where_all_nodes_look_alike_the_winner_comes_from_the_next_verdict() {
    let comparison =
        compare(&Dataset::new("ring", ring(60)), r#"{"methods": ["refex", "spectral"]}"#);
    assert!(comparison.is_void(comparison.ranked_by));
    assert_eq!(comparison.winner().unwrap().name, "spectral");
}

#[test]
fn an_entry_that_holds_the_features_is_marked_and_wins_nothing_by_them() {
    let comparison = compare(&karate(), r#"{"methods": ["deepwalk", "rolx+features"]}"#);
    let joined = comparison.entry("rolx+features").unwrap();
    assert!(joined.holds_features && joined.rank == 1);
    assert!(joined.probes.iter().all(|probe| joined.input_features.contains(&probe.feature)));
    assert_eq!(comparison.winner().unwrap().name, "deepwalk");
}

#[test]
fn a_partial_embedding_changes_no_link_score_of_a_method() {
    let plan = r#"{"methods": ["prone", "rolx+prone"], "seeds": [0], "evaluations": {"probes": {}, "links": {}}}"#;
    let embeddings = vec![("partial".into(), table(&karate(), 30, 0))];
    let [whole, partial] =
        [karate(), Dataset { embeddings, ..karate() }].map(|it| compare(&it, plan));
    for name in ["prone", "rolx+prone", "degree"] {
        let [whole, partial] =
            [&whole, &partial].map(|it| it.entry(name).unwrap().mean(Metric::LinkAuc));
        assert!(whole.is_some() && whole == partial, "{name}");
    }
    let notices = &partial.entry("partial").unwrap().notices;
    assert!(notices[0].arguments().any(|argument| argument.parameter == Parameter::ExportSplit));
}

/// A graph with hubs, and labels for the nodes that `label` gives one.
fn labelled(label: impl Fn(u32, usize) -> Option<bool>) -> Dataset {
    let graph = preferential_attachment(400, 3, 0).unwrap();
    let known = graph.nodes().filter_map(|v| Some((v, label(v, graph.degree(v))?.to_string())));
    let (nodes, classes): (Vec<u32>, Vec<String>) = known.unzip();
    let labels = Some(Labels { nodes, ..Labels::from_classes("class", &classes) });
    Dataset { labels, ..Dataset::new("hubs", graph) }
}

const TASK: &str = r#""methods": ["refex", "prone"], "seeds": [0], "evaluations": {"task": {}}"#;

#[test]
fn a_rare_class_is_ranked_by_auc_beside_the_features() {
    let comparison = compare(&labelled(|_, degree| Some(degree > 14)), &format!("{{{TASK}}}"));
    assert_eq!(comparison.ranked_by, Metric::ClassAuc);
    let verdict = &comparison.verdicts[0];
    assert!(verdict.best[0] == "refex" && verdict.at_chance.is_none());
    let unbeaten = |name: &str| verdict.unbeaten_baselines.contains(&name.into());
    assert_eq!(["features", "degree", "random"].map(unbeaten), [true, true, false]);
}

#[test]
fn tuning_counts_the_labelled_nodes_that_it_tests_on() {
    let dataset = labelled(|node, degree| (node % 5 == 0).then_some(degree > 4));
    let tuning = compare(&dataset, &format!(r#"{{{TASK}, "tune": 0.3}}"#)).tuning.unwrap();
    assert_eq!(tuning.reserved_nodes, 20);
}

#[test]
fn the_test_labels_of_a_given_split_never_steer_tuning() {
    let part = |rest: u32| Vec::from_iter((0..400).filter(|node| node % 3 == rest));
    let node_split = Some(NodeSplit { train: part(0), validation: part(1), test: part(2) });
    let [honest, flipped] = [false, true].map(|flip| {
        let dataset = labelled(|node, degree| Some((degree > 4) != (flip && node % 3 == 2)));
        compare(
            &Dataset { node_split: node_split.clone(), ..dataset },
            &format!(r#"{{{TASK}, "tune": 0.3}}"#),
        )
    });
    let [honest_auc, flipped_auc] =
        [&honest, &flipped].map(|it| it.entry("degree").unwrap().score.mean);
    assert_eq!([honest_auc, flipped_auc], [1.0, 0.0]);
    let [honest, flipped] = [honest, flipped].map(|it| it.tuning.unwrap());
    assert_eq!(honest.reserved_nodes, 133);
    assert_eq!(honest, flipped);
}

#[test]
fn useless_labels_and_leaks_are_refused_before_any_job() {
    let executor = Counting::default();
    let runner = Runner { executor: &executor, ..Runner::default() };
    let refusal = |dataset| runner.compare(&dataset, &Plan::default()).unwrap_err().to_string();
    assert!(refusal(labelled(|_, _| Some(true))).contains("at least 2 classes"));

    let dataset = labelled(|node, _| Some(node % 2 == 0));
    let answers = vec![("answer".into(), (0..400).map(|node| f64::from(node % 2)).collect())];
    let table = NodeTable::from_columns(dataset.graph.ids().clone(), answers).unwrap();
    let leak = refusal(Dataset { embeddings: vec![("mine".into(), table)], ..dataset });
    assert!(leak.starts_with(r#"the column "answer" of the embedding "mine" is the label"#));
    assert_eq!(executor.0.load(Relaxed), 0);
}

#[test]
fn a_plan_that_says_whether_links_are_learned_is_followed() {
    for (learned, scorer) in [(true, "learned"), (false, "cosine")] {
        let plan = format!(
            r#"{{"methods": ["refex"], "evaluations": {{"links": {{"learned": {learned}}}}}}}"#
        );
        assert_eq!(compare(&karate(), &plan).winner().unwrap().scorer.unwrap().name(), scorer);
    }
}

/// Runs jobs here, and counts them.
#[derive(Default)]
struct Counting(AtomicUsize);

impl Executor for Counting {
    fn execute(
        &self,
        worker: &Worker,
        jobs: &[Job],
        done: &(dyn Fn(usize, Outcome) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        self.0.fetch_add(jobs.len(), Relaxed);
        Local.execute(worker, jobs, done)
    }
}

#[test]
fn a_finding_is_recalled_until_something_that_it_read_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, executor) = (Cache::open(folder.path(), None).unwrap(), Counting::default());
    let runner = Runner { cache, executor: &executor, ..Runner::default() };
    let jobs_run = |dataset: &Dataset, evaluation: &str| {
        let plan = format!(
            r#"{{"methods": ["prone"], "seeds": [0], "baselines": false, "evaluations": {{"{evaluation}": {{}}}}}}"#
        );
        runner.compare(dataset, &Plan::from_json(&plan).unwrap()).unwrap();
        executor.0.swap(0, Relaxed)
    };
    let classes = |of: usize| {
        Some(Labels::from_classes(
            "class",
            &Vec::from_iter((0..34).map(|it| (it % of).to_string())),
        ))
    };
    let first = Dataset {
        labels: classes(2),
        communities: classes(2),
        embeddings: vec![("mine".into(), table(&karate(), 34, 0))],
        ..karate()
    };
    let all = ["task", "cge", "psi"];
    assert_eq!(all.map(|it| jobs_run(&first, it)), [2, 2, 2]);
    let other_table = table(&karate(), 34, 1);
    for (changed, expected) in [
        (first.clone(), [0, 0, 0]),
        (Dataset { labels: classes(3), ..first.clone() }, [2, 0, 0]),
        (Dataset { communities: classes(3), ..first.clone() }, [0, 2, 0]),
        (Dataset { feature_table: Some(other_table.clone()), ..first.clone() }, [0, 0, 2]),
        (Dataset { embeddings: vec![("mine".into(), other_table)], ..first.clone() }, [1, 1, 1]),
    ] {
        assert_eq!(all.map(|it| jobs_run(&changed, it)), expected);
    }
}
