//! Which features to compute, and how hard to work for them.

use serde::{Deserialize, Serialize};

use crate::{Error, Feature};

/// Settings for [`compute`](crate::compute()).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FeatureSettings {
    /// The features, in the order of their columns. Repeats count once.
    pub features: Vec<Feature>,
    /// Whether to add the 15 orbit counts, as columns `orbit0` to `orbit14`.
    pub orbits: bool,
    /// Whether the features that [can](Feature::uses_weights) read the graph's weights.
    pub weighted: bool,
    /// Whether to ignore the budget, and so search from every node whatever that costs.
    pub exact: bool,
    /// Chooses the sources when they are sampled.
    pub seed: u64,
    /// The most work that one exact search or iteration may take, in billions of steps. A billion
    /// steps take about a second on one core. Steps are counted, so no result depends on a clock.
    pub budget: f64,
}

impl Default for FeatureSettings {
    fn default() -> Self {
        let features = Feature::ALL.to_vec();
        Self { features, orbits: false, weighted: false, exact: false, seed: 0, budget: 30.0 }
    }
}

impl FeatureSettings {
    /// The default settings for a list such as `degree,pagerank,orbits`.
    ///
    /// Beside the names of features it takes `all` (the 13), `paper` (the 12) and `orbits`.
    pub fn from_list(list: &str) -> Result<Self, Error> {
        let mut settings = Self { features: Vec::new(), ..Self::default() };
        for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            match name {
                "all" => settings.features.extend(Feature::ALL),
                "paper" => settings.features.extend(Feature::PAPER),
                "orbits" => settings.orbits = true,
                _ => settings.features.push(name.parse()?),
            }
        }
        settings.features = settings.distinct_features();
        settings.validate()?;
        Ok(settings)
    }

    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        if self.features.is_empty() && !self.orbits {
            return Err(Error::NoFeatures);
        }
        if !(0.0..f64::INFINITY).contains(&self.budget) {
            return Err(Error::Budget(self.budget));
        }
        Ok(())
    }

    pub(crate) fn distinct_features(&self) -> Vec<Feature> {
        let mut seen = std::collections::HashSet::new();
        self.features.iter().copied().filter(|&feature| seen.insert(feature)).collect()
    }

    pub(crate) fn wants(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    pub(crate) fn steps(&self) -> f64 {
        self.budget * 1e9
    }
}
