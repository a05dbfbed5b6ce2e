//! What the names of columns mean.

/// A name without its letter case, spaces and punctuation: `Node_ID` and `node id` are one name.
pub(crate) fn fold(name: &str) -> String {
    // No name that we know is long, and a cell may be.
    let letters = name.chars().take(200).filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// The name of a table's id column.
pub(crate) fn is_id(name: &str) -> bool {
    matches!(fold(name).as_str(), "id" | "node")
}

/// A name without an ending such as `_id`: `userId` and `user` name the same thing.
pub(crate) fn without_id(name: &str) -> String {
    let name = fold(name);
    let stem =
        ["ids", "id", "idx", "index", "key", "name"].iter().find_map(|end| name.strip_suffix(end));
    stem.filter(|stem| !stem.is_empty()).unwrap_or(&name).to_owned()
}

/// `name`, `key`, `user_id`, `nodeId` and the like, but not `paid`.
pub(crate) fn suggests_ids(name: &str) -> bool {
    let ends_in_id = ["Id", "ID", "_id", " id", ".id", "-id"].iter().any(|end| name.ends_with(end));
    ends_in_id
        || matches!(
            fold(name).as_str(),
            "id" | "node" | "name" | "key" | "vertex" | "nodeid" | "userid"
        )
}

/// The name of a column of labels.
pub(crate) fn is_label(name: &str) -> bool {
    matches!(fold(name).as_str(), "label" | "labels" | "class" | "classlabel" | "target")
}

/// The name that pandas, R or a spreadsheet gives to a column of row numbers.
pub(crate) fn is_index(name: &str) -> bool {
    let name = fold(name);
    matches!(name.as_str(), "" | "index" | "row" | "rowid" | "rownames")
        || name.starts_with("unnamed")
}

/// Whether the names are 0, 1, 2, …, which pandas gives to columns that have none.
pub(crate) fn are_numbered<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    names.enumerate().all(|(at, name)| name == at.to_string())
}

/// `weight`, `Edge Weight`, `weight (kg)` and the like, but not `source_weight`.
pub(crate) fn is_weight(name: &str) -> bool {
    let name = fold(name.split(['(', '[', ':', '\u{ff08}']).next().unwrap_or(name));
    let name = name.strip_prefix("edge").or(name.strip_prefix("link")).unwrap_or(&name);
    matches!(name, "weight" | "weights" | "wt" | "w")
}

/// A column of an edge list that describes the edge and cannot hold one of its ends.
pub(crate) fn is_edge_property(name: &str) -> bool {
    let words = [
        "id",
        "edge",
        "edgeid",
        "key",
        "type",
        "label",
        "value",
        "count",
        "score",
        "rating",
        "amount",
        "time",
        "timestamp",
        "date",
        "year",
        "relation",
        "interaction",
    ];
    is_index(name) || is_weight(name) || words.contains(&fold(name).as_str())
}

/// Words for a source and a target, the surest first.
const ENDS: [(&str, &str); 22] = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("source", "destination"),
    ("source", "dest"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("start", "end"),
    ("head", "tail"),
    ("parent", "child"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("follower", "followee"),
    ("follower", "followed"),
    ("citing", "cited"),
    ("user", "item"),
    ("subject", "object"),
    ("u", "v"),
    ("i", "j"),
];

/// The positions of the columns that are named as a source and a target.
pub(crate) fn ends<'a>(names: impl Iterator<Item = &'a str>) -> Option<[usize; 2]> {
    let core = |name: &str| {
        let mut name = fold(name);
        for filler in ["node", "vertex", "name", "id"] {
            name = name.replace(filler, "");
        }
        name
    };
    let cores: Vec<String> = names.take(64).map(core).collect();
    let find = |word: &str| cores.iter().position(|core| core == word);
    ENDS.iter().find_map(|&(source, target)| Some([find(source)?, find(target)?]))
}

/// Whether the names are `source` and `target` or `from` and `to`, which no data is taken for.
pub(crate) fn are_surely_ends(source: &str, target: &str) -> bool {
    ENDS[..2].contains(&(&fold(source), &fold(target)))
}

/// The positions and the stem of two names such as `node_1` and `node_2`, or `geneA` and `geneB`.
pub(crate) fn twins<'a>(names: impl Iterator<Item = &'a str>) -> Option<([usize; 2], String)> {
    let names: Vec<String> = names.take(64).map(fold).collect();
    names.iter().enumerate().find_map(|(source, name)| {
        [('1', '2'), ('a', 'b')].into_iter().find_map(|(first, second)| {
            let stem =
                name.strip_suffix(first).filter(|stem| stem.contains(char::is_alphabetic))?;
            let target = names.iter().position(|other| other.strip_suffix(second) == Some(stem))?;
            Some(([source, target], stem.to_owned()))
        })
    })
}
