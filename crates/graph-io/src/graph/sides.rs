//! Decides whether the sources and the targets are two kinds of node, and keeps those apart.

use nodelens_graph_core::wording::grouped;
use nodelens_graph_core::{NodeIds, Parameter, Sides, message};

use super::edges::{Edges, check_room_for_nodes};
use super::layout::named_ends;
use crate::GraphOptions;
use crate::error::{Fault, Parsed};
use crate::text::names;

/// What sides are called that have no names, and the prefixes of their ids.
const NAMELESS: [&str; 2] = ["left", "right"];
pub(crate) const LETTERS: [&str; 2] = ["L", "R"];

/// With fewer edges, no node may be both a source and a target by chance.
const MIN_TELLING_EDGES: usize = 20;

/// What a file says about the sides of its graph.
#[derive(Debug, Default)]
pub(super) enum SideEvidence {
    /// Its nodes are declared as one set.
    #[default]
    OneSet,
    /// It is two columns of ids, with these names or none.
    Columns([String; 2]),
    /// Each column is numbered on its own.
    Numberings,
    /// It gives the side of each node.
    Declared(Sides),
}

/// Sides without names or prefixes.
pub(super) fn nameless(of_node: Vec<u8>) -> Sides {
    Sides { names: NAMELESS.map(String::from), prefixes: Default::default(), of_node }
}

/// The ids and sides of a matrix's rows and then its columns, each numbered from `first`.
pub(super) fn of_matrix(shape: [usize; 2], first: usize) -> (NodeIds, SideEvidence) {
    let nodes = || (0..2).flat_map(|side| (0..shape[side]).map(move |at| (side, first + at)));
    let ids = nodes().map(|(side, number)| format!("{}{number}", LETTERS[side]));
    let sides = nameless(nodes().map(|(side, _)| side as u8).collect());
    let sides = Sides { prefixes: LETTERS.map(String::from), ..sides };
    (NodeIds::from_distinct(ids), SideEvidence::Declared(sides))
}

impl Edges {
    /// The sides of [`Edges::ids`], which get prefixes if the two share any.
    pub fn settle_sides(&mut self, options: &GraphOptions) -> Parsed<Option<Sides>> {
        let sides = match std::mem::take(&mut self.sides) {
            SideEvidence::Numberings => Some(self.separate(LETTERS.map(String::from))?),
            SideEvidence::Declared(sides) if self.all_cross(&sides) => Some(sides),
            _ if options.one_sided => None,
            SideEvidence::Columns(columns) => self.sides_of_columns(&columns, options)?,
            _ if !options.two_sided => None,
            _ if !self.shares_ends() => Some(self.separate(NAMELESS.map(String::from))?),
            _ => {
                return Err(Fault::new(message!(
                    "some nodes are both sources and targets, so the sides are unclear; for ",
                    Parameter::TwoSided.set_to(true),
                    ", give each node the attribute bipartite, as 0 or 1"
                )));
            }
        };
        let sides = sides.filter(|_| !options.one_sided);
        if let Some(Sides { names: [first, second], prefixes, of_node }) = &sides {
            let seconds = of_node.iter().filter(|&&side| side == 1).count();
            let [firsts, seconds] = [of_node.len() - seconds, seconds].map(|n| grouped(n as u64));
            let mut remark =
                format!("two-sided, with {firsts} {first} and {seconds} {second} nodes");
            if !prefixes[0].is_empty() {
                remark += &format!(", whose ids start with {} and {}", prefixes[0], prefixes[1]);
            }
            self.remarks.insert(0, remark.into());
        }
        Ok(sides)
    }

    fn sides_of_columns(
        &mut self,
        [source, target]: &[String; 2],
        options: &GraphOptions,
    ) -> Parsed<Option<Sides>> {
        if let Some(kinds) = names::two_kinds(source, target) {
            return self.separate(kinds).map(Some);
        }
        let are_roles = named_ends([source, target].into_iter().map(String::as_str)).is_some();
        let edges = self.rows.ends.len();
        // A forest is not telling: its leaves are only ever targets.
        let are_apart =
            || edges >= MIN_TELLING_EDGES.max(self.ids.len() + 1) && !self.shares_ends();
        if options.two_sided || are_apart() {
            let kinds = [source, target].map(|name| names::without_id(name));
            let is_name = |kind: &String| kind.starts_with(char::is_alphabetic);
            let are_names = !are_roles && kinds[0] != kinds[1] && kinds.iter().all(is_name);
            return self
                .separate(if are_names { kinds } else { NAMELESS.map(String::from) })
                .map(Some);
        }
        if !are_roles && self.may_be_numbered_apart() {
            self.remarks.push(message!(
                "each column seems to be numbered on its own; if they are two kinds of node, such \
                 as users and films, give ",
                Parameter::TwoSided.set_to(true)
            ));
        }
        Ok(None)
    }

