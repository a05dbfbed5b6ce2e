//! `compare` and `run`.

use std::process::Stdio;
use std::time::Duration;

use crate::{Desk, entry, figure, items};

#[test]
fn compare_ranks_every_method_and_is_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let out = format!("out{threads}");
        desk.text(&format!(
            "compare F/les-miserables.csv --links --seeds 1 --threads {threads} -o {out}"
        ));
        assert!(desk.read(&format!("{out}/report.html")).contains("<table"));
        let files =
            (desk.files(&format!("{out}/embeddings")), desk.read(&format!("{out}/features.csv")));
        (desk.untimed(&format!("{out}/results.json")), files)
    });
    assert!(one == two && one == seven);

    let comparison = &one.0["comparisons"][0];
    assert_eq!(comparison["ranked_by"], "role_score");
    assert!(items(&comparison["failures"]).is_empty() && items(&comparison["left_out"]).is_empty());
    let rank = |name| figure(&entry(comparison, name)["rank"]);
    assert!(rank("refex") < rank("deepwalk") && rank("prone") < rank("random"));
    assert!(
        items(&comparison["ranking"])
            .iter()
            .all(|entry| (0.0..=1.0).contains(&figure(&entry["psi"])))
    );
    let questions =
        Vec::from_iter(items(&comparison["verdicts"]).iter().map(|verdict| &verdict["metric"]));
    assert_eq!(questions, ["role_score", "community_score", "recall_at_10"]);

    desk.text("report out1/results.json -o again");
    assert_eq!(desk.read("again/report.html"), desk.read("out1/report.html"));
}

#[test]
fn labels_or_a_flag_choose_the_ranking() {
    let desk = Desk::new();
    let line = "compare F/karate.csv --methods deepwalk,refex --labels F/karate-clubs.csv";
    let by_task = desk.json(line);
    assert!(by_task["ranked_by"] == "auc" && by_task["ranking"][0]["name"] == "deepwalk");
    assert!(figure(&by_task["ranking"][0]["accuracy"]) > 0.8);
    let by_psi = desk.json(&format!("{line} --rank-by psi"));
    assert!(items(&by_psi["ranking"]).is_sorted_by(|a, b| figure(&a["psi"]) <= figure(&b["psi"])));
    desk.refuses(&format!("{line} --rank-by link_auc"), 1, &["link_auc", "accuracy"]);
}

#[test]
fn tuning_ends_with_the_command_that_makes_its_winner() {
    let desk = Desk::new();
    desk.text("generate roles --copies 4 -o g.csv --labels roles.csv");
    let text = desk.text(
        "compare g.csv --labels roles.csv --methods deepwalk,refex,lsme --tune --seed 3 -o out",
    );
    let command = text.lines().last().unwrap();
    desk.text(&command[command.find("nodelens embed").unwrap() + "nodelens".len()..]);
    let made = desk.read("embedding.csv").into_bytes();
    let tuning = &desk.untimed("out/results.json")["comparisons"][0]["tuning"];
    let winner = tuning["winner"].as_str().unwrap();
    assert!(text.contains(&format!(", or make {winner}:")), "{text}");
    assert!(desk.files("out/embeddings")[&(winner.replace(':', "_") + ".csv")] == made);
    assert_eq!(tuning["reserved_nodes"], 38);
    assert!(items(&tuning["rounds"][1]).len() > 3);
}

#[test]
fn the_printed_command_works_for_a_file_that_is_named_like_a_flag() {
    let desk = Desk::new();
    desk.text("generate tree --nodes 40 -o ./-x.csv");
    let text = desk.text("compare --methods refex -- -x.csv");
    desk.text(text.lines().last().unwrap().strip_prefix("nodelens").unwrap());
    assert_eq!(desk.read("embedding.csv").lines().count(), 41);
}

#[test]
fn one_failed_method_is_reported_and_the_others_finish() {
    let desk = Desk::new();
    desk.text("generate tree --nodes 40 -o tree.txt");
    desk.write(
        "plan.json",
        r#"{"graphs": [{"path": "tree.txt"}], "methods": ["deepwalk", "given"], "seeds": [0]}"#,
    );
    assert_eq!(desk.run("run plan.json").status.code(), Some(1));
    let comparison = &desk.untimed("out/results.json")["comparisons"][0];
    assert_eq!(comparison["failures"][0]["name"], "given");
    assert_eq!(entry(comparison, "deepwalk")["dimension"], 8);
}

const PLAN: &str = r#"{
    "graphs": [{"path": "g.csv", "labels": {"path": "roles.csv"}}],
    "methods": ["rolx", {"method": "node2vec", "grid": {"q": [0.5, 1, 4]}}],
    "dimensions": [4, 8],
    "seeds": [0, 1],
    "evaluations": {"probes": {"repeats": 2}, "task": {"repeats": 2}}
}"#;

fn desk_with_plan() -> Desk {
    let desk = Desk::new();
    desk.text("generate roles --copies 6 -o g.csv --labels roles.csv");
    desk.write("plan.json", PLAN);
    desk
}

#[test]
fn a_seed_of_0_replaces_that_of_the_plan() {
    let desk = Desk::new();
    desk.text("generate tree --nodes 40 -o tree.txt");
    desk.write(
        "plan.json",
        r#"{"graphs": [{"path": "tree.txt"}], "methods": ["refex"], "seed": 5}"#,
    );
    for (flags, seed) in [("", 5), ("--seed 0", 0)] {
        desk.text(&format!("run plan.json {flags}"));
        assert_eq!(desk.untimed("out/results.json")["plan"]["seed"], seed);
    }
}

