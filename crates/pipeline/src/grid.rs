//! How a plan names its methods.

use nodelens_embeddings::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The most jobs in a plan, for one graph.
pub(crate) const MAX_JOBS: usize = 100_000;

/// A method, alone or with lists of values whose combinations all run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"expected a method such as "rolx", or {"method": "node2vec", "grid": {"p": [0.5, 2]}}"#
)]
pub enum Grid {
    /// A method with its settings, such as `node2vec:p=0.5`. It may also be `features`, `given`,
    /// a concatenation such as `rolx+lsme`, or any of these at a dimension: `deepwalk@64`.
    One(String),
    /// Every combination of some settings.
    Product {
        /// The method.
        method: String,
        /// The values of each setting.
        grid: Map<String, Value>,
    },
    /// A method as a value, which may be one of your own. It is written as its text.
    #[serde(skip_deserializing)]
    Typed(Method),
}

impl<T: Into<Method>> From<T> for Grid {
    fn from(method: T) -> Self {
        Self::Typed(method.into())
    }
}
