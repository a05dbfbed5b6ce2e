//! The reports of one real comparison, and of the same with hostile names and extreme sizes.

mod charts;
mod map;
mod page;
mod text;

use std::sync::LazyLock;

use nodelens::graph::Labels;
use nodelens::graph::generators::RoleGraph;
use nodelens::pipeline::{Dataset, Plan, Runner};
use nodelens::results::{Comparison, Entry, Results};
use quick_xml::events::Event;

/// Markup of each kind, an escape sequence for terminals, and a character that XML forbids.
const HOSTILE: &str = "</svg><script>\"&|`\u{1b}[2J\u{ffff}";

fn run(plan: &str) -> Results {
    let generated = RoleGraph::with_copies(3).generate(0).unwrap();
    let dataset = Dataset {
        labels: Some(Labels::from_classes("role", &generated.labels)),
        ..Dataset::new("roles", generated.graph)
    };
    let plan = Plan::from_json(plan).unwrap();
    let mut comparison = Runner::default().compare(&dataset, &plan).unwrap();
    comparison.word(&nodelens::cli::Flags);
    Results::new(plan, vec![comparison])
}

/// Every evaluation, and tuning.
static FULL: LazyLock<Results> = LazyLock::new(|| {
    run(r#"{
        "methods": ["refex", "rolx", "prone", "mo-prone"], "seeds": [0, 1], "tune": 0.2,
        "evaluations": {
            "psi": {}, "probes": {"repeats": 2}, "cge": {}, "task": {}, "cluster": {}, "links": {},
            "communities": {}, "motifs": {}, "projection": true, "groups": true
        }
    }"#)
});

fn full() -> Comparison {
    FULL.comparisons[0].clone()
}

fn results(comparisons: Vec<Comparison>) -> Results {
    Results::new(FULL.plan.clone(), comparisons)
}

/// The full comparison, with [`HOSTILE`] before all text that can come from a user's files.
fn hostile() -> Comparison {
    const NOT_FROM_USERS: &str = "at_chance scorer kind metric motif ranked_by structure measure \
                                  degrees neighbors of_node places similar";
    fn poison(value: &mut serde_json::Value, key: &str) {
        use serde_json::Value::{Array, Object, String};
        match value {
            String(text) if !NOT_FROM_USERS.split(' ').any(|it| it == key) => {
                text.insert_str(0, HOSTILE)
            }
            Array(items) => items.iter_mut().for_each(|item| poison(item, key)),
            Object(fields) => fields.iter_mut().for_each(|(key, field)| poison(field, key)),
            _ => {}
        }
    }
    let mut comparison = full();
    comparison.notices.push("a notice".into());
    comparison.ranking[0].notices.push("another".into());
    let mut json = serde_json::to_value(comparison).unwrap();
    poison(&mut json, "");
    serde_json::from_value(json).unwrap()
}

/// The full comparison with `count` copies of its best entry before the others.
fn crowded(count: usize) -> Comparison {
    let mut comparison = full();
    let best = comparison.ranking[0].clone();
    let copy =
        |at| Entry { name: format!("{}:setting={at}", "long".repeat(30)).into(), ..best.clone() };
    comparison.ranking.splice(0..0, (0..count).map(copy));
    comparison
}

/// An element of an SVG document, with those of its attributes that are numbers.
struct Element {
    name: String,
    numbers: Vec<(String, f64)>,
}

impl Element {
    fn number(&self, attribute: &str) -> f64 {
        self.numbers.iter().find(|number| number.0 == attribute).unwrap().1
    }
}

/// Parses `svg`, which must be well-formed and hold nothing but shapes and text.
fn elements(svg: &str) -> Vec<Element> {
    assert!(!svg.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{ffff}'));
    assert!(!svg.contains("NaN"));
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                let name = tag.name().as_ref().to_owned();
                assert!(
                    ["svg", "rect", "circle", "polygon", "polyline", "path", "text"]
                        .contains(&&*name),
                    "{name}"
                );
                let attributes = tag.attributes().map(Result::unwrap);
                let numbers = attributes.filter_map(|found| {
                    Some((found.key.as_ref().to_owned(), found.value.parse().ok()?))
                });
                elements.push(Element { name, numbers: numbers.collect() });
            }
            Event::Eof => return elements,
            _ => {}
        }
    }
}
