//! Counts against brute force and formulas, and what is built on them.

mod brute_force;
mod refinement;
mod significance;
