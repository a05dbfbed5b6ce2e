//! Tests of the public interface.

use ndarray::{Array2, ArrayView2, Axis, array};
use nodelens_graph_core::Monitor;
use nodelens_models::{Error, Examples, ForestParams, LogisticParams, RidgeParams};
use nodelens_numerics::random;
use serde::{Serialize, de::DeserializeOwned};

fn reopened<T: Serialize + DeserializeOwned>(model: &T) -> T {
    serde_json::from_str(&serde_json::to_string(model).unwrap()).unwrap()
}

fn outputs(inputs: ArrayView2<f32>, rule: impl Fn(f32, f32) -> f32) -> Array2<f32> {
    inputs.map_axis(Axis(1), |row| rule(row[0], row[1])).insert_axis(Axis(1))
}

fn mean_error(predicted: &Array2<f64>, truth: &Array2<f32>) -> f64 {
    (predicted - truth.mapv(f64::from)).abs().mean().unwrap()
}

#[test]
fn a_saved_forest_predicts_an_exclusive_or_on_new_rows() {
    let (inputs, queries) = (random::matrix(0, 2000, 2), random::matrix(1, 500, 2));
    let [known, truth] =
        [&inputs, &queries].map(|x| outputs(x.view(), |a, b| f32::from(a * b > 0.)));
    let train = Examples::new(inputs.view(), known.view()).unwrap();
    let (params, monitor) = (ForestParams { trees: 20, ..Default::default() }, Monitor::default());
    let forest = params.fit(train, &monitor).unwrap();
    let predicted = forest.predict(queries.view()).unwrap();
    assert_eq!(reopened(&forest).predict(queries.view()).unwrap(), predicted);
    assert!(mean_error(&predicted, &truth) < 0.05);
    assert!(
        mean_error(&params.fit_predict(train, queries.view(), &monitor).unwrap(), &truth) < 0.05
    );
}

#[test]
fn saved_linear_models_recover_a_plane() {
    let (inputs, queries) = (random::matrix(0, 2000, 2), random::matrix(1, 500, 2) / 2.0);
    let inputs = &inputs - inputs.mean_axis(Axis(0)).unwrap();
    let [known, truth] = [&inputs, &queries].map(|x| outputs(x.view(), |a, b| 5.0 + 2.0 * a - b));
    let train = Examples::new(inputs.view(), known.view()).unwrap();
    let ridge = reopened(&RidgeParams::default().fit(train).unwrap());
    assert!(mean_error(&ridge.predict(queries.view()).unwrap(), &truth) < 1e-4);

    let [known, truth] = [known, truth].map(|values| values.mapv(|value| f32::from(value > 5.0)));
    let train = Examples::new(inputs.view(), known.view()).unwrap();
    let logistic = reopened(&LogisticParams::default().fit(train, &Monitor::default()).unwrap());
    assert!(mean_error(&logistic.predict(queries.view()).unwrap().round(), &truth) < 0.02);
}

#[test]
fn bad_matrices_are_refused() {
    let (two, nan) = (array![[0.0], [1.0]], array![[0.0], [f32::NAN]]);
    assert_eq!(Examples::new(two.view(), nan.view()).unwrap_err(), Error::NotFinite);
    let unequal = Examples::new(two.view(), two.t()).unwrap_err();
    assert_eq!(unequal, Error::RowCount { inputs: 2, outputs: 1 });
    let ridge = RidgeParams::default().fit(Examples::new(two.view(), two.view()).unwrap()).unwrap();
    assert_eq!(ridge.predict(two.t()), Err(Error::ColumnCount { fitted: 1, given: 2 }));
}
