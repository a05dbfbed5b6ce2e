//! The tables and figures of two papers, three questions that join them, and a check of the verdicts.
//!
//! The papers are the ψ paper (Dehghan et al., arXiv 2306.10770) and OFFER (Yu et al., CIKM 2020).
//! An experiment runs plans on the pipeline, whose cache lets it resume, and arranges what they find.

mod beyond;
mod calibration;
mod lab;
mod motif_links;
mod offer;
mod psi;
mod runs;
mod sheet;
mod statistics;
mod writeup;

use anyhow::{Context, Result};
use nodelens::pipeline::Runner;

use crate::datasets;
pub use lab::Data;
use lab::Lab;
pub use writeup::Writeup;

/// One named experiment.
#[derive(Debug, Clone, Copy)]
pub struct Experiment {
    /// What it is called on the command line.
    pub name: &'static str,
    /// What it shows.
    pub about: &'static str,
    /// A dataset that is too large to download unless the experiment is asked for by name.
    large_download: Option<&'static str>,
    body: fn(&mut Lab) -> Result<()>,
}

const fn experiment(
    name: &'static str,
    about: &'static str,
    body: fn(&mut Lab) -> Result<()>,
) -> Experiment {
    Experiment { name, about, large_download: None, body }
}

/// Every experiment.
pub const ALL: &[Experiment] = &[
    experiment("bitcoin-statistics", "ψ paper, Table 1: the Bitcoin graphs", statistics::bitcoin),
    experiment(
        "bitcoin",
        "ψ paper, Tables 2 and 3: predicting node features; and fraud",
        psi::bitcoin::run,
    ),
    experiment(
        "synthetic",
        "ψ paper, Figures 3 to 6: weights, convergence, and ψ by method",
        psi::synthetic::properties,
    ),
    experiment("roots", "ψ paper, Figure 7: classifying root nodes", psi::synthetic::roots),
    experiment(
        "twitch",
        "ψ paper, Table 4 and Figures 8 and 9, on four small stand-ins for Twitch Gamers",
        psi::twitch::stand_ins,
    ),
    Experiment {
        large_download: Some(psi::twitch::GAMERS),
        ..experiment(
            "twitch-gamers",
            "ψ paper, Table 4 and Figures 8 and 9, on Twitch Gamers (6.8 million edges)",
            psi::twitch::gamers,
        )
    },
    experiment("offer-statistics", "OFFER, Table 1: the six graphs", statistics::offer),
    experiment("offer-links", "OFFER, Figure 3: link prediction", offer::figures::links),
    experiment(
        "offer-triangles",
        "OFFER, Figure 4: triangles against chance",
        offer::figures::triangles,
    ),
    experiment("offer-clusters", "OFFER, Figure 5: silhouettes", offer::figures::clusters),
    experiment("offer-efficiency", "OFFER: time and quality per epoch", offer::efficiency::run),
    experiment(
        "offer-search",
        "OFFER: the settings under which a gain appears",
        offer::search::run,
    ),
    experiment(
        "motifs-and-psi",
        "Does refinement make an embedding more structural?",
        beyond::motifs_and_psi,
    ),
    experiment(
        "motif-links",
        "Do the motifs that a pair would close predict links?",
        motif_links::run,
    ),
    experiment("auto-motif", "Does motif=auto beat triangles?", beyond::auto_motif),
    experiment(
        "psi-and-accuracy",
        "Does ψ predict accuracy across graphs?",
        beyond::psi_and_accuracy,
    ),
    experiment(
        "calibration",
        "How often is there a verdict where there is nothing to find?",
        calibration::run,
    ),
];

/// The experiment called `name`.
pub fn named(name: &str) -> Result<&'static Experiment> {
    ALL.iter().find(|experiment| experiment.name == name).with_context(|| {
        let known = Vec::from_iter(ALL.iter().map(|experiment| experiment.name)).join(", ");
        format!("there is no experiment {name:?}; choose from {known}")
    })
}

impl Experiment {
    /// Fails, and says where to get the data, if running would start a large download.
    pub fn require_large_data(&self, data: &Data) -> Result<()> {
        match (self.large_download, data) {
            (Some(name), Data::Published(store)) => store.require(datasets::named(name)?),
            _ => Ok(()),
        }
    }

    /// Runs it on `data`.
    pub fn run(&self, data: &Data, runner: &Runner) -> Result<Writeup> {
        let mut lab = Lab::new(data, runner, Writeup::new(self.name, self.about));
        (self.body)(&mut lab).with_context(|| format!("the experiment {} failed", self.name))?;
        Ok(lab.writeup)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use nodelens::numerics::parallel;

    use super::*;

    #[test]
    fn figures_do_not_depend_on_the_threads() {
        let data = Data::Quick(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures").into());
        let run = || named("auto-motif").unwrap().run(&data, &Runner::default()).unwrap().json();
        let [one, seven] = [1, 7].map(|threads| parallel::with_threads(threads, run).unwrap());
        assert_eq!(one, seven);
        assert!(one["tables"][0]["rows"][0]["karate"]["mean"].is_number(), "{one}");
    }

    #[test]
    fn only_twitch_gamers_waits_to_be_asked_for() {
        let cache = tempfile::tempdir().unwrap();
        let store =
            datasets::Store { data: None, cache: cache.path().into(), timeout: Duration::ZERO };
        let data = Data::Published(store);
        let refusals =
            Vec::from_iter(ALL.iter().filter_map(|it| it.require_large_data(&data).err()));
        let [refusal] = &refusals[..] else { panic!("{refusals:?}") };
        assert!(refusal.to_string().contains("twitch_gamers.zip"));
    }

    #[test]
    #[ignore = "needs NODELENS_DATA"]
    fn both_first_tables_match_the_papers() {
        let store = datasets::Store::from_environment().unwrap();
        for (name, _) in psi::bitcoin::GRAPHS.iter().chain(&offer::GRAPHS) {
            store.require(datasets::named(name).unwrap()).unwrap();
        }
        let data = Data::Published(store);
        // OFFER cuts the mean degrees 5828/889 and 31354/2939 off, where we round them.
        for (name, tally) in [("bitcoin-statistics", "24 of 24"), ("offer-statistics", "28 of 30")]
        {
            let text = named(name).unwrap().run(&data, &Runner::default()).unwrap().markdown();
            assert!(text.contains(tally), "{text}");
        }
    }
}
