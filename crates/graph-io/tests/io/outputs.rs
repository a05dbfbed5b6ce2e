//! Outputs are checked first, and appear whole or not at all.

use std::fs;
use std::path::Path;

use ndarray::array;
use nodelens_graph_core::{NodeIds, NodeTable};
use nodelens_graph_io::{Content, Outputs, discard_unfinished};

use crate::{assert_refused, graph};

fn listing(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names = Vec::from_iter(names.map(|name| name.into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn text_is_plain_and_safe_for_spreadsheets() {
    let folder = tempfile::tempdir().unwrap();
    let (mut outputs, read) =
        (Outputs::default(), |name| fs::read_to_string(folder.path().join(name)).unwrap());
    let mut claim = |name, content| outputs.claim(folder.path().join(name), content).unwrap();

    let ids = NodeIds::new(["@alice", "-5", "=A1", "-2+3", "a,b"]).unwrap();
    let table =
        NodeTable::embedding(ids.clone(), array![[3.0], [0.1], [-20.0], [1e-7], [0.0]]).unwrap();
    claim("t.CSV", Content::Table).write_table(&table).unwrap();
    assert_eq!(read("t.CSV"), "id,d1\n@alice,3\n-5,0.1\n'=A1,-20\n'-2+3,1e-7\n\"a,b\",0\n");

    let path = graph("1 2\n3 2\n4 4\n", "").unwrap().graph;
    claim("g.txt", Content::Edges).write_graph(&path).unwrap();
    assert_eq!(read("g.txt"), "1 2\n2 3\n4 4\n");
    claim("e.tsv", Content::Edges)
        .edge_writer(&path, None)
        .write_edges(&[("count", &[2.0, 0.0])])
        .unwrap();
    assert_eq!(read("e.tsv"), "source\ttarget\tcount\n1\t2\t2\n2\t3\t0\n");

    let output = claim("w.txt", Content::Walks);
    let mut walks = output.write_walks(&ids).unwrap();
    walks.write(&[vec![0, 1, 0], vec![2]]).unwrap();
    walks.write(&[[1, 4]]).unwrap();
    walks.finish().unwrap();
    assert_eq!(read("w.txt"), "@alice -5 @alice\n=A1\n-5 \"a,b\"\n");
}

#[test]
fn bad_outputs_are_refused_and_leave_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("in.csv"), "a,b").unwrap();
    fs::write(at("x.ids.txt"), "a").unwrap();
    fs::hard_link(at("in.csv"), at("hard.csv")).unwrap();
    let mut outputs = Outputs::new([at("in.csv"), at("x.npy")]);
    outputs.directory(at("new/inner")).unwrap();
    outputs.claim(at("new/out.csv"), Content::Table).unwrap();
    for (name, content, facts) in [
        ("new/../in.csv", Content::Table, "overwrite the input"),
        ("hard.csv", Content::Table, "overwrite the input"),
        ("x.ids.txt", Content::Edges, "overwrite the input"),
        ("x.NPY", Content::Table, "x.ids.txt|overwrite the input"),
        ("new/inner/../out.csv", Content::Table, "another output"),
        ("out.xlsx", Content::Table, ".csv, .tsv, .emb, .npy, .json"),
        ("new", Content::Other, "is a directory"),
        ("absent/out.csv", Content::Table, "absent does not exist"),
    ] {
        assert_refused(outputs.claim(at(name), content), facts);
    }
    assert_refused(outputs.directory(at("in.csv/below")), "is a file");
    drop(outputs);
    assert_eq!(listing(folder.path()), ["hard.csv", "in.csv", "x.ids.txt"]);
}

#[test]
fn a_failed_write_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.json");
    fs::write(&path, "old").unwrap();
    let output = Outputs::default().claim(&path, Content::Other).unwrap();
    // JSON has no keys that are lists, which is found out half way.
    let unwritable = (vec![0; 100_000], std::collections::BTreeMap::from([([1], 2)]));
    assert_refused(output.write_json(&unwritable), "cannot write");
    assert_eq!(
        (listing(folder.path()), fs::read(&path).unwrap()),
        (vec!["out.json".into()], b"old".into())
    );
}

/// Discarding blocks all later outputs of its process, so the test runs itself as a child.
#[test]
fn an_interrupt_leaves_nothing() {
    if let Some(folder) = std::env::var_os("NODELENS_TEST_INTERRUPT") {
        let (mut outputs, inner) = (Outputs::default(), Path::new(&folder).join("new"));
        outputs.directory(&inner).unwrap();
        let output = outputs.claim(inner.join("w.txt"), Content::Walks).unwrap();
        let _unfinished = output.write_walks(&NodeIds::numbered(1)).unwrap();
        assert_eq!(listing(&inner).len(), 1);
        discard_unfinished();
        std::process::exit(130);
    }
    let folder = tempfile::tempdir().unwrap();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.arg("an_interrupt_leaves_nothing").env("NODELENS_TEST_INTERRUPT", folder.path());
    assert_eq!(child.output().unwrap().status.code(), Some(130));
    assert!(listing(folder.path()).is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn links_and_pipes_are_written_through() {
    use std::os::fd::AsRawFd;

    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    std::os::unix::fs::symlink("target", &link).unwrap();
    Outputs::default().claim(&link, Content::Other).unwrap().write_bytes("new").unwrap();
    assert!(link.is_symlink() && fs::read(&target).unwrap() == b"new");
    assert_refused(Outputs::new([&target]).claim(&link, Content::Other), "overwrite the input");

    let (reader, writer) = std::io::pipe().unwrap();
    let output = Outputs::default()
        .claim(format!("/dev/fd/{}", writer.as_raw_fd()), Content::Walks)
        .unwrap();
    let mut walks = output.write_walks(&NodeIds::numbered(1)).unwrap();
    drop(reader);
    assert!(walks.write(&vec![[0; 100]; 10_000]).unwrap_err().is_closed_pipe());
}
