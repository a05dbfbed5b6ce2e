//! Breadth-first search, one ring of equally distant nodes at a time.

use crate::Adjacency;

/// The rings around a node. Reuse one value for many searches: each costs only what it visits.
#[derive(Debug, Clone)]
pub struct Rings {
    /// The nodes reached, nearest first.
    reached: Vec<u32>,
    /// Where each ring starts in `reached`, and where the last one ends.
    starts: Vec<usize>,
    hops: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl Rings {
    /// Makes room for searches in a graph of `nodes` nodes.
    pub fn new(nodes: usize) -> Self {
        Self { reached: Vec::new(), starts: vec![0], hops: vec![UNREACHED; nodes] }
    }

    /// Finds the nodes at most `radius` hops from `source`, and forgets the previous search.
    pub fn search(&mut self, arcs: &Adjacency, source: u32, radius: usize) {
        self.reached.drain(..).for_each(|node| self.hops[node as usize] = UNREACHED);
        self.starts.truncate(1);
        self.reached.push(source);
        self.hops[source as usize] = 0;
        for hop in 0..=radius {
            let ring = self.starts[hop]..self.reached.len();
            if ring.is_empty() {
                break;
            }
            self.starts.push(ring.end);
            for position in ring.filter(|_| hop < radius) {
                for &next in arcs.neighbors(self.reached[position]) {
                    if self.hops[next as usize] == UNREACHED {
                        self.hops[next as usize] = hop as u32 + 1;
                        self.reached.push(next);
                    }
                }
            }
        }
    }

    /// The rings that are not empty, from the source outwards.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|ends| &self.reached[ends[0]..ends[1]])
    }

    /// All nodes reached, nearest first.
    pub fn reached(&self) -> &[u32] {
        &self.reached
    }

    /// The distance to `node`, if the search reached it.
    #[inline]
    pub fn hops(&self, node: u32) -> Option<u32> {
        Some(self.hops[node as usize]).filter(|&hops| hops != UNREACHED)
    }
}
