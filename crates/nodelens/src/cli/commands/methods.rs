//! `methods` and `completions`: the commands that describe the program.

use clap::CommandFactory;
use nodelens_embeddings::Method;
use nodelens_report::Table;
use serde_json::json;

use crate::MethodFacts;
use crate::cli::Arguments;
use crate::cli::{Answer, Session};

/// List the embedding methods, or the settings of one
#[derive(Debug, Clone, Default, clap::Args)]
#[command(after_help = "Examples:\n  nodelens methods\n  nodelens methods mo-node2vec")]
pub struct Methods {
    /// The method whose settings to show
    pub method: Option<Method>,
}

impl Methods {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Answer {
        let (methods, text) = match &self.method {
            Some(method) => (vec![MethodFacts(method.clone())], settings(method)),
            None => (crate::methods(), overview(&Method::all())),
        };
        session.answer(json!({ "methods": methods }), text)
    }
}

fn overview(methods: &[Method]) -> String {
    let mut table = Table::new(["method", "family", "weights", "direction", "captures"]);
    let mark = |uses: bool| if uses { "yes" } else { "no" };
    for about in methods.iter().map(Method::about) {
        let family = json!(about.family);
        table.push([
            about.name,
            family.as_str().unwrap_or_default(),
            mark(about.ignores_weights.is_none()),
            mark(about.uses_direction),
            about.captures,
        ]);
    }
    format!(
        "{}\n\nEach method that uses weights has a variant mo-NAME, which first refines them by motif counts.\n\
         `nodelens methods NAME` shows a method's settings.",
        table.to_text().trim_end()
    )
}

fn settings(method: &Method) -> String {
    let about = method.about();
    let dimension =
        about.default_dimension.map_or("chosen from the graph".into(), |size| size.to_string());
    let mut text = format!(
        "{} captures {}.\nIts default dimension is {dimension}.\n",
        method.name(),
        about.captures
    );
    for setting in method.settings() {
        text += &format!(
            "\n{}={}  ({})\n    {}\n",
            setting.name, setting.value, setting.expected, setting.help
        );
    }
    text
}

/// Print a script that completes commands and flags in your shell
#[derive(Debug, Clone, clap::Args)]
#[command(after_help = "Example:\n  source <(nodelens completions bash)")]
pub struct Completions {
    /// The shell
    pub shell: clap_complete::Shell,
}

impl Completions {
    /// Runs the command.
    pub fn run(&self, session: &mut Session) -> Answer {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "nodelens", &mut script);
        let script = String::from_utf8_lossy(&script);
        session.answer(json!({ "script": script }), script.clone())
    }
}
