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
    /// Sorts the levels into at most `most` groups, which is 2 or more: the largest classes and the
    /// rest, or ranges of numbers. Gives the name of each group, and the group of each level.
    pub fn groups(&self, most: usize) -> (Vec<String>, Vec<usize>) {
        match &self.levels {
            Levels::Classes(names) => {
                let mut groups = Vec::from_iter(names.iter().take(most).cloned());
                if names.len() > most {
                    groups[most - 1] = "other".into();
                }
                (groups, (0..names.len()).map(|level| level.min(most - 1)).collect())
            }
            Levels::Numbers(numbers) => {
                let numbers = Vec::from_iter(numbers.split(' '));
                let of_level = self.ranges(numbers.len(), most);
                let mut first = 0;
                let name = |range: &[usize]| {
                    let (low, high) = (numbers[first], numbers[first + range.len() - 1]);
                    first += range.len();
                    if range.len() == 1 { low.to_owned() } else { format!("{low} to {high}") }
                };
                (of_level.chunk_by(|a, b| a == b).map(name).collect(), of_level)
            }
        }
    }

    /// The range of each of so many ordered `levels`. Each range takes an even share of the nodes
    /// that the lower ones left, so one common value does not use up several.
    fn ranges(&self, levels: usize, most: usize) -> Vec<usize> {
        let mut sizes = vec![0; levels + 1];
        self.of_node.0.iter().for_each(|&level| sizes[(level as usize).min(levels)] += 1);
        let (mut left, mut range, mut held) = (sizes[1..].iter().sum::<usize>(), 0, 0);
        let range_of = |&size: &usize| {
            if held > 0 && range + 1 < most && held * (most - range) >= left {
                (left, range, held) = (left - held, range + 1, 0);
            }
            held += size;
            range
        };
        sizes[1..].iter().map(range_of).collect()
    }
}

#[cfg(test)]
#[test]
fn a_common_value_takes_one_range_and_the_rest_are_even() {
    let of_node = Packed([0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 5].into());
    let column =
        MapColumn { name: "x".into(), levels: Levels::Numbers("0 1 2 3 9".into()), of_node };
    let (names, of_level) = column.groups(3);
    assert_eq!((names.join("|"), of_level), ("0|1 to 2|3 to 9".into(), vec![0, 1, 1, 2, 2]));
}
