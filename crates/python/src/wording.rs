//! How the package spells what its users would type.

use nodelens::cli::Flags;
use nodelens::graph::{Argument, ArgumentValue, Message, Origin, Parameter};
use nodelens::results::{Recipe, Wording};

/// Spells arguments as keywords.
pub struct Keywords;

impl Keywords {
    pub fn word(message: &Message) -> String {
        message.worded(|argument| Self.argument(argument))
    }

    pub fn word_all(messages: &[Message]) -> Vec<String> {
        messages.iter().map(Self::word).collect()
    }
}

impl Wording for Keywords {
    fn argument(&self, Argument { parameter, value }: &Argument) -> String {
        let keyword = parameter.name();
        match value {
            None if *parameter == Parameter::ExportSplit => "`split_links(graph)`".into(),
            None if *parameter == Parameter::Split => "the split in place of the graph".into(),
            None => format!("{keyword}="),
            Some(ArgumentValue::Switch(true)) => format!("{keyword}=True"),
            Some(ArgumentValue::Switch(false)) => format!("{keyword}=False"),
            Some(ArgumentValue::Number(number)) => format!("{keyword}={number}"),
            // A JSON string is also a Python string.
            Some(ArgumentValue::Text(text)) => format!("{keyword}={}", serde_json::json!(text)),
        }
    }

    /// Results are the same from either front end, and the package installs the program too.
    fn command(&self, recipe: &Recipe, origin: Option<&Origin>) -> String {
        Flags.command(recipe, origin)
    }

    fn job(&self, job: &str, origin: &Origin, output: &str) -> Option<String> {
        Flags.job(job, origin, output)
    }
}
