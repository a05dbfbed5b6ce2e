//! What the names of columns mean.

use nodelens_graph_core::Direction;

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

/// A column whose whole numbers are codes, and not quantities: `zip`, `product_id`, `category`.
pub(crate) fn is_code(name: &str) -> bool {
    let endings = ["zip", "code", "category", "type", "uuid", "phone"];
    suggests_ids(name) || endings.iter().any(|ending| fold(name).ends_with(ending))
}

/// The column that names the attribute in a table with a row per node and attribute.
pub(crate) fn is_attribute(name: &str) -> bool {
    let words = ["attribute", "attr", "feature", "word", "term", "token", "tag", "key", "variable"];
    words.contains(&without_id(name).as_str())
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

/// `length`, `distance_km`, `travelTime` and the like.
pub(crate) fn is_distance(name: &str) -> bool {
    let words = ["distance", "length", "cost", "duration", "traveltime", "latency"];
    let is_short_form =
        |word: &str| ["dist", "len", "km", "miles", "meters", "metres"].contains(&word);
    words.iter().any(|word| fold(name).contains(word))
        || name.to_lowercase().split(|c: char| !c.is_alphabetic()).any(is_short_form)
}

/// A column that surely holds quantities, and so no nodes.
pub(crate) fn is_measure(name: &str) -> bool {
    let words = ["score", "rating", "amount", "count", "timestamp", "distance", "length"];
    (name.len() > 1 && is_weight(name)) || words.contains(&fold(name).as_str())
}

/// A column that, if it holds only 0 and 1, says whether a pair is an edge.
pub(crate) fn is_presence(name: &str) -> bool {
    let name = fold(name);
    let name = name.strip_prefix("is").or(name.strip_prefix("has")).unwrap_or(&name);
    let words = ["edge", "link", "linked", "connected", "exists", "y", "edgelabel", "interaction"];
    is_label(name) || words.contains(&name)
}

/// The direction that a cell of Gephi's column `Type` declares.
pub(crate) fn direction(cell: &str) -> Option<Direction> {
    match cell.to_ascii_lowercase().as_str() {
        "directed" => Some(Direction::Directed),
        "undirected" | "mutual" => Some(Direction::Undirected),
        _ => None,
    }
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
        "predicate",
        "rel",
        "relationship",
        "edgetype",
        "split",
    ];
    is_index(name) || is_weight(name) || is_measure(name) || words.contains(&fold(name).as_str())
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
        let mut name = fold(without_kind(name));
        for filler in ["node", "vertex", "name", "id"] {
            name = name.replace(filler, "");
        }
        name
    };
    let cores: Vec<String> = names.take(64).map(core).collect();
    let find = |word: &str| cores.iter().position(|core| core == word);
    ENDS.iter().find_map(|&(source, target)| Some([find(source)?, find(target)?]))
}

/// The name of an end without the kind of its nodes, which Neo4j declares as in
/// `reader:START_ID(Reader)`, and we as in `source (user)`.
fn without_kind(name: &str) -> &str {
    let name = name.split('(').next().unwrap_or(name);
    name.rsplit(':').next().filter(|role| role.ends_with("_ID")).unwrap_or(name)
}

/// Things that graphs are about. The words of one entry may be the same nodes in two roles.
const KINDS: [&str; 12] = [
    "user customer client member person people author actor director student teacher employee \
     patient player reader reviewer buyer seller visitor voter account uid listener shopper",
    "item product movie film book song track album article paper document doc video game app \
     post story news recipe sku asin isbn anime joke title question repo repository iid stockcode",
    "tag genre category topic keyword word term skill hashtag ingredient",
    "business restaurant venue merchant store shop hotel poi place location",
    "group club community team project course event company organization board subreddit forum",
    "artist band",
    "session order invoice basket transaction playlist invoiceno",
    "drug compound chemical",
    "disease diagnosis symptom phenotype",
    "gene protein",
    "plant host",
    "pollinator parasite",
];

/// The kinds of node in two columns, if their names declare or show that they differ.
pub(crate) fn two_kinds(source: &str, target: &str) -> Option<[String; 2]> {
    let declared = |name: &str| Some(name.strip_suffix(')')?.split_once('(')?.1.trim().to_owned());
    if let (Some(first), Some(second)) = (declared(source), declared(target))
        && ends([source, target].into_iter()).is_some()
    {
        return (first != second && !first.is_empty() && !second.is_empty())
            .then_some([first, second]);
    }
    let kind = |name: &str| {
        let (folded, stem) = (fold(name), without_id(name));
        let spellings = [&stem, &folded, stem.strip_suffix('s').unwrap_or(&stem)];
        spellings.into_iter().find_map(|word: &str| {
            let entry = KINDS.iter().position(|words| words.split(' ').any(|own| own == word))?;
            Some((entry, word.to_owned()))
        })
    };
    let (first, second) = (kind(source)?, kind(target)?);
    (first.0 != second.0).then_some([first.1, second.1])
}

/// Whether the names are `source` and `target` or `from` and `to`, which no data is taken for.
pub(crate) fn are_surely_ends(source: &str, target: &str) -> bool {
    ENDS[..2].contains(&(&fold(without_kind(source)), &fold(without_kind(target))))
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
