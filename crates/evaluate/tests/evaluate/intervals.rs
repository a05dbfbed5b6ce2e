use nodelens_evaluate::intervals::{Jackknife, Repeated, SHARE, TestSets};
use nodelens_evaluate::tasks::{TaskMetrics, TaskParams};
use nodelens_evaluate::{Scope, baselines};
use nodelens_graph_core::{Labels, Monitor, NodeIds};

use crate::{assert_near, noise};

const ANY: std::ops::RangeInclusive<f64> = f64::MIN..=f64::MAX;

fn mean(values: impl IntoIterator<Item = f64>, bounds: std::ops::RangeInclusive<f64>) -> Repeated {
    let values = Vec::from_iter((0..).zip(values));
    let test_sets = TestSets::fixed(values.len());
    Repeated::of_splits(&[Jackknife::mean_of(values)], test_sets, bounds)
}

#[test]
fn the_error_of_a_mean_is_the_textbook_one() {
    // Uniform noise from −1 to 1 has a variance of a third.
    let variance = |seed| mean(noise(500, 1, seed), ANY).above(0.0, ANY).standard_error.powi(2);
    assert_near((0..200).map(variance).sum::<f64>() / 200.0 * 500.0, 1.0 / 3.0, 0.02);
}

#[test]
fn a_perfect_score_on_few_nodes_is_not_certain() {
    // Wilson's lower end for n of n is n / (n + t²), and t is 2.262 at nine degrees of freedom.
    let found = mean([1.0; 10], SHARE).estimate;
    assert_near(found.low, 10.0 / (10.0 + 2.262 * 2.262), 1e-3);
    assert_eq!(found.high, 1.0);
}

#[test]
fn testing_the_same_nodes_again_narrows_nothing() {
    let once = mean(noise(300, 1, 0), ANY);
    let often = Repeated::pooled(vec![once.clone(); 10], ANY).unwrap();
    assert_near(often.estimate.high, once.estimate.high, 1e-12);
}

#[test]
fn seeds_that_disagree_widen_the_interval() {
    let seeds = [0.0, 1.0, 2.0].map(|level| mean(noise(9000, 1, 0) + level, ANY));
    let error = Repeated::pooled(seeds, ANY).unwrap().above(0.0, ANY).standard_error;
    assert_near(error, 1.0 / 3f64.sqrt(), 1e-9);
}

#[test]
fn the_auc_of_coin_flips_covers_a_half() {
    let (ids, reserved) = (NodeIds::numbered(120), Vec::from_iter(0..30));
    for scope in [Scope::All, Scope::Reserved(&reserved)] {
        let covers = |&run: &u64| {
            let flips = noise(120, 1, run).into_iter().map(|flip| (flip > 0.0).to_string());
            let labels = Labels::from_classes("coin", &Vec::from_iter(flips));
            let table = baselines::random(&ids, 6, run);
            let scores = TaskParams::default().score(&table, &labels, scope, &Monitor::default());
            let TaskMetrics::Classification { auc, .. } = scores.unwrap().metrics else { panic!() };
            (auc.estimate.low..=auc.estimate.high).contains(&0.5)
        };
        let covered = (0..400).filter(covers).count();
        assert!((368..=392).contains(&covered), "{covered} of 400");
    }
}
