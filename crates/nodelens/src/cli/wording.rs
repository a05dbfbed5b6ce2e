//! How the program spells what its users would type.

use nodelens_graph_core::{Argument, ArgumentValue, Message, Origin, Parameter};
use nodelens_results::{Recipe, Wording};

/// Spells arguments as flags, and recipes as `nodelens embed` commands.
#[derive(Debug, Clone, Copy)]
pub struct Flags;

impl Flags {
    /// `message` as the program says it.
    pub fn word(message: &Message) -> String {
        message.worded(|argument| Self.argument(argument))
    }

    /// The words that start `job` on the graph that came from `origin`.
    fn opening(self, job: &str, origin: Option<&Origin>) -> Vec<String> {
        let Some(Origin { path, arguments }) = origin else {
            return vec![format!("nodelens {job} GRAPH")];
        };
        let folder = if path.starts_with('-') && path != "-" { "./" } else { "" };
        let start = format!("nodelens {job} {}", shell_word(&format!("{folder}{path}")));
        std::iter::once(start).chain(arguments.iter().map(|it| self.argument(it))).collect()
    }
}

impl Wording for Flags {
    fn argument(&self, Argument { parameter, value }: &Argument) -> String {
        let flag = format!("--{}", parameter.name().replace('_', "-"));
        match value {
            None if *parameter == Parameter::ExportSplit => format!("`evaluate links {flag} DIR`"),
            None if *parameter == Parameter::Split => format!("{flag} DIR"),
            None | Some(ArgumentValue::Switch(true)) => flag,
            Some(ArgumentValue::Switch(false)) => format!("no {flag}"),
            Some(ArgumentValue::Number(number)) => format!("{flag} {number}"),
            // After a space, such a value would be taken for another flag.
            Some(ArgumentValue::Text(text)) if text.starts_with('-') => {
                format!("{flag}={}", shell_word(text))
            }
            Some(ArgumentValue::Text(text)) => format!("{flag} {}", shell_word(text)),
        }
    }

    fn command(&self, recipe: &Recipe, origin: Option<&Origin>) -> String {
        let mut words = self.opening("embed", origin);
        words.push(format!("--method {}", recipe.method));
        words.extend(recipe.dimension.map(|dimension| format!("--dim {dimension}")));
        words.extend(recipe.settings.iter().map(|(name, value)| format!("--set {name}={value}")));
        words.extend((recipe.seed != 0).then(|| format!("--seed {}", recipe.seed)));
        words.join(" ") + " -o embedding.csv"
    }

    fn job(&self, job: &str, origin: &Origin, output: &str) -> Option<String> {
        Some(format!("{} -o {output}", self.opening(job, Some(origin)).join(" ")))
    }
}

fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:=,+@".contains(c));
    if is_plain && !word.is_empty() {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
