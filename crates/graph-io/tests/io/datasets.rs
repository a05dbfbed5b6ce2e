//! Attributes, sides and splits, on their way into a dataset and out of it.

use std::path::Path;

use nodelens_graph_core::{AttributeValues, Attributes, Dataset, NodeSplit};
use nodelens_graph_io::{Content, Error, GraphFiles, Outputs, read_graph};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{assert_refused, assert_says, fixture, graph, options, spell, worded};

const PATH: &str = "source,target\n1,2\n2,3\n3,4\n";

/// Loads a plan's entry in which each path is the text of its file.
fn load(entry: Value) -> Result<Dataset, Error> {
    let folder = tempfile::tempdir().unwrap();
    let mut files: GraphFiles = serde_json::from_value(entry).unwrap();
    for (number, path) in files.paths_mut().enumerate() {
        let text = std::mem::replace(path, folder.path().join(format!("{number}.csv")));
        std::fs::write(path, text.to_str().unwrap()).unwrap();
    }
    files.load()
}

fn with_attributes(table: &str) -> Result<Dataset, Error> {
    load(json!({ "path": PATH, "attributes": [table] }))
}

/// Columns as `age=30,NaN town=a,_`, then sparse cells as `0:word=2`.
fn spelled(Attributes { dense, sparse }: &Attributes) -> String {
    let mut words = Vec::from_iter(dense.iter().map(|column| {
        let cells: Vec<String> = match &column.values {
            AttributeValues::Numbers(numbers) => numbers.iter().map(f64::to_string).collect(),
            AttributeValues::Categories { names, of_node } => {
                let name = |code: &Option<u32>| {
                    code.map_or("_".into(), |at| format!("'{}", names[at as usize]))
                };
                of_node.iter().map(name).collect()
            }
        };
        format!("{}={}", column.name, cells.join(","))
    }));
    for sparse in sparse.iter() {
        for (node, bounds) in sparse.offsets.windows(2).enumerate() {
            let name = |at: usize| &sparse.names[sparse.columns[at] as usize];
            words.extend(
                (bounds[0]..bounds[1])
                    .map(|at| format!("{node}:{}={}", name(at), sparse.values[at])),
            );
        }
    }
    words.join(" ")
}

#[track_caller]
fn assert_attributes(table: &str, expected: &str) {
    let read = with_attributes(table).map(|dataset| spelled(&dataset.attributes.unwrap()));
    assert_eq!(read.unwrap_or_else(|error| error.to_string()), expected, "{table:?}");
}

#[test]
fn resavings_of_one_table_give_the_same_attributes() {
    for table in [
        "id,age,town,paid\n1,30.5,a,true\n2,,b,false\n3,41,a,\n",
        "age;node;town;paid\n41;3;a;NA\n30,5;1;a;TRUE\nNA;2;b;FALSE\n41;3;a;NA\n",
        ",user_id,name,age,town,paid,split\n0,1.0,Ann,30.5,a,1,train\n1,2.0,Bo,,b,0,test\n2,3.0,Cy,41,a,,val\n",
        "People\n\nid\tage\ttown\tpaid\tlabel\n1\t30.5\ta\tTrue\tx\n2\tnull\tb\tFalse\ty\n3\t41\ta\t\tx\n9\t1\tc\t\tx\n",
    ] {
        assert_attributes(table, "age=30.5,NaN,41,NaN town='a,'b,'a,_ paid=1,0,NaN,NaN");
    }
}

