//! A label for every node: predicted afresh, or by a saved predictor.

use nodelens_graph_core::{Dataset, Monitor};
use nodelens_graph_io::{Frame, NodeColumn, Values, id_column};
use nodelens_predict::{Answers, PredictOptions, Prediction, Predictor};

use crate::Error;

/// Predicts the label of every node from those that the dataset has.
pub fn predict(
    dataset: &Dataset,
    options: &PredictOptions,
    monitor: &Monitor,
) -> Result<Prediction, Error> {
    Ok(nodelens_predict::predict(dataset, options, monitor)?)
}

/// Predicts the label of every node of a grown graph.
pub fn apply_predictor(
    dataset: &Dataset,
    predictor: &Predictor,
    monitor: &Monitor,
) -> Result<Prediction, Error> {
    Ok(predictor.apply(dataset, monitor)?)
}

/// A row for each node: `id`, any `name`, `prediction`, then `p_CLASS`… or `low` and `high`, and
/// `label`, `covered`, `distance` and `reason`.
pub fn prediction_frame(prediction: &Prediction, dataset: &Dataset) -> Frame {
    let known = prediction.known.iter().map(|label| label.as_deref().unwrap_or(""));
    let mut columns = vec![("id".to_owned(), id_column(dataset.graph.ids().iter()))];
    columns
        .extend(NodeColumn::of(dataset).names(dataset.graph.nodes()).map(|it| ("name".into(), it)));
    let mut add = |name: &str, values| columns.push((name.to_owned(), values));
    match &prediction.answers {
        Answers::Classes { names, probabilities, chosen } => {
            let predicted = Vec::from_iter(chosen.iter().map(|it| Answers::spell(names, it)));
            add("prediction", id_column(predicted.iter().map(String::as_str)));
            for (name, chances) in names.iter().zip(probabilities.columns()) {
                add(&format!("p_{name}"), decimals(chances.iter(), 8));
            }
            add("label", Values::Cells(known.collect()));
        }
        Answers::Numbers(numbers) => {
            add("prediction", Values::Numbers(numbers.iter().map(|it| it.mean).collect()));
            add("low", Values::Numbers(numbers.iter().map(|it| it.low).collect()));
            add("high", Values::Numbers(numbers.iter().map(|it| it.high).collect()));
            add("label", Values::Numbers(known.map(|it| it.parse().unwrap_or(f64::NAN)).collect()));
        }
    }
    add("covered", Values::Integers(prediction.covered.iter().map(|&it| it.into()).collect()));
    add("distance", decimals(prediction.distances.iter(), 2));
    add("reason", Values::Texts(prediction.reasons.iter().collect()));
    Frame::new(columns)
}

fn decimals<'a>(values: impl Iterator<Item = &'a f32>, places: i32) -> Values {
    let scale = 10f64.powi(places);
    Values::Numbers(values.map(|&value| (f64::from(value) * scale).round() / scale).collect())
}
