//! How well labels were predicted, and by what.

use nodelens_numerics::stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::Metric;

/// All that is known about a prediction, apart from its row for each node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PredictionSummary {
    /// What the graph is called.
    pub graph: String,
    /// What the labels are called.
    pub label: String,
    /// The nodes of the graph.
    pub nodes: usize,
    /// The nodes that models were fitted on.
    pub train_nodes: usize,
    /// How good the predictions are, as measured when the models were fitted.
    #[serde(flatten)]
    pub quality: Quality,
    /// The share of the unlabelled nodes that are like the labelled ones, so that the estimate
    /// holds for them.
    pub covered: f64,
    /// The facts that the reasons cite, by how far they move the predictions. Largest first.
    pub importance: Vec<Share>,
    /// The share of the variance of the predicted scores that those facts account for.
    pub explained: f64,
    /// The parts of the combined model, by their weight. Largest first.
    pub models: Vec<Share>,
    /// The rounds of models that read the neighbours' predictions.
    pub rounds: usize,
    /// Unlabelled nodes: the likeliest members of the rarest classes, or the highest numbers.
    pub top: Vec<ListedNode>,
    /// Labelled nodes whose labels the prediction contradicts most.
    pub doubtful: Vec<ListedNode>,
}

/// Measures of the predictions for nodes that chose nothing about them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// The main metric.
    pub estimate: Score,
    /// Further metrics.
    pub metrics: Vec<Score>,
    /// The main metric of simple rules, on the same nodes.
    pub baselines: Vec<Baseline>,
    /// Which nodes were scored.
    pub scored_on: ScoredOn,
    /// How many nodes were scored.
    pub scored_nodes: usize,
    /// For classes: the mean gap between the top probability and how often that class is right.
    pub calibration_error: Option<f64>,
    /// For numbers: the share of the scored nodes whose number lies within its interval.
    pub within_interval: Option<f64>,
    /// The scored nodes in groups, by what was predicted for them.
    pub calibration: Vec<CalibrationBin>,
    /// For one class to a node: what each class was taken for.
    pub confusion: Option<ConfusionMatrix>,
}

/// A metric with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// What was measured.
    pub metric: Metric,
    /// Its value.
    #[serde(flatten)]
    pub value: Estimate,
}

/// A simple rule to compare with.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// What it predicts from.
    pub name: String,
    /// Its value of the main metric.
    #[serde(flatten)]
    pub value: Estimate,
}

/// The nodes that an estimate comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScoredOn {
    /// The test nodes of the user's split.
    Test,
    /// Its validation nodes, each under a combination that the others chose.
    Validation,
    /// Training nodes, each predicted by the models of the other folds.
    Folds,
}

impl ScoredOn {
    /// What one such node is called.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Test => "test node",
            Self::Validation => "validation node",
            Self::Folds => "held-out node",
        }
    }
}

/// Cases with about the same prediction.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CalibrationBin {
    /// Their mean probability or number.
    pub predicted: f64,
    /// The share that came true, or their mean true number.
    pub observed: f64,
    /// How many they are.
    pub cases: usize,
}

/// Counts of nodes by their true and their predicted class.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConfusionMatrix {
    /// The name of each class.
    pub classes: Vec<String>,
    /// A row for each true class, with a count for each predicted one.
    pub counts: Vec<Vec<usize>>,
}

/// One part of a whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// What it is.
    pub name: String,
    /// How much of the whole it is, from 0 to 1.
    pub share: f64,
}

/// A node that is worth a look.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListedNode {
    /// Its id.
    pub id: String,
    /// Its readable name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The class that it is listed for, or its known label if that is in doubt.
    pub label: Option<String>,
    /// The probability of that class, or the predicted number.
    pub value: f64,
    /// Why it is predicted as it is.
    pub reason: String,
}
