//! What a user can set, as [`Message`](crate::Message)s refer to it.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! parameters {
    ($($variant:ident = $name:literal,)+) => {
        /// Something that a user can set: a flag on the command line, and a keyword in Python.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Parameter {
            $(#[doc = concat!("`", $name, "`")] $variant,)+
        }

        impl Parameter {
            /// Every parameter.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its name, in snake case.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }
        }
    };
}

parameters! {
    AllowMissing = "allow_missing",
    Attributes = "attributes",
    Dim = "dim",
    Directed = "directed",
    DropUnknown = "drop_unknown",
    EdgeAttributes = "edge_attributes",
    Encoding = "encoding",
    Exact = "exact",
    ExportSplit = "export_split",
    Format = "format",
    Header = "header",
    IdColumn = "id_column",
    IgnoreColumns = "ignore_columns",
    LabelColumn = "label_column",
    LabelKind = "label_kind",
    Labels = "labels",
    LiteralIds = "literal_ids",
    Methods = "methods",
    MissingLabel = "missing_label",
    Names = "names",
    OneSided = "one_sided",
    SaveModel = "save_model",
    Separator = "separator",
    Source = "source",
    Split = "split",
    SplitColumn = "split_column",
    TableHeader = "table_header",
    Target = "target",
    Threads = "threads",
    Time = "time",
    TwoSided = "two_sided",
    WeightKind = "weight_kind",
    Weights = "weights",
}

impl Parameter {
    /// The parameter with a value: text or a whole number, or `true` for a switch.
    pub fn set_to(self, value: impl Into<ArgumentValue>) -> Argument {
        Argument { parameter: self, value: Some(value.into()) }
    }
}

/// A parameter, and perhaps the value to give it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Argument {
    /// What to set.
    pub parameter: Parameter,
    /// What to set it to, unless that is for the user to say.
    pub value: Option<ArgumentValue>,
}

/// The value of an [`Argument`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ArgumentValue {
    /// On or off.
    Switch(bool),
    /// A count, or the position of a column.
    Number(usize),
    /// A word, or the name of a column. It may be a user's own text.
    Text(String),
}

impl From<bool> for ArgumentValue {
    fn from(is_on: bool) -> Self {
        Self::Switch(is_on)
    }
}

impl From<usize> for ArgumentValue {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for ArgumentValue {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.parameter.name();
        match &self.value {
            None => write!(f, "`{name}`"),
            Some(ArgumentValue::Switch(is_on)) => write!(f, "`{name}: {is_on}`"),
            Some(ArgumentValue::Number(number)) => write!(f, "`{name}: {number}`"),
            Some(ArgumentValue::Text(text)) => write!(f, "`{name}: {}`", text.escape_debug()),
        }
    }
}
