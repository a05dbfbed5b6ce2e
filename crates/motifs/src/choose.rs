//! Picks the motif to refine a graph with.

use nodelens_graph_core::{Graph, Monitor};
use serde::{Deserialize, Serialize};

use crate::{Error, Motif, MotifProfile, MotifSummary, ProfileSettings, profile};

/// The z-score from which a motif counts as more common than chance. It is above the usual 2
/// because seven motifs are tested at once.
const SIGNIFICANT: f64 = 3.0;

/// A motif that suits a graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// The motif.
    pub motif: Motif,
    /// Why, as a sentence that names it.
    pub reason: String,
    /// The figures behind the choice.
    pub profile: MotifProfile,
}

/// Picks a motif of up to four nodes that is more common than chance and covers many edges.
///
/// Among the significant motifs it takes the largest product of coverage and excess, where the
/// excess is (observed − expected) / (observed + expected). Unlike a z-score, that does not grow
/// with the graph. If no motif is significant, it takes the smallest one that occurs.
pub fn choose(graph: &Graph, seed: u64, monitor: &Monitor) -> Result<Choice, Error> {
    // The cost of 5-cliques has no useful bound, and they cover no edge that 4-cliques miss.
    let motifs = Motif::ALL.into_iter().filter(|motif| motif.nodes() <= 4).collect();
    let profile = profile(graph, &ProfileSettings { motifs, seed, ..Default::default() }, monitor)?;
    let merit = |it: &MotifSummary| {
        it.coverage * (it.observed as f64 - it.expected) / (it.observed as f64 + it.expected)
    };
    let significant = profile.motifs.iter().filter(|it| it.z_score >= SIGNIFICANT);
    // The last of equals wins, so go from the largest motif to the smallest.
    let best = significant.rev().max_by(|a, b| merit(a).total_cmp(&merit(b)));
    let (motif, reason) = match (best, profile.motifs.iter().find(|it| it.total > 0)) {
        (Some(&MotifSummary { motif, z_score, coverage, .. }), _) => {
            let percent = 100.0 * coverage;
            let reason = format!(
                "{motif} is more common than in random graphs with the same degrees \
                 (z = {z_score:.1}) and covers {percent:.0}% of the edges, the best mix of the two"
            );
            (motif, reason)
        }
        (None, Some(&MotifSummary { motif, .. })) => (
            motif,
            format!("no motif is more common than chance; {motif} is the simplest that occurs"),
        ),
        (None, None) => {
            (Motif::Triangle, "the graph has no motif at all, so triangle changes nothing".into())
        }
    };
    Ok(Choice { motif, reason, profile })
}
