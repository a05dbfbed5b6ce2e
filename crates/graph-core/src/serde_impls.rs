//! The serialised forms of graphs and tables. Reading one checks it as its constructor would.

use std::borrow::Cow;

use ndarray::Array2;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Direction, EdgeList, Graph, NodeIds, NodeTable};

impl Serialize for NodeIds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for NodeIds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Vec::<String>::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
struct GraphForm {
    ids: NodeIds,
    direction: Direction,
    ends: Vec<[u32; 2]>,
    weights: Option<Vec<f64>>,
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let form = GraphForm {
            ids: self.ids().clone(),
            direction: self.direction(),
            ends: self.edges().map(|edge| [edge.source, edge.target]).collect(),
            weights: self.is_weighted().then(|| self.edges().map(|edge| edge.weight).collect()),
        };
        form.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let GraphForm { ids, direction, ends, weights } = GraphForm::deserialize(deserializer)?;
        let built = EdgeList { ids, ends, weights, direction }.build_in_order();
        Ok(built.map_err(D::Error::custom)?.graph)
    }
}

#[derive(Serialize, Deserialize)]
struct TableForm<'a> {
    ids: NodeIds,
    columns: Cow<'a, [String]>,
    values: Cow<'a, [f64]>,
}

impl Serialize for NodeTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = self.values().to_slice().expect("tables are contiguous").into();
        TableForm { ids: self.ids().clone(), columns: self.columns().into(), values }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NodeTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let TableForm { ids, columns, values } = TableForm::deserialize(deserializer)?;
        let values = Array2::from_shape_vec((ids.len(), columns.len()), values.into_owned());
        Self::new(ids, columns.into_owned(), values.map_err(D::Error::custom)?)
            .map_err(D::Error::custom)
    }
}
