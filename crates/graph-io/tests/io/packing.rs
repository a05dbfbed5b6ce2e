//! Compression, encodings and the limit on lines.

use std::io::{self, Cursor, Read, Write};

use flate2::{Compression, write::GzEncoder};
use nodelens_graph_io::{limits, parse_graph, read_graph};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{assert_refused, graph, options, spell};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn packed_and_encoded_files_give_the_same_graph() {
    let text = "a b\na é\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(bytes))
    };
    for (bytes, flags) in [
        ([gzip("a b\n"), gzip("a é\n")].concat(), ""),
        (zip(&[("readme.html", "x"), ("__MACOSX/._g", "x"), ("g/G.ADJLIST", "a b é\n")]), ""),
        (utf16(u16::to_le_bytes), ""),
        (utf16(u16::to_be_bytes), "encoding=latin1"),
        (utf16(u16::to_le_bytes)[2..].to_vec(), "encoding=utf-16le"),
        (b"a b\na \xe9\n".to_vec(), "encoding=latin1"),
    ] {
        assert_eq!(spell(&graph(bytes, flags).unwrap().graph), "a-b a-é");
    }
}

#[test]
fn what_cannot_be_unpacked_or_decoded_is_refused() {
    let packed = gzip("a b\nb c\n");
    assert_refused(graph(&packed[..packed.len() - 6], ""), "cut short");
    assert_refused(graph(zip(&[("a.csv", "a,b"), ("b.csv", "a,b")]), ""), "a.csv, b.csv");
    assert_refused(graph(zip(&[("[Content_Types].xml", "")]), ""), "workbook|CSV");
    assert_refused(graph(b"a b\na \xe9\n", ""), "line 2|--encoding");
    assert_refused(read_graph("no-such-file", &options("")), "cannot read no-such-file");
}

#[test]
fn an_endless_line_is_refused_on_the_way() {
    let mut endless = io::repeat(b'1').take(4 * limits::MAX_LINE_BYTES as u64);
    assert_refused(parse_graph(&mut endless, "input", &options("")), "limit of 256 MB");
    assert!(endless.limit() > 2 * limits::MAX_LINE_BYTES as u64);
}
