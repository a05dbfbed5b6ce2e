//! The results of a comparison: the schema of `results.json`, and the only rule for a winner.
//!
//! ```
//! use nodelens_evaluate::intervals::{Repeated, SHARE};
//! use nodelens_results::{Comparison, Entry, Kind, Metric};
//!
//! let entry = |name: &str, kind, scores: [f64; 3]| {
//!     let mut entry = Entry::new(name.into(), kind);
//!     entry.record(Metric::RoleScore, Repeated::new(scores.into(), SHARE));
//!     entry
//! };
//! let mut comparison = Comparison::new(Default::default(), Metric::RoleScore);
//! comparison.rank(vec![
//!     entry("random", Kind::Baseline, [0.01, 0.02, 0.01]),
//!     entry("rolx", Kind::Structural, [0.81, 0.80, 0.82]),
//!     entry("deepwalk", Kind::Proximity, [0.20, 0.22, 0.21]),
//! ]);
//! assert_eq!(comparison.winner().unwrap().name, "rolx");
//! assert!(comparison.verdicts[0].unbeaten_baselines.is_empty());
//! ```

mod block_study;
mod comparison;
mod document;
mod entry;
pub mod groups;
mod map;
mod metric;
mod packed;
pub mod prediction;
mod ranking;
mod rule;
mod wording;

pub use block_study::{BlockEffect, BlockStudy};
pub use comparison::{Comparison, Contrast, GraphFacts, Omission, Sample, Trial, Tuning, Verdict};
pub use document::{FormatError, Results, parse_versioned};
pub use entry::{Entry, EntryId, Kind, Recipe};
pub use map::{Landmark, Levels, MapColumn, MapVectors, MapView, NodeMap};
pub use metric::{Metric, Question, UnknownMetric};
pub use packed::Packed;
pub use rule::Rule;
pub use wording::{NextStep, Wording};
