//! The tokeniser under every graph format made of rows, and the detection of formats.
#![no_main]

use nodelens_graph_io::Format;

libfuzzer_sys::fuzz_target!(|data: &[u8]| nodelens_graph_io_fuzz::read_graph(
    data,
    &[Format::Auto, Format::EdgeList, Format::AdjacencyList]
));
