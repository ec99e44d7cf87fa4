//! No text is clipped, overlaps other text or is too small, as another program lays it out.

use std::sync::Arc;

use rayon::prelude::*;
use resvg::usvg::{self, Node, Rect};

use super::{FIX, LOOK, TEST, files_in, job, run};
use crate::support::Sandbox;

const AWKWARD: [&str; 3] = [
    "Wide-WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
    "Größe & «Модель» <7B> with a long name, 100% of it_in_words and some more words",
    "i",
];

/// Each text with the box that its glyphs cover.
fn texts(group: &usvg::Group, found: &mut Vec<(String, Rect)>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => texts(inner, found),
            Node::Text(text) => {
                let chunk = &text.chunks()[0];
                let points = chunk.spans()[0].font_size().get() / 10.0;
                assert!(points > 6.99, "{:?} is set in {points} pt", chunk.text());
                found.push((chunk.text().to_owned(), text.abs_stroke_bounding_box()));
            }
            _ => {}
        }
    }
}

/// Checks every page of a report's figures, and returns their names.
pub(super) fn assert_legible(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let mut options = usvg::Options { dpi: 72.0, ..Default::default() };
    let font = usvg::fontdb::Source::Binary(Arc::new(dejavu::sans::regular()));
    options.fontdb_mut().load_font_source(font);
    let mut pages = files_in(sandbox, folder);
    pages.retain(|name| name.ends_with(".svg"));
    pages.par_iter().for_each(|name| {
        let tree =
            usvg::Tree::from_str(&sandbox.read(&format!("{folder}/{name}")), &options).unwrap();
        let (size, mut found) = (tree.size(), Vec::new());
        assert!(size.height() <= 630.0, "{name} is {} pt high", size.height());
        texts(tree.root(), &mut found);
        assert!(found.len() > 3, "{name}");
        for (index, (text, a)) in found.iter().enumerate() {
            let inside = a.left().min(a.top()) >= 0.0
                && a.right() <= size.width()
                && a.bottom() <= size.height();
            assert!(inside, "{name}: {text:?} is clipped");
            let other = found[..index].iter().find(|(_, b)| a.intersect(b).is_some());
            assert!(other.is_none(), "{name}: {text:?} overlaps {other:?}");
        }
    });
    pages
}

/// Reports on configurations of these names, and checks its figures.
fn check(names: &[String], args: &[&str]) -> Vec<String> {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(7));
    for name in names {
        let attempt = |task| {
            let commands: Vec<_> =
                (0..random.usize(1..12)).map(|_| [LOOK, FIX, TEST][random.usize(..3)]).collect();
            run(task, &commands, random.bool(), random.f64() * 40.0)
        };
        job(&sandbox, name, &[0, 1, 2].map(attempt));
    }
    sandbox.run(&[&["report", "runs", "-o", "out", "--figures", "svg"], args].concat()).exits(0);
    assert_legible(&sandbox, "out/figures")
}

fn crossed(factors: &[&[&str]]) -> Vec<String> {
    factors.iter().fold(vec![String::new()], |paths, levels| {
        paths
            .iter()
            .flat_map(|path| levels.iter().map(move |level| format!("{path}{level}/")))
            .collect()
    })
}

#[test]
fn one_configuration() {
    assert!(check(&[AWKWARD[1].to_owned()], &[]).contains(&"survival.svg".to_owned()));
}

#[test]
fn awkward_names_in_one_column() {
    assert!(check(&crossed(&[&AWKWARD]), &["--width", "one"]).len() >= 8);
}

#[test]
fn awkward_levels_of_factors() {
    let names = crossed(&[&AWKWARD[..2], &["32k", "128k"], &["T0", AWKWARD[1]]]);
    let pages = check(&names, &["--factors", "{model}/{budget}/{tier}"]);
    assert!(["tiers.svg", "paired.svg"].iter().all(|kind| pages.contains(&(*kind).to_owned())));
}

#[test]
#[ignore = "needs half a minute in a debug build"]
fn a_large_study_takes_several_pages() {
    let tiers = ["T0", "T1", "T2", "T3", "T4", "T5", "T6", "T7", "T8", "T9", "T10"];
    let models = [AWKWARD[0], AWKWARD[1], AWKWARD[2], "Nemo 550B"];
    let names = crossed(&[&models, &["32k", "64k", "96k", "128k"], &tiers]);
    assert_eq!(names.len(), 176);
    for args in [&["--factors", "{model}/{budget}/{tier}"][..], &["--width", "one"]] {
        assert!(check(&names, args).contains(&"survival-p5.svg".to_owned()));
    }
}
