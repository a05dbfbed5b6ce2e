//! What a user can settle when a file does not tell. Every option parses from text.

use std::fmt::{self, Display};
use std::str::FromStr;

use nodelens_graph_core::{Argument, ArgumentValue, Parameter};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// How to read a graph.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GraphOptions {
    /// Keep the direction of edges.
    pub directed: bool,
    /// Where the weights are.
    pub weights: Weights,
    /// What the weights stand for.
    pub weight_kind: WeightKind,
    /// Take the sources and the targets as two kinds of node, whatever the file shows.
    pub two_sided: bool,
    /// Take the sources and the targets as one set of nodes, whatever their columns are called.
    pub one_sided: bool,
    /// Columns to sum up for each node, as its attributes.
    pub edge_attributes: Vec<Column>,
    /// A column that puts each edge in `train`, `validation` or `test`, if the file has it.
    pub split_column: Option<Column>,
    /// Keep ids as they are written: `8.0` is not `8`, and the attribute `name` names no node.
    pub literal_ids: bool,
    /// The file's format.
    pub format: Format,
    /// The column of sources.
    pub source: Option<Column>,
    /// The column of targets.
    pub target: Option<Column>,
    /// A column of numbers or ISO dates that says when each edge appeared.
    pub time: Option<Column>,
    /// Whether the first row names the columns.
    pub header: Header,
    /// What separates the fields.
    pub separator: Separator,
    /// The encoding of a file without a byte-order mark.
    pub encoding: Encoding,
}

/// How to read an embedding or a table of features.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableOptions {
    /// The column of ids.
    pub id_column: Option<Column>,
    /// Accept a table that lacks some of the graph's nodes.
    pub allow_missing: bool,
    /// Whether the first row names the columns.
    pub header: Header,
    /// The encoding of a file without a byte-order mark.
    pub encoding: Encoding,
}

/// How to read tables of attributes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AttributeOptions {
    /// The column of ids, in the tables that have it.
    pub id_column: Option<Column>,
    /// Columns to leave out.
    pub ignore_columns: Vec<Column>,
    /// The column of readable names, in the first table that has it. It is then no attribute.
    pub names: Option<Column>,
    /// Whether the first row names the columns.
    pub table_header: Header,
    /// The encoding of a file without a byte-order mark.
    pub encoding: Encoding,
}

/// How to read labels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LabelOptions {
    /// The column of ids. The name `row-number` gives row i to the node named i,
    /// counted from 1, or from 0 if the nodes are.
    pub id_column: Option<Column>,
    /// The column of labels.
    pub label_column: Option<Column>,
    /// Skip the labels of nodes that the graph lacks.
    pub drop_unknown: bool,
    /// Whether the labels are classes or numbers.
    pub kind: LabelKind,
    /// The value that means "no label".
    pub missing_label: MissingLabel,
    /// A column that puts each node in `train`, `validation` or `test`, if the table has it.
    pub split_column: Option<Column>,
    /// Whether the first row names the columns.
    pub header: Header,
    /// The encoding of a file without a byte-order mark.
    pub encoding: Encoding,
}

/// Text that is not a value of its option.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("expected {expected}, got {value:?}")]
pub struct InvalidOption {
    expected: String,
    value: String,
}

fn invalid(expected: impl ToString, value: &str) -> InvalidOption {
    InvalidOption { expected: expected.to_string(), value: value.to_owned() }
}

/// What a plan file may hold for an option: `3` is as good as `"3"`, and `true` as `"yes"`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text, a number, true or false")]
enum Scalar {
    Text(String),
    Number(serde_json::Number),
    Flag(bool),
}

