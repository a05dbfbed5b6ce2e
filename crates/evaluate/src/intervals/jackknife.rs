//! Figures that know how much they owe to the nodes that were tested.

use std::array::from_fn;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use nodelens_numerics::random;

/// The nodes fall into this many groups at random, and each group is left out in turn.
pub(super) const GROUPS: usize = 32;

/// A node is in the same group in every split, seed and embedding, so their luck lines up.
#[inline]
fn group_of(node: u32) -> usize {
    (random::mix(u64::from(node)) % GROUPS as u64) as usize
}

/// A sum over nodes, kept by group.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct NodeSum([f64; GROUPS]);

impl NodeSum {
    /// Adds the `term` of `node`.
    #[inline]
    pub fn add(&mut self, node: u32, term: f64) {
        self.0[group_of(node)] += term;
    }

    /// The sum so far.
    pub fn total(&self) -> Jackknife {
        let value = self.0.iter().sum();
        Jackknife { value, without: self.0.map(|own| value - own) }
    }
}

/// A figure on some test nodes, and the same figure without each group of them.
///
/// Arithmetic acts on all of these at once, so a metric is written as if on plain numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Jackknife {
    /// The figure on all nodes.
    pub value: f64,
    pub(super) without: [f64; GROUPS],
}

impl Jackknife {
    /// A number that depends on no node.
    pub const fn constant(value: f64) -> Self {
        Self { value, without: [value; GROUPS] }
    }

    /// The sum of the terms of some nodes.
    pub fn sum_of(terms: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let mut sum = NodeSum::default();
        terms.into_iter().for_each(|(node, term)| sum.add(node, term));
        sum.total()
    }

    /// The mean of the values of some nodes, or 0 for none.
    pub fn mean_of(values: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let [mut sum, mut count] = [NodeSum::default(); 2];
        for (node, value) in values {
            sum.add(node, value);
            count.add(node, 1.0);
        }
        sum.total().ratio(count.total())
    }

    /// Applies a function of one number.
    #[must_use]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { value: function(self.value), without: self.without.map(function) }
    }

    /// Applies a function of two numbers.
    #[must_use]
    pub fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        let without = from_fn(|group| function(self.without[group], other.without[group]));
        Self { value: function(self.value, other.value), without }
    }

    /// This over `whole`, or 0 where that is not positive.
    #[must_use]
    pub fn ratio(self, whole: Self) -> Self {
        self.zip(whole, |part, whole| if whole > 0.0 { part / whole } else { 0.0 })
    }
}

impl Add for Jackknife {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for Jackknife {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Mul for Jackknife {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.zip(other, f64::mul)
    }
}

impl Mul<f64> for Jackknife {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.map(|value| value * factor)
    }
}

impl Sum for Jackknife {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::constant(0.0), Self::add)
    }
}
