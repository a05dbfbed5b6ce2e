//! Classical and structural node embeddings, with their motif-refined variants.
