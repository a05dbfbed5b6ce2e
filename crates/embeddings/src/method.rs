//! Methods by name, with their settings as text.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use nodelens_graph_core::Graph;
use serde::{Deserialize, Serialize};

use crate::{About, Cost, Embedder, Embedding, Error, Offer, Refined, Request, Setting, Settings};

/// What the names of Mo- variants start with.
const REFINED: &str = "mo-";

/// Every built-in base method, with default settings.
static CATALOG: LazyLock<Vec<Method>> = LazyLock::new(|| {
    vec![
        crate::Blend::default().into(),
        crate::DeepWalk::default().into(),
        crate::Node2Vec::default().into(),
        crate::Line::default().into(),
        crate::Spectral::default().into(),
        crate::Prone::default().into(),
        crate::NetMf::default().into(),
        crate::FastRp::default().into(),
        crate::Nrp::default().into(),
        crate::Refex::default().into(),
        crate::Rolx::default().into(),
        crate::Struc2Vec::default().into(),
        crate::Role2Vec::default().into(),
        crate::Lsme::default().into(),
        crate::GraphWave::default().into(),
        crate::XNetMf::default().into(),
        crate::AttributesAlone::default().into(),
        crate::S2gc::default().into(),
        crate::Hops::default().into(),
    ]
});

/// Any method with its settings: a built-in one by [name](Self::named), or any [`Embedder`] by
/// [`From`].
///
/// As text, and in JSON, it is its name followed by the settings that differ from the defaults:
/// `node2vec`, `mo-node2vec:p=0.5:q=2`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Method {
    name: String,
    pub(crate) embedder: Box<dyn Embedder>,
    /// The base method, with default settings.
    defaults: Arc<dyn Embedder>,
    #[serde(skip)]
    type_name: &'static str,
}

impl<T: Embedder + Default + 'static> From<T> for Method {
    fn from(embedder: T) -> Self {
        Self {
            name: embedder.about().name.into(),
            embedder: Box::new(embedder),
            defaults: Arc::new(T::default()),
            type_name: std::any::type_name::<T>(),
        }
    }
}

impl Method {
    /// The built-in base methods, with default settings.
    pub fn all() -> Vec<Self> {
        CATALOG.clone()
    }

    /// The built-in method called `name`, with default settings.
    pub fn named(name: &str) -> Result<Self, Error> {
        let find = |name: &str| CATALOG.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        let (prefix, rest) = name.split_at_checked(REFINED.len()).unwrap_or_default();
        if let Some(base) = find(rest).filter(|_| prefix.eq_ignore_ascii_case(REFINED)) {
            return base.clone().refined();
        }
        find(name).cloned().ok_or_else(|| {
            let known = Vec::from_iter(CATALOG.iter().map(Self::name)).join(", ");
            Error::UnknownMethod { name: name.to_owned(), known }
        })
    }

    /// The Rust type behind a method that is not built in, which its name alone cannot make again.
    pub fn foreign_type(&self) -> Option<&'static str> {
        CATALOG.iter().all(|known| known.type_name != self.type_name).then_some(self.type_name)
    }

    /// Its Mo- variant, with the same settings. A Mo- variant stays as it is.
    pub fn refined(self) -> Result<Self, Error> {
        if self.name.starts_with(REFINED) {
            return Ok(self);
        }
        let embedder = Box::new(Refined::new(Offer::default(), self.embedder)?);
        Ok(Self { name: format!("{REFINED}{}", self.name), embedder, ..self })
    }

    /// The method that this is the Mo- variant of, with the same settings.
    pub fn base(&self) -> Option<Self> {
        let name = self.name.strip_prefix(REFINED)?.to_owned();
        let base = Self { name, embedder: (*self.defaults).boxed(), ..self.clone() };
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
        let defaults = [(*self.defaults).boxed().describe(), Offer::default().describe()].concat();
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
    pub fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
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
        (&self.name, self.type_name) == (&other.name, other.type_name)
            && self.settings() == other.settings()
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
