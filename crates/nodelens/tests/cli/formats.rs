//! Files that a released nodelens stored must keep opening. Never write these fixtures again.

use crate::Desk;

#[test]
fn a_version_1_plan_runs() {
    let results = Desk::new().json("run F/formats/plan-1.json");
    assert_eq!(results["comparisons"][0]["ranked_by"], "auc");
}

#[test]
fn version_1_results_are_drawn() {
    let desk = Desk::new();
    desk.text("report F/formats/results-1.json -o out");
    assert!(desk.read("out/report.html").contains("mo-rolx"));
}

#[test]
fn version_1_models_give_the_vectors_that_they_gave_then() {
    let desk = Desk::new();
    let numbers = |text: &str| {
        Vec::from_iter(text.split([',', '\n']).filter_map(|cell| cell.parse::<f64>().ok()))
    };
    for method in ["deepwalk", "line", "struc2vec", "role2vec", "refex", "mo-rolx"] {
        let now = numbers(
            &desk.text(&format!("apply F/formats/model-1-{method}.json F/inputs/tree.txt")),
        );
        let then =
            format!("{}/../../fixtures/formats/model-1-{method}.csv", env!("CARGO_MANIFEST_DIR"));
        let then = numbers(&std::fs::read_to_string(then).unwrap());
        assert_eq!(now.len(), then.len(), "{method}");
        assert!(now.iter().zip(then).all(|(now, then)| (now - then).abs() < 1e-5), "{method}");
    }
}

#[test]
fn a_version_2_model_gives_the_vectors_that_it_was_saved_with() {
    let now = Desk::new().text("apply F/formats/model-2-deepwalk.model F/inputs/tree.txt");
    assert_eq!(now, include_str!("../../../../fixtures/formats/model-2-deepwalk.csv"));
}
