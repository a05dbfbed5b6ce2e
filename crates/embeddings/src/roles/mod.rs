//! ReFeX's recursive features, and the roles that RolX finds in them.

mod features;
mod nmf;
mod pruning;
mod refex;
mod rolx;
#[cfg(test)]
mod tests;

pub(crate) use features::{closing_edges, triangle_cost};
pub use refex::{FeatureScale, Refex, RefexModel};
pub use rolx::{Rolx, RolxModel};
