//! Notices and errors that each front end words in its own terms.
//!
//! A library says what happened, and names the way out as a typed [`Argument`]. The command line
//! spells that as a flag, and Python as a keyword.
//!
//! ```
//! use nodelens_graph_core::{Parameter, message};
//!
//! let line = 7;
//! let error = message!("line {line} has no weight; give ", Parameter::Weights.set_to("none"));
//! assert_eq!(error, "line 7 has no weight; give `weights: none`");
//! assert_eq!(error.arguments().next().unwrap().parameter, Parameter::Weights);
//!
//! let shouted = error.worded(|argument| argument.parameter.name().to_uppercase());
//! assert_eq!(shouted, "line 7 has no weight; give WEIGHTS");
//! ```

use std::borrow::Borrow;
use std::fmt;
use std::ops::{Deref, Range};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Argument, Parameter};

/// A notice or the text of an error. As text, it names arguments as Rust and plan files do.
///
/// In JSON it is that text alone. Binary formats keep its arguments.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Message {
    text: String,
    /// Each argument, and the bytes of `text` that spell it.
    arguments: Vec<(Range<usize>, Argument)>,
}

/// Joins format strings, [`Parameter`]s, [`Argument`]s and other [`Message`]s into a message.
#[macro_export]
macro_rules! message {
    (@ $message:expr;) => { $message };
    (@ $message:expr; $text:literal $(, $($rest:tt)*)?) => {
        $crate::message!(@ $message.then(::std::fmt::format(format_args!($text))); $($($rest)*)?)
    };
    (@ $message:expr; $part:expr $(, $($rest:tt)*)?) => {
        $crate::message!(@ $message.then($part); $($($rest)*)?)
    };
    ($($parts:tt)+) => { $crate::message!(@ $crate::Message::default(); $($parts)+) };
}

impl Message {
    /// This message, continued by `more`.
    #[must_use]
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        let (more, shift) = (more.into(), self.text.len());
        self.text += &more.text;
        let shifted =
            |(at, argument): (Range<usize>, _)| (at.start + shift..at.end + shift, argument);
        self.arguments.extend(more.arguments.into_iter().map(shifted));
        self
    }

    /// The arguments that it names, in order.
    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().map(|(_, argument)| argument)
    }

    /// Its text, with each argument as `spell` writes it.
    pub fn worded(&self, spell: impl Fn(&Argument) -> String) -> String {
        let mut text = self.text.clone();
        for (at, argument) in self.arguments.iter().rev() {
            text.replace_range(at.clone(), &spell(argument));
        }
        text
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, arguments: Vec::new() }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Argument> for Message {
    fn from(argument: Argument) -> Self {
        let text = argument.to_string();
        Self { arguments: vec![(0..text.len(), argument)], text }
    }
}

impl From<Parameter> for Message {
    fn from(parameter: Parameter) -> Self {
        Argument { parameter, value: None }.into()
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Borrow<str> for Message {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<&str> for Message {
    fn eq(&self, text: &&str) -> bool {
        self.text == *text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.text.serialize(serializer)
        } else {
            (&self.text, &self.arguments).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Form {
            Text(String),
            Typed(String, Vec<(Range<usize>, Argument)>),
        }

        Ok(match Form::deserialize(deserializer)? {
            Form::Text(text) => text.into(),
            Form::Typed(text, arguments) => Self { text, arguments },
        })
    }
}
