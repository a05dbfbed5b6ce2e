//! `recommend` and `similar`.

use super::{Desk, figure, items};

#[test]
fn links_come_with_reasons_and_an_estimate() {
    let desk = Desk::new();
    let answer = desk.json("recommend F/les-miserables.csv -k 3 -o links.csv");
    let estimate = &answer["estimate"];
    assert_eq!(estimate["metric"], "recall_at_3");
    assert!(["low", "mean", "high"].map(|key| figure(&estimate[key])).is_sorted());
    assert_eq!(items(&answer["baselines"]).len(), 5);
    let all = desk.read("links.csv");
    assert!(all.starts_with("source,target,rank,score,reason\n") && all.contains("among them"));
    assert_eq!(all.lines().count(), 1 + 77 * 3);

    desk.write("some.txt", "\u{feff}id\r\n\"Valjean\"\r\n\r\nValjean \r\n");
    let some = desk.text("recommend F/les-miserables.csv -k 3 --for some.txt");
    assert!(some.lines().skip(1).eq(all.lines().filter(|line| line.starts_with("Valjean,"))));
}

#[test]
fn two_sides_keep_their_own_ids() {
    let desk = Desk::new();
    desk.write("seen.csv", "user,film\n1,1\n1,2\n2,1\n2,2\n2,3\n");
    let links = desk.text("recommend seen.csv --two-sided --node 1");
    assert!(links.lines().count() == 2 && links.contains("\n1,3,1,"), "{links}");
    let users = desk.text("recommend seen.csv --two-sided --node film:3");
    assert!(users.lines().count() == 2 && users.contains("\n3,1,1,"), "{users}");
    desk.refuses("recommend seen.csv --two-sided --node 1 --node film:3", 2, &["one side"]);
}

#[test]
fn pairs_are_scored_in_their_order() {
    let desk = Desk::new();
    desk.write("edges.csv", "source,target\na,b\nb,c\nc,d\n");
    desk.write("pairs.csv", "source,target\nc,a\na,b\n");
    let scored = desk.text("recommend edges.csv --pairs pairs.csv");
    assert!(scored.starts_with("source,target,score,reason\nc,a,"), "{scored}");
    assert!(scored.contains("1 common neighbour: b") && scored.contains("\na,b,,"), "{scored}");
}

#[test]
fn similar_nodes_go_by_the_cosine() {
    let desk = Desk::new();
    desk.write("edges.csv", "source,target\na,b\nb,c\nc,d\n");
    desk.write("mine.csv", "id,x,y\na,1,0\nb,0,2\nc,3,4\nd,0,0\n");
    let found = desk.text("similar edges.csv --embedding mine.csv -k 1");
    assert_eq!(found, "id,similar,rank,similarity\na,c,1,0.6\nb,c,1,0.8\nc,b,1,0.8\n");
    assert_eq!(desk.json("similar edges.csv --embedding mine.csv -o peers.parquet")["exact"], true);
    desk.refuses("similar edges.csv --embedding mine.csv --by role", 2, &["role-1"]);
    assert!(desk.text("similar edges.csv --by role --node a -k 1").contains("\na,d,1,"));
}

#[test]
fn mistakes_are_named() {
    let desk = Desk::new();
    desk.write("some.txt", "Valjean\nNobody\n");
    let run = "recommend F/les-miserables.csv";
    desk.refuses(&format!("{run} --for some.txt"), 1, &["some.txt", "2", "Nobody"]);
    desk.refuses(&format!("{run} --for some.txt -o some.txt"), 1, &["overwrite"]);
    desk.refuses(&format!("{run} -k 0"), 2, &["from 1 to"]);
    desk.refuses("similar F/les-miserables.csv --node Nobody", 2, &["not a node"]);
}
