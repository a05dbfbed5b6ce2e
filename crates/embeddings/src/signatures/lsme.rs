//! LSME, the Local Signature Matrix Embedding (Dehghan et al.).

use ndarray::{Array2, Axis, Zip, aview1};
use nodelens_graph_core::Graph;

use super::RingBudget;
use super::autoencoder::Autoencoder;
use super::second_ring::{Census, wedges};
use crate::distinct::Distinct;
use crate::roles::{closing_edges, triangle_cost};
use crate::{About, Context, Cost, Embedder, Error, Family, Operation, Trained};

const FIRST_RING: Operation = Operation::new("lsme: count an edge in first rings", 60.0);
const TRAIN: Operation = Operation::new("lsme: train a unit for a step", 1000.0);

/// The length of a signature.
const SIGNATURE: usize = 8;

choice! {
    /// What turns LSME's signatures into vectors.
    pub enum Encoder {
        /// A small neural network, trained to rebuild them.
        Autoencoder = "autoencoder",
        /// Nothing: the vectors are the signatures.
        None = "none",
    }
}

settings! {
    /// LSME: the sizes of the two rings around a node and how they are wired, through an
    /// autoencoder.
    pub struct Lsme {
        /// What turns signatures into vectors. With none, they are the signatures' eight numbers.
        encoder: Encoder = Encoder::Autoencoder;
        /// Training steps of the autoencoder.
        steps: usize = 600, in 1..=10_000_000, try ["150", "600", "2400"];
    }
    include {
        /// Bounds the work on large graphs.
        rings: RingBudget = RingBudget::default();
    }
}

impl Lsme {
    /// The expected adjacency matrix of a node's two rings has constant blocks. The signature is
    /// the logarithms of the blocks' sides and edge counts, then the roots of their densities.
    fn signatures(&self, graph: &Graph, context: &mut Context) -> Result<Array2<f64>, Error> {
        let (closing, wedges) = (closing_edges(graph, &context.request.monitor)?, wedges(graph));
        let census = Census { classes: &vec![0; graph.node_count()], edges: true };
        let second = self.rings.count(graph, &census, context)?;
        let mut signatures = Array2::zeros((graph.node_count(), SIGNATURE));
        Zip::indexed(signatures.rows_mut()).par_for_each(|node, mut row| {
            let (n1, e11) = (graph.degree(node as u32) as f64, closing[node]);
            let e12 = wedges[node] as f64 - n1 - 2.0 * e11;
            // The bounds hold anyway for exact counts.
            let (n2, e22) = (second[(node, 0)].max(e12 / n1.max(1.0)).min(e12), second[(node, 1)]);
            let density = |edges: f64, pairs: f64| (edges / pairs.max(1.0)).min(1.0).sqrt();
            let [n1_pairs, n2_pairs] = [n1, n2].map(|size| size * (size - 1.0) / 2.0);
            let logs = [n1, n2, e11, e12, e22].map(f64::ln_1p);
            let densities = [density(e11, n1_pairs), density(e12, n1 * n2), density(e22, n2_pairs)];
            row.assign(&aview1(&[&logs[..], &densities].concat()));
        });
        Ok(signatures)
    }
}

impl Embedder for Lsme {
    fn about(&self) -> About {
        About {
            name: "lsme",
            title: "LSME",
            family: Family::Structural,
            captures: "the sizes of the two rings around a node, and how densely they are wired",
            ignores_weights: Some("its signatures only count nodes and edges"),
            uses_direction: false,
            walks: false,
            default_dimension: (self.encoder == Encoder::Autoencoder).then_some(32),
            input_features: &["degree", "clustering"],
            has_model: false,
            ..About::PLAIN
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let training = TRAIN * (self.steps as f64 * (dimension as f64 + 40.0));
        triangle_cost(graph)
            + FIRST_RING * graph.edge_count() as f64
            + self.rings.cost(graph, true)
            + training
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        if self.encoder == Encoder::None {
            let dimension = context.dimension(SIGNATURE, "a signature has that many numbers")?;
            let signatures = self.signatures(graph, context)?;
            return Ok(signatures.slice_move(ndarray::s![.., ..dimension]).to_owned().into());
        }
        let dimension = context.bounded_dimension()?;
        let distinct = Distinct::of(&self.signatures(graph, context)?);
        let centred = &distinct.rows - distinct.rows.mean_axis(Axis(0)).expect("there are nodes");
        let spreads = centred.std_axis(Axis(0), 0.0).mapv(|spread| spread.max(1e-6));
        let inputs = (centred / spreads).mapv(|value| value as f32);
        let network = Autoencoder::train(
            inputs.view(),
            &distinct.of_node,
            dimension,
            self.steps,
            context.request,
        )?;
        let codes = crate::vectors::widen(network.encode(inputs.view()).view());
        Ok(distinct.spread(codes.view()).into())
    }
}
