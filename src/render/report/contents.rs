//! Which figures and tables go in which section, and what the input does not support.

use anyhow::Result;
use rayon::prelude::*;

use super::{Block, Options, Piece, Section};
use crate::analysis::results::Results;
use crate::analysis::results::tables::{self, Unsupported};
use crate::render::figure::{kinds, stems};
use crate::text::thousands;

/// Past this many runs, a row for each would make the page slow to open.
const MOST_RIBBON_ROWS: usize = 6000;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Figure(&'static str),
    Table(&'static str),
    /// A table that few readers need.
    Folded(&'static str),
}

use Item::{Figure, Folded, Table};

/// A kind that is not placed here goes in a last section of its own.
#[rustfmt::skip]
const PLAN: &[(&str, &[Item])] = &[
    ("What the runs do", &[Figure("survival")]),
    ("Success and cost", &[
        Table("results"), Figure("success"), Figure("success-cost"), Table("stop-reasons"),
        Folded("success"), Folded("pass-at-k"),
    ]),
    ("Failure stages", &[Table("failure-stages"), Figure("failure-stages")]),
    ("Comparisons", &[
        Table("comparisons"), Figure("differences"), Figure("paired"), Figure("length"),
        Folded("differences"), Folded("length"), Folded("changes"), Folded("flips"),
    ]),
    ("Behaviour", &[
        Figure("first-edit"), Table("endings"), Figure("transitions"), Figure("ribbon"),
        Folded("phases"), Folded("actions"), Folded("tool-use"), Folded("endings-paired"),
        Folded("actions-paired"),
    ]),
    ("Stalls and repeats", &[
        Table("stalls"), Table("repeatability"), Folded("stalls-by-run"),
        Folded("repeatability-by-task"),
    ]),
    ("Context", &[
        Figure("budget"), Figure("tiers"), Figure("context"), Table("context-value"),
        Table("context"), Folded("recalls"),
    ]),
];

/// What one kind gave, and what it could not.
#[derive(Default)]
struct Made {
    pieces: Vec<Piece>,
    /// The name of each figure or table that is missing, and why.
    missing: Vec<(String, Unsupported)>,
}

/// The sections of findings, figures and tables, and the one that says what was left out.
pub fn sections(results: &Results, options: &Options) -> Result<(Vec<Section>, Section)> {
    // This also runs the tests, once, before the kinds that share them start side by side.
    let mut sections = vec![findings(results)];
    let placed = |item: Item| PLAN.iter().any(|(_, items)| items.contains(&item));
    let figures = kinds::KINDS.iter().map(|kind| Figure(kind.name)).filter(|&item| !placed(item));
    let tables = tables::KINDS.iter().filter(|k| !placed(Table(k.name)) && !placed(Folded(k.name)));
    let rest: Vec<Item> = figures.chain(tables.map(|kind| Folded(kind.name))).collect();
    let plan: Vec<_> = PLAN.iter().copied().chain([("More", &rest[..])]).collect();

    let make_all = |(_, items): &(_, &[Item])| {
        items.par_iter().map(|&item| make(item, results, options)).collect()
    };
    let made: Vec<Vec<Made>> = plan.par_iter().map(make_all).collect::<Result<_>>()?;
    let mut missing = Vec::new();
    for ((title, items), made) in plan.iter().zip(made) {
        let mut pieces = Vec::new();
        for (item, made) in items.iter().zip(made) {
            // Most readers look for these, so the reason stands where they would have.
            if let (Table("failure-stages"), [(_, why)]) = (item, &made.missing[..]) {
                let text = format!("There are no failure stages, as {why}");
                pieces.push(Block::Hint { text }.into());
            }
            pieces.extend(made.pieces);
            missing.extend(made.missing);
        }
        sections.push(Section { title: (*title).to_owned(), pieces });
    }
    Ok((sections, left_out(missing)))
}

fn findings(results: &Results) -> Section {
    let findings = results.findings();
    let notes = if findings.is_empty() { &[] } else { results.comparison_notes() };
    let paragraphs = findings.into_iter().map(|text| Block::Paragraph { text });
    let notes = notes.iter().map(|text| Block::Note { text: text.clone() });
    Section { title: "Findings".into(), pieces: paragraphs.chain(notes).map(Piece::from).collect() }
}

fn make(item: Item, results: &Results, options: &Options) -> Result<Made> {
    let mut made = Made::default();
    match item {
        Table(name) | Folded(name) => {
            let Some(kind) = tables::KINDS.iter().find(|kind| kind.name == name) else {
                return Ok(made);
            };
            match (kind.make)(results) {
                Ok(set) => made.pieces.push(Piece::tables(name, set, item == Folded(name))?),
                Err(why) => made.missing.push((format!("table {name}"), why)),
            }
        }
        Figure(name @ "ribbon") if let Some(why) = too_many_rows(results) => {
            made.missing.push((format!("plot {name}"), why));
        }
        Figure(name) => {
            let Some(kind) = kinds::KINDS.iter().find(|kind| kind.name == name) else {
                return Ok(made);
            };
            let kinds::Drawn { figures, mut missing } = kind.draw(results, options.look);
            // That a kind does not suit every benchmark or family is no news, if it suits one.
            missing.truncate(usize::from(figures.is_empty()));
            made.missing = missing.into_iter().map(|why| (format!("plot {name}"), why)).collect();
            let stems = stems(name, figures.iter().map(|(about, _)| about.as_str()));
            let figures = figures.into_par_iter().zip(stems);
            let pieces = figures.map(|((_, figure), stem)| Piece::figure(&stem, figure, options));
            made.pieces = pieces.collect::<Result<_>>()?;
        }
    }
    Ok(made)
}

fn too_many_rows(results: &Results) -> Option<Unsupported> {
    let runs: usize = results.shown().iter().map(|summary| summary.runs().count()).sum();
    (runs > MOST_RIBBON_ROWS).then(|| {
        let reason = format!("{} runs are too many for this page", thousands(runs as u64));
        Unsupported::new(reason, "`trajlab plot ribbon` draws them, and --where chooses some.")
    })
}

/// The missing kinds, gathered by their reason.
fn left_out(missing: Vec<(String, Unsupported)>) -> Section {
    let mut reasons: Vec<(Unsupported, Vec<String>)> = Vec::new();
    for (name, why) in missing {
        match reasons.iter_mut().find(|(known, _)| *known == why) {
            Some((_, names)) => names.push(name),
            None => reasons.push((why, vec![name])),
        }
    }
    let item = |(why, names): (_, Vec<String>)| format!("`{}`: {why}", names.join("`, `"));
    let items: Vec<String> = reasons.into_iter().map(item).collect();
    let pieces = (!items.is_empty()).then(|| Block::List { items }.into()).into_iter().collect();
    Section { title: "Not in this report".into(), pieces }
}
