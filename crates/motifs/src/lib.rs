//! Motif and orbit counts per node and edge, and the OFFER refinement of a graph.
