//! argmin's L-BFGS, with a budget, for costs whose value and gradient come from one pass.

use std::cell::RefCell;

use argmin::core::{CostFunction, Error, Executor, Gradient};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use nodelens_graph_core::{Cancelled, Monitor};

/// The steps that L-BFGS remembers.
const MEMORY: usize = 10;

/// When a search ends.
#[derive(Debug, Clone, Copy)]
pub struct Stop {
    /// A step that gains less than this is the last.
    pub gain: f64,
    /// The most evaluations of the cost.
    pub evaluations: usize,
}

/// A point and its cost.
#[derive(Debug, Clone)]
pub struct Point {
    /// Its coordinates.
    pub at: Vec<f64>,
    /// The cost there.
    pub cost: f64,
}

/// The lowest point met from `start`. `cost` returns the value and writes the gradient.
pub fn minimize(
    start: Vec<f64>,
    stop: Stop,
    monitor: &Monitor,
    cost: impl FnMut(&[f64], &mut [f64]) -> f64,
) -> Result<Point, Cancelled> {
    let search = RefCell::new(Search {
        cost,
        left: stop.evaluations,
        last: Point { at: Vec::new(), cost: f64::INFINITY },
        gradient: vec![0.0; start.len()],
        best: Point { at: start.clone(), cost: f64::INFINITY },
    });
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), MEMORY).with_tolerance_cost(stop.gain);
    let solver = solver.expect("the gain is not negative");
    let executor = Executor::new(Problem { search: &search, monitor }, solver);
    // A spent budget or a failed line search ends the run, and the best point stands.
    drop(executor.configure(|state| state.param(start)).ctrlc(false).run());
    monitor.check()?;
    Ok(search.into_inner().best)
}

struct Search<F> {
    cost: F,
    left: usize,
    /// argmin asks for the value and the gradient of a point separately, and more than once.
    last: Point,
    gradient: Vec<f64>,
    best: Point,
}

struct Problem<'a, F> {
    search: &'a RefCell<Search<F>>,
    monitor: &'a Monitor,
}

impl<F: FnMut(&[f64], &mut [f64]) -> f64> CostFunction for Problem<'_, F> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, at: &Vec<f64>) -> Result<f64, Error> {
        let search = &mut *self.search.borrow_mut();
        // argmin's line search has no cap of its own, so repeated points count too.
        search.left = search.left.checked_sub(1).ok_or_else(|| Error::msg("budget spent"))?;
        self.monitor.check()?;
        if search.last.at != *at {
            search.last = Point { at: at.clone(), cost: (search.cost)(at, &mut search.gradient) };
            if search.last.cost < search.best.cost {
                search.best = search.last.clone();
            }
        }
        Ok(search.last.cost)
    }
}

impl<F: FnMut(&[f64], &mut [f64]) -> f64> Gradient for Problem<'_, F> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, at: &Vec<f64>) -> Result<Vec<f64>, Error> {
        if self.search.borrow().last.at != *at {
            self.cost(at)?;
        }
        Ok(self.search.borrow().gradient.clone())
    }
}
