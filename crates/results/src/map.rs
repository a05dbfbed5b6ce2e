//! The map: where some nodes lie under the leading embeddings, and what is known about each.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{EntryId, Packed};

/// The nodes of the map. Its lists refer to a node by its position in `ids`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NodeMap {
    /// The id of each node.
    pub ids: Vec<String>,
    /// A readable name for each node, which may be empty, or no names at all.
    pub names: Vec<String>,
    /// The number of each node's neighbours in the whole graph, whichever way its edges lead.
    pub degrees: Packed,
    /// [A list](Packed::lists) for each node of its neighbours on the map, highest degree first.
    /// On a large graph the lists are cut short.
    pub neighbors: Packed,
    /// What nodes can be coloured by. The first one is the default.
    pub columns: Vec<MapColumn>,
    /// Nodes that are worth a look, the most notable first.
    pub landmarks: Vec<Landmark>,
    /// One picture for each leading embedding, the winner's first.
    pub views: Vec<MapView>,
}

/// One fact about every node of the map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MapColumn {
    /// What it is called.
    pub name: String,
    /// The values that it takes.
    pub levels: Levels,
    /// For each node, the position of its value among the levels from 1, or 0 if it has none.
    pub of_node: Packed,
}

/// The values of a [`MapColumn`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Levels {
    /// The names of classes, the largest class first.
    Classes(Vec<String>),
    /// Rounded numbers in increasing order, with a space between them.
    Numbers(String),
}

/// A node that stands out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmark {
    /// Its position on the map.
    pub node: u32,
    /// Why it stands out, as a sentence.
    pub note: String,
}

/// The nodes of the map, as one embedding sees them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MapView {
    /// The entry whose vectors were laid out.
    pub entry: EntryId,
    /// The two coordinates of each node, from 0 to [`SIDE`](Self::SIDE).
    pub places: Packed,
    /// [A list](Packed::lists) for each node of those whose vectors are most like its own.
    pub similar: Packed,
}

impl MapView {
    /// The largest coordinate.
    pub const SIDE: u32 = 32_767;

    /// Where each node lies, from 0 to 1.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f64; 2]> {
        let share = |coordinate: u32| f64::from(coordinate.min(Self::SIDE)) / f64::from(Self::SIDE);
        self.places.0.as_chunks().0.iter().map(move |place: &[u32; 2]| place.map(share))
    }
}

/// An entry's vectors for the nodes of the map, which wait until the leaders are known.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapVectors {
    /// The length of a row.
    pub columns: usize,
    /// The rows, one after another.
    pub values: Arc<Vec<i16>>,
}

impl MapColumn {
    /// The classes that get a colour of their own, where there are more.
    pub const COLOURS: usize = 10;

    /// Sorts the nodes into at most `most` named groups: the largest classes and the rest, or
    /// ranges of numbers with about as many nodes each. Gives the names, and each node's group.
    pub fn groups(&self, most: usize) -> (Vec<String>, Vec<Option<usize>>) {
        let level = |&level: &u32| (level as usize).checked_sub(1);
        let levels = self.of_node.0.iter().map(level);
        let (names, firsts) = match &self.levels {
            Levels::Classes(names) if names.len() <= most => {
                (names.clone(), Vec::from_iter(0..names.len()))
            }
            Levels::Classes(names) => {
                let named = names[..most - 1].iter().cloned();
                (named.chain(["other".into()]).collect(), Vec::from_iter(0..most))
            }
            Levels::Numbers(numbers) => {
                let numbers = Vec::from_iter(numbers.split(' '));
                let mut sorted = Vec::from_iter(levels.clone().flatten());
                sorted.retain(|&level| level < numbers.len());
                sorted.sort_unstable();
                let start = |part: usize| sorted.get(part * sorted.len() / most).copied();
                let mut firsts = Vec::from_iter((0..most).filter_map(start));
                firsts.dedup();
                let ends = firsts.iter().skip(1).copied().chain([numbers.len()]);
                let name = |(&first, end): (&usize, usize)| match end - first {
                    1 => numbers[first].to_owned(),
                    _ => format!("{} to {}", numbers[first], numbers[end - 1]),
                };
                (firsts.iter().zip(ends).map(name).collect(), firsts)
            }
        };
        let group = |level: usize| firsts.partition_point(|&first| first <= level).checked_sub(1);
        (names, levels.map(|level| group(level?)).collect())
    }
}
