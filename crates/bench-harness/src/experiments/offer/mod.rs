//! The experiments of OFFER, and what they share.

pub(super) mod efficiency;
pub(super) mod figures;
pub(super) mod search;

use std::ops::Range;

use nodelens::pipeline::{Evaluations, Links};

use super::lab::{Lab, Titled, WALKS};
use super::runs::{Contender, Pair};

const WIKI: Titled = ("soc-wiki-Vote", "Wiki");
const ROUTERS: Titled = ("tech-routers-rf", "Routers");
const TWITTER: Titled = ("rt-twitter-copen", "Twitter");
const FACEBOOK: Titled = ("ego-facebook", "Facebook");
const HAMSTERSTER: Titled = ("soc-hamsterster", "Hamsterster");
const OPENFLIGHTS: Titled = ("inf-openflights", "Openflights");

pub(super) const GRAPHS: [Titled; 6] = [WIKI, ROUTERS, TWITTER, FACEBOOK, HAMSTERSTER, OPENFLIGHTS];
pub(super) const LINK_GRAPHS: [Titled; 4] = [WIKI, ROUTERS, TWITTER, FACEBOOK];

/// The seeds behind every reported figure.
const SEEDS: u64 = 10;

/// The dimension and the seeds, which it notes with the other settings. The paper gives none.
pub(super) fn settings(lab: &mut Lab) -> (usize, Range<u64>) {
    let (dimension, seeds) = (lab.sized(32, 4), lab.seeds(SEEDS));
    lab.writeup.note(format!(
        "Unless a table says otherwise: {dimension} dimensions, {} paired seeds, and {WALKS}. \
         node2vec has p = 0.5 and q = 2, since p = q = 1 is DeepWalk. Link prediction scores by \
         cosine, tests on 15% of the edges and fits its threshold on 5%.",
        seeds.end
    ));
    (dimension, seeds)
}

/// "Spectral" cites ProNE but is called spectral clustering, so both are here.
pub(super) fn bases() -> [Contender; 5] {
    [
        Contender::new("DeepWalk", format!("deepwalk:{WALKS}")),
        Contender::new("node2vec", format!("node2vec:{WALKS}")),
        Contender::new("LINE", "line"),
        Contender::new("spectral", "spectral"),
        Contender::new("ProNE", "prone"),
    ]
}

/// `base` under Eq. 1, and also under Eq. 2 if it walks.
fn refinements(base: &Contender) -> Vec<Pair> {
    let walks = base.name.parse::<nodelens::embeddings::Method>().is_ok_and(|it| it.about().walks);
    (1..=1 + u8::from(walks)).map(|equation| Pair::refining(base, equation)).collect()
}

fn pairs() -> Vec<Pair> {
    bases().iter().flat_map(refinements).collect()
}

pub(super) fn predicting(links: Links) -> Evaluations {
    Evaluations { links: Some(links), ..Evaluations::default() }
}
