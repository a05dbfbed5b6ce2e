//! Numbers the ids that several threads meet. Small whole numbers, the usual ids, skip hashing.

use std::fmt;

use nodelens_graph_core::{IdInterner, NodeIds};
use rayon::prelude::*;

use super::edges::{EdgeRows, check_room_for_nodes};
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
        match whole_number(id).filter(|&number| number < self.bound) {
            Some(number) => self.number_key(number),
            None => self.text_key(id),
        }
    }

    fn text_key(&mut self, id: &str) -> Parsed<u32> {
        Ok(TEXT + intern(&mut self.texts, id)?)
    }

    /// Whether `number` is its own key, with no hashing.
    #[inline(always)]
    pub fn is_small(&self, number: i64) -> bool {
        (0..self.bound.into()).contains(&number)
    }

    /// The key of the id that spells `number`.
    #[inline(always)]
    pub fn number_key(&mut self, number: u32) -> Parsed<u32> {
        if number >= self.bound {
            return self.text_key(&number.to_string());
        }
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
fn intern(ids: &mut IdInterner, id: &str) -> Parsed<u32> {
    let before = ids.len();
    let node = ids.intern(id);
    if node as usize == before && before.is_multiple_of(1 << 20) {
        check_room_for_nodes(before)?;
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
    let (mut numbered, mut ranks) = (0, Vec::with_capacity(numbers.len()));
    for bits in &numbers {
        ranks.push(numbered);
        numbered += u64::count_ones(*bits);
    }
    let spelled =
        || (0..64 * numbers.len()).filter(|number| numbers[number / 64] >> (number % 64) & 1 == 1);
    let keys_are_indices = spelled().next_back().is_none_or(|last| last + 1 == numbered as usize);
    let (mut texts, mut joined) = (IdInterner::default(), EdgeRows::default());
    for (keys, mut rows) in pieces {
        let indices: Vec<u32> = if texts.is_empty() {
            texts = keys.texts;
            (0..texts.len() as u32).collect()
        } else {
            keys.texts.finish().iter().map(|id| intern(&mut texts, id)).collect::<Parsed<_>>()?
        };
        if !(keys_are_indices && indices.is_empty()) {
            rows.ends.as_flattened_mut().par_iter_mut().with_min_len(1 << 16).for_each(|key| {
                let (word, below) = (*key as usize / 64, (1 << (*key % 64)) - 1);
                *key = match key.checked_sub(TEXT) {
                    Some(text) => numbered + indices[text as usize],
                    None => ranks[word] + (numbers[word] & below).count_ones(),
                };
            });
        }
        joined.append(rows);
    }
    check_room_for_nodes(numbered as usize + texts.len())?;
    let texts = texts.finish();
    let ids = spelled().map(Ok).chain(texts.iter().map(Err)).map(|id| {
        fmt::from_fn(move |f| match id {
            Ok(number) => fmt::Display::fmt(&number, f),
            Err(text) => f.write_str(text),
        })
    });
    Ok((NodeIds::from_distinct(ids), joined))
}
