//! The figures that embeddings are measured and ranked by.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What a user wants an embedding for. Several metrics answer each question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Do its distances follow the node features?
    Distances,
    /// Does it predict the labels?
    Labels,
    /// Can node features be read off it?
    Roles,
    /// Does it keep proximity and communities?
    Communities,
    /// Does it predict links?
    Links,
    /// Does it fall into good clusters?
    Clusters,
}

impl Question {
    /// Whether it is judged by the node features.
    pub const fn is_about_features(self) -> bool {
        matches!(self, Self::Distances | Self::Roles)
    }
}

macro_rules! metrics {
    ($($variant:ident, $name:literal, $label:literal, $better:ident, $question:ident;)+) => {
        /// One figure of an embedding.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Metric {
            $(#[doc = $label] #[serde(rename = $name)] $variant,)+
        }

        impl Metric {
            /// Every metric.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its name in JSON and on the command line.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// Its name in a heading or a sentence.
            pub const fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)+ }
            }

            /// What it is an answer to.
            pub const fn question(self) -> Question {
                match self { $(Self::$variant => Question::$question,)+ }
            }

            /// Whether a larger value is a better one.
            pub const fn higher_is_better(self) -> bool {
                const HIGH: bool = true;
                const LOW: bool = false;
                match self { $(Self::$variant => $better,)+ }
            }
        }
    };
}

metrics! {
    Accuracy, "accuracy", "accuracy", HIGH, Labels;
    MicroF1, "micro_f1", "micro-F1", HIGH, Labels;
    MacroF1, "macro_f1", "macro-F1", HIGH, Labels;
    ClassAuc, "auc", "class AUC", HIGH, Labels;
    AveragePrecision, "average_precision", "average precision", HIGH, Labels;
    R2, "r2", "R²", HIGH, Labels;
    Rmse, "rmse", "RMSE", LOW, Labels;
    Mae, "mae", "MAE", LOW, Labels;
    RoleScore, "role_score", "role score", HIGH, Roles;
    Psi, "psi", "ψ", LOW, Distances;
    PsiHeldOut, "psi_held_out", "held-out ψ", LOW, Distances;
    PsiChance, "psi_chance", "chance ψ", LOW, Distances;
    CommunityScore, "community_score", "community score", HIGH, Communities;
    Cge, "cge", "CGE", LOW, Communities;
    CgeGlobal, "cge_global", "CGE global", LOW, Communities;
    CgeLocal, "cge_local", "CGE local", LOW, Communities;
    RecallAt10, "recall_at_10", "recall@10", HIGH, Links;
    Mrr, "mrr", "MRR", HIGH, Links;
    LinkAuc, "link_auc", "link AUC", HIGH, Links;
    LinkAucMatched, "link_auc_matched", "matched AUC", HIGH, Links;
    LinkAccuracy, "link_accuracy", "link accuracy", HIGH, Links;
    LinkPrecision, "link_precision", "link precision", HIGH, Links;
    LinkRecall, "link_recall", "link recall", HIGH, Links;
    LinkSpecificity, "link_specificity", "link specificity", HIGH, Links;
    LinkF1, "link_f1", "link F1", HIGH, Links;
    Nmi, "nmi", "NMI", HIGH, Clusters;
    Ari, "ari", "ARI", HIGH, Clusters;
    Silhouette, "silhouette", "silhouette", HIGH, Clusters;
}

impl Metric {
    /// The values that it can take.
    pub const fn bounds(self) -> RangeInclusive<f64> {
        match self {
            Self::R2 => f64::MIN..=1.0,
            Self::Rmse | Self::Mae => 0.0..=f64::MAX,
            Self::Cge => 1.0..=f64::MAX,
            Self::Silhouette | Self::Ari => -1.0..=1.0,
            _ => 0.0..=1.0,
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Text that names no metric.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no metric {0:?}; choose from {known}",
    known = Vec::from_iter(Metric::ALL.iter().map(|metric| metric.name())).join(", ")
)]
pub struct UnknownMetric(String);

impl FromStr for Metric {
    type Err = UnknownMetric;

    fn from_str(text: &str) -> Result<Self, UnknownMetric> {
        let name = text.trim().to_lowercase().replace('-', "_");
        let found = Self::ALL.iter().copied().find(|metric| metric.name() == name);
        found.ok_or_else(|| UnknownMetric(text.to_owned()))
    }
}
