//! Boosted trees, against formulas.

use ndarray::{Array2, array};
use nodelens_graph_core::Monitor;
use nodelens_models::{BoostedTrees, BoostingParams, Examples, Loss, Sample};
use nodelens_numerics::{parallel, random};

fn sample<'a>(inputs: &'a Array2<f32>, outputs: &'a Array2<f32>) -> Sample<'a> {
    Examples::new(inputs.view(), outputs.view()).unwrap().into()
}

fn fit(params: BoostingParams, train: Sample) -> BoostedTrees {
    params.fit(train, None, &Monitor::default()).unwrap()
}

#[test]
fn a_stump_takes_the_weighted_newton_step() {
    let (inputs, outputs) = (array![[0.], [1.], [2.], [3.]], array![[1.], [3.], [10.], [14.]]);
    let params = BoostingParams { trees: 1, depth: 1, learning_rate: 1.0, ..Default::default() };
    let params = BoostingParams { loss: Loss::Squared, penalty: 1.0, ..params };
    let train = sample(&inputs, &outputs).weighted(&[1.0, 1.0, 1.0, 3.0]).unwrap();
    let found = fit(params, train).predict(array![[1.4], [1.6]].view()).unwrap();
    let mean = 56.0 / 6.0;
    let expected = array![[mean + (4.0 - 2.0 * mean) / 3.0], [mean + (52.0 - 4.0 * mean) / 5.0]];
    assert!((found - expected).abs().sum() < 1e-4);
}

#[test]
fn every_loss_learns_a_grid_of_classes_alike_on_any_threads() {
    for (loss, side) in [(Loss::Softmax, 2), (Loss::Softmax, 5), (Loss::Logistic, 3)] {
        let classes = |inputs: &Array2<f32>| {
            let cell = |value: f32| ((value + 1.0) / 2.0 * side as f32) as usize;
            Array2::from_shape_fn((inputs.nrows(), side * side), |(row, class)| {
                f32::from(cell(inputs[[row, 0]]) * side + cell(inputs[[row, 2]]) == class)
            })
        };
        let (inputs, queries) = (random::matrix(0, 20_000, 3), random::matrix(1, 500, 3));
        let params = BoostingParams { loss, trees: 25, learning_rate: 0.3, ..Default::default() };
        let (params, outputs) = (BoostingParams { row_share: 0.9, ..params }, classes(&inputs));
        let on =
            |threads| parallel::with_threads(threads, || fit(params, sample(&inputs, &outputs)));
        let model = on(1).unwrap();
        assert_eq!(model, on(3).unwrap());
        let saved: BoostedTrees =
            serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();
        let right = (saved.predict(queries.view()).unwrap() * classes(&queries)).sum() / 500.0;
        assert!(right > 0.85, "{loss:?} on {side}: {right}");
        assert!(model.gains()[1] < 0.02 * model.gains()[0]);
    }
}

#[test]
fn validation_stops_the_fitting_of_noise_and_offsets_are_built_on() {
    let [inputs, others] = [0, 1].map(|seed| random::matrix(seed, 1000, 5));
    let [noise, more] = [2, 3].map(|seed| random::matrix(seed, 1000, 1));
    let params = BoostingParams { loss: Loss::Squared, ..Default::default() };
    let validation = Some(sample(&others, &more));
    let model = params.fit(sample(&inputs, &noise), validation, &Monitor::default()).unwrap();
    assert!(model.tree_count() < 10);

    let offsets = &noise - 2.0;
    let model = fit(params, sample(&inputs, &noise).starting_from(offsets.view()).unwrap());
    assert!(model.scores(others.view()).unwrap().iter().all(|score| (score - 2.0).abs() < 1e-3));
}
