//! A unit of work, and what comes back from it.

use nodelens_graph_core::Message;
use serde::{Deserialize, Serialize};

use crate::candidate::Candidate;
use crate::evaluations::{AnyDetails, AnyEvaluation, Finding};
use crate::job_inputs::Phase;

/// One embedding and its evaluations. Given its [`JobInputs`](crate::JobInputs), it depends on
/// nothing else, so it can run anywhere and in any order.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub(crate) candidate: Candidate,
    pub(crate) seed: u64,
    pub(crate) steps: Vec<Step>,
}

/// One evaluation in a job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    pub evaluation: AnyEvaluation,
    pub phase: Phase,
}

/// What one step found, or the reason why it found nothing.
pub(crate) type StepResult = Result<Finding<AnyDetails>, Message>;

/// What a [`Job`] found in each of its evaluations.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome(pub(crate) Vec<StepResult>);
