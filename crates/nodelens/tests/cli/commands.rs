//! The commands that do one thing each.

use crate::{Desk, entry, figure, items};

#[test]
fn info_features_and_motifs_give_the_karate_clubs_published_figures() {
    let desk = Desk::new();
    let info = desk.json("info F/karate.csv");
    assert_eq!(
        ["nodes", "edges", "components", "max_degree"].map(|key| figure(&info[key])),
        [34.0, 78.0, 1.0, 17.0]
    );
    assert!(["read", "compute", "write"].iter().all(|part| figure(&info["seconds"][part]) >= 0.0));

    let features = desk.text("features F/karate.csv --features coreness,clustering");
    assert!(features.starts_with("id,coreness,clustering\n0,4,0.15\n"), "{features}");

    assert_eq!(desk.json("motifs F/karate.csv --nodes nodes.csv --edges edges.csv")["total"], 45);
    assert!(desk.read("nodes.csv").starts_with("id,count\n0,18\n"));
    assert!(desk.read("edges.csv").starts_with("source,target,count,weight\n0,1,7,3.33333"));
    let profile = desk.json("motifs F/karate.csv --motif clique5 --significance");
    assert_eq!((figure(&profile["total"]), items(&profile["profile"]["motifs"]).len()), (2.0, 8));
}

#[test]
fn every_table_format_reads_back_as_the_same_embedding() {
    let desk = Desk::new();
    let scores = ["csv", "tsv", "emb", "npy", "json"].map(|format| {
        desk.text(&format!(
            "embed F/les-miserables.csv --method mo-node2vec --dim 4 --set walks=2 -o e.{format}"
        ));
        desk.json(&format!("score F/les-miserables.csv e.{format} --features degree"))["scores"]
            .take()
    });
    assert!(scores.iter().all(|score| *score == scores[0]));
    for key in
        ["embedding", "feature", "psi", "psi_before", "weights", "psi_held_out", "psi_chance"]
    {
        assert!(!scores[0][0][key].is_null(), "{key}");
    }
}

#[test]
fn a_feature_table_is_scored_alone_unless_features_are_named() {
    let desk = Desk::new();
    desk.text("features F/karate.csv --features pagerank -o rank.csv");
    let score = |more: &str| {
        desk.json(&format!("score F/karate.csv rank.csv --feature-table rank.csv {more}"))["scores"]
            .take()
    };
    assert_eq!(items(&score("")).len(), 1);
    assert!(figure(&score("")[0]["psi"]) < 1e-6);
    assert_eq!(items(&score("--features degree,pagerank")).len(), 2);
    assert_eq!(score("--features degree --joint")[0]["feature"], "pagerank+degree");
}

#[test]
fn walks_follow_edges() {
    let desk = Desk::new();
    desk.text("generate ring --nodes 9 -o ring.txt");
    let walks = desk.text("walks ring.txt --set walks=2,length=6,q=0.5");
    assert_eq!(walks.lines().count(), 18);
    for walk in walks.lines() {
        let nodes = Vec::from_iter(walk.split(' ').map(|id| id.parse::<i32>().unwrap()));
        assert!(
            nodes.len() == 6
                && nodes.windows(2).all(|step| [1, 8].contains(&(step[0] - step[1]).abs()))
        );
    }
}

