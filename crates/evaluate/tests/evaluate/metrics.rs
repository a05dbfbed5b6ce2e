//! Every expected value here is scikit-learn's, on the same arrays.

use nodelens_evaluate::cluster::silhouette;
use nodelens_evaluate::intervals::Jackknife;
use nodelens_evaluate::metrics::{
    Agreement, Case, ClassMetrics, Confusion, NumberMetrics, OrderMetrics,
};
use nodelens_graph_core::Monitor;

use crate::{assert_near, table};

#[track_caller]
fn assert_agree<const N: usize>(found: [Jackknife; N], expected: [f64; N]) {
    for (found, expected) in found.into_iter().zip(expected) {
        assert_near(found.value, expected, 1e-12);
    }
}

fn each<T>(value: impl Fn(u32) -> T) -> Vec<T> {
    (0..700).map(value).collect()
}

fn cases<T, P>(truth: impl Fn(u32) -> T, predicted: impl Fn(u32) -> P) -> Vec<Case<T, P>> {
    each(|node| Case { node, truth: truth(node), predicted: predicted(node) })
}

fn class(i: u32) -> u32 {
    i * i % 11 % 5
}

#[test]
fn binary_metrics_with_tied_scores() {
    let truth = |i| i * i % 7 < 2;
    let score = |i| f64::from((i * 37 % 23 + 6 * u32::from(truth(i))) / 2);
    let calls: Confusion = cases(truth, |i| score(i) > 7.0).into_iter().collect();
    let order = OrderMetrics::of(cases(truth, score)).unwrap();
    assert_agree(
        [order.auc, order.average_precision, calls.accuracy()],
        [0.7287791666666666, 0.6868581905543798, 0.6428571428571429],
    );
    assert_agree(
        [calls.precision(), calls.recall(), calls.specificity(), calls.f1()],
        [0.5856164383561644, 0.57, 0.6975, 0.5777027027027027],
    );
    assert_eq!(OrderMetrics::of(cases(|_| true, f64::from)), None);
}

#[test]
fn classes_and_partitions() {
    let said = |i| if i % 3 == 0 { i % 6 + i % 4 } else { class(i) };
    let found = ClassMetrics::of(&cases(|i| [class(i)], |i| [said(i)]));
    assert_agree(
        [found.accuracy, found.micro_f1, found.macro_f1],
        [0.7185714285714285, 0.7185714285714285, 0.5247750563094153],
    );
    let Agreement { nmi, ari } = Agreement::of(&cases(class, said));
    assert_agree([nmi, ari], [0.47533787577744585, 0.48870099608708173]);
    let [same, unrelated] = [1, 700].map(|parts| Agreement::of(&cases(|_| 3, |i| i % parts)));
    assert_agree([same.nmi, same.ari, unrelated.nmi, unrelated.ari], [1.0, 1.0, 0.0, 0.0]);
}

#[test]
fn several_classes_to_a_node() {
    let bits = |n: u32| Vec::from_iter((0..3).filter(|bit| (n % 7 + 1) >> bit & 1 == 1));
    let found = ClassMetrics::of(&cases(bits, |i| bits(if i % 2 == 1 { i * i % 13 } else { i })));
    assert_agree(
        [found.accuracy, found.micro_f1, found.macro_f1],
        [0.5728571428571428, 0.773356401384083, 0.7726638443375599],
    );
}

#[test]
fn numbers() {
    let truth = |i| f64::from(i * 37 % 23);
    let found = NumberMetrics::of(&cases(truth, |i| 0.8 * truth(i) + f64::from(i % 5)));
    assert_agree(
        [found.r2, found.rmse, found.mae],
        [0.9143280461665874, 1.9419430622813987, 1.5848571428571427],
    );
}

#[test]
fn silhouette_with_equal_points_and_a_singleton() {
    let points = table(700, 3, |i, at| {
        [i * 37 % 23, class(i as u32) as usize * 9 + i % 4, i % 2][at] as f64
    });
    let clusters = each(|i| if i == 0 { 9 } else { class(i) });
    let found = silhouette(points.values(), &clusters, &Monitor::default()).unwrap();
    assert_near(found, 0.27370070782417655, 1e-12);
}
