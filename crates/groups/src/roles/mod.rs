//! Roles: the nodes are divided by a few round thresholds, and each part is named and described.

mod axes;
mod naming;
mod tree;

use nodelens_graph_core::Dataset;
use nodelens_graph_core::wording::amount;
use nodelens_results::groups::{Measure, Median, NamedNode, Role};

use crate::measures::Measures;
use crate::selection::{among, highest, median};
use crate::traits::Traits;
use axes::Axis;
use tree::{Bounds, Part};

const EXAMPLES: usize = 5;

/// The roles, of which `wanted` says how many, and each node's place among them.
pub(crate) fn find(
    dataset: &Dataset,
    measures: &Measures,
    traits: &Traits,
    wanted: Option<usize>,
) -> (Vec<Role>, Vec<u32>) {
    let (graph, axes) = (&dataset.graph, Axis::all(measures));
    let alone = Vec::from_iter(graph.nodes().filter(|&node| graph.degree(node) == 0));
    let mut parts = tree::grow(&axes, &measures.sides, wanted, usize::from(!alone.is_empty()));
    parts.sort_by_cached_key(|part| {
        let middle = |axis: &Axis| median(among(axis.values, &part.nodes)).to_bits();
        (part.side, std::cmp::Reverse(Vec::from_iter(axes.iter().map(middle))))
    });

    let mut roles = Vec::new();
    for (side, nodes) in measures.sides.iter().enumerate() {
        let own = Vec::from_iter(parts.iter().filter(|part| part.side == side));
        let names = naming::name(&axes, nodes, &own);
        roles.extend(own.into_iter().zip(names).map(|(part, (name, meaning))| {
            let name = match &dataset.sides {
                Some(sides) => format!("{}: {name}", sides.names[side]),
                None => name,
            };
            describe(dataset, &axes, &part.nodes, [name, meaning.into(), rule(&axes, part)])
        }));
    }
    let mut members = Vec::from_iter(parts.into_iter().map(|part| part.nodes));
    if !alone.is_empty() {
        let words = ["isolated", "is linked to nothing", "no edges"].map(String::from);
        roles.push(describe(dataset, &axes, &alone, words));
        members.push(alone);
    }

    let mut of_node = vec![0; graph.node_count()];
    for (nodes, number) in members.iter().zip(0..) {
        nodes.iter().for_each(|&node| of_node[node as usize] = number);
    }
    roles.iter_mut().zip(traits.of_groups(&members)).for_each(|(role, found)| role.traits = found);
    (roles, of_node)
}

fn describe(dataset: &Dataset, axes: &[Axis], nodes: &[u32], words: [String; 3]) -> Role {
    let [name, meaning, rule] = words;
    let centre = Vec::from_iter(axes.iter().map(|axis| median(among(&axis.places, nodes))));
    let nearness = |node: u32| {
        let gaps =
            axes.iter().zip(&centre).map(|(axis, centre)| axis.places[node as usize] - centre);
        -gaps.map(|gap| gap * gap).sum::<f64>()
    };
    let named = |nodes: Vec<u32>| nodes.into_iter().map(|it| NamedNode::of(dataset, it)).collect();
    let middle = |it: &Axis| Median { measure: it.measure, value: median(among(it.values, nodes)) };
    Role {
        name,
        meaning,
        rule,
        size: nodes.len(),
        medians: axes.iter().map(middle).collect(),
        typical: named(highest(nodes, EXAMPLES, nearness)),
        largest: named(highest(nodes, EXAMPLES, |node| dataset.graph.degree(node) as f64)),
        traits: Vec::new(),
    }
}

/// The test for membership of `part`, in words.
fn rule(axes: &[Axis], part: &Part) -> String {
    let clauses =
        axes.iter().zip(&part.bounds).filter_map(|(axis, &bounds)| clause(axis.measure, bounds));
    let rule = Vec::from_iter(clauses).join("; ");
    if rule.is_empty() { "at least 1 edge".into() } else { rule }
}

fn clause(measure: Measure, Bounds { from, below }: Bounds) -> Option<String> {
    let show = |value| measure.show(value);
    let range = match (measure, from, below) {
        (_, None, None) => return None,
        (_, Some(from), None) => format!("at least {}", show(from)),
        (Measure::Edges, from, Some(below)) => match (from.unwrap_or(1.0), below - 1.0) {
            (1.0, 1.0) => return Some("1 edge".into()),
            (from, to) if from == to => amount(from),
            (from, to) => format!("{} to {}", amount(from), amount(to)),
        },
        (_, None, Some(below)) => format!("under {}", show(below)),
        (_, Some(from), Some(below)) => format!("{} to under {}", show(from), show(below)),
    };
    Some(match measure {
        Measure::Edges => format!("{range} edges"),
        Measure::NeighborEdges => format!("{range} edges per neighbour"),
        Measure::Clustering => format!("{range} of neighbours linked"),
        Measure::Outgoing => format!("{range} outgoing"),
        Measure::Weight => format!("a weight of {range} per edge"),
    })
}
