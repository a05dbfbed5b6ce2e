//! The features of the pairs that start at a [`Scout`]'s source.

use nodelens_numerics::simd;

use super::candidates::wedge;
use super::{Evidence, HEAD, Scout};
use crate::features::{Feature, OF_BEST, Row};

/// Of a target's neighbours, one is looked at for so many paths in the budget. Its hubs cost less.
const PATHS_PER_NEIGHBOR: usize = 128;
const PATHS_PER_HUB: usize = 64;

impl Scout<'_> {
    /// Describes the link to each of `targets`, which start with the [`HEAD`] of the candidates.
    pub fn describe(&self, targets: &[u32]) -> Vec<Row> {
        simd::vectorized(
            #[inline(always)]
            || {
                let mut rows = vec![self.about_source(); targets.len()];
                for (&target, row) in targets.iter().zip(&mut rows) {
                    self.add_degrees(target, row);
                    self.add_triangles(target, row);
                    self.add_cycles(target, row);
                    self.add_regression(target, row);
                    self.add_edge_facts(target, row);
                    row[Feature::PageRank] = self.pagerank(target);
                    row[Feature::LongWalks] = self.long_walks.get(target);
                    self.evidence.factors.describe(self.source, target, row);
                    if let Some(profiles) = &self.evidence.profiles {
                        profiles.describe(self.source, target, row);
                        row[Feature::AttributeVotes] = self.attribute_votes.get(target);
                    }
                }
                let head = &rows[..HEAD.min(self.candidate_count).min(rows.len())];
                let best =
                    OF_BEST.map(|(of, _)| head.iter().fold(0.0, |best, row| row[of].max(best)));
                for row in &mut rows {
                    for ((of, share), best) in OF_BEST.into_iter().zip(best) {
                        row[share] =
                            if best > 0.0 { (row[of] / best).clamp(0.0, 2.0) } else { 0.0 };
                    }
                }
                rows
            },
        )
    }

    /// The score of `target` for a source without edges: the share of the nodes with attributes like
    /// its own that link there. All nodes together have one more vote, which is popularity.
    pub fn score_without_edges(&self, target: u32) -> f32 {
        let links = &self.evidence.links;
        let of_all = links.incoming().degree(target) as f32 / links.node_count() as f32;
        let voters: f32 = self.attribute_peers.iter().map(|peer| peer.score * peer.score).sum();
        (self.attribute_votes.get(target) + of_all) / (voters + 1.0)
    }

    #[inline(always)]
    fn about_source(&self) -> Row {
        let Evidence { links, nodes, edges, regression, ends, .. } = self.evidence;
        let (own, mut row) = (nodes[self.source as usize], Row::ZERO);
        row[Feature::SourceDegree] = own.degree;
        row[Feature::SourceRarity] = own.mean_rarity();
        row[Feature::SourceReach] = self.closing.reached().len() as f32;
        row[Feature::SourceFit] = regression.fit_of(self.source);
        if links.is_directed() && ends.sides.is_none() {
            row[Feature::SourceOutDegree] = links.outgoing().degree(self.source) as f32;
        }
        if let Some(activity) = edges.nodes.get(self.source as usize) {
            row[Feature::SourceWeight] = activity.heavy;
            row[Feature::SourceRecent] = activity.recent;
        }
        row
    }

    #[inline(always)]
    fn add_degrees(&self, target: u32, row: &mut Row) {
        let other = self.evidence.nodes[target as usize];
        row[Feature::TargetDegree] = other.degree;
        row[Feature::TargetRarity] = other.mean_rarity();
    }

    #[inline(always)]
    fn add_triangles(&self, target: u32, row: &mut Row) {
        let (nodes, sums) = (&self.evidence.nodes, self.closing.wedges_to(target).sums);
        let scale = nodes[self.source as usize].scale * nodes[target as usize].scale;
        row[Feature::Triangles] = sums[wedge::COUNT];
        row[Feature::ResourceAllocation] = sums[wedge::BY_DEGREE];
        row[Feature::Likeness] = sums[wedge::BY_RARITY] * scale;
        row[Feature::StressedTriangles] = sums[wedge::STRESSED];
        for common in self.closing.common_neighbors(target) {
            let middle = nodes[common.node as usize];
            let [inside, beside] = [common.cliques, common.diamonds].map(|count| count as f32);
            row[Feature::AdamicAdar] += middle.by_logarithm;
            row[Feature::RarestCommon] = row[Feature::RarestCommon].max(middle.rarity);
            row[Feature::Cliques] += inside / 2.0;
            row[Feature::Diamonds] += beside;
            row[Feature::LocalCommunity] +=
                (1.0 + inside) / (middle.degree - inside - 1.0).max(1.0);
            row[Feature::Embeddedness] += (inside + beside) * middle.rarity * middle.rarity;
        }
    }

    #[inline(always)]
    fn add_cycles(&self, target: u32, row: &mut Row) {
        let most = self.evidence.paths / PATHS_PER_NEIGHBOR;
        let cycles = self.closing.cycles(target, &self.cycle_values, most);
        [
            row[Feature::Cycles],
            row[Feature::PathsOfThree],
            row[Feature::WalksOfThree],
            row[Feature::PeersSquared],
            row[Feature::PeersFourth],
            row[Feature::PeersContained],
            row[Feature::PeersReached],
            row[Feature::StressedCycles],
        ] = cycles.sums;
        let [_, _, _, closest, ..] = cycles.peaks;
        row[Feature::ClosestPeer] = closest;
        row[Feature::Votes] = self.votes.get(target);
    }

    #[inline(always)]
    fn add_regression(&self, target: u32, row: &mut Row) {
        let (regression, scores) = (&self.evidence.regression, &self.hub_scores);
        if let Some(place) = regression.place(target) {
            row[Feature::Predicted] = scores.predicted[place];
            row[Feature::Coefficient] = scores.coefficients[place];
            row[Feature::TargetFit] = regression.fit_of(target);
        }
        let (mut predicted, mut back) = (0.0, 0.0);
        let hubs = regression.hubs_of(target);
        let stride = hubs.len().div_ceil(self.evidence.paths / PATHS_PER_HUB).max(1);
        for &place in hubs.iter().step_by(stride) {
            predicted += scores.predicted[usize::from(place)];
            back += scores.coefficients[usize::from(place)];
        }
        (row[Feature::PredictedNeighbors], row[Feature::PredictedBack]) =
            (predicted * stride as f32, back * stride as f32);
    }

    #[inline(always)]
    fn add_edge_facts(&self, target: u32, row: &mut Row) {
        let Evidence { links, plain, nodes, edges, ends, .. } = self.evidence;
        let Some(activity) = edges.nodes.get(target as usize) else { return };
        row[Feature::TargetWeight] = activity.heavy;
        row[Feature::TargetRecent] = activity.recent;
        row[Feature::TargetLatest] = activity.latest;
        if links.is_directed() && ends.sides.is_none() {
            row[Feature::TargetInDegree] = links.incoming().degree(target) as f32;
            row[Feature::Reverse] =
                f32::from(links.incoming().find_arc(self.source, target).is_some());
        }
        for common in self.closing.common_neighbors(target) {
            let onward = plain.outgoing().find_arc(common.node, target).expect("it is a neighbour");
            let (first, second) = (edges.arcs[common.arc], edges.arcs[onward]);
            let rarity = nodes[common.node as usize].rarity;
            row[Feature::Chains] += rarity * f32::from(first.along && second.along);
            row[Feature::SharedTargets] += rarity * f32::from(first.along && second.against);
            row[Feature::SharedSources] += rarity * f32::from(first.against && second.along);
            row[Feature::ReverseChains] += rarity * f32::from(first.against && second.against);
            row[Feature::HeavyTriangles] += rarity * first.heavy * second.heavy;
            row[Feature::RecentTriangles] += rarity * first.recent * second.recent;
        }
    }
}
