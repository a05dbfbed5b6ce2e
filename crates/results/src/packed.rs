//! Long lists of small numbers, as short text.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Without an N, the text never spells NaN, null or inf, which people search results for.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLM.OPQRSTUVWXYZabcdefghijklm~opqrstuvwxyz0123456789-_";

/// Whole numbers, which are stored as one string.
///
/// A number is written five bits to a digit, lowest bits first. Every digit but its last has 32
/// added. The digits are those of base64url, with `.` for `N` and `~` for `n`. As JSON arrays with a
/// number to a line, a map would be several times as large.
///
/// ```
/// let packed = nodelens_results::Packed(vec![0, 31, 32]);
/// assert_eq!(serde_json::to_string(&packed)?, r#""AfgB""#);
/// assert_eq!(serde_json::from_str::<nodelens_results::Packed>(r#""AfgB""#)?, packed);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Packed(pub Vec<u32>);

impl Packed {
    /// Lists of any lengths: each as its length, and then its numbers.
    pub fn lists(lists: impl IntoIterator<Item = impl AsRef<[u32]>>) -> Self {
        let mut numbers = Vec::new();
        for list in lists {
            numbers.push(list.as_ref().len() as u32);
            numbers.extend(list.as_ref());
        }
        Self(numbers)
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut text = String::with_capacity(3 * self.0.len());
        for mut rest in self.0.iter().map(|&number| number as usize) {
            while rest >= 32 {
                text.push(char::from(DIGITS[32 + rest % 32]));
                rest /= 32;
            }
            text.push(char::from(DIGITS[rest]));
        }
        to.serialize_str(&text)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let damaged = || D::Error::custom("the numbers of the map are damaged");
        let mut values = [None; 256];
        DIGITS.iter().zip(0u32..).for_each(|(&digit, value)| values[digit as usize] = Some(value));
        let (mut numbers, mut number, mut shift) = (Vec::new(), 0, 0);
        for digit in String::deserialize(from)?.bytes() {
            let value = values[digit as usize].ok_or_else(damaged)?;
            number |= (value % 32).checked_shl(shift).ok_or_else(damaged)?;
            shift += 5;
            if value < 32 {
                numbers.push(number);
                (number, shift) = (0, 0);
            }
        }
        if shift == 0 { Ok(Self(numbers)) } else { Err(damaged()) }
    }
}
