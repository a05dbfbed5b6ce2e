//! A graph in plain words: its communities, its roles and its unusual nodes.

use nodelens_graph_core::{Dataset, Monitor};
use nodelens_graph_io::{Frame, NodeColumn, Values};
use nodelens_groups::{Groups, GroupsOptions};

use crate::Error;
use crate::recommending::frame_of;

/// Finds each node's community, its role and how unusual it is, and describes them.
///
/// ```
/// use nodelens::{Dataset, GroupsOptions, Monitor, graph::generators::karate_club};
///
/// let dataset = Dataset::new("karate", karate_club());
/// let groups = nodelens::groups(&dataset, &GroupsOptions::default(), &Monitor::default())?;
/// assert_eq!(groups.communities.len(), 4);
/// println!("{}", nodelens::report::groups_text(&groups));
/// # Ok::<(), nodelens::Error>(())
/// ```
pub fn groups(
    dataset: &Dataset,
    options: &GroupsOptions,
    monitor: &Monitor,
) -> Result<Groups, Error> {
    options.validate().map_err(Error::usage)?;
    Ok(options.describe(dataset, None, monitor)?)
}

/// A row for each node of the `dataset` that `groups` describes: `id`, any `name` and `side`,
/// `community` (from 1), `role`, `unusual` and `reason`. Groups that were read from JSON have none.
pub fn groups_frame(groups: &Groups, dataset: &Dataset) -> Option<Frame> {
    let (ids, nodes) = (NodeColumn::of(dataset), dataset.graph.nodes());
    let found = groups.of_nodes.as_ref().filter(|found| found.role.len() == nodes.len())?;
    let sides = dataset.sides.as_ref().map(|sides| {
        Values::Texts(sides.of_node.iter().map(|&side| &sides.names[usize::from(side)]).collect())
    });
    let communities = found.community.iter().map(|&community| i64::from(community) + 1);
    let roles = found.role.iter().map(|&role| &groups.roles[role as usize].name);
    let mut reasons = vec![""; nodes.len()];
    found.reasons.iter().for_each(|(node, reason)| reasons[*node as usize] = reason);
    Some(frame_of([
        ("id", Some(ids.values(nodes.clone()))),
        ("name", ids.names(nodes)),
        ("side", sides),
        ("community", Some(Values::Integers(communities.collect()))),
        ("role", Some(Values::Texts(roles.collect()))),
        ("unusual", Some(Values::Numbers(found.unusual.clone()))),
        ("reason", Some(Values::Texts(reasons.into_iter().collect()))),
    ]))
}