#[test]
fn a_cached_concatenation_has_the_rows_that_its_parts_share() {
    let desk = Desk::new();
    let some = Vec::from_iter((0..30).map(|node| format!("{node},{}\n", node * node % 7)));
    desk.write("some.csv", &format!("id,x\n{}", some.concat()));
    desk.text("generate tree --nodes 40 -o tree.txt");
    for (flags, rows) in [("", 40), ("--embedding some.csv --allow-missing", 30)] {
        desk.text(&format!(
            "compare tree.txt --methods rolx+prone,rolx+features --cache cache -o out {flags}"
        ));
        let lines = |name| desk.read(&format!("out/embeddings/{name}.csv")).lines().count();
        assert_eq!([lines("rolx+prone"), lines("rolx+features")], [41, 1 + rows]);
    }
}

#[test]
fn a_killed_run_resumes_and_damaged_entries_are_computed_again() {
    let desk = desk_with_plan();
    desk.text("run plan.json -o whole");
    let entries = desk.files("whole/cache").len();

    let mut run = desk
        .command("run plan.json -o broken --threads 1")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while std::fs::read_dir(desk.path("broken/cache")).map_or(0, Iterator::count) < entries / 3 {
        std::thread::sleep(Duration::from_millis(1));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    for (number, (name, mut bytes)) in desk.files("broken/cache").into_iter().enumerate().step_by(3)
    {
        let middle = bytes.len() / 2;
        match bytes.get_mut(middle) {
            Some(byte) if number % 2 == 0 => *byte ^= 1,
            _ => bytes.truncate(middle),
        }
        std::fs::write(desk.path("broken/cache").join(name), bytes).unwrap();
    }
    desk.text("run plan.json -o broken");
    assert_eq!(desk.untimed("broken/results.json"), desk.untimed("whole/results.json"));
}

#[test]
fn an_edited_plan_computes_only_what_changed() {
    let desk = desk_with_plan();
    let first = desk.json("run plan.json");
    let before = desk.files("out/cache");
    desk.write(
        "plan.json",
        &PLAN.replace(r#""task": {"repeats": 2}"#, r#""task": {"repeats": 3}"#),
    );
    let second = desk.json("run plan.json");

    // Entries hold their timings, so one that was computed again would differ.
    let after = desk.files("out/cache");
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
    let jobs = 2 * items(&first["comparisons"][0]["ranking"]).len();
    assert_eq!(after.len() - before.len(), jobs);
    assert_eq!(
        items(&entry(&second["comparisons"][0], "rolx@4")["metrics"]["accuracy"]["values"]).len(),
        6
    );
}

#[test]
fn a_faulty_plan_is_refused_with_its_place() {
    let desk = desk_with_plan();
    for (from, to, facts) in [
        ("\"dimensions\"", "\"dims\"", &["plan.json", "dims", "line 4"][..]),
        ("\"q\"", "\"speed\"", &["plan.json", "speed"]),
        ("[4, 8]", "[0]", &["dimension"]),
        ("g.csv", "lost.csv", &["lost.csv"]),
        ("{\n", "{\"format_version\": 9, \"new\": 1,\n", &["format 9", "upgrade"]),
    ] {
        desk.write("plan.json", &PLAN.replacen(from, to, 1));
        desk.refuses("run plan.json", 1, facts);
    }
}

#[test]
#[ignore = "needs NODELENS_DATA"]
fn structural_methods_rank_first_on_bitcoin_otc() {
    let result = Desk::new().json(
        "compare D/bitcoin-otc/soc-sign-bitcoinotc.csv.gz --methods deepwalk,node2vec,refex,rolx",
    );
    let rank = |name| figure(&entry(&result, name)["rank"]);
    assert!(rank("rolx").max(rank("refex")) < rank("deepwalk").min(rank("node2vec")));
}

#[test]
fn a_rare_class_is_ranked_by_auc() {
    let found = Desk::new().json(
        "compare F/exports/imbalance.edges.csv --labels F/exports/imbalance.labels.csv \
         --methods refex,prone --seeds 1",
    );
    let verdict = &found["verdicts"][0];
    assert!(verdict["metric"] == "auc" && figure(&verdict["score"]["mean"]) > 0.93);
    assert!(!items(&verdict["unbeaten_baselines"]).contains(&"random".into()));
}

#[test]
fn links_of_random_graphs_come_out_at_chance() {
    for graph in ["reciprocal.csv --directed", "bipartite-links.csv", "components.csv"] {
        let line = format!("evaluate links F/exports/{graph} --methods prone,refex --seeds 2");
        assert_eq!(
            Desk::new().json(&line)["verdicts"][0]["at_chance"],
            "link_auc_matched",
            "{graph}"
        );
    }
}

#[test]
fn link_prediction_sees_no_attribute_of_a_held_out_edge() {
    let desk = Desk::new();
    desk.text("generate power-law --nodes 200 --edges 1500 -o g.csv");
    desk.text("evaluate links g.csv --export-split split");
    let held_out = desk.read("split/test-edges.csv");
    let scores = ["1", "99"].map(|secret| {
        let rated = |(at, edge): (usize, &str)| match at {
            0 => format!("{edge},stars\n"),
            _ if held_out.lines().any(|it| it == edge) => format!("{edge},{secret}\n"),
            _ => format!("{edge},{}\n", at % 5),
        };
        desk.write(
            "rated.csv",
            &String::from_iter(desk.read("g.csv").lines().enumerate().map(rated)),
        );
        let line = "evaluate links rated.csv --edge-attributes stars --split split --methods hops";
        entry(&desk.json(line), "hops")["metrics"].clone()
    });
    assert_eq!(scores[0], scores[1]);
}
