//! `predict`, and `apply` with a predictor.

use crate::{Desk, figure, items};

const KARATE: &str = "predict F/karate.csv --labels F/karate-clubs.csv";

/// Each row's cells, by the row's id.
fn row<'a>(table: &'a str, id: &str) -> Vec<&'a str> {
    table.lines().map(|line| Vec::from_iter(line.split(','))).find(|cells| cells[0] == id).unwrap()
}

#[test]
fn every_node_gets_a_row_and_the_estimate_has_baselines() {
    let desk = Desk::new();
    let found = desk.json(&format!("{KARATE} -o out.csv --report page.html"));
    let estimate = &found["estimate"];
    assert_eq!(estimate["metric"], "auc");
    assert!(
        figure(&estimate["low"]) <= figure(&estimate["mean"]) && figure(&estimate["mean"]) > 0.9
    );
    assert_eq!(figure(&items(&found["baselines"])[0]["mean"]), 0.5);
    let table = desk.read("out.csv");
    assert_eq!(table.lines().count(), 35);
    assert!(
        table.starts_with("id,prediction,p_") && table.lines().next().unwrap().ends_with(",reason")
    );
    assert_eq!(row(&table, "0")[1], row(&table, "0")[4]);
    assert!(desk.read("page.html").contains("Calibration"));
    assert_eq!(desk.text(&format!("{KARATE} --threads 1")), table);
}

#[test]
fn a_saved_predictor_labels_a_new_node() {
    let desk = Desk::new();
    desk.text(&format!("{KARATE} -o out.csv --save-model clubs.model"));
    desk.write(
        "grown.csv",
        &(include_str!("../../../../fixtures/karate.csv").to_owned() + "new,32\nnew,33\n"),
    );
    let grown = desk.text("apply clubs.model grown.csv");
    assert_eq!(row(&grown, "new")[1], row(&grown, "33")[4]);

    desk.refuses("apply clubs.model grown.csv --directed", 1, &["directed"]);
    desk.refuses("apply clubs.model F/les-miserables.csv", 1, &["cannot be used"]);
    desk.refuses("apply clubs.model grown.csv --report clubs.model", 1, &["clubs.model"]);
    desk.refuses("apply F/formats/model-1-refex.json grown.csv --report a.html", 2, &["predict"]);
    desk.refuses("predict grown.csv", 2, &["--labels"]);
    // MessagePack for {"format_version": 99}.
    let newer = b"nodelens predictor\n\x81\xaeformat_version\x63";
    std::fs::write(desk.path("newer.model"), newer).unwrap();
    desk.refuses("apply newer.model grown.csv", 1, &["newer.model", "upgrade"]);
}

#[test]
fn class_names_stay_text_in_the_page() {
    let desk = Desk::new();
    let labels =
        (0..30).map(|node| format!("{node},{}\n", if node < 14 { "<script>" } else { "b" }));
    desk.write("known.csv", &format!("id,<b>kind\n{}", String::from_iter(labels)));
    desk.text("predict F/karate.csv --labels known.csv -o out.parquet --report page.html");
    let page = desk.read("page.html");
    assert!(
        page.contains("&lt;script&gt;") && !page.contains("<script>") && !page.contains("<b>kind")
    );
}

#[test]
fn a_version_1_predictor_gives_the_probabilities_that_it_gave_then() {
    let now = Desk::new().text("apply F/formats/predictor-1.model F/karate.csv");
    let then = include_str!("../../../../fixtures/formats/predictor-1.csv");
    for id in (0..34).map(|node| node.to_string()) {
        let [now, then] = [&now[..], then].map(|table| row(table, &id)[2].parse::<f64>().unwrap());
        assert!((now - then).abs() < 1e-3, "{id}");
    }
}
