//! The few highest of many scores.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An item, and how it scored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scored {
    /// The number of the item, such as a row or a node.
    pub item: u32,
    /// Its score, which is not NaN.
    pub score: f32,
}

impl Scored {
    /// A number that orders by score, and among equal scores puts the lower item higher.
    #[inline(always)]
    fn key(self) -> u64 {
        // Adding zero turns -0 into +0.
        let bits = (self.score + 0.0).to_bits();
        let ordered = if bits >> 31 == 0 { bits | 1 << 31 } else { !bits };
        u64::from(ordered) << 32 | u64::from(!self.item)
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        let ordered = (key >> 32) as u32;
        let bits = if ordered >> 31 == 1 { ordered ^ 1 << 31 } else { !ordered };
        Self { item: !(key as u32), score: f32::from_bits(bits) }
    }
}

/// Keeps the highest scores that it is offered. Ties go to the lower item, so the order of the
/// offers does not matter.
#[derive(Debug, Clone)]
pub struct Best {
    keys: BinaryHeap<Reverse<u64>>,
    count: usize,
    floor: f32,
}

impl Best {
    /// Makes room for `count` items.
    pub fn new(count: usize) -> Self {
        Self { keys: BinaryHeap::new(), count, floor: f32::NEG_INFINITY }
    }

    /// The `count` highest of some items with their scores, best first.
    #[inline(always)]
    pub fn of(count: usize, scores: impl IntoIterator<Item = (u32, f32)>) -> Vec<Scored> {
        let mut best = Self::new(count);
        for (item, score) in scores {
            best.offer(item, score);
        }
        best.into_sorted()
    }

    /// No lower score can still get in.
    #[inline(always)]
    pub fn floor(&self) -> f32 {
        self.floor
    }

    /// Considers one item.
    #[inline(always)]
    pub fn offer(&mut self, item: u32, score: f32) {
        if score >= self.floor {
            self.insert(Scored { item, score }.key());
        }
    }

    fn insert(&mut self, key: u64) {
        if self.keys.len() < self.count {
            self.keys.push(Reverse(key));
        } else if let Some(mut lowest) = self.keys.peek_mut().filter(|lowest| lowest.0 < key) {
            lowest.0 = key;
        }
        if let Some(lowest) = self.keys.peek().filter(|_| self.keys.len() == self.count) {
            self.floor = Scored::from_key(lowest.0).score;
        }
    }

    /// What was kept, best first.
    pub fn into_sorted(self) -> Vec<Scored> {
        let mut keys = self.keys.into_vec();
        keys.sort_unstable();
        keys.into_iter().map(|key| Scored::from_key(key.0)).collect()
    }
}
