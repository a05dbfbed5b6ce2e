//! A graph's roles, communities and unusual nodes in words, for a terminal and for the page.

use nodelens_graph_core::wording::{amount, percent};
use nodelens_results::groups::{Community, Groups, Measure, NamedNode, Role, Structure, Trait};

use crate::Table;
use crate::text::{self, LINE, count, grouped};

/// The communities that a terminal shows.
const SHOWN: usize = 8;
/// The nodes, traits or contacts in one line.
const EXAMPLES: usize = 3;

pub(crate) const ROLES: &str =
    "A role is a way of being connected, wherever in the graph a node is.";
pub(crate) const COMMUNITIES: &str = "A community is a part of the graph whose nodes are linked more to each other than to the rest.";

/// A heading, with facts under their labels.
pub(crate) struct Profile {
    pub title: String,
    pub summary: String,
    pub facts: Vec<(&'static str, String)>,
}

impl Profile {
    fn new<const N: usize>(
        title: &str,
        summary: String,
        facts: [(&'static str, String); N],
    ) -> Self {
        let facts = facts.into_iter().filter(|fact| !fact.1.is_empty()).collect();
        Self { title: text::name(title), summary, facts }
    }

    fn to_text(&self) -> String {
        let mut lines = text::paragraph(&format!("{}: {}", self.title, self.summary));
        for (label, fact) in &self.facts {
            let wrapped = text::wrap(fact, LINE - 11, text::columns);
            lines += &format!("  {label:9}{}\n", wrapped.join(&format!("\n{:11}", "")));
        }
        lines
    }
}

fn communities_counted(number: usize) -> String {
    format!("{} communit{}", grouped(number as u64), if number == 1 { "y" } else { "ies" })
}

fn share_of_nodes(nodes: usize, groups: &Groups) -> String {
    percent(nodes as f64 / groups.nodes.max(1) as f64)
}

/// Names hold commas of their own, so semicolons part them.
fn nodes(nodes: &[NamedNode]) -> String {
    let joint = if nodes.iter().any(|node| node.name.is_some()) { "; " } else { ", " };
    Vec::from_iter(nodes.iter().take(EXAMPLES).map(|node| text::name(&node.to_string())))
        .join(joint)
}

/// "country Brazil 40% (overall 3%), Peru 9% (1%); median altitude 900 (overall 250)".
fn traits(traits: &[Trait]) -> String {
    let mut traits = Vec::from_iter(traits);
    let columns = Vec::from_iter(traits.iter().map(|it| &it.column));
    traits.sort_by(|a, b| b.here.total_cmp(&a.here));
    traits.sort_by_key(|it| columns.iter().position(|&column| *column == it.column));
    let of_column = |traits: &[&Trait]| {
        let column = text::name(&traits[0].column);
        let each = traits.iter().enumerate().map(|(at, Trait { value, here, overall, .. })| {
            let word = if at == 0 { "overall " } else { "" };
            match value.as_deref().map(text::name) {
                Some(value) => format!("{} {value} ({word}{})", percent(*here), percent(*overall)),
                None => format!("median {} ({word}{})", amount(*here), amount(*overall)),
            }
        });
        format!("{column}: {}", Vec::from_iter(each).join(", "))
    };
    Vec::from_iter(traits.chunk_by(|a, b| a.column == b.column).map(of_column)).join("; ")
}

/// Each role's size and medians.
pub(crate) fn role_table(groups: &Groups) -> Table {
    let measures = groups.roles.iter().take(1).flat_map(|role| &role.medians);
    let titles = measures.map(|median| median.measure.title());
    let mut table = Table::new(["role", "nodes", "share"].into_iter().chain(titles));
    for role in &groups.roles {
        let size = [grouped(role.size as u64), share_of_nodes(role.size, groups)];
        let medians = role.medians.iter().map(|median| median.measure.show(median.value));
        table.push([text::name(&role.name)].into_iter().chain(size).chain(medians));
    }
    table
}

/// How to read the [`role_table`].
pub(crate) fn role_key(groups: &Groups) -> String {
    let medians = groups.roles.iter().take(1).flat_map(|role| &role.medians);
    let meanings = medians.filter_map(|median| match median.measure {
        Measure::Clustering => Some(
            " \"Neighbours linked\" is the share of the pairs of a node's neighbours that are \
             linked to each other.",
        ),
        Measure::Outgoing => Some(" Edges count both directions."),
        _ => None,
    });
    format!(
        "Figures after the share are medians.{} Roles are the same at any seed.",
        String::from_iter(meanings)
    )
}

pub(crate) fn role_profiles(groups: &Groups) -> impl Iterator<Item = Profile> {
    groups.roles.iter().enumerate().map(|(at, role): (usize, &Role)| {
        // The largest nodes of other roles only mark where their rule ends.
        let is_top = at == 0 || role.name.ends_with("hub") && !role.name.contains("spoke");
        let largest = if is_top && role.size > EXAMPLES { &role.largest[..] } else { &[] };
        let facts = [
            ("rule", text::clean(&role.rule)),
            ("typical", nodes(&role.typical)),
            ("largest", nodes(largest)),
            ("common", traits(&role.traits)),
        ];
        Profile::new(&role.name, text::clean(&role.meaning), facts)
    })
}

/// The `most` largest communities, but for nodes on their own.
pub(crate) fn community_profiles(groups: &Groups, most: usize) -> Vec<Profile> {
    let profile = |community: &Community| {
        let Community { number, size, inside, central, touches, .. } = community;
        let contacts = touches.iter().take(EXAMPLES);
        let contacts = contacts.map(|it| format!("{} ({})", it.community, count(it.edges, "edge")));
        let contacts = match Vec::from_iter(contacts).join(", ") {
            none if none.is_empty() => none,
            list => format!("community {list}"),
        };
        let edges = match touches[..] {
            [] => "cut off from the rest".into(),
            _ => format!("{} of their edges stay inside", percent(*inside)),
        };
        let summary =
            format!("{} ({}); {edges}", count(*size, "node"), share_of_nodes(*size, groups));
        let facts = [
            ("central", nodes(central)),
            ("common", traits(&community.traits)),
            ("touches", contacts),
        ];
        Profile::new(&format!("community {number}"), summary, facts)
    };
    groups.communities.iter().filter(|it| it.size > 1).take(most).map(profile).collect()
}

/// What is left after the `shown` largest communities.
pub(crate) fn other_communities(groups: &Groups, shown: usize) -> Option<String> {
    let others = groups.community_count.checked_sub(shown).filter(|&it| it > 0 && shown > 0)?;
    let sizes = groups.communities.iter().take(shown).map(|community| community.size);
    let nodes = groups.nodes.saturating_sub(sizes.sum());
    Some(format!(
        "That leaves {} ({}) in {}.",
        count(nodes, "node"),
        share_of_nodes(nodes, groups),
        communities_counted(others).replacen(' ', " smaller ", 1)
    ))
}

/// Whether the communities mean anything.
pub(crate) fn verdict(groups: &Groups) -> String {
    let (found, inside) = (communities_counted(groups.community_count), percent(groups.inside));
    let figures = format!(
        "modularity is {} (higher is more divided, up to 1), against {} in a random graph with the \
         same degrees",
        text::share(groups.modularity),
        text::share(groups.random_modularity)
    );
    match groups.structure {
        _ if groups.community_count <= 1 => "The graph does not divide into communities.".into(),
        Structure::None => format!(
            "The graph has no more community structure than a random one: {figures}. Its {found} \
             are one division of many that are as good, so do not read much into them."
        ),
        Structure::Weak => format!(
            "The graph has {found}, but they are weak: {inside} of the edges lie inside one, and \
             {figures}. Expect their borders to move with the seed."
        ),
        Structure::Clear => format!(
            "The graph divides clearly into {found}: {inside} of the edges lie inside one, and \
             {figures}."
        ),
    }
}

/// How many nodes are unusual, and what that means.
pub(crate) fn unusual_opening(groups: &Groups) -> String {
    let (all, listed) = (groups.unusual_count, groups.unusual.len());
    let verb = if all == 1 { "is" } else { "are" };
    let rest = if listed < all { " These stand out most, each in its way." } else { "" };
    match all {
        0 => "No node is far from the others with about as many edges.".into(),
        _ => format!(
            "{} {verb} far from what is usual for nodes with about as many edges.{rest}",
            count(all, "node")
        ),
    }
}

pub(crate) fn unusual_table(groups: &Groups) -> Option<Table> {
    let mut table = Table::new(["node", "why"]);
    for unusual in &groups.unusual {
        table.push([text::name(&unusual.node.to_string()), text::clip(&unusual.reason, 300)]);
    }
    (!groups.unusual.is_empty()).then_some(table)
}

/// The groups in a sentence each for communities, roles and unusual nodes.
pub fn groups_brief(groups: &Groups) -> Vec<String> {
    let found = communities_counted(groups.community_count);
    let [real, random] = [groups.modularity, groups.random_modularity].map(|it| it.max(0.0));
    let figures = format!("modularity {real:.2}, against {random:.2} in a random graph");
    let communities = match groups.structure {
        Structure::None => format!("No more community structure than chance gives ({figures})."),
        Structure::Weak => format!("{} ({figures}).", found.replacen(' ', " weak ", 1)),
        Structure::Clear => format!("{} ({figures}).", found.replacen(' ', " clear ", 1)),
    };
    let roles = groups
        .roles
        .iter()
        .map(|role| format!("{} ({})", text::name(&role.name), share_of_nodes(role.size, groups)));
    let roles =
        format!("{}: {}.", count(groups.roles.len(), "role"), Vec::from_iter(roles).join(", "));
    let unusual = groups.unusual.first().map(|first| {
        let (node, reason) = (text::name(&first.node.to_string()), text::clip(&first.reason, 300));
        format!("The most unusual node is {node}: {reason}.")
    });
    [communities, roles].into_iter().chain(unusual).collect()
}

/// The whole description, for a terminal.
pub fn groups_text(groups: &Groups) -> String {
    let opening = |title: &str, words: &str| format!("{title}\n{}", text::paragraph(words));
    let profiles = |all: &[Profile]| String::from_iter(all.iter().map(Profile::to_text));
    // Communities that chance explains are not worth reading about.
    let is_real = groups.structure != Structure::None;
    let communities = community_profiles(groups, if is_real { SHOWN } else { 0 });
    let others = other_communities(groups, communities.len());
    let blocks = [
        groups_brief(groups).iter().map(|sentence| text::paragraph(sentence)).collect(),
        opening("ROLES", ROLES),
        role_table(groups).to_text() + &text::paragraph(&role_key(groups)),
        profiles(&Vec::from_iter(role_profiles(groups))),
        opening("COMMUNITIES", COMMUNITIES) + &text::paragraph(&verdict(groups)),
        profiles(&communities) + &others.map_or(String::new(), |it| text::paragraph(&it)),
        opening("UNUSUAL NODES", &unusual_opening(groups)),
        unusual_table(groups).map_or(String::new(), |table| table.to_text()),
    ];
    Vec::from_iter(blocks.into_iter().filter(|block| !block.is_empty())).join("\n")
}
