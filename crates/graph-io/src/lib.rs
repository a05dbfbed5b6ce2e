//! Reads and writes graphs, node tables and labels as people really save them.
