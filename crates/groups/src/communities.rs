//! What each community is like: its central nodes, and the communities that it touches.

use std::cmp::Reverse;

use nodelens_graph_core::Dataset;
use nodelens_node_features::communities::Communities;
use nodelens_results::groups::{Community, Contact, NamedNode};
use rayon::prelude::*;

use crate::selection::highest;
use crate::traits::Traits;

const CENTRAL: usize = 5;
const CONTACTS: usize = 5;

/// Describes the `listed` largest communities, and gives the share of all edges inside any.
pub(crate) fn describe(
    dataset: &Dataset,
    found: &Communities,
    traits: &Traits,
    listed: usize,
) -> (Vec<Community>, f64) {
    let (graph, of_node) = (&dataset.graph, &found.of_node);
    let mut members = vec![Vec::new(); found.sizes.len().min(listed)];
    for (node, &own) in graph.nodes().zip(of_node) {
        members.get_mut(own as usize).into_iter().for_each(|members| members.push(node));
    }
    let both_ways = [graph.outgoing(), graph.incoming()];
    let ways = &both_ways[..1 + usize::from(graph.is_directed())];
    // The community at the other end of each edge of a node, and the edge's weight.
    let ends = |node: u32| {
        ways.iter().flat_map(move |arcs| {
            arcs.arcs(node).map(|arc| (of_node[arcs.targets()[arc] as usize], arcs.weight(arc)))
        })
    };

    let one = |((members, traits), own): ((&Vec<u32>, _), u32)| {
        let all = members.iter().flat_map(|&node| ends(node)).map(|end| end.0);
        let mut others = Vec::from_iter(all.filter(|&other| other != own));
        others.sort_unstable();
        let contact = |run: &[u32]| Contact { community: run[0] + 1, edges: run.len() };
        let mut touches = Vec::from_iter(others.chunk_by(u32::eq).map(contact));
        touches.sort_by_key(|contact| Reverse(contact.edges));
        touches.truncate(CONTACTS);
        let degrees: usize = members.iter().map(|&node| graph.degree(node)).sum();
        let weight_inside = |node| ends(node).filter(|end| end.0 == own).map(|end| end.1).sum();
        let central = highest(members, CENTRAL, weight_inside).into_iter();
        Community {
            number: own + 1,
            size: members.len(),
            inside: (degrees - others.len()) as f64 / degrees.max(1) as f64,
            central: central.map(|node| NamedNode::of(dataset, node)).collect(),
            touches,
            traits,
        }
    };
    let each = members.par_iter().zip(traits.of_groups(&members)).zip(0..members.len() as u32);

    let arcs_inside = |node: u32| {
        let is_inside = |&&other: &&u32| of_node[other as usize] == of_node[node as usize];
        graph.neighbors(node).iter().filter(is_inside).count()
    };
    let inside: usize = graph.nodes().into_par_iter().with_min_len(1024).map(arcs_inside).sum();
    (each.map(one).collect(), inside as f64 / graph.outgoing().targets().len().max(1) as f64)
}
