//! Estimates of work, which choose default methods and share out budgets without a clock.

use std::iter::Sum;
use std::ops::{Add, Mul};

/// A step that a method takes many times.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Operation {
    /// What it is. No two operations share a name.
    pub name: &'static str,
    /// What it takes on one core. The benchmark of costs fits this to measured times.
    pub nanoseconds: f64,
}

impl Operation {
    /// An operation that takes so many `nanoseconds`.
    pub const fn new(name: &'static str, nanoseconds: f64) -> Self {
        Self { name, nanoseconds }
    }
}

/// How often a computation takes each operation. Write it as `HOP * hops + SORT * nodes`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cost(pub Vec<(Operation, f64)>);

impl Cost {
    /// The estimate, in seconds of one core.
    pub fn seconds(&self) -> f64 {
        1e-9 * self.0.iter().map(|(operation, count)| operation.nanoseconds * count).sum::<f64>()
    }
}

impl Mul<f64> for Operation {
    type Output = Cost;

    fn mul(self, count: f64) -> Cost {
        Cost(vec![(self, count)])
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        Self(self.0.into_iter().map(|(operation, count)| (operation, count * times)).collect())
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self([self.0, more.0].concat())
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}