#[test]
fn each_kind_of_column_is_told() {
    for (table, expected) in [
        ("id,area,zip\n1,01,10\n2,02,20\n3,01,10\n", "area='01,'02,'01,_ zip='10,'20,'10,_"),
        ("id,born\n1,1970-01-02\n2,\n", "born=86400,NaN,NaN,NaN"),
        ("id,v\n1,\"[1, 2]\"\n2,[3 4]\n", "v [1]=1,3,NaN,NaN v [2]=2,4,NaN,NaN"),
        ("id,tags\n1,a|b\n2,b\n", "0:tags=a=1 0:tags=b=1 1:tags=b=1"),
        ("value,note,id,attribute\n2,a,1,w\n3,a,1,x\n", "0:w=2 0:x=3"),
        ("id,attribute\n2,w\n1,x\n1,w\n1,x\n", "0:w=1 0:x=1 1:w=1"),
        ("1,10,0.5\n1,9,2\n2,9,1\n2,10,0\n1,9,1\n", "0:9=3 0:10=0.5 1:9=1"),
        ("%%MatrixMarket matrix coordinate real general\n4 9 2\n4 9 2.5\n1 3 1\n", "0:3=1 3:9=2.5"),
        ("graph [ node [ id 1 size 5 ] node [ id 2 size 7 ] ]", "size=5,7,NaN,NaN"),
    ] {
        assert_attributes(table, expected);
    }
    let words =
        |node: usize| String::from_iter((0..120).map(|at| if at == node { ",1" } else { ",0" }));
    let wide = String::from_iter((1..=4).map(|node| format!("{node}{}\n", words(node))));
    assert_attributes(&wide, "0:column 3=1 1:column 4=1 2:column 5=1 3:column 6=1");
}

#[test]
fn faulty_attributes_are_refused() {
    for (table, facts) in [
        ("id,pay\n1,0.5\n2,1.5\n3,2.5\n4,$4\n", "line 5|$4|--ignore-columns pay"),
        ("id,born\n1,01/02/2024\n2,13/02/2024\n", "line 2|01/02/2024|2024-01-31"),
        ("id,x\n1,5\n2,6\n3,7\n1,8\n", "line 5|line 2"),
        ("id,x\n0,5\n1,7\n2,6\n3,7\n", "off by one|--id-column id"),
        ("id,x\na,5\nb,6\n", "none of the ids"),
        ("id,name\n1,a\n2,b\n3,c\n", "no attributes|name"),
        ("%%MatrixMarket matrix coordinate pattern general\n3 2 1\n1 1\n", "3 rows|4 nodes"),
    ] {
        assert_refused(with_attributes(table), facts);
    }
}

#[test]
fn the_labels_are_no_attribute_under_any_name() {
    let table = "id,club,copy,age\n1,a,a,5\n2,b,b,9\n3,a,a,7\n4,b,b,7\n";
    let labels = json!({ "path": table, "options": { "label_column": "club" } });
    let dataset = load(json!({ "path": PATH, "attributes": [table], "labels": labels })).unwrap();
    assert_eq!(spelled(&dataset.attributes.unwrap()), "age=5,9,7,7");
    assert_says(&worded(&dataset.notices), "repeat the labels (club, copy)");
    let again = dataset.origin.unwrap().arguments.pop().unwrap();
    assert_says(&worded([&again.into()]), "--ignore-columns club,copy");
}

#[test]
fn edge_attributes_are_summed_up_on_the_edges_that_may_be_seen() {
    let text = "source,target,rating,set\na,b,-2,train\nc,b,4,test\nb,a,1,train\n";
    let options = json!({ "directed": true, "edge_attributes": ["rating"], "split_column": "set" });
    let dataset = load(json!({ "path": text, "options": options })).unwrap();
    assert_says(
        &spelled(dataset.attributes.as_ref().unwrap()),
        "mean rating in=1,1,NaN|total rating in=1,2,0|lowest rating in=1,-2,NaN|\
         highest rating out=-2,1,4|share of negative rating in=0,0.5,NaN",
    );
    let split = dataset.link_split.as_ref().unwrap();
    assert_eq!((spell(&split.train), &split.test.edges[..]), ("a>b b>a c".into(), &[[2, 1]][..]));
    assert_says(
        &spelled(&dataset.attributes_within(&split.train).unwrap()),
        "mean rating in=1,-2,NaN",
    );
}

