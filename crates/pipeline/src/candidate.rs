//! One row of a ranking: where its vectors come from, and how many columns they have.

use std::fmt;
use std::str::FromStr;

use nodelens_embeddings::{Family, Method};
use nodelens_graph_core::{Graph, limits};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::plan::MAX_JOBS;
use crate::{Error, Grid, Kind};

/// Where a table of vectors, or a score for links, comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Source {
    Method(Method),
    /// An embedding that came with the graph.
    Given(String),
    /// All embeddings that came with the graph, side by side.
    AllGiven,
    Features,
    Joined(Vec<Source>),
    Random,
    Degree,
    AdamicAdar,
    DegreeProduct,
}

impl Source {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Method(method) => match method.about().family {
                Family::Proximity => Kind::Proximity,
                Family::Structural => Kind::Structural,
                Family::Attribute | Family::Blend => Kind::Joined,
            },
            Self::Given(_) => Kind::Given,
            Self::AllGiven | Self::Joined(_) => Kind::Joined,
            _ => Kind::Baseline,
        }
    }

    /// Whether it, or any of its parts, passes `test`.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Joined(parts) => parts.iter().any(|part| part.any(test)),
            _ => test(self),
        }
    }

    /// Whether it scores pairs of nodes, and has no vectors.
    pub fn is_link_rule(&self) -> bool {
        matches!(self, Self::AdamicAdar | Self::DegreeProduct)
    }

    pub fn reads_given(&self) -> bool {
        self.any(&|part| matches!(part, Self::Given(_) | Self::AllGiven))
    }

    pub fn reads_features(&self) -> bool {
        self.any(&|part| *part == Self::Features)
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> f64 {
        match self {
            Self::Method(method) => method.cost(graph, dimension).seconds(),
            Self::Joined(parts) => parts.iter().map(|part| part.cost(graph, dimension)).sum(),
            _ => 0.0,
        }
    }
}

impl FromStr for Source {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.contains('+') {
            return text.split('+').map(str::parse).collect::<Result<_, _>>().map(Self::Joined);
        }
        let words = [Self::AllGiven, Self::Features, Self::Random, Self::Degree];
        match words.into_iter().find(|word| word.to_string().eq_ignore_ascii_case(text.trim())) {
            Some(word) => Ok(word),
            None => Ok(Self::Method(text.parse()?)),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Method(method) => method.fmt(f),
            Self::Given(name) => f.write_str(name),
            Self::AllGiven => f.write_str("given"),
            Self::Features => f.write_str("features"),
            Self::Joined(parts) => {
                f.write_str(&Vec::from_iter(parts.iter().map(Self::to_string)).join("+"))
            }
            Self::Random => f.write_str("random"),
            Self::Degree => f.write_str("degree"),
            Self::AdamicAdar => f.write_str("adamic-adar"),
            Self::DegreeProduct => f.write_str("degree-product"),
        }
    }
}

/// A source at a dimension.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub source: Source,
    /// `None` leaves the choice to the source.
    pub dimension: Option<usize>,
}

impl Candidate {
    /// A rough cost of embedding `graph`, in seconds of one core.
    pub fn cost(&self, graph: &Graph) -> f64 {
        self.source.cost(graph, self.dimension.unwrap_or(16))
    }

    pub fn method(&self) -> Option<&Method> {
        if let Source::Method(method) = &self.source { Some(method) } else { None }
    }

    /// Its name in a ranking, where the `usual` dimension goes without saying.
    pub fn name(&self, usual: Option<usize>) -> String {
        match self.dimension {
            Some(dimension) if self.dimension != usual => format!("{}@{dimension}", self.source),
            _ => self.source.to_string(),
        }
    }
}

impl From<Source> for Candidate {
    fn from(source: Source) -> Self {
        Self { source, dimension: None }
    }
}

pub(crate) fn check_dimension(dimension: usize) -> Result<(), Error> {
    if dimension == 0 {
        return Err(Error::Plan("a dimension must be at least 1, got 0".into()));
    }
    Ok(limits::check_dimension(dimension)?)
}

impl Grid {
    /// One candidate for each combination of settings.
    pub(crate) fn expand(&self) -> Result<Vec<Candidate>, Error> {
        let (Self::One(text) | Self::Product { method: text, .. }) = self;
        let (source, dimension) = match text.split_once('@') {
            None => (text.as_str(), None),
            Some((source, number)) => {
                let dimension = number.trim().parse().map_err(|_| {
                    Error::Plan(format!(
                        "in {text:?}, the dimension after @ must be a whole number"
                    ))
                })?;
                check_dimension(dimension)?;
                (source, Some(dimension))
            }
        };
        let Self::Product { grid, .. } = self else {
            return Ok(vec![Candidate { source: source.parse()?, dimension }]);
        };
        let mut methods = vec![source.parse::<Method>()?];
        for (key, values) in grid {
            let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
            if !(1..=MAX_JOBS).contains(&(methods.len() * values.len())) {
                let rule = format!("must have from 1 to {MAX_JOBS} combinations");
                return Err(Error::Plan(format!("the grid of {source} {rule}; see `{key}`")));
            }
            let set = |method: &Method, value: &Value| {
                method
                    .clone()
                    .with(key, &value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            };
            let changed = methods
                .iter()
                .flat_map(|method| values.iter().map(move |value| set(method, value)));
            methods = changed.collect::<Result<_, _>>()?;
        }
        Ok(methods
            .into_iter()
            .map(|method| Candidate { source: Source::Method(method), dimension })
            .collect())
    }
}
