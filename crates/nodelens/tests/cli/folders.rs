//! A folder of results holds one run, and whatever is the user's own.

use std::collections::BTreeMap;

use crate::Desk;

const FIRST: &str = "compare F/karate.csv --methods rolx,prone --seeds 1 -o out";
const SECOND: &str = "compare F/les-miserables.csv --methods refex --seeds 1 -o out";

/// Every file under `out`, with its contents.
fn contents(desk: &Desk) -> BTreeMap<String, Vec<u8>> {
    let within = |folder| {
        desk.files(folder).into_iter().map(move |(name, bytes)| (format!("{folder}/{name}"), bytes))
    };
    ["out", "out/embeddings", "out/figures"].into_iter().flat_map(within).collect()
}

#[test]
fn a_second_run_removes_the_files_of_the_first_and_no_others() {
    let fresh = Desk::new();
    fresh.text(SECOND);
    for keeps_inventory in [true, false] {
        let desk = Desk::new();
        desk.text(FIRST);
        if !keeps_inventory {
            std::fs::remove_file(desk.path("out/.nodelens-files.json")).unwrap();
        }
        let mine = ["out/notes.txt", "out/embeddings/mine.csv", "out/figures/mine.svg"];
        mine.iter().for_each(|name| desk.write(name, "mine"));
        desk.text(SECOND);
        let mut found = contents(&desk);
        assert!(mine.iter().all(|name| found.remove(*name).unwrap() == b"mine"));
        assert!(found.keys().eq(contents(&fresh).keys()));
    }
}

#[test]
fn an_input_or_an_edited_table_is_not_removed() {
    let desk = Desk::new();
    desk.text(FIRST);
    desk.write("out/embeddings/prone.csv", "edited");
    desk.text("evaluate probes F/karate.csv out/embeddings/rolx.csv -o out");
    assert!(desk.files("out/embeddings").keys().eq(["prone.csv", "rolx.csv"]));
}

#[test]
fn a_file_that_no_run_wrote_is_not_overwritten() {
    for name in ["features.csv", "results.json", "report.html"] {
        let desk = Desk::new();
        desk.write(name, "mine");
        desk.refuses("compare F/karate.csv -o .", 1, &[name, "did not write", "another folder"]);
        assert_eq!(desk.files("."), [(name.into(), b"mine".to_vec())].into());
    }
}

#[test]
fn a_write_that_fails_leaves_the_folder_as_it_was() {
    let desk = Desk::new();
    desk.text(FIRST);
    // Figures are written last, after the tables and the page.
    std::fs::create_dir(desk.path("out/figures/weights-refex.svg")).unwrap();
    let before = contents(&desk);
    desk.refuses(SECOND, 1, &["weights-refex.svg"]);
    assert!(contents(&desk) == before);
}
