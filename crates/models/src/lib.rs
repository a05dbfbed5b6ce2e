//! Supervised models on matrices. Each predicts many outputs at once.
//!
//! Parameters `fit` [`Examples`] and return a model, which predicts and is saved with serde. The
//! linear models expect inputs of mean 0, which a [`Scaler`] makes.
//!
//! ```
//! use ndarray::array;
//! use nodelens_graph_core::Monitor;
//! use nodelens_models::{Examples, LogisticParams, Scaler};
//!
//! let (heights, is_tall) = (array![[150.0], [160.0], [180.0], [190.0]], array![[0.], [0.], [1.], [1.]]);
//! let scaler = Scaler::standardizing(heights.view());
//! let inputs = scaler.transform(heights.view());
//! let examples = Examples::new(inputs.view(), is_tall.view())?;
//! let model = LogisticParams::default().fit(examples, &Monitor::default())?;
//!
//! let chances = model.predict(scaler.transform(array![[145.0], [195.0]].view()).view())?;
//! assert!(chances[[0, 0]] < 0.2 && chances[[1, 0]] > 0.8);
//! # Ok::<(), nodelens_models::Error>(())
//! ```

mod axes;
mod boosting;
mod discriminant;
mod error;
mod examples;
mod forest;
mod logistic;
mod loss;
pub mod minimize;
mod ridge;
pub mod saved_matrix;
mod scaling;
mod series;

pub use boosting::{BoostedTrees, BoostingParams, Sample};
pub use discriminant::Discriminant;
pub use error::Error;
pub use examples::Examples;
pub use forest::{Forest, ForestParams};
pub use logistic::{Logistic, LogisticParams};
pub use loss::{Loss, Terms};
pub use ridge::{Ridge, RidgeParams};
pub use scaling::{Scaler, Spread};
