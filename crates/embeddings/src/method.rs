//! Methods by name, with their settings as text.

use std::fmt;
use std::str::FromStr;

use nodelens_graph_core::Graph;
use serde::{Deserialize, Serialize};

use crate::{About, Embedder, Embedding, Error, Offer, Refined, Request, Setting};

/// What the names of Mo- variants start with.
const REFINED: &str = "mo-";

/// Every base method, with default settings.
fn catalog() -> Vec<Box<dyn Embedder>> {
    vec![
        Box::new(crate::DeepWalk::default()),
        Box::new(crate::Node2Vec::default()),
        Box::new(crate::Line::default()),
        Box::new(crate::Spectral::default()),
        Box::new(crate::Prone::default()),
        Box::new(crate::Refex::default()),
        Box::new(crate::Rolx::default()),
        Box::new(crate::Struc2Vec::default()),
        Box::new(crate::Role2Vec::default()),
        Box::new(crate::Lsme::default()),
        Box::new(crate::GraphWave::default()),
        Box::new(crate::XNetMf::default()),
    ]
}

/// Any method with its settings.
///
/// As text, and in JSON, it is its name followed by the settings that differ from the defaults:
/// `node2vec`, `mo-node2vec:p=0.5:q=2`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Method {
    name: String,
    pub(crate) embedder: Box<dyn Embedder>,
}

impl Method {
    /// The base methods, with default settings.
    pub fn all() -> Vec<Self> {
        let named =
            |embedder: Box<dyn Embedder>| Self { name: embedder.about().name.into(), embedder };
        catalog().into_iter().map(named).collect()
    }

    /// The method called `name`, with default settings.
    pub fn named(name: &str) -> Result<Self, Error> {
        let all = Self::all();
        let (prefix, rest) = name.split_at_checked(REFINED.len()).unwrap_or_default();
        if prefix.eq_ignore_ascii_case(REFINED)
            && let Some(base) = all.iter().find(|method| method.name.eq_ignore_ascii_case(rest))
        {
            return base.clone().refined();
        }
        if let Some(method) = all.iter().find(|method| method.name.eq_ignore_ascii_case(name)) {
            return Ok(method.clone());
        }
        let known = all.iter().map(Self::name).collect::<Vec<_>>().join(", ");
        Err(Error::UnknownMethod { name: name.to_owned(), known })
    }

    /// Its Mo- variant, with the same settings. A Mo- variant stays as it is.
    pub fn refined(self) -> Result<Self, Error> {
        if self.name.starts_with(REFINED) {
            return Ok(self);
        }
        let embedder = Box::new(Refined::new(Offer::default(), self.embedder)?);
        Ok(Self { name: format!("{REFINED}{}", self.name), embedder })
    }

    /// The method that this is the Mo- variant of, with the same settings.
    pub fn base(&self) -> Option<Self> {
        let base = Self::named(self.name.strip_prefix(REFINED)?).ok()?;
        let mut shared = self.settings().into_iter().take(base.settings().len());
        shared.try_fold(base, |base, set| base.with(set.name, &set.value)).ok()
    }

    /// Its name, without settings.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The fixed facts about it or, for a Mo- variant, about its base method.
    pub fn about(&self) -> About {
        self.embedder.about()
    }

    /// Its settings, with their current values.
    pub fn settings(&self) -> Vec<Setting> {
        self.embedder.clone().describe()
    }

    /// The settings that differ from the defaults.
    pub fn changed_settings(&self) -> Vec<Setting> {
        let defaults = Self::named(&self.name).map(|method| method.settings()).unwrap_or_default();
        self.settings().into_iter().filter(|setting| !defaults.contains(setting)).collect()
    }

    /// The method with one setting changed.
    pub fn with(mut self, key: &str, value: &str) -> Result<Self, Error> {
        self.embedder.set(key, value)?;
        Ok(self)
    }

    /// The method with a `key=value` assignment applied.
    pub fn assigned(mut self, assignment: &str) -> Result<Self, Error> {
        self.embedder.assign(assignment)?;
        Ok(self)
    }

    /// See [`Embedder::cost`].
    pub fn cost(&self, graph: &Graph, dimension: usize) -> f64 {
        self.embedder.cost(graph, dimension)
    }

    /// Embeds every node of `graph`.
    pub fn embed(&self, graph: &Graph, request: &Request) -> Result<Embedding, Error> {
        self.embedder.embed(graph, request)
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parts = text.split(':');
        let method = Self::named(parts.next().unwrap_or_default().trim())?;
        parts.try_fold(method, Self::assigned)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.changed_settings().iter().try_for_each(|set| write!(f, ":{}={}", set.name, set.value))
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.settings() == other.settings()
    }
}

impl TryFrom<String> for Method {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Method> for String {
    fn from(method: Method) -> Self {
        method.to_string()
    }
}
