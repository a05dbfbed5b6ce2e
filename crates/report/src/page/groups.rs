//! The roles, communities and unusual nodes, as a section and as a page of their own.

use maud::{Markup, html};
use nodelens_results::groups::{Groups, Structure};

use crate::groups::{self as words, Profile};
use crate::text;

/// The communities that are shown, and those that are shown or folded.
const OPEN: usize = 6;
const SHOWN: usize = 50;

fn profiles(profiles: &[Profile]) -> Markup {
    html! { @for Profile { title, summary, facts } in profiles {
        p {
            strong { (title) } ": " (summary)
            @for (label, fact) in facts { br; span.note { (label) ": " } (fact) }
        }
    } }
}

pub(super) fn section(groups: &Groups) -> Markup {
    let communities = words::community_profiles(groups, SHOWN);
    let open = if groups.structure == Structure::None { 0 } else { OPEN.min(communities.len()) };
    let (open, folded) = communities.split_at(open);
    let others = words::other_communities(groups, communities.len());
    html! {
        h3 { "Roles" }
        p { (words::ROLES) }
        (words::role_table(groups).to_html())
        p.note { (words::role_key(groups)) }
        (profiles(&Vec::from_iter(words::role_profiles(groups))))
        h3 { "Communities" }
        p { (words::COMMUNITIES) " " (words::verdict(groups)) }
        (profiles(open))
        @if folded.is_empty() {
            @if let Some(others) = others { p { (others) } }
        } @else {
            details {
                summary { @if open.is_empty() { "The communities" } @else { "More communities" } }
                (profiles(folded))
                @if let Some(others) = others { p { (others) } }
            }
        }
        h3 { "Unusual nodes" }
        p { (words::unusual_opening(groups)) }
        @if let Some(table) = words::unusual_table(groups) { (table.to_html()) }
        @for notice in groups.notices.iter().take(10) { p.note { (text::clip(notice, 2000)) } }
    }
}

/// The description of the graph called `graph`, as one self-contained HTML document.
pub fn groups_html(groups: &Groups, graph: &str) -> String {
    let title = format!("Groups of {}", text::name(graph));
    let body = html! {
        header {
            p.eyebrow { "nodelens groups" }
            h1 { (title) }
            @for sentence in words::groups_brief(groups) { p { (sentence) } }
        }
        section { (section(groups)) }
    };
    super::document(&title, body)
}
