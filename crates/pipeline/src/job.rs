//! A unit of work, and what comes back from it.

use std::collections::BTreeMap;

use nodelens_evaluate::cge::{CgeParams, CgeScores};
use nodelens_evaluate::cluster::ClusterParams;
use nodelens_evaluate::explain::Dimension;
use nodelens_evaluate::probes::{ProbeParams, ProbeScores};
use nodelens_evaluate::psi::{PsiParams, PsiScore};
use nodelens_evaluate::tasks::TaskParams;
use nodelens_graph_core::NodeTable;
use nodelens_graph_core::Role;
use serde::{Deserialize, Serialize};

use crate::candidate::Candidate;
use crate::{Links, Metric};

/// One embedding and its evaluations. Given its [`Subject`](crate::Subject), it depends on nothing
/// else, so it can run anywhere and in any order.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub(crate) candidate: Candidate,
    pub(crate) seed: u64,
    pub(crate) evaluations: Vec<Evaluation>,
}

/// What a [`Job`] found: for each of its evaluations, a finding or the reason for having none.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome(pub(crate) Vec<Result<Finding, String>>);

/// One thing to find out about an embedding. The job's seed replaces any in the settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Evaluation {
    /// The vectors themselves, with their description.
    Vectors,
    Description,
    Psi(PsiParams),
    Probes(ProbeParams, Nodes),
    Task(TaskParams, Nodes),
    Cge(CgeParams),
    Cluster(ClusterParams),
    Links(Links),
    /// A picture of these nodes.
    Projection(Vec<u32>),
}

/// The nodes that an evaluation is tested on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Nodes {
    All,
    /// Those that tuning may look at.
    Search,
    /// Those that it may not.
    Reserved,
}

/// The facts of one run of a method.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Description {
    pub dimension: usize,
    pub roles: Vec<Role>,
    pub seconds: f64,
}

/// The result of one evaluation, which fills only its own fields, or of several together.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Finding {
    /// Each metric's value in every repeat.
    pub metrics: BTreeMap<Metric, Vec<f64>>,
    /// Notices about this embedding.
    pub notices: Vec<String>,
    /// Notices that hold for any embedding of the graph.
    pub graph_notices: Vec<String>,
    pub vectors: Option<NodeTable>,
    pub description: Option<Description>,
    pub psi: Option<(Vec<PsiScore>, Vec<Dimension>)>,
    pub probes: Option<ProbeScores>,
    pub cge: Option<CgeScores>,
    pub projection: Option<Vec<[f64; 2]>>,
    /// The strongest role of each projected node, if the method finds roles.
    pub strongest_roles: Option<Vec<usize>>,
}

impl Finding {
    /// Appends the repeats of `later`. For the details, the first finding stands.
    pub fn absorb(&mut self, later: Self) {
        for (metric, values) in later.metrics {
            self.metrics.entry(metric).or_default().extend(values);
        }
        extend_distinct(&mut self.notices, later.notices);
        extend_distinct(&mut self.graph_notices, later.graph_notices);
        self.vectors = self.vectors.take().or(later.vectors);
        self.description = self.description.take().or(later.description);
        self.psi = self.psi.take().or(later.psi);
        self.probes = self.probes.take().or(later.probes);
        self.cge = self.cge.take().or(later.cge);
        self.projection = self.projection.take().or(later.projection);
        self.strongest_roles = self.strongest_roles.take().or(later.strongest_roles);
    }
}

/// Appends those of `more` that `list` does not hold yet.
pub(crate) fn extend_distinct<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