macro_rules! serde_as_text {
    ($($option:ty),*) => {$(
        impl Serialize for $option {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $option {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = match Scalar::deserialize(deserializer)? {
                    Scalar::Text(text) => text,
                    Scalar::Number(number) => number.to_string(),
                    Scalar::Flag(flag) => if flag { "yes" } else { "no" }.to_owned(),
                };
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

serde_as_text!(
    Column,
    Weights,
    Encoding,
    Format,
    Header,
    Separator,
    LabelKind,
    MissingLabel,
    WeightKind
);

/// Declares an option whose values are `auto` and a few other words.
macro_rules! keywords {
    ($(#[$doc:meta])* $option:ident {
        $($(#[$about:meta])* $value:ident = $word:literal $(| $alias:literal)*,)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
        pub enum $option {
            /// Tell from the file.
            #[default]
            Auto,
            $($(#[$about])* $value,)*
        }

        impl $option {
            /// The word for each value.
            pub const NAMES: &[&str] = &["auto", $($word),*];
        }

        impl FromStr for $option {
            type Err = InvalidOption;

            fn from_str(text: &str) -> Result<Self, InvalidOption> {
                match text.to_ascii_lowercase().as_str() {
                    "auto" => Ok(Self::Auto),
                    $($word $(| $alias)* => Ok(Self::$value),)*
                    _ => Err(invalid(format!("one of {}", Self::NAMES.join(", ")), text)),
                }
            }
        }

        impl Display for $option {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(Self::NAMES[*self as usize])
            }
        }
    };
}

keywords! {
    /// The format of a graph file.
    Format {
        /// One edge per row, in delimited text.
        EdgeList = "edgelist" | "edge-list" | "edges" | "csv" | "tsv" | "snap",
        /// A node and then its neighbours on each row.
        AdjacencyList = "adjlist" | "adjacency-list" | "adjacency",
        /// A sparse matrix in Matrix Market's coordinate form.
        MatrixMarket = "mtx" | "matrix-market",
        /// An edge list whose first comment declares its kind.
        Konect = "konect",
        /// GraphML.
        GraphMl = "graphml",
        /// GML.
        Gml = "gml",
        /// Pajek.
        Pajek = "pajek" | "net",
        /// Cytoscape's rows of a node, a relation and its targets.
        Sif = "sif",
        /// Node-link JSON.
        NodeLink = "json" | "node-link",
        /// One edge per row, in Parquet.
        Parquet = "parquet",
    }
}

keywords! {
    /// Whether a table's first row names its columns.
    Header {
        /// It does.
        Yes = "yes" | "true",
        /// It is data.
        No = "no" | "false",
    }
}

keywords! {
    /// What separates the fields of a row.
    Separator {
        /// A tab.
        Tab = "tab" | "\t",
        /// A semicolon.
        Semicolon = "semicolon" | ";",
        /// A comma.
        Comma = "comma" | ",",
        /// A vertical bar.
        Bar = "bar" | "|",
        /// Any run of spaces and tabs.
        Space = "space" | " ",
        /// Two colons.
        Colons = "colons" | "::",
    }
}

keywords! {
    /// What weights stand for. A length, a distance, a cost or a duration is told by its name.
    WeightKind {
        /// The larger, the closer the two nodes.
        Strength = "strength",
        /// The larger, the further apart. The graph's weights are their reciprocals.
        Distance = "distance",
    }
}

keywords! {
    /// What labels stand for.
    LabelKind {
        /// Classes, even if they are written as numbers.
        Classes = "classes",
        /// Quantities.
        Numbers = "numbers",
        /// Classes, of which a node has one for each of its rows.
        MultiLabel = "multi-label" | "multi_label" | "multilabel",
    }
}

/// A column of a file, or an attribute of its edges.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Column {
    /// By name, in any letter case.
    Name(String),
    /// By position, counted from 1.
    Position(usize),
}

impl FromStr for Column {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        match text.parse() {
            Ok(position @ 1..) => Ok(Self::Position(position)),
            Err(_) if !text.is_empty() => Ok(Self::Name(text.to_owned())),
            _ => Err(invalid("a column's name, or its position counted from 1", text)),
        }
    }
}

impl Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Position(position) => position.fmt(f),
        }
    }
}

impl From<&Column> for ArgumentValue {
    fn from(column: &Column) -> Self {
        match column {
            Column::Name(name) => name.as_str().into(),
            Column::Position(position) => (*position).into(),
        }
    }
}

/// The value that means "no label". An empty cell always does, and so does `NA` among numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum MissingLabel {
    /// Words such as `unknown`, and -1 beside classes that count from 0 or 1.
    #[default]
    Auto,
    /// No value.
    None,
    /// This value.
    Value(String),
}

impl FromStr for MissingLabel {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        Ok(match text {
            "auto" => Self::Auto,
            "none" => Self::None,
            value => Self::Value(value.to_owned()),
        })
    }
}

impl Display for MissingLabel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::None => "none",
            Self::Value(value) => value,
        })
    }
}

/// Where the weights of edges come from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Weights {
    /// Where the format declares them, or from a column that is named as a weight.
    #[default]
    Auto,
    /// Nowhere: the graph is unweighted.
    None,
    /// From this column.
    Column(Column),
}

impl FromStr for Weights {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            _ => text.parse().map(Self::Column),
        }
    }
}

impl Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::None => f.write_str("none"),
            Self::Column(column) => column.fmt(f),
        }
    }
}

/// A text encoding, by any of its names on the web. The default is UTF-8.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        let expected =
            "an encoding such as utf-8, utf-16le, windows-1252, latin1, gbk or shift_jis";
        let encoding = encoding_rs::Encoding::for_label_no_replacement(text.as_bytes());
        encoding.map(Self).ok_or_else(|| invalid(expected, text))
    }
}

impl Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.name().to_ascii_lowercase())
    }
}

/// The fields of `options` that differ from their defaults. Each is named as its parameter is.
pub(crate) fn changed_arguments<T: Serialize + Default>(options: &T) -> Vec<Argument> {
    let [options, defaults] = [options, &T::default()].map(|options| serde_json::json!(options));
    let fields = options.as_object().into_iter().flatten();
    let argument = |(name, value): (&String, &Value)| {
        let parameter = Parameter::ALL.iter().find(|parameter| parameter.name() == name)?;
        Some(match value {
            Value::Bool(is_on) => parameter.set_to(*is_on),
            Value::Array(items) => {
                parameter.set_to(&*Vec::from_iter(items.iter().filter_map(Value::as_str)).join(","))
            }
            other => parameter.set_to(other.as_str()?),
        })
    };
    fields.filter(|(name, value)| **value != defaults[*name]).filter_map(argument).collect()
}
