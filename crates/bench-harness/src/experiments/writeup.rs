//! What an experiment found, as JSON, Markdown and SVG.

use std::path::Path;

use anyhow::Result;
use nodelens::io::{Content, Outputs};
use nodelens::report::chart::{Chart, Plot};
use serde_json::{Value, json};

use super::sheet::Sheet;

const LEGEND: &str =
    "± gives a 95% interval. A gain is a paired difference in points (hundredths).";

/// The notes, tables and figures of one experiment. Only tables named `seconds…` hold timings.
#[derive(Debug, Clone)]
pub struct Writeup {
    name: &'static str,
    about: &'static str,
    notes: Vec<String>,
    /// Why some graphs are not in its tables.
    pub left_out: Vec<String>,
    parts: Vec<Part>,
    /// What the pipeline had to say.
    notices: Vec<String>,
}

#[derive(Debug, Clone)]
struct Part {
    name: String,
    caption: String,
    sheet: Sheet,
    plot: Option<Plot>,
}

impl Writeup {
    pub(super) fn new(name: &'static str, about: &'static str) -> Self {
        let [notes, left_out, notices] = Default::default();
        Self { name, about, notes, left_out, parts: Vec::new(), notices }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub(super) fn notice(&mut self, notice: String) {
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    pub(super) fn table(&mut self, name: &str, caption: &str, sheet: Sheet) {
        let name = name.to_lowercase().replace([' ', '_'], "-").replace('\'', "");
        self.parts.push(Part { name, caption: caption.into(), sheet, plot: None });
    }

    pub(super) fn figure(
        &mut self,
        name: &str,
        caption: &str,
        plot: impl Into<Plot>,
        sheet: Sheet,
    ) {
        self.table(name, caption, sheet);
        self.parts.last_mut().expect("it was just added").plot = Some(plot.into());
    }

    /// A figure of gains, whose caption counts those that are clear.
    pub(super) fn gains(&mut self, name: &str, caption: &str, sheet: Sheet) {
        let [up, unclear, down] = sheet.tally();
        let caption =
            format!("{caption}: {up} higher, {down} lower, {unclear} within the interval");
        self.figure(name, &caption, sheet.dots("points").with_reference("no change", 0.0), sheet);
    }

    /// Everything, with numbers at full precision.
    pub fn json(&self) -> Value {
        let table = |Part { name, caption, sheet, .. }: &Part| {
            let rows = sheet.json();
            json!({ "name": name, "caption": caption, "rows": rows })
        };
        json!({
            "experiment": self.name,
            "about": self.about,
            "notes": self.notes,
            "left_out": self.left_out,
            "tables": Vec::from_iter(self.parts.iter().map(table)),
            "notices": self.notices,
        })
    }

    /// A page that shows the figures that [`write`](Self::write) puts beside it.
    pub fn markdown(&self) -> String {
        let mut blocks = vec![format!("# {}", self.about)];
        blocks.extend(self.left_out.iter().map(|reason| format!("Left out {reason}")));
        blocks.extend(self.notes.iter().cloned().chain([LEGEND.into()]));
        for Part { name, caption, sheet, plot } in &self.parts {
            blocks.extend([format!("## {caption}"), sheet.table().to_markdown().trim_end().into()]);
            blocks.extend(plot.is_some().then(|| format!("![{name}]({name}.svg)")));
        }
        if !self.notices.is_empty() {
            blocks.push(format!("## Notices\n\n- {}", self.notices.join("\n- ")));
        }
        blocks.join("\n\n") + "\n"
    }

    /// Writes `results.json`, `results.md` and the figures into `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut outputs = Outputs::new(None::<&Path>);
        outputs.directory(folder)?;
        let mut file = |name: &str| outputs.claim(folder.join(name), Content::Other);
        file("results.json")?.write_json(&self.json())?;
        file("results.md")?.write_bytes(self.markdown())?;
        for Part { name, caption, plot, .. } in &self.parts {
            if let Some(plot) = plot {
                file(&format!("{name}.svg"))?
                    .write_bytes(Chart::new(caption, plot.clone()).svg()?)?;
            }
        }
        Ok(())
    }
}
