//! The limit on the dimension of methods that work with square matrices of that size.

use crate::{Context, Error};

pub(crate) const MOST: usize = 1024;

impl Context<'_> {
    /// Like [`dimension`](Self::dimension), for a method that factors dense matrices.
    pub(crate) fn dense_dimension(&mut self, most: usize, why: &str) -> Result<usize, Error> {
        if most < MOST { self.dimension(most, why) } else { self.bounded_dimension() }
    }

    /// The dimension for such a method when the graph sets no limit.
    pub(crate) fn bounded_dimension(&mut self) -> Result<usize, Error> {
        self.dimension(MOST, "the work grows much faster than the dimension")
    }
}
