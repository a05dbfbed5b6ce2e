//! Numbers and matrices as a saved model holds them.

use ndarray::ArrayView2;
use nodelens_graph_core::limits;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Error;

/// A matrix in row-major order. It comes from a file, so its shape is checked when it is used.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredMatrix {
    columns: usize,
    values: Floats,
}

impl StoredMatrix {
    pub fn of(matrix: ArrayView2<f32>) -> Self {
        Self { columns: matrix.ncols(), values: Floats::of(matrix) }
    }

    /// The matrix, which must have so many `rows`.
    pub fn view(&self, rows: usize) -> Result<ArrayView2<'_, f32>, Error> {
        let view = ArrayView2::from_shape((rows, self.columns), &self.values.0).ok();
        let is_whole = |view: &ArrayView2<f32>| {
            view.len() == self.values.0.len() && self.columns <= limits::MAX_DIMENSION
        };
        view.filter(is_whole).ok_or_else(Error::damaged_model)
    }
}

/// Numbers that are stored as little-endian bytes, or as a list in JSON.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Floats(pub Vec<f32>);

/// MessagePack counts the bytes of one piece in 32 bits.
const PIECE: usize = if cfg!(test) { 7 } else { 1 << 24 };

impl Floats {
    /// The entries of `matrix`, row by row.
    pub fn of(matrix: ArrayView2<f32>) -> Self {
        Self(matrix.as_standard_layout().iter().copied().collect())
    }
}

impl Serialize for Floats {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        struct Piece<'a>(&'a [f32]);

        impl Serialize for Piece<'_> {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let bytes = Vec::from_iter(self.0.iter().map(|value| value.to_le_bytes()));
                to.serialize_bytes(bytes.as_flattened())
            }
        }

        match to.is_human_readable() {
            true => self.0.serialize(to),
            false => to.collect_seq(self.0.chunks(PIECE).map(Piece)),
        }
    }
}

impl<'de> Deserialize<'de> for Floats {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut values = Vec::new();
        from.deserialize_seq(Appender(&mut values))?;
        Ok(Self(values))
    }
}

/// Appends the numbers of a list, whose items are numbers or pieces of bytes.
struct Appender<'a>(&'a mut Vec<f32>);

impl<'de> de::DeserializeSeed<'de> for Appender<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Appender<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("numbers")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Appender(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.0.push(value as f32);
        Ok(())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
        self.0.extend(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn numbers_come_back_from_bytes_and_from_text() {
    let floats = Floats((0..20).map(|at| (at as f32 - 7.0) / 3.0).collect());
    let packed = rmp_serde::to_vec(&floats).unwrap();
    // A byte for the list, and two for each of its three pieces.
    assert_eq!(packed.len(), 20 * 4 + 1 + 3 * 2);
    assert_eq!(rmp_serde::from_slice::<Floats>(&packed).unwrap(), floats);
    let text = serde_json::to_string(&floats).unwrap();
    assert_eq!(serde_json::from_str::<Floats>(&text).unwrap(), floats);
}
