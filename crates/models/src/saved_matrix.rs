//! How a matrix is saved, whatever the version of ndarray: its shape, and its values row by row.

use ndarray::Array2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    shape: (usize, usize),
    values: Vec<T>,
}

/// Writes a matrix, for `#[serde(with)]`.
pub fn serialize<T: Serialize, S: Serializer>(
    matrix: &Array2<T>,
    to: S,
) -> Result<S::Ok, S::Error> {
    Saved { shape: matrix.dim(), values: matrix.iter().collect() }.serialize(to)
}

/// Reads a matrix, for `#[serde(with)]`.
pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Array2<T>, D::Error> {
    let Saved { shape, values } = Saved::deserialize(from)?;
    Array2::from_shape_vec(shape, values).map_err(D::Error::custom)
}