#[test]
fn the_users_split_is_followed_or_refused() {
    let split_by = |table: &str, column: &str| {
        load(
            json!({ "path": PATH, "labels": { "path": table, "options": { "split_column": column } } }),
        )
    };
    let table = "id,y,s,other\n4,a,Train,test\n1,b,val,train\n2,a,test,test\n3,b,,test\n";
    let expected = NodeSplit { train: vec![3], validation: vec![0], test: vec![1] };
    assert_eq!(split_by(table, "s").unwrap().node_split, Some(expected));
    assert_refused(split_by(table, "fold"), "--split-column fold|names no column");
    assert_refused(split_by("id,y,s\n1,a,train\n2,b,tset\n", "s"), "line 3|tset");

    // An edge that training has seen is never held out.
    let loaded = graph("u,v,s\n1,2,train\n2,1,test\n2,3,test\n3,4,\n", "split_column=s").unwrap();
    let split = loaded.link_split.unwrap();
    assert_eq!((spell(&split.train), split.test.edges), ("1-2 3 4".into(), vec![[1, 2]]));
    assert_says(&worded(&split.notices), "1 held-out row");
}

#[test]
fn a_table_joins_the_side_that_its_id_column_names() {
    let with = |tables: &[&str]| {
        load(json!({ "path": "userId,movieId\n1,1\n2,1\n", "attributes": tables }))
    };
    let both = with(&["user_id,age\n1,30\n2,40\n", "movieId,year\n1,1999\n"]).unwrap();
    assert_eq!(spell(&both.graph), "movie:1-user:1 movie:1-user:2");
    assert_eq!(spelled(&both.attributes.unwrap()), "age=NaN,30,40 year=1999,NaN,NaN");
    assert_refused(with(&["id,age\n1,30\n"]), "two sides|\"user:1\"");
}

#[test]
fn two_sided_graphs_and_pairs_are_written_with_their_own_ids_and_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let ratings =
        ["../exports/ratings-overlap.csv", "../exports/ratings-colons.dat", "out.konect-bipartite"];
    for (file, extension) in
        ratings.iter().flat_map(|file| ["csv", "txt", "parquet"].map(|end| (file, end)))
    {
        let loaded = read_graph(fixture(file), &options("")).unwrap();
        // The first node loses its edges.
        let train = loaded.graph.filter_edges(|edge| edge.source > 0);
        let path = folder.path().join("edges").with_extension(extension);
        let output = Outputs::default().claim(&path, Content::Edges).unwrap();
        let writer = output.edge_writer(&train, loaded.sides.as_ref());
        writer.write_graph().unwrap();
        let again = read_graph(&path, &options("")).unwrap();
        assert_eq!(
            (again.graph, &again.sides),
            (train.clone(), &loaded.sides),
            "{file} {extension}"
        );

        let edge = train.edges().next().unwrap();
        writer.write_pairs(&[[edge.source, edge.target]]).unwrap();
        let files =
            GraphFiles { path: fixture(file), pairs: Some(path.clone()), ..GraphFiles::default() };
        let mut pair = files.load().unwrap().pairs.unwrap()[0];
        pair.sort_unstable();
        assert_eq!(pair, [edge.source, edge.target], "{file} {extension}");
        if extension == "csv" {
            assert!(is_plain_numbers(&path), "{file}");
        }
    }
}

fn is_plain_numbers(path: &Path) -> bool {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().skip(1).flat_map(|line| line.split(',')).all(|id| id.parse::<u32>().is_ok())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sparse_rows_add_up_as_a_dense_matrix_does(cells in prop::collection::vec((0..4_usize, 0..12_usize, 1..9_u8), 1..40)) {
        let (mut text, mut matrix) = ("id,attribute,value\n".to_owned(), [[0_u32; 12]; 4]);
        for (node, column, value) in cells {
            text += &format!("{},{column},{value}\n", node + 1);
            matrix[node][column] += u32::from(value);
        }
        let cells = (0..48).map(|at| (at / 12, at % 12)).filter(|&(node, column)| matrix[node][column] > 0);
        let expected = Vec::from_iter(cells.map(|(node, column)| format!("{node}:{column}={}", matrix[node][column])));
        assert_attributes(&text, &expected.join(" "));
    }
}
