//! Each kind of embedding, feature table and label file, and each kind of fault in one.

use ndarray::array;
use ndarray_npy::write_npy;
use nodelens_graph_core::{LabelValues, NodeIds};
use nodelens_graph_io::{Error, LoadedLabels, LoadedTable, parse_labels, parse_table, read_table};

use crate::{assert_refused, assert_says, options};

fn nodes() -> NodeIds {
    NodeIds::new(["1", "2", "3"]).unwrap()
}

fn table(text: &str, flags: &str) -> Result<LoadedTable, Error> {
    parse_table(text.as_bytes(), "input", Some(&nodes()), &options(flags))
}

fn labels(text: &str, flags: &str) -> Result<LoadedLabels, Error> {
    parse_labels(text.as_bytes(), "input", &nodes(), &options(flags))
}

#[test]
fn resavings_of_one_table_give_the_same_values() {
    for (text, flags) in [
        ("3 2\n3 5 6\n1 0.5 -2\n2 3 4\n", ""),
        ("3,2,\n1,0.5,-2\n2,3,4\n3,5,6\n", ""),
        ("3 2\n1\t0.5\t-2\n2\t3\t4\n3\t5\t6\n", ""),
        ("1 0,5 \u{2212}2\n2 3 4\n3 5 6\n", ""),
        ("Vectors;;\n;;\nX;Node;Y\n0,5;1;-2\n3;2;4\n5;3;6\n5;3;6\n", ""),
        ("My vectors\nname x y\n1 0.5 -2\n2 3 4\n3 5 6\n", ""),
        ("name,0,1\n1,0.5,-2\n2,3,4\n3,5,6\n", ""),
        ("0,1,2\n1,0.5,-2\n2,3,4\n3,5,6\n", ""),
        (",id,x,y,remark\n0,1,0.5,-2,a\n1,2,3,4,\n2,3,5,6,c\n", ""),
        ("\"V1\" \"V2\"\n\"1\" 0.5 -2\n\"2\" 3 4\n\"3\" 5 6\n", ""),
        ("x,y,key\n0.5,-2,1\n3,4,2\n5,6,3\n", "id_column=key"),
        (
            "{\"columns\": [\"x\", \"y\"], \"ids\": [\"3\", \"2\", \"1\"], \"values\": [[5, 6], [3, 4], [0.5, -2]]}",
            "",
        ),
    ] {
        let table = table(text, flags).unwrap_or_else(|error| panic!("{text:?}: {error}")).table;
        assert_eq!(table.values(), array![[0.5, -2.0], [3.0, 4.0], [5.0, 6.0]], "{text:?}");
        assert_eq!(*table.ids(), nodes());
    }
}

#[test]
fn gensim_ids_may_hold_spaces_and_commas() {
    let text = "2 2\nMill Lane, East 1 2\nDock, 4 3 4\n";
    let table = parse_table(text.as_bytes(), "input", None, &options("")).unwrap().table;
    assert_eq!(Vec::from_iter(table.ids().iter()), ["Mill Lane, East", "Dock, 4"]);
    assert_eq!(table.values(), array![[1.0, 2.0], [3.0, 4.0]]);
}

/// Found by fuzzing.
#[test]
fn a_header_and_its_repeat_are_no_table() {
    assert_refused(
        parse_table(&b"x 1\nx 1\n"[..], "input", None, &options("header=yes")),
        "no rows",
    );
}

#[test]
fn only_the_overlap_is_kept_on_request() {
    let loaded = table("id,flag\n3,TRUE\n9,true\n1,false\n", "allow_missing").unwrap();
    assert_eq!(Vec::from_iter(loaded.table.ids().iter()), ["1", "3"]);
    assert_eq!(loaded.table.values(), array![[0.0], [1.0]]);
    assert_says(&loaded.notices.concat(), "1 of 3 nodes has no row (2)|dropped 1 row");
}

#[test]
fn faulty_tables_are_refused() {
    for (text, facts) in [
        ("0 0.5 1\n1 0.5 2\n2 0.5 7\n", "off by one"),
        ("01,5\n02,6\n03,7\n", "spells \"01\" as \"1\""),
        ("0.5 0.1\n0.2 0.7\n0.3 0.9\n", "joined by id"),
        ("id,x,new_id\n70,0.5,1\n80,0.5,2\n90,0.5,3\n", "--id-column new_id"),
        (",rank,x\n1,3,0.5\n2,1,0.5\n3,2,0.5\n", "--id-column rank"),
        ("4 2\n1 1 1\n2 2 2\n3 3 3\n", "4 rows are declared|3 were found"),
        ("3 2\n1 1 1\n2 2 2\n3 3\n", "line 4|1 value|declares 2"),
        ("3 2\n1 1 1 1\n2 2 2 2\n3 3 3 3\n", "line 2|3 values|declares 2"),
        ("3 1000000000\n1 1 1\n", "limit of 65536"),
        ("id,x\n1,5\n2,6\n3,7\n1,8\n", "line 5|line 2"),
        ("id,x\n1,0,5\n2,1,5\n3,2,5\n", "line 2|3 fields"),
        ("1,n/a,2\n2,1,1\n3,1,1\n", "line 1|node 1|n/a"),
        ("id,x\n1,[0.5 1]\n2,[1 2]\n3,[2]\n", "line 4|1 value where the first row has 2"),
    ] {
        assert_refused(table(text, ""), facts);
    }
}

