//! Sums by node, of which few are not zero.

/// A number for each node, which is cleared in time proportional to the nodes that have one.
pub(super) struct Tally {
    values: Vec<f32>,
    /// The first `used` have a value. One more place lets `add` write without looking.
    nodes: Vec<u32>,
    used: usize,
}

impl Tally {
    pub fn new(nodes: usize) -> Self {
        Self { values: vec![0.0; nodes], nodes: vec![0; nodes + 1], used: 0 }
    }

    /// Adds `amount` to each of `nodes`, if it is positive.
    #[inline(always)]
    pub fn add(&mut self, nodes: &[u32], amount: f32) {
        if amount > 0.0 {
            let (values, listed, mut used) = (&mut self.values[..], &mut self.nodes[..], self.used);
            for &node in nodes {
                let value = &mut values[node as usize];
                listed[used] = node;
                used += usize::from(value.to_bits() == 0);
                *value += amount;
            }
            self.used = used;
        }
    }

    #[inline(always)]
    pub fn get(&self, node: u32) -> f32 {
        self.values[node as usize]
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (u32, f32)> {
        self.nodes[..self.used].iter().map(|&node| (node, self.get(node)))
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.nodes[..self.used].iter().for_each(|&node| self.values[node as usize] = 0.0);
        self.used = 0;
    }
}