    fn all_cross(&self, sides: &Sides) -> bool {
        self.rows.ends.iter().all(|&[u, v]| sides.of_node[u as usize] != sides.of_node[v as usize])
    }

    /// Whether any node is both a source and a target.
    fn shares_ends(&self) -> bool {
        let mut seen = vec![[false; 2]; self.ids.len()];
        self.rows.ends.iter().any(|&[source, target]| {
            seen[source as usize][0] = true;
            seen[target as usize][1] = true;
            seen[source as usize][1] || seen[target as usize][0]
        })
    }

    /// For each node, whether it is a source and whether it is a target.
    pub fn ends_of_nodes(&self) -> Vec<[bool; 2]> {
        let mut seen = vec![[false; 2]; self.ids.len()];
        for &[source, target] in &self.rows.ends {
            seen[source as usize][0] = true;
            seen[target as usize][1] = true;
        }
        seen
    }

    /// Whether both columns count up without many gaps, one of them much further than the other.
    /// Ids that are small numbers have their indices in order.
    fn may_be_numbered_apart(&self) -> bool {
        let ends = &self.rows.ends;
        if ends.len() < MIN_TELLING_EDGES || !["0", "1"].contains(&self.ids.get(0)) {
            return false;
        }
        // A sample rules out nearly every graph.
        let sample = || ends.iter().step_by(ends.len().div_ceil(1 << 12));
        let last = sample().fold([0, 0], |last, ends| [0, 1].map(|at| last[at].max(ends[at])));
        let is_ordered = sample().all(|[u, v]| u <= v) || sample().all(|[u, v]| u >= v);
        if is_ordered || 10 * u64::from(last[0].abs_diff(last[1])) < u64::from(last[0].max(last[1]))
        {
            return false;
        }
        let seen = self.ends_of_nodes();
        let filled = [0, 1].map(|at| seen.iter().filter(|own| own[at]).count());
        let last = [0, 1].map(|at| seen.iter().rposition(|own| own[at]).unwrap_or(0));
        (0..2).all(|at| 10 * filled[at] > 9 * last[at])
            && 10 * last[0].abs_diff(last[1]) >= seen.len()
    }

    /// Makes the sources one side and the targets the other. A node without edges is a source.
    fn separate(&mut self, kinds: [String; 2]) -> Parsed<Sides> {
        let seen = self.ends_of_nodes();
        let has_letters = kinds == LETTERS;
        let names = if has_letters { NAMELESS.map(String::from) } else { kinds };
        if !has_letters && !seen.contains(&[true; 2]) {
            let of_node = seen.iter().map(|own| own[1].into()).collect();
            return Ok(Sides { names, prefixes: Default::default(), of_node });
        }
        let prefixes = match names == NAMELESS {
            true => LETTERS.map(String::from),
            false => names.each_ref().map(|name| format!("{name}:")),
        };
        check_room_for_nodes(2 * seen.len())?;
        let (mut ids, mut of_node, mut nodes) = (Vec::new(), Vec::new(), vec![[0; 2]; seen.len()]);
        for (old, id) in self.ids.iter().enumerate() {
            let is_on = [seen[old][0] || !seen[old][1], seen[old][1]];
            for side in (0..2).filter(|&side| is_on[side]) {
                nodes[old][side] = ids.len() as u32;
                ids.push(format!("{}{id}", prefixes[side]));
                of_node.push(side as u8);
            }
        }
        self.rows
            .ends
            .iter_mut()
            .for_each(|ends| *ends = [0, 1].map(|at| nodes[ends[at] as usize][at]));
        self.ids = NodeIds::new(ids)?;
        Ok(Sides { names, prefixes, of_node })
    }
}
