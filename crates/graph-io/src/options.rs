//! What a user can settle when a file does not tell. Every option parses from its flag's text.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// How to read a graph.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GraphOptions {
    /// Keep the direction of edges (`--directed`).
    pub directed: bool,
    /// Where the weights are (`--weights`).
    pub weights: Weights,
    /// The file's format (`--format`).
    pub format: Format,
    /// The column of sources (`--source`).
    pub source: Option<Column>,
    /// The column of targets (`--target`).
    pub target: Option<Column>,
    /// A column of numbers or ISO dates that says when each edge appeared (`--time`).
    pub time: Option<Column>,
    /// Whether the first row names the columns (`--header`).
    pub header: Header,
    /// What separates the fields (`--separator`).
    pub separator: Separator,
    /// The encoding of a file without a byte-order mark (`--encoding`).
    pub encoding: Encoding,
}

/// How to read an embedding or a table of features.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableOptions {
    /// The column of ids (`--id-column`).
    pub id_column: Option<Column>,
    /// Accept a table that lacks some of the graph's nodes (`--allow-missing`).
    pub allow_missing: bool,
    /// Whether the first row names the columns (`--table-header`).
    pub header: Header,
    /// The encoding of a file without a byte-order mark (`--encoding`).
    pub encoding: Encoding,
}

/// How to read labels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LabelOptions {
    /// The column of ids (`--id-column`). The name `row-number` gives row i to the node named i,
    /// counted from 1.
    pub id_column: Option<Column>,
    /// The column of labels (`--label-column`).
    pub label_column: Option<Column>,
    /// Skip the labels of nodes that the graph lacks (`--drop-unknown`).
    pub drop_unknown: bool,
    /// Whether the labels are classes or numbers (`--label-kind`).
    pub kind: LabelKind,
    /// Whether the first row names the columns (`--table-header`).
    pub header: Header,
    /// The encoding of a file without a byte-order mark (`--encoding`).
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
#[serde(untagged, expecting = "expected text, a whole number, true or false")]
enum Scalar {
    Text(String),
    Number(u64),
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

serde_as_text!(Column, Weights, Encoding, Format, Header, Separator, LabelKind);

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
    }
}

keywords! {
    /// What labels stand for.
    LabelKind {
        /// Classes, even if they are written as numbers.
        Classes = "classes",
        /// Quantities.
        Numbers = "numbers",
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
