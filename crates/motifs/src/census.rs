//! Every induced motif of four nodes, from a few counts per edge.
//!
//! Only triangles, cliques and cycles are searched for. The rest follows from degrees: count the
//! ways to extend an edge, and subtract those that turn out to have more edges than the motif.

use nodelens_graph_core::{Cancelled, Monitor};
use rayon::prelude::*;

use crate::links::Links;
use crate::tally::Pair;
use crate::{Motif, ORBITS, Oriented, Triangle, cliques, cycles};

/// What has to be counted before the formulas apply.
pub(crate) struct Census<'a> {
    oriented: &'a Oriented,
    links: Links,
    triangles: Vec<u32>,
    cliques: Vec<u64>,
    /// Summed over an edge's triangles: the triangles on their other two edges, and the edges at
    /// their third node.
    around: Vec<Pair<u64>>,
    /// Without them, the counts of [`Motif::Path4`] and [`Motif::Cycle4`] mean nothing.
    cycles: Option<Vec<u64>>,
    ranks: Vec<NodeSums>,
}

#[derive(Clone, Copy)]
struct NodeSums {
    degree: u64,
    triangles: u64,
    /// Paths of two steps from the node.
    two_steps: u64,
}

/// How often one edge takes each place in each motif.
struct Places {
    triangle: u64,
    path_end: u64,
    path_middle: u64,
    star: u64,
    cycle: u64,
    tail: u64,
    beside_tail: u64,
    opposite_tail: u64,
    rim: u64,
    chord: u64,
    clique: u64,
}

impl<'a> Census<'a> {
    /// Counts what `motifs` need.
    pub fn new(
        oriented: &'a Oriented,
        motifs: &[Motif],
        monitor: &Monitor,
    ) -> Result<Self, Cancelled> {
        let (links, triangles) =
            rayon::join(|| Links::new(oriented), || oriented.triangles_per_edge(monitor));
        let (triangles, degrees) = (triangles?, oriented.degrees());
        let degree = |rank: u32| degrees[rank as usize] as u64;
        let around = oriented.sum_triangles(monitor, |triangle| {
            let Triangle { ranks: [_, _, c], edges: [_, ac, bc] } = triangle;
            Pair(u64::from(triangles[ac]) + u64::from(triangles[bc]), degree(c))
        })?;
        let cliques = cliques::per_edge(oriented, Motif::Clique4, monitor)?;
        let needs_cycles = motifs.iter().any(|motif| matches!(motif, Motif::Path4 | Motif::Cycle4));
        let cycles = needs_cycles.then(|| cycles::per_edge(&links, monitor)).transpose()?;
        let sums = |rank: u32| {
            let (edges, others) = (&links.edges[links.arcs(rank)], &links.ranks[links.arcs(rank)]);
            let sides: u64 = edges.iter().map(|&edge| u64::from(triangles[edge as usize])).sum();
            let two_steps = others.iter().map(|&other| degree(other) - 1).sum();
            NodeSums { degree: degree(rank), triangles: sides / 2, two_steps }
        };
        let ranks = (0..degrees.len() as u32).into_par_iter().with_min_len(512).map(sums).collect();
        Ok(Self { oriented, links, triangles, cliques, around, cycles, ranks })
    }

    /// The copies of a `motif` of up to four nodes on each edge.
    pub fn per_edge(&self, motif: Motif) -> Vec<u64> {
        self.oriented.map_ranked_edges(|edge, a, b| self.places(edge, a, b).of(motif))
    }

    /// The places of the `edge` between two ranks. With fewer than 2³² edges, none overflows.
    #[inline(always)]
    fn places(&self, edge: usize, a: u32, b: u32) -> Places {
        let (a, b) = (self.ranks[a as usize], self.ranks[b as usize]);
        let (triangle, clique) = (u64::from(self.triangles[edge]), self.cliques[edge]);
        let Pair(side_triangles, apex_edges) = self.around[edge];
        // Each of the edge's own triangles is among them twice.
        let [side_triangles, apex_edges] =
            [side_triangles, apex_edges].map(|sum| sum - 2 * triangle);
        // The neighbours that each end has to itself.
        let (only_a, only_b) = (a.degree - 1 - triangle, b.degree - 1 - triangle);

        let rim = side_triangles - 4 * clique;
        let denser = rim + 2 * clique;
        let cycle = self.cycles.as_ref().map_or(0, |cycles| cycles[edge] - denser);
        let tail = a.triangles + b.triangles - 2 * triangle - denser;
        let opposite_tail = apex_edges - denser;
        let two_more_steps = a.two_steps + b.two_steps - (only_a + only_b) - 4 * triangle;
        Places {
            triangle,
            path_end: two_more_steps - 2 * (cycle + tail + opposite_tail) - 3 * rim - 4 * clique,
            path_middle: only_a * only_b - cycle,
            star: pairs(only_a) + pairs(only_b) - tail,
            cycle,
            tail,
            beside_tail: triangle * (only_a + only_b) - rim,
            opposite_tail,
            rim,
            chord: pairs(triangle) - clique,
            clique,
        }
    }

    /// How often a node takes each place, in the order of [`Orbits`](crate::Orbits).
    pub fn orbits(&self, rank: u32) -> [u128; ORBITS] {
        let mut sums = [0u128; 10];
        self.links.arcs(rank).for_each(|arc| {
            let p = self.places(self.links.edges[arc] as usize, rank, self.links.ranks[arc]);
            let terms = [
                p.path_end,
                p.path_middle,
                p.star,
                p.cycle,
                p.tail,
                p.beside_tail,
                p.opposite_tail,
                p.rim,
                p.chord,
                p.clique,
            ];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += u128::from(term));
        });
        let [path_end, path_middle, star, cycle, tail, beside, opposite, rim, chord, clique] = sums;
        let node = self.ranks[rank as usize];
        let [degree, triangles, two_steps, wedges] =
            [node.degree, node.triangles, node.two_steps, pairs(node.degree)].map(u128::from);
        let tail_base = (beside - opposite) / 2;
        let star_centre = wedges * degree.saturating_sub(2) / 3 - tail_base - chord - clique / 3;
        [
            degree,
            two_steps - 2 * triangles,
            wedges - triangles,
            triangles,
            path_end - path_middle,
            path_middle,
            star - 3 * star_centre,
            star_centre,
            cycle / 2,
            tail - tail_base,
            opposite,
            tail_base,
            rim / 2 - chord,
            chord,
            clique / 3,
        ]
    }
}

impl Places {
    /// The copies of `motif` on the edge.
    #[inline(always)]
    fn of(&self, motif: Motif) -> u64 {
        match motif {
            Motif::Triangle => self.triangle,
            Motif::Path4 => self.path_end + self.path_middle,
            Motif::Star4 => self.star,
            Motif::Cycle4 => self.cycle,
            Motif::TailedTriangle => self.tail + self.beside_tail + self.opposite_tail,
            Motif::Diamond => self.rim + self.chord,
            Motif::Clique4 => self.clique,
            Motif::Clique5 => unreachable!("a census stops at four nodes"),
        }
    }
}

#[inline(always)]
fn pairs(items: u64) -> u64 {
    items * items.saturating_sub(1) / 2
}
