//! Tells you which node embedding to use for your graph, and what it learned.
