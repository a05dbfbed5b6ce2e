//! The Web, Star and dStar graph of Dehghan et al., arXiv 2306.10770, section 4.1.

use std::collections::HashSet;
use std::ops::Range;

use nodelens_numerics::random::{self, Stream};

use super::{Labelled, require, undirected};
use crate::Error;

/// How the outermost nodes of the small subgraphs, the *bridges*, are joined to each other.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Joining {
    /// The paper's rule: join random pairs of bridges until each has gained an edge.
    #[default]
    UntilCovered,
    /// The rule of the authors' program: each bridge draws one partner.
    OnePartner,
}

/// Many copies of three small subgraphs, joined at random. The default has the paper's 7,600 nodes.
///
/// A Star is a root, an inner layer and an outer layer, wired as a tree. A Web also closes each
/// layer into a cycle. A dStar is a root with leaves. The roles are `w0 w1 w2`, `s0 s1 s2` and
/// `ds0 ds1`, from the root outwards.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RoleGraph {
    /// The number of Webs.
    pub webs: usize,
    /// The number of Stars.
    pub stars: usize,
    /// The number of dStars.
    pub dstars: usize,
    /// The sizes of a Web's inner and outer layer.
    pub web_layers: [usize; 2],
    /// The sizes of a Star's inner and outer layer.
    pub star_layers: [usize; 2],
    /// The number of leaves of a dStar.
    pub dstar_leaves: usize,
    /// How the subgraphs are joined.
    pub joining: Joining,
}

impl Default for RoleGraph {
    fn default() -> Self {
        Self::with_copies(200)
    }
}

impl RoleGraph {
    /// The paper's subgraphs, `copies` of each, which makes `38 * copies` nodes.
    pub fn with_copies(copies: usize) -> Self {
        Self {
            webs: copies,
            stars: copies,
            dstars: copies,
            web_layers: [5, 10],
            star_layers: [5, 10],
            dstar_leaves: 5,
            joining: Joining::default(),
        }
    }

    /// Draws a graph, labelled by role. Ids are shuffled, so they say nothing about roles.
    pub fn generate(&self, seed: u64) -> Result<Labelled, Error> {
        self.validate()?;
        let mut parts = Parts::default();
        for _ in 0..self.webs {
            for layer in parts.add_tree(&["w0", "w1", "w2"], &self.web_layers) {
                let next = layer.clone().cycle().skip(1);
                parts.edges.extend(layer.zip(next));
            }
        }
        for _ in 0..self.stars {
            parts.add_tree(&["s0", "s1", "s2"], &self.star_layers);
        }
        for _ in 0..self.dstars {
            parts.add_tree(&["ds0", "ds1"], &[self.dstar_leaves]);
        }
        let mut rng = random::stream(seed, &[]);
        parts.join(self.joining, &mut rng);

        let id = random::permutation(&mut rng, parts.roles.len());
        let mut labels = vec![String::new(); id.len()];
        id.iter().zip(parts.roles).for_each(|(&id, role)| labels[id as usize] = role.to_owned());
        let edges = parts.edges.into_iter().map(|(u, v)| (id[u] as usize, id[v] as usize));
        Ok(Labelled { graph: undirected(id.len(), edges), labels })
    }

    fn validate(&self) -> Result<(), Error> {
        // With two subgraphs, every bridge has a partner that it is not joined to yet.
        let subgraphs = self.webs + self.stars + self.dstars;
        require(subgraphs >= 2, "webs + stars + dstars", "at least 2", subgraphs)?;
        for (name, sizes, least) in [
            ("web_layers", &self.web_layers[..], 3),
            ("star_layers", &self.star_layers, 1),
            ("dstar_leaves", &[self.dstar_leaves], 1),
        ] {
            let holds = sizes.iter().all(|&size| size >= least);
            require(holds, name, format_args!("at least {least}"), format_args!("{sizes:?}"))?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct Parts {
    roles: Vec<&'static str>,
    edges: Vec<(usize, usize)>,
    bridges: Vec<usize>,
}

impl Parts {
    /// Adds a root and its layers, and returns the layers' nodes.
    fn add_tree(&mut self, roles: &[&'static str], sizes: &[usize]) -> Vec<Range<usize>> {
        let mut parents = self.add_nodes(roles[0], 1);
        let mut layers = Vec::new();
        for (role, &size) in roles[1..].iter().zip(sizes) {
            let layer = self.add_nodes(role, size);
            let parent = |child: usize| parents.start + child * parents.len() / size;
            self.edges.extend((0..size).map(|child| (parent(child), layer.start + child)));
            layers.push(layer.clone());
            parents = layer;
        }
        self.bridges.extend(parents);
        layers
    }

    fn add_nodes(&mut self, role: &'static str, count: usize) -> Range<usize> {
        self.roles.extend(std::iter::repeat_n(role, count));
        self.roles.len() - count..self.roles.len()
    }

    fn join(&mut self, joining: Joining, rng: &mut Stream) {
        let Self { edges, bridges, .. } = self;
        let mut draw = || bridges[random::below(rng, bridges.len())];
        if joining == Joining::OnePartner {
            // A loop or a repeat is dropped when the graph is built, and not drawn again.
            edges.extend(bridges.iter().map(|&bridge| (bridge, draw())));
            return;
        }
        let mut joined: HashSet<_> = edges.iter().map(|&(u, v)| (u.min(v), u.max(v))).collect();
        let mut waiting: HashSet<_> = bridges.iter().copied().collect();
        while !waiting.is_empty() {
            let (u, v) = (draw(), draw());
            if u != v && joined.insert((u.min(v), u.max(v))) {
                edges.push((u, v));
                waiting.remove(&u);
                waiting.remove(&v);
            }
        }
    }
}
