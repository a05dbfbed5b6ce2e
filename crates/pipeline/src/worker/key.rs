//! The keys under which findings are cached.

use super::Worker;
use crate::cache::{fingerprint, graph_fingerprint};
use crate::candidate::Source;
use crate::job::Evaluation;
use crate::{Job, Kind};

/// Hashes of the parts of a subject, so that a change to one part spoils only what read it.
#[derive(Debug)]
pub(super) struct Fingerprints {
    graph: u128,
    scored: u128,
    features: u128,
    given: Vec<u128>,
    labels: u128,
    reserved: u128,
    /// Pairs, communities, times and the split.
    rest: u128,
}

impl Worker {
    /// Names the result of `evaluation` on `source` by everything that it depends on.
    pub(crate) fn key(&self, job: &Job, source: &Source, evaluation: &Evaluation) -> u128 {
        let subject = &self.subject;
        let of = self.fingerprints.get_or_init(|| Fingerprints {
            graph: graph_fingerprint(&subject.graph),
            scored: fingerprint(&subject.scored),
            features: fingerprint(&subject.features),
            given: subject.given.iter().map(fingerprint).collect(),
            labels: fingerprint(&subject.labels),
            reserved: fingerprint(&subject.reserved),
            rest: fingerprint(&(
                &subject.pairs,
                &subject.communities,
                &subject.times,
                &subject.split,
            )),
        });
        let mut inputs = match evaluation {
            Evaluation::Vectors | Evaluation::Description => vec![],
            Evaluation::Psi(_) => vec![of.scored, of.features, of.rest],
            Evaluation::Probes(..) => vec![of.scored, of.features, of.reserved],
            Evaluation::Task(..) | Evaluation::Cluster(_) => {
                vec![of.scored, of.labels, of.reserved]
            }
            Evaluation::Cge(_) | Evaluation::Links(_) | Evaluation::Projection(_) => {
                vec![of.scored, of.rest]
            }
        };
        // A concatenation has rows for the scored nodes alone.
        inputs.extend((source.kind() == Kind::Joined).then_some(of.scored));
        inputs.extend(source.reads_features().then_some(of.features));
        for ((name, _), &table) in subject.given.iter().zip(&of.given) {
            let is_read = source.any(&|part| {
                matches!(part, Source::Given(own) if own == name) || *part == Source::AllGiven
            });
            inputs.extend(is_read.then_some(table));
        }
        fingerprint(&(of.graph, inputs, source, job.candidate.dimension, job.seed, evaluation))
    }
}
