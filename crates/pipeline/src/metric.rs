//! The figures that embeddings are measured and ranked by.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

macro_rules! metrics {
    ($($variant:ident, $name:literal, $label:literal, $better:ident;)+) => {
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
    Accuracy, "accuracy", "accuracy", HIGH;
    MicroF1, "micro_f1", "micro-F1", HIGH;
    MacroF1, "macro_f1", "macro-F1", HIGH;
    ClassAuc, "auc", "class AUC", HIGH;
    R2, "r2", "R²", HIGH;
    Rmse, "rmse", "RMSE", LOW;
    Mae, "mae", "MAE", LOW;
    RoleScore, "role_score", "role score", HIGH;
    Psi, "psi", "ψ", LOW;
    PsiHeldOut, "psi_held_out", "held-out ψ", LOW;
    PsiChance, "psi_chance", "chance ψ", LOW;
    Cge, "cge", "CGE", LOW;
    CgeGlobal, "cge_global", "CGE global", LOW;
    CgeLocal, "cge_local", "CGE local", LOW;
    LinkAuc, "link_auc", "link AUC", HIGH;
    LinkAccuracy, "link_accuracy", "link accuracy", HIGH;
    LinkPrecision, "link_precision", "link precision", HIGH;
    LinkRecall, "link_recall", "link recall", HIGH;
    LinkSpecificity, "link_specificity", "link specificity", HIGH;
    LinkF1, "link_f1", "link F1", HIGH;
    Silhouette, "silhouette", "silhouette", HIGH;
    Nmi, "nmi", "NMI", HIGH;
    Ari, "ari", "ARI", HIGH;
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

    /// The least difference that matters. Entries that are closer than this are tied.
    pub(crate) const fn margin(self) -> f64 {
        match self {
            Self::Rmse | Self::Mae | Self::CgeGlobal | Self::CgeLocal => 0.0,
            Self::Cge => 0.05,
            _ => 0.002,
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_lowercase().replace('-', "_");
        Self::ALL.iter().copied().find(|metric| metric.name() == name).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|metric| metric.name()).collect();
            Error::Plan(format!("there is no metric {text:?}; choose from {}", known.join(", ")))
        })
    }
}
