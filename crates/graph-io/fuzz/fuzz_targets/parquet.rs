//! Parquet, as edges and as rows of nodes.
#![no_main]

libfuzzer_sys::fuzz_target!(
    // The reader turns the library's panics into errors. Any other panic still ends the run.
    init: std::panic::set_hook(Box::new(|_| {})),
    |data: &[u8]| {
        if data.starts_with(b"PAR1") {
            // A file's last bytes are fixed, so those in its middle choose the options.
            let choices = &data[..data.len() / 2];
            nodelens_graph_io_fuzz::read_graph(data, choices);
            nodelens_graph_io_fuzz::read_node_rows(data, choices);
        }
    }
);
