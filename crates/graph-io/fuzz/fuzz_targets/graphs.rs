//! Every graph format that is text, and the detection of formats.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if !data.starts_with(b"PAR1") {
        nodelens_graph_io_fuzz::read_graph(data, data);
    }
});
