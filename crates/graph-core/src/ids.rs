//! Text ids of nodes, and the mapping between them and indices.

use std::cmp::Ordering;
use std::fmt::Write;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::Error;

/// Many strings in one allocation.
#[derive(Debug, Default, PartialEq)]
struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    #[inline]
    fn get(&self, index: u32) -> &str {
        let index = index as usize;
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start..self.ends[index]]
    }

    fn push(&mut self, id: impl std::fmt::Display) {
        write!(self.text, "{id}").expect("writing to a string cannot fail");
        self.ends.push(self.text.len());
    }
}

/// Finds a string's position.
#[derive(Debug, Default)]
struct Index {
    table: HashTable<u32>,
    hasher: RandomState,
}

impl Index {
    #[inline]
    fn find(&self, strings: &Strings, id: &str) -> Option<u32> {
        self.table.find(self.hasher.hash_one(id), |&node| strings.get(node) == id).copied()
    }

    fn insert(&mut self, strings: &Strings, node: u32) {
        let hash = |&node: &u32| self.hasher.hash_one(strings.get(node));
        self.table.insert_unique(hash(&node), node, hash);
    }
}

/// Numbers ids in the order in which they first appear.
#[derive(Debug, Default)]
pub struct IdInterner {
    strings: Strings,
    index: Index,
}

impl IdInterner {
    /// The index of `id`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, id: &str) -> u32 {
        self.index_of(id).unwrap_or_else(|| {
            let node = self.len() as u32;
            self.strings.push(id);
            self.index.insert(&self.strings, node);
            node
        })
    }

    /// The index of `id`, if it was seen.
    #[inline]
    pub fn index_of(&self, id: &str) -> Option<u32> {
        self.index.find(&self.strings, id)
    }

    /// The number of different ids so far.
    pub fn len(&self) -> usize {
        self.strings.ends.len()
    }

    /// Whether no id was seen yet.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The ids, in order of appearance.
    pub fn finish(self) -> NodeIds {
        NodeIds(Arc::new((self.strings, self.index.into())))
    }
}

/// The distinct text ids of a set of nodes, by index. Clones share their storage.
#[derive(Debug, Clone)]
pub struct NodeIds(Arc<(Strings, OnceLock<Index>)>);

impl NodeIds {
    /// Takes the ids in order, and refuses a repeated one.
    pub fn new(ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut interner = IdInterner::default();
        for (position, id) in ids.into_iter().enumerate() {
            if interner.intern(id.as_ref()) as usize != position {
                return Err(Error::RepeatedId(id.as_ref().to_owned()));
            }
        }
        Ok(interner.finish())
    }

    /// The ids `"0"`, `"1"`, … of `count` nodes.
    pub fn numbered(count: usize) -> Self {
        Self::from_distinct(0..count)
    }

    /// The ids of the given nodes, which must differ from each other.
    pub fn select(&self, nodes: &[u32]) -> Self {
        Self::from_distinct(nodes.iter().map(|&node| self.get(node)))
    }

    /// Takes ids that are known to differ from each other, which saves hashing them.
    pub fn from_distinct(ids: impl Iterator<Item = impl std::fmt::Display>) -> Self {
        let mut strings = Strings::default();
        ids.for_each(|id| strings.push(id));
        Self(Arc::new((strings, OnceLock::new())))
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.0.0.ends.len()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The id of `node`.
    #[inline]
    pub fn get(&self, node: u32) -> &str {
        self.0.0.get(node)
    }

    /// The ids, by index.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|node| self.get(node))
    }

    /// The index of the node named `id`.
    pub fn index_of(&self, id: &str) -> Option<u32> {
        let (strings, index) = &*self.0;
        let index = index.get_or_init(|| {
            let mut index = Index::default();
            (0..self.len() as u32).for_each(|node| index.insert(strings, node));
            index
        });
        index.find(strings, id)
    }

    /// The nodes by id: whole numbers by value, then other ids by their text.
    pub fn natural_order(&self) -> Vec<u32> {
        use rayon::slice::ParallelSliceMut;

        let mut keyed: Vec<(Option<i64>, u32)> =
            self.iter().map(|id| id.parse().ok()).zip(0..).collect();
        keyed.par_sort_unstable_by(|&(a, u), &(b, v)| {
            let by_value: Ordering = (a.is_none(), a).cmp(&(b.is_none(), b));
            by_value.then_with(|| self.get(u).cmp(self.get(v)))
        });
        keyed.into_iter().map(|(_, node)| node).collect()
    }
}

impl PartialEq for NodeIds {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.0 == other.0.0
    }
}
