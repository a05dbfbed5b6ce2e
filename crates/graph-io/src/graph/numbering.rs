//! Numbers the ids that several threads meet. Small whole numbers, the usual ids, skip hashing.

use nodelens_graph_core::limits::{check_memory, check_nodes};
use nodelens_graph_core::{IdInterner, NodeIds};
use rayon::prelude::*;

use super::edges::EdgeRows;
use crate::error::Parsed;

/// Keys from here on stand for texts; those below are the number that the id spells.
const TEXT: u32 = 1 << 31;

/// The ids that one thread met, as keys.
pub(super) struct Keys {
    /// A bit for each number that is an id.
    numbers: Vec<u64>,
    /// Larger numbers count as texts, so that memory follows the file and not its largest id.
    bound: u32,
    texts: IdInterner,
}

impl Keys {
    pub fn new(file_bytes: usize) -> Self {
        let bound = file_bytes.clamp(1 << 20, 1 << 28) as u32;
        Self { numbers: Vec::new(), bound, texts: IdInterner::default() }
    }

    #[inline(always)]
    pub fn key(&mut self, id: &str) -> Parsed<u32> {
        let Some(number) = whole_number(id).filter(|&number| number < self.bound) else {
            return Ok(TEXT + intern(&mut self.texts, id)?);
        };
        let word = number as usize / 64;
        if word >= self.numbers.len() {
            self.numbers.resize(word + 1, 0);
        }
        self.numbers[word] |= 1 << (number % 64);
        Ok(number)
    }
}

/// Interns an id, and now and then checks that there is room for as many again.
#[inline]
pub(super) fn intern(ids: &mut IdInterner, id: &str) -> Parsed<u32> {
    let before = ids.len();
    let node = ids.intern(id);
    if node as usize == before && before.is_multiple_of(1 << 20) {
        check_nodes(before)?;
        check_memory("the ids", 100.0 * before as f64)?;
    }
    Ok(node)
}

/// The number that an id spells, if it is the only way to spell it.
#[inline(always)]
fn whole_number(id: &str) -> Option<u32> {
    if !(1..=9).contains(&id.len()) || (id.len() > 1 && id.starts_with('0')) {
        return None;
    }
    id.bytes().try_fold(0, |number, byte| {
        byte.is_ascii_digit().then(|| 10 * number + u32::from(byte - b'0'))
    })
}

/// Joins the pieces of a file, and turns their keys into indices of the ids.
pub(super) fn join(pieces: Vec<(Keys, EdgeRows)>) -> Parsed<(NodeIds, EdgeRows)> {
    let mut numbers = vec![0; pieces.iter().map(|piece| piece.0.numbers.len()).max().unwrap_or(0)];
    for (keys, _) in &pieces {
        numbers.iter_mut().zip(&keys.numbers).for_each(|(all, own)| *all |= own);
    }
    let (mut ids, mut ranks) = (IdInterner::default(), Vec::with_capacity(numbers.len()));
    for (word, &bits) in numbers.iter().enumerate() {
        ranks.push(ids.len() as u32);
        let mut bits: u64 = bits;
        while bits != 0 {
            intern(&mut ids, &(64 * word + bits.trailing_zeros() as usize).to_string())?;
            bits &= bits - 1;
        }
    }
    let consecutive = numbers.len() <= ids.len().div_ceil(64)
        && numbers
            .last()
            .is_none_or(|last| 64 * numbers.len() - last.leading_zeros() as usize == ids.len());
    let mut joined = EdgeRows::default();
    for (keys, mut rows) in pieces {
        let texts = keys.texts.finish();
        let texts: Vec<u32> = texts.iter().map(|id| intern(&mut ids, id)).collect::<Parsed<_>>()?;
        if !(consecutive && texts.is_empty()) {
            rows.ends.as_flattened_mut().par_iter_mut().with_min_len(1 << 16).for_each(|key| {
                let (word, below) = (*key as usize / 64, (1 << (*key % 64)) - 1);
                *key = match key.checked_sub(TEXT) {
                    Some(text) => texts[text as usize],
                    None => ranks[word] + (numbers[word] & below).count_ones(),
                };
            });
        }
        joined.append(rows);
    }
    Ok((ids.finish(), joined))
}
