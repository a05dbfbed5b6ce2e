//! Tables, labels and attributes, as text and as NumPy arrays.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if !data.starts_with(b"PAR1") {
        nodelens_graph_io_fuzz::read_node_rows(data, data);
    }
});
