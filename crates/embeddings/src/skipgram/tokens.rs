//! What stands for a node in training: the node itself, or a label that it shares with others.

use std::hash::Hash;

use foldhash::HashMap;

/// Gives every node a token. Each of the tokens `0..count` has a node.
#[derive(Debug, Clone)]
pub(super) struct TokenMap {
    pub of_node: Vec<u32>,
    pub count: usize,
}

impl TokenMap {
    /// A token of its own for every node.
    pub(super) fn identity(nodes: usize) -> Self {
        Self { of_node: (0..nodes as u32).collect(), count: nodes }
    }

    /// One token for each distinct label, in order of appearance.
    pub(super) fn of_labels<T: Hash + Eq>(labels: impl IntoIterator<Item = T>) -> Self {
        let mut tokens = HashMap::default();
        let mut token = |label| {
            let next = tokens.len() as u32;
            *tokens.entry(label).or_insert(next)
        };
        let of_node = labels.into_iter().map(&mut token).collect();
        Self { of_node, count: tokens.len() }
    }
}

/// The token of each node as an input, and its tokens as a context.
pub(super) struct Tokens {
    pub inputs: TokenMap,
    /// One or more maps from nodes to tokens, which share the numbers `0..context_count`.
    pub contexts: Vec<Vec<u32>>,
    pub context_count: usize,
    /// Whether a node is its own context. That teaches something only if the tokens differ.
    pub own_context: bool,
}

impl Tokens {
    /// Every node stands for itself.
    pub(super) fn identity(nodes: usize) -> Self {
        Self::shared(TokenMap::identity(nodes))
    }

    /// A node has the same token as an input and as a context.
    pub(super) fn shared(map: TokenMap) -> Self {
        let (contexts, context_count) = (vec![map.of_node.clone()], map.count);
        Self { inputs: map, contexts, context_count, own_context: false }
    }

    /// A node is itself as an input, and any one of its labels as a context.
    pub(super) fn labelled(nodes: usize, labels: Vec<TokenMap>) -> Self {
        let (mut contexts, mut context_count) = (Vec::new(), 0);
        for map in labels {
            contexts.push(map.of_node.iter().map(|token| token + context_count as u32).collect());
            context_count += map.count;
        }
        Self { inputs: TokenMap::identity(nodes), contexts, context_count, own_context: true }
    }
}
