//! What becomes one entry of a ranking: a source at a dimension.

use std::hash::{Hash, Hasher};

use nodelens_embeddings::Method;
use nodelens_graph_core::{Graph, limits};
use nodelens_results::Kind;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::Error;
use crate::grid::{Grid, MAX_JOBS};
use crate::source::Source;

/// A source at a dimension.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub source: Source,
    /// `None` leaves the choice to the source.
    pub dimension: Option<usize>,
}

impl Eq for Candidate {}

impl Hash for Candidate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.source.to_string(), self.dimension).hash(state);
    }
}

impl From<Source> for Candidate {
    fn from(source: Source) -> Self {
        Self { source, dimension: None }
    }
}

impl Candidate {
    /// A rough cost of embedding `graph`, in seconds of one core.
    pub fn cost(&self, graph: &Graph) -> f64 {
        self.source.cost(graph, self.likely_dimension())
    }

    /// Its dimension, or a guess at the one that it will choose.
    pub fn likely_dimension(&self) -> usize {
        self.dimension.unwrap_or(if self.source.kind() == Kind::Blend { 256 } else { 16 })
    }

    /// Roughly the bytes of its vectors.
    pub fn table_bytes(&self, graph: &Graph) -> f64 {
        let columns = self.likely_dimension() * self.source.parts().len();
        8.0 * graph.node_count() as f64 * columns as f64
    }

    /// Roughly the most bytes that one of its jobs holds: the tables of training and their copies,
    /// a reweighted graph, and the samples that evaluations draw.
    pub fn job_bytes(&self, graph: &Graph) -> f64 {
        const SAMPLES: f64 = 30e6;
        5.0 * self.table_bytes(graph) + 48.0 * graph.edge_count() as f64 + SAMPLES
    }

    pub fn method(&self) -> Option<&Method> {
        self.source.method()
    }

    /// One candidate for each combination of the settings in `grid`.
    pub fn all_of(grid: &Grid) -> Result<Vec<Self>, Error> {
        let (text, settings) = match grid {
            Grid::Typed(method) => return Ok(vec![Source::Method(checked(method)?).into()]),
            Grid::One(text) => (text, None),
            Grid::Product { method, grid } => (method, Some(grid)),
        };
        let (source, dimension) = split_dimension(text)?;
        let sources = match settings {
            None => vec![source.parse()?],
            Some(settings) => {
                combinations(source, settings)?.into_iter().map(Source::Method).collect()
            }
        };
        Ok(sources.into_iter().map(|source| Self { source, dimension }).collect())
    }
}

/// Rankings and the cache know a method by its text, so that must not stand for another.
fn checked(method: &Method) -> Result<Method, Error> {
    let name = method.name();
    let is_word =
        name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c));
    if method.foreign_type().is_some()
        && (!is_word || name.is_empty() || name.parse::<Source>().is_ok())
    {
        return Err(Error::plan(format!(
            "a method of your own needs a name that no built-in one has, of lower-case letters, \
             digits, - and _; got {name:?}"
        )));
    }
    Ok(method.clone())
}

/// The two parts of `deepwalk@64`.
fn split_dimension(text: &str) -> Result<(&str, Option<usize>), Error> {
    let Some((source, number)) = text.split_once('@') else { return Ok((text, None)) };
    let dimension = number.trim().parse().map_err(|_| {
        Error::plan(format!("in {text:?}, the dimension after @ must be a whole number"))
    })?;
    check_dimension(dimension)?;
    Ok((source, Some(dimension)))
}

fn combinations(method: &str, settings: &Map<String, Value>) -> Result<Vec<Method>, Error> {
    let mut methods = vec![method.parse::<Method>()?];
    for (key, values) in settings {
        let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
        if !(1..=MAX_JOBS).contains(&(methods.len() * values.len())) {
            let rule = format!("must have from 1 to {MAX_JOBS} combinations");
            return Err(Error::plan(format!("the grid of {method} {rule}; see `{key}`")));
        }
        let set = |method: &Method, value: &Value| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            method.clone().with(key, &text)
        };
        let changed =
            methods.iter().flat_map(|method| values.iter().map(move |value| set(method, value)));
        methods = changed.collect::<Result<_, _>>()?;
    }
    Ok(methods)
}

pub(crate) fn check_dimension(dimension: usize) -> Result<(), Error> {
    if dimension == 0 {
        return Err(Error::plan("a dimension must be at least 1, got 0"));
    }
    Ok(limits::check_dimension(dimension)?)
}

/// `items` in their order, without repeats.
pub(crate) fn distinct<T: Eq + Hash + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
