//! Mo- variants: OFFER's refinement of the graph, then the same method.

use nodelens_graph_core::Graph;
use nodelens_motifs::{Motif, Refinement};

use crate::roles::triangle_cost;
use crate::{
    About, Context, Cost, Embedder, Error, Field, Learned, Operation, Settings, Trained, Value,
};

const TRIANGLES: Operation = Operation::new("mo-: count an edge's triangles", 160.0);
const MOTIFS: Operation = Operation::new("mo-: count an edge's larger motifs", 3000.0);

settings! {
    /// How a graph is refined before it is embedded.
    pub struct Offer {
        /// The motif to count; auto picks by significance and by the share of edges covered.
        motif: Option<Motif> = Some(Motif::Triangle), try ["diamond", "cycle4"];
        /// OFFER's equation: 1 reweights edges by their motif counts, 2 lets walks follow only
        /// edges that are in a motif.
        equation: usize = 1, in 1..=2;
    }
}

impl Value for Motif {
    fn parse(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn kind(_: &str) -> String {
        format!("one of {}", Self::ALL.map(Self::name).join(", "))
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

/// The Mo- variant of any method that uses edge weights.
#[derive(Debug, Clone)]
pub struct Refined {
    offer: Offer,
    base: Box<dyn Embedder>,
}

impl Refined {
    /// Runs `base` on the graph as `offer` refines it.
    pub fn new(offer: Offer, base: Box<dyn Embedder>) -> Result<Self, Error> {
        let About { name, ignores_weights, .. } = base.about();
        match ignores_weights {
            Some(why) => Err(Error::CannotRefine { method: name, why }),
            None => Ok(Self { offer, base }),
        }
    }

    fn refinement(&self) -> Result<Refinement, Error> {
        match self.offer.equation {
            1 => Ok(Refinement::Weights),
            _ if self.about().walks => Ok(Refinement::Transitions),
            other => Err(Error::Setting {
                name: "equation",
                expected: format!("1 for {}, which takes no walks to steer", self.about().name),
                value: other.to_string(),
            }),
        }
    }

    fn refine(&self, graph: &Graph, motif: Motif, context: &mut Context) -> Result<Graph, Error> {
        let refinement = self.refinement()?;
        let counts = nodelens_motifs::count(graph, motif, &context.request.monitor)?;
        if counts.total == 0 {
            context.notice(format!(
                "the graph has no {motif} motif, so this gives the same as \
             the method without mo-"
            ));
        }
        let refined = counts.refine(graph, refinement)?;
        context.motif_degrees = Some(counts.per_node);
        Ok(refined)
    }
}

impl Settings for Refined {
    fn fields(&mut self) -> Vec<Field<'_>> {
        self.base.fields().into_iter().chain(self.offer.fields()).collect()
    }

    fn check_together(&self) -> Result<(), Error> {
        self.refinement().map(drop)
    }
}

impl Embedder for Refined {
    fn about(&self) -> About {
        self.base.about()
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let count = if self.offer.motif == Some(Motif::Triangle) { TRIANGLES } else { MOTIFS };
        self.base.cost(graph, dimension) * 1.1
            + triangle_cost(graph)
            + count * graph.edge_count() as f64
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        let motif = match (context.learned, self.offer.motif) {
            (Some(Learned::Refined { motif, base }), _) => {
                context.learned = Some(base);
                *motif
            }
            (Some(_), _) => {
                return Err(Error::Model("it does not say which motif it was trained with".into()));
            }
            (None, Some(motif)) => motif,
            (None, None) => {
                let choice =
                    nodelens_motifs::choose(graph, context.request.seed, &context.request.monitor)?;
                context.notice(choice.reason);
                choice.motif
            }
        };
        let trained = self.base.train(&self.refine(graph, motif, context)?, context)?;
        let learned = trained.learned.map(|base| Learned::Refined { motif, base: Box::new(base) });
        Ok(Trained { learned, ..trained })
    }
}
