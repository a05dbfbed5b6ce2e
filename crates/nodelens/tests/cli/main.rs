//! The program, as its users run it.

mod commands;
mod compare;
mod folders;
mod formats;
mod groups;
mod inputs;
mod lists;
mod predict;
mod safety;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// An empty folder to run the program in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with these arguments. `F/` stands for the fixtures and `D/` for the real data.
    fn command(&self, line: &str) -> Command {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
        let argument = |word: &str| match word.split_at_checked(2) {
            Some(("F/", name)) => fixtures.join(name),
            Some(("D/", name)) => Path::new(&std::env::var("NODELENS_DATA").unwrap()).join(name),
            _ => word.into(),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_nodelens"));
        command.args(line.split_whitespace().map(argument)).current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// Asserts that the program fails with `status`, and with a message that holds all `facts`.
    fn refuses(&self, line: &str, status: i32, facts: &[&str]) {
        let output = self.run(line);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {message}");
        assert!(facts.iter().all(|fact| message.contains(fact)), "{line}: {message}");
    }

    /// The contents of each file in a folder, by name.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let paths =
            std::fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path());
        let named = |path: PathBuf| {
            Some((path.file_name()?.to_str()?.to_owned(), std::fs::read(path).ok()?))
        };
        paths.filter_map(named).collect()
    }

    /// A JSON file without its timings.
    fn untimed(&self, name: &str) -> Value {
        fn strip(value: &mut Value) {
            match value {
                Value::Array(items) => items.iter_mut().for_each(strip),
                Value::Object(fields) => {
                    fields.remove("seconds");
                    fields.values_mut().for_each(strip);
                }
                _ => {}
            }
        }
        let mut value = serde_json::from_str(&self.read(name)).unwrap();
        strip(&mut value);
        value
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// The entry of a comparison's ranking that is called `name`.
fn entry<'a>(comparison: &'a Value, name: &str) -> &'a Value {
    let found = items(&comparison["ranking"]).iter().find(|entry| entry["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not ranked: {}", comparison["failures"]))
}