#[test]
fn arrays_need_their_ids_and_a_true_shape() {
    let folder = tempfile::tempdir().unwrap();
    let (path, ids) = (folder.path().join("x.npy"), folder.path().join("x.ids.txt"));
    let read = || read_table(&path, &nodes(), &options(""));
    write_npy(&path, &array![[5_f32, 3.0, 1.0], [6.0, 4.0, 2.0]].t()).unwrap();
    assert_refused(read(), "x.ids.txt");
    std::fs::write(&ids, "3\n2\n").unwrap();
    assert_refused(read(), "3 rows|fewer ids");
    std::fs::write(&ids, "id\r\n3\r\n2\r\n1\r\n").unwrap();
    assert_eq!(read().unwrap().table.values(), array![[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]);

    for shape in ["(1000000000000, 128)".to_owned(), "(".repeat(200)] {
        let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape:259}}}\n");
        let length = (header.len() as u16).to_le_bytes();
        std::fs::write(&path, [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes()].concat())
            .unwrap();
        assert_refused(read(), "x.npy");
    }
}

/// Labels as `1=a+b 3=c`, or `1=#2.5` for numbers.
fn spell(loaded: LoadedLabels) -> String {
    let label = |row: usize| match &loaded.labels.values {
        LabelValues::Numbers(numbers) => format!("#{}", numbers[row]),
        LabelValues::Classes(classes) => Vec::from_iter(
            classes.of_node[row].iter().map(|&class| &*classes.names[class as usize]),
        )
        .join("+"),
    };
    let rows = loaded.labels.nodes.iter().enumerate();
    Vec::from_iter(rows.map(|(row, &node)| format!("{}={}", nodes().get(node), label(row))))
        .join(" ")
}

#[test]
fn labels_are_read_in_each_layout() {
    for (text, flags, expected) in [
        ("3,b\n1,a\n", "", "1=a 3=b"),
        ("Roles;\n;\nRole;ID\na;1\nNA;3\n;2\n", "", "1=a 3=NA"),
        ("user,role\n1,a\n3,b\n1,a\n", "", "1=a 3=b"),
        (",node,role,checked\n0,1,a,yes\n1,3,b,yes\n", "", "1=a 3=b"),
        ("id,x,y\n1,a,5\n1,a,6\n3,b,7\n", "label_column=x", "1=a 3=b"),
        ("1,a\n3,b\n7,b\n", "drop_unknown", "1=a 3=b"),
        ("1 b a\n2 c\n3\n", "", "1=a+b 2=c"),
        ("node labels\n1 b a\n2 c\n", "", "1=a+b 2=c"),
        ("1,+1\n2,-1\n3,nan\n", "", "1=+1 2=-1"),
        ("1,+1\n2,-1\n", "kind=numbers", "1=#1 2=#-1"),
        ("1;0,5\n2;1,250\n", "", "1=#0.5 2=#1.25"),
        ("1,0.5\n2,1\n", "kind=classes", "1=0.5 2=1"),
        ("7\n7\n9\n", "id_column=row-number", "1=7 2=7 3=9"),
    ] {
        let read = labels(text, flags).map_or_else(|error| error.to_string(), spell);
        assert_eq!(read, expected, "{text:?}");
    }
}

#[test]
fn faulty_labels_are_refused() {
    for (text, flags, facts) in [
        ("0,a\n1,b\n2,c\n", "", "line 1|off by one|--drop-unknown"),
        ("x,a\n1,a\n2,c\n", "", "line 1|--drop-unknown"),
        ("id,role,key\n70,a,1\n2,b,2\n90,c,3\n", "drop_unknown", "--id-column key"),
        ("id,name,role\n1,x,a\n2,y,b\n", "", "name, role|--label-column"),
        ("1,a\n2,b\n1,c\n", "", "line 3|line 1"),
        ("id,town\n1,Lee\n2,Lee, North\n", "", "line 3|quotes"),
        ("1,0.5\n2,1.5\n3,\"1,200.5\"\n", "", "line 3|1,200.5"),
        ("1,a\n2,b\n", "kind=numbers", "line 1|not a number"),
        ("1,a\n2,b\n", "label_column=role", "--table-header yes"),
        ("7\n7\n9\n", "", "--id-column row-number"),
    ] {
        assert_refused(labels(text, flags), facts);
    }
}
