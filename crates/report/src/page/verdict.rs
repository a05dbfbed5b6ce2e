//! The first screen of a graph's report: what to use, how good it is, and what to run next.

use maud::{Markup, html};
use nodelens_results::Comparison;

use crate::{advice, blocks, findings, glossary, text};

pub(super) fn opening(comparison: &Comparison) -> Markup {
    let steps = advice::next_steps(comparison);
    html! {
        header {
            p.eyebrow {
                "nodelens report on " strong { (text::name(&comparison.graph.name)) }
                " · " (text::count(comparison.graph.nodes, "node"))
                ", " (text::count(comparison.graph.edges, "edge"))
            }
            h1.doubtful[advice::is_doubtful(comparison)] { (advice::headline(comparison)) }
            @if let Some(reasons) = advice::reasons(comparison) { p.lead { (reasons) } }
            @if let Some(dependence) = blocks::dependence(comparison) { p { (dependence) } }
            @if !steps.is_empty() {
                dl.steps { @for (purpose, line) in steps {
                    dt { "To " (purpose) } dd { (command(line)) }
                } }
            }
            .answers { @for answer in findings::answers(comparison) {
                .answer.doubtful[answer.doubt.is_some()] {
                    p.question { (answer.question) }
                    p.best { (answer.best) }
                    p.evidence { (answer.evidence) }
                    @if let Some(doubt) = answer.doubt { p.doubt { (doubt) } }
                    p.note { (glossary::definition(answer.metric)) }
                }
            } }
        }
    }
}

/// A command to copy.
pub(super) fn command(line: &str) -> Markup {
    html! {
        // A line then breaks between words, and not after the dashes of a flag.
        pre.command { code { @for (at, word) in text::clip(line, 5000).split(' ').enumerate() {
            @if at > 0 { " " }
            span { (word) }
        } } }
    }
}
