//! The page and the figures.

use std::collections::BTreeSet;

use nodelens::report::{figures, html};
use nodelens::results::{Entry, Results};

use crate::{FULL, crowded, elements, full, hostile, results, run};

const LIMIT: usize = 5_000_000;

/// The names of the tags in `page`.
fn tags(page: &str) -> BTreeSet<&str> {
    page.split('<').skip(1).filter_map(|tag| tag.split([' ', '>']).next()).collect()
}

fn headings(page: &str) -> Vec<&str> {
    page.split("<h2>").skip(1).filter_map(|rest| rest.split('<').next()).collect()
}

fn folds(page: &str) -> Vec<&str> {
    page.split("<summary><h3>").skip(1).filter_map(|rest| rest.split('<').next()).collect()
}

#[test]
fn the_page_has_every_section_and_needs_nothing_else() {
    let page = html(&FULL).unwrap();
    assert_eq!(headings(&page).join("|"), "Groups|Map|Ranking|Details|How to read this");
    let expected = "Every score of every method|Every method by every feature|What each one \
                    learned|The dimensions of rolx|Do motifs help?|Tuning|Time|The graph|Notices";
    assert_eq!(folds(&page).join("|"), expected);
    assert!(page.find("<h1") < page.find("<svg"));
    for outside in ["<script src", "<link", "<img", " src=", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
    for link in page.split("href=\"").skip(1) {
        let anchor = link.split('"').next().unwrap().strip_prefix('#').unwrap();
        assert_eq!(page.matches(&format!("id=\"{anchor}\"")).count(), 1, "{anchor}");
    }
}

#[test]
fn what_was_not_measured_has_no_section() {
    let links = run(r#"{"methods": ["prone"], "seeds": [0], "evaluations": {"links": {}}}"#);
    let page = html(&links).unwrap();
    assert_eq!(headings(&page)[..2], ["Ranking", "Details"]);
    assert_eq!(folds(&page)[..2], ["Every score of every method", "The graph"]);
    let names = Vec::from_iter(
        figures(&links.comparisons[0]).unwrap().into_iter().map(|figure| figure.name),
    );
    assert_eq!(names, ["ranking"]);
}

#[test]
fn ids_and_labels_that_hold_markup_stay_text() {
    let (plain, page) = (html(&FULL).unwrap(), html(&results(vec![hostile()])).unwrap());
    assert!(page.contains("&lt;/svg&gt;&lt;script&gt;&quot;&amp;"));
    assert_eq!(tags(&page), tags(&plain));
    assert_eq!(page.matches("</svg>").count(), plain.matches("</svg>").count());
    assert_eq!(page.matches("<script").count(), 2);
    assert!(!page.contains(['\u{1b}', '\u{ffff}']));

    let figures = figures(&hostile()).unwrap();
    assert_eq!(figures.len(), nodelens::report::figures(&full()).unwrap().len());
    for figure in figures {
        assert_eq!(elements(&figure.svg).iter().filter(|element| element.name == "svg").count(), 1);
        assert!(figure.svg.contains("&lt;script&gt;"));
        assert!(
            figure.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'),
            "{}",
            figure.name
        );
    }
}

#[test]
fn figures_have_distinct_names_even_where_case_is_ignored() {
    let mut comparison = full();
    let best = comparison.ranking[0].clone();
    let named = |name: &str| Entry { name: name.into(), ..best.clone() };
    comparison.ranking.extend(["a/b", "A:B", "a-b-2", "../a"].map(named));
    let names = Vec::from_iter(
        figures(&comparison).unwrap().into_iter().map(|figure| figure.name.to_lowercase()),
    );
    assert_eq!(BTreeSet::from_iter(&names).len(), names.len());
    assert_eq!(names.iter().filter(|name| name.starts_with("weights-a-b")).count(), 3);
}

#[test]
fn saved_results_redraw_the_same_bytes() {
    let saved: Results = serde_json::from_str(&serde_json::to_string(&*FULL).unwrap()).unwrap();
    assert!(html(&saved).unwrap() == html(&FULL).unwrap());
    assert!(figures(&saved.comparisons[0]).unwrap() == figures(&full()).unwrap());
}

#[test]
fn the_page_stays_under_five_megabytes() {
    let mut large = crowded(600);
    large.notices = vec!["\"".repeat(5000).into(); 2000];
    let wide = &mut large.ranking[0];
    wide.dimensions = wide.dimensions.iter().cycle().take(65_536).cloned().collect();
    wide.scores.iter_mut().for_each(|score| score.weights.resize(65_536, 1e-5));
    for comparisons in [vec![large], vec![full(); 20], vec![hostile(); 250]] {
        let page = html(&results(comparisons)).unwrap();
        assert!(page.len() < LIMIT, "{}", page.len());
        assert!(page.contains("<h2>Ranking</h2>") && page.contains("results.json holds"));
    }
}

#[test]
fn cells_at_chance_are_flagged() {
    let flags = |chance: f64, held_out: f64| {
        let mut comparison = full();
        for score in comparison.ranking.iter_mut().flat_map(|entry| &mut entry.scores) {
            (score.psi, score.psi_chance, score.psi_held_out) = (0.3, Some(0.9), Some(0.4));
        }
        let score = &mut comparison.ranking[0].scores[0];
        (score.psi_chance, score.psi_held_out) = (Some(chance), Some(held_out));
        let map =
            figures(&comparison).unwrap().into_iter().find(|figure| figure.name == "psi").unwrap();
        elements(&map.svg).iter().filter(|element| element.name == "polygon").count()
    };
    // A flag in the map brings one in the legend.
    assert_eq!([flags(0.9, 0.4), flags(0.33, 0.4), flags(0.9, 0.97)], [0, 2, 2]);
}