#[test]
fn a_model_keeps_old_vectors_and_embeds_new_nodes() {
    let desk = Desk::new();
    let old = desk.text("embed F/karate.csv --method deepwalk --dim 4 --save-model club.model");
    let club = desk.text("motifs F/karate.csv --edges -");
    desk.write("grown.csv", &(club.replacen("count,weight", "a,b", 1) + "0,newcomer,0,1\n"));
    let new = desk.text("apply club.model grown.csv");
    assert!(new.strip_prefix(&old).unwrap().starts_with("newcomer,"));

    desk.write("newer.json", r#"{"format_version":3}"#);
    desk.refuses("apply newer.json grown.csv", 1, &["newer.json", "newer nodelens"]);
}

#[test]
fn tasks_tell_a_fitting_method_from_noise() {
    let desk = Desk::new();
    desk.text("generate power-law --nodes 300 --edges 3000 --communities 3 --inside 0.9 -o g.csv --labels c.csv");
    desk.text("features g.csv --features coreness -o core.csv");
    for (task, metric) in [
        ("classify g.csv --labels c.csv --methods spectral", "accuracy"),
        ("classify g.csv --labels c.csv --methods spectral+refex --model trees", "accuracy"),
        ("regress g.csv --labels core.csv --methods refex", "r2"),
        ("cluster g.csv --labels c.csv --methods spectral --dim 2", "nmi"),
        ("links g.csv --methods spectral --learned", "recall_at_10"),
        ("communities g.csv --methods spectral", "community_score"),
        ("probes g.csv --methods refex", "role_score"),
    ] {
        let result = desk.json(&format!("evaluate {task}"));
        assert_eq!(result["ranked_by"], metric);
        let best =
            items(&result["ranking"]).iter().find(|entry| entry["kind"] != "baseline").unwrap();
        let noise = &entry(&result, "random")["score"];
        assert!(figure(&best["score"]["low"]) > figure(&noise["high"]), "{task}");
    }
    assert_eq!(
        desk.json("evaluate cge g.csv --methods spectral --communities c.csv")["ranking"][0]["name"],
        "spectral"
    );
}

#[test]
fn an_exported_split_scores_an_outside_embedding_as_an_inside_one() {
    let desk = Desk::new();
    let inside =
        desk.json("evaluate links F/les-miserables.csv --methods mo-deepwalk --dim 8 --seeds 1");
    desk.text("evaluate links F/les-miserables.csv --export-split split");
    desk.text("embed split/train.csv --method mo-deepwalk --dim 8 -o mine.csv");
    let outside = desk.json("evaluate links F/les-miserables.csv mine.csv --split split");
    assert_eq!(entry(&outside, "mine")["metrics"], entry(&inside, "mo-deepwalk")["metrics"]);
    assert_eq!(entry(&outside, "adamic-adar")["score"], entry(&inside, "adamic-adar")["score"]);
    desk.refuses(
        "evaluate links F/les-miserables.csv mine.csv",
        1,
        &["held-out", "--export-split"],
    );
}

#[test]
fn changing_held_out_edges_cannot_change_a_training_embedding() {
    let desk = Desk::new();
    let club = nodelens::graph::generators::karate_club();
    let early =
        String::from_iter(club.edges().map(|edge| format!("{},{},1\n", edge.source, edge.target)));
    // Two futures of one graph. In the first, new edges close triangles; in the second, few do.
    let hub = club.neighbors(0);
    let near = hub.iter().flat_map(|&u| hub.iter().map(move |&v| (u, v)));
    let far = hub.iter().flat_map(|&u| (22..31).map(move |v| (u, v)));
    for (name, pairs) in [("near", Vec::from_iter(near)), ("far", Vec::from_iter(far))] {
        let new = pairs.into_iter().filter(|&(u, v)| u < v && !club.has_edge(u, v)).take(22);
        let late =
            String::from_iter(new.zip(2..).map(|((u, v), time)| format!("{u},{v},{time}\n")));
        desk.write(&format!("{name}.csv"), &format!("source,target,time\n{early}{late}"));
        desk.text(&format!("evaluate links {name}.csv --time time --test 0.15 --validation 0.07 --export-split {name}"));
    }
    assert_eq!(desk.read("near/train.csv"), desk.read("far/train.csv"));
    assert_ne!(desk.read("near/test-edges.csv"), desk.read("far/test-edges.csv"));

    // On the same pairs, the scores can differ only if the vectors do.
    let line = "--methods mo-node2vec,mo-rolx,mo-prone:motif=auto --split near";
    let [near, far] =
        ["near", "far"].map(|graph| desk.json(&format!("evaluate links {graph}.csv {line}")));
    for own in items(&near["ranking"]) {
        assert_eq!(own["metrics"], entry(&far, own["name"].as_str().unwrap())["metrics"]);
    }
}

#[test]
fn help_and_completions_cover_every_command() {
    let desk = Desk::new();
    let script = desk.text("completions bash");
    for command in [
        "compare", "embed", "score", "apply", "run", "report", "info", "features", "motifs",
        "walks", "generate", "methods",
    ] {
        assert!(desk.text(&format!("{command} --help")).contains("Example"), "{command}");
        assert!(script.contains(command));
    }
    assert!(desk.text("methods mo-node2vec").contains("motif=triangle"));
    let methods = desk.json("methods");
    assert!(items(&methods["methods"]).iter().any(|method| method["name"] == "mo-graphwave"));
}
