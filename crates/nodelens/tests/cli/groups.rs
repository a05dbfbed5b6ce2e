//! `groups`, `--names`, and the groups that other commands give.

use super::{Desk, figure, items};

/// A desk with a table of the karate club's members, who are called "Member 0" and so on.
fn with_members() -> Desk {
    let (desk, row) = (Desk::new(), |id| format!("{id},Member {id},{}\n", id * 7 % 10));
    desk.write("members.csv", &format!("id,title,age\n{}", String::from_iter((0..34).map(row))));
    desk
}

#[test]
fn the_file_agrees_with_the_description() {
    let desk = Desk::new();
    let answer = desk.json("groups F/karate.csv --labels F/karate-clubs.csv -o groups.csv");
    // The best division of the karate club is known: Brandes et al. 2008.
    assert!((figure(&answer["modularity"]) - 0.4198).abs() < 1e-4);
    let file = desk.read("groups.csv");
    assert!(file.starts_with("id,community,role,unusual,reason\n"), "{file}");
    let rows_with = |column: usize, value: &str| {
        file.lines().filter(|row| row.split(',').nth(column) == Some(value)).count()
    };
    for community in items(&answer["communities"]) {
        assert_eq!(community["size"], rows_with(1, &community["number"].to_string()));
    }
    for role in items(&answer["roles"]) {
        assert_eq!(role["size"], rows_with(2, role["name"].as_str().unwrap()));
    }

    let text = desk.text("groups F/karate.csv --labels F/karate-clubs.csv");
    assert!(text.contains("into 4 communities") && text.contains("club: 100% Mr. Hi"), "{text}");
    assert_eq!(desk.text("groups F/karate.csv -o -"), file);
    desk.refuses("groups F/karate.csv --roles 0", 2, &["from 1 to 32"]);
    desk.refuses("groups F/karate.csv --resolution 0", 2, &["positive"]);
}

#[test]
fn a_graph_without_communities_is_called_so() {
    let desk = Desk::new();
    desk.write(
        "ring.csv",
        &String::from_iter((0..60).map(|at| format!("{at},{}\n", (at + 1) % 60))),
    );
    let text = desk.text("groups ring.csv");
    assert!(text.contains("no more community structure") && !text.contains("central"), "{text}");
}

#[test]
fn names_stand_beside_ids_in_every_job() {
    let (desk, named) = (with_members(), "F/karate.csv --attributes members.csv --names title");
    assert!(desk.text(&format!("groups {named}")).contains("Member 33 (33)"));
    assert!(desk.text(&format!("groups {named} -o -")).contains("\n33,Member 33,"));

    let links = desk.text(&format!("recommend {named} --node 11 -k 1"));
    assert!(links.starts_with("source,target,source_name,target_name,rank,"), "{links}");
    assert!(links.contains("1 common neighbour: Member 0 (0)"), "{links}");
    let peers = desk.text(&format!("similar {named} --node 14 -k 1"));
    assert!(peers.starts_with("id,similar,name,similar_name,rank,"), "{peers}");

    let known = desk.text("groups F/karate.csv -o -");
    let known =
        known.lines().take(30).map(|row| Vec::from_iter(row.split(',').take(2)).join(",") + "\n");
    desk.write("known.csv", &String::from_iter(known));
    let labels = "--labels known.csv --label-kind classes";
    desk.text(&format!("predict {named} {labels} --report page.html -o p.csv"));
    assert!(desk.read("p.csv").starts_with("id,name,prediction,"));
    assert!(desk.read("page.html").contains("Member 33 (33)"));
}

#[test]
fn names_are_no_input_to_embeddings() {
    let desk = Desk::new();
    let rows = String::from_iter((0..34).map(|id| format!("{id},{}\n", ["Ada", "Bo"][id % 2])));
    desk.write("names.csv", &format!("id,title\n{rows}"));
    let embed = |flags: &str| desk.text(&format!("embed F/karate.csv {flags} -o -"));
    assert_eq!(embed("--attributes names.csv --names title"), embed(""));
    assert_ne!(embed("--attributes names.csv"), embed(""));
}

#[test]
fn a_column_of_names_must_exist() {
    let desk = with_members();
    desk.refuses("groups F/karate.csv --names title", 1, &["--names title", "--attributes"]);
    let line = "groups F/karate.csv --attributes members.csv --names city";
    desk.refuses(line, 1, &["--names city", "title"]);
    desk.write("cities.csv", "id,city\n33,Lima\n");
    assert!(desk.text(&format!("{line} --attributes cities.csv")).contains("Lima (33)"));
}

#[test]
fn names_stay_text() {
    let desk = Desk::new();
    desk.write("names.csv", "id,title\n33,<img src=x>\u{1b}[2J\n");
    let text =
        desk.text("groups F/karate.csv --attributes names.csv --names title --report g.html");
    assert!(text.contains("<img src=x>") && !text.contains('\u{1b}'));
    let page = desk.read("g.html");
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img"));
}

#[test]
fn a_comparison_holds_the_same_groups_with_or_without_its_cache() {
    let (desk, named) = (with_members(), "F/karate.csv --attributes members.csv --names title");
    let alone = desk.json(&format!("groups {named}"));
    for _ in 0..2 {
        let compared = desk.json(&format!("compare {named} --methods refex --cache cache -o out"));
        for key in ["modularity", "communities", "roles", "unusual"] {
            assert_eq!(compared["groups"][key], alone[key]);
        }
        assert!(desk.read("out/report.html").contains("Member 33 (33)"));
    }
}

#[test]
fn clustering_writes_its_assignments() {
    let desk = Desk::new();
    let rows = (0..34).map(|id| format!("{id},{},{}\n", if id < 10 { 50 } else { 0 }, id % 2));
    desk.write("mine.csv", &format!("id,x,y\n{}", String::from_iter(rows)));
    desk.text("evaluate cluster F/karate.csv mine.csv --no-baselines -o out");
    let expected = (0..34).map(|id| format!("{id},{}\n", if id < 10 { 2 } else { 1 }));
    assert_eq!(desk.read("out/clusters.csv"), format!("id,mine\n{}", String::from_iter(expected)));
}
