//! Predicts the label of every node: a class, several classes, or a number with an interval.
//!
//! It stacks linear models and boosted trees on an embedding, the attributes and the known labels
//! around each node. It also says how good the result is, why each node got its answer, and for
//! which nodes that estimate does not hold.
//!
//! ```
//! use nodelens_graph_core::{Dataset, Labels, Monitor, generators};
//! use nodelens_predict::{Answers, PredictOptions, predict};
//!
//! // Two cliques of 20 nodes. The last node has no label.
//! let mut dataset = Dataset::new("barbell", generators::barbell(20, 0));
//! let sides = [vec!["left"; 20], vec!["right"; 19]].concat();
//! dataset.labels = Some(Labels::from_classes("side", &sides));
//! let prediction = predict(&dataset, &PredictOptions::default(), &Monitor::default())?;
//!
//! let Answers::Classes { names, chosen, .. } = &prediction.answers else { unreachable!() };
//! assert_eq!(names[chosen[39][0] as usize], "right");
//! assert!(prediction.summary.quality.estimate.value.mean > 0.9);
//! println!("{}", prediction.reasons[39]);
//! # Ok::<(), nodelens_predict::Error>(())
//! ```

mod coverage;
mod decisions;
mod error;
mod inputs;
mod kernel;
mod known;
mod learners;
mod listing;
mod matrices;
mod messages;
mod pool;
mod predictor;
mod quality;
mod reasons;
mod signals;
mod stack;
mod target;

pub use decisions::Answers;
pub use error::Error;
pub use predictor::{PredictOptions, Prediction, Predictor, predict};
