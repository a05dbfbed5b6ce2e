//! The evaluations: one file each, and one line in the list below.

mod evaluation;
mod task;

mod blocks;
mod captures;
mod cge;
mod cluster;
mod communities;
mod describe;
mod links;
mod probes;
mod projection;
mod psi;

use nodelens_evaluate::cge::CgeParams;
use nodelens_evaluate::cluster::ClusterParams;
use nodelens_evaluate::communities::CommunityParams;
use nodelens_evaluate::probes::ProbeParams;
use nodelens_evaluate::psi::PsiParams;
use nodelens_evaluate::tasks::TaskParams;
use nodelens_motifs::ProfileSettings;

pub(crate) use blocks::Blocks;
pub use captures::Captures;
pub(crate) use describe::Describe;
pub(crate) use evaluation::{Finding, Run};
pub use links::Links;
pub(crate) use projection::Projection;

// The first one that a plan measures gives its ranking.
evaluation::list! {
    planned {
        /// Classification or regression, where a graph has labels.
        task: Task(TaskParams),
        /// Probes for each feature, and the role score.
        probes: Probes(ProbeParams),
        /// Link prediction.
        links: Links(Links),
        /// A probe of communities, which gives the community score.
        communities: Communities(CommunityParams),
        /// k-means, scored by silhouette and against any classes.
        cluster: Cluster(ClusterParams),
        /// ψ for each feature, and what each dimension carries. Taken on the first seed.
        psi: Psi(PsiParams),
        /// CGE's global and local scores. Taken on the first seed.
        cge: Cge(CgeParams),
        /// The communities and attributes that each embedding captures. Taken on the first seed.
        captures: Captures(Captures),
    }
    implied { Blocks(Blocks), Describe(Describe), Projection(Projection), }
}

impl Evaluations {
    /// What `compare` measures, and a plan that names no evaluations.
    pub fn standard() -> Self {
        Self {
            psi: Some(PsiParams::default()),
            probes: Some(ProbeParams::default()),
            communities: Some(CommunityParams::default()),
            cge: Some(CgeParams::default()),
            captures: Some(Captures::default()),
            task: Some(TaskParams::default()),
            motifs: Some(ProfileSettings::default()),
            statistics: true,
            groups: true,
            projection: true,
            ..Self::default()
        }
    }
}
