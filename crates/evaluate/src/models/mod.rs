//! The supervised models. Each predicts many outputs at once, from `f32` inputs of mean 0.

mod logistic;
mod ridge;
mod trees;

use ndarray::{Array2, ArrayView2};

pub(crate) use logistic::Logistic;
pub(crate) use ridge::ridge;
pub(crate) use trees::Forest;

use crate::Error;
use crate::scale::Spread;

/// The linear models decompose a square matrix of this side.
const MOST_INPUTS: usize = 4096;
/// Inputs are clipped here, so that sums of their squares fit `f32`.
const LARGEST_INPUT: f64 = 1e15;

/// Turns rows into a model's inputs, by what the training rows alone show.
pub(crate) struct Inputs {
    spreads: Vec<Spread>,
    standardize: bool,
}

impl Inputs {
    pub fn fit(train: ArrayView2<f64>, standardize: bool) -> Result<Self, Error> {
        if train.ncols() > MOST_INPUTS {
            let needs = format!("at most {MOST_INPUTS} input columns, got {}", train.ncols());
            return Err(Error::Unsuitable { task: "a model", needs });
        }
        Ok(Self { spreads: Spread::of_columns(train), standardize })
    }

    pub fn of(&self, rows: ArrayView2<f64>) -> Array2<f32> {
        let spreads = ndarray::aview1(&self.spreads);
        let mut inputs = Array2::zeros(rows.dim());
        ndarray::Zip::from(&mut inputs).and(rows).and_broadcast(spreads).for_each(
            |input, &value, spread| {
                let value =
                    if self.standardize { spread.standardize(value) } else { spread.centre(value) };
                *input = value.clamp(-LARGEST_INPUT, LARGEST_INPUT) as f32;
            },
        );
        inputs
    }
}

/// Training rows and their outputs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Examples<'a> {
    pub inputs: ArrayView2<'a, f32>,
    pub outputs: ArrayView2<'a, f32>,
}
