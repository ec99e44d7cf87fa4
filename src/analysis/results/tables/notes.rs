//! What a table rests on, for the notes below it.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::results::{Results, Summary};
use crate::text::{count, thousands};

/// How many runs there are, and which figures rest on fewer.
pub fn rests_on<'t>(configs: &[&Summary], bases: impl Iterator<Item = (&'t str, usize)>) -> String {
    let all: usize = configs.iter().map(|summary| summary.attempts.len()).sum();
    let mut fewer: Vec<(usize, Vec<&str>)> = Vec::new();
    let bases: Vec<_> = bases.collect();
    for &(title, runs) in bases.iter().filter(|(_, runs)| *runs != all) {
        match fewer.iter_mut().find(|(other, _)| *other == runs) {
            Some((_, titles)) => titles.push(title),
            None => fewer.push((runs, vec![title])),
        }
    }
    let mut note = format!("{} of {}", count(all, "run"), count(configs.len(), "configuration"));
    for (runs, titles) in fewer {
        let which =
            if titles.len() == bases.len() { "the figures".into() } else { titles.join(", ") };
        note += &format!("; {} for {which}", thousands(runs as u64));
    }
    note + "."
}

pub fn labelled_by(configs: &[&Summary]) -> Option<String> {
    let names: BTreeSet<&str> = configs.iter().flat_map(|summary| summary.labellers()).collect();
    let taxonomy = configs.first()?.taxonomy();
    let distinct: BTreeMap<&str, &Summary> = configs.iter().map(|&s| (s.name(), s)).collect();
    let units = distinct.values().flat_map(|summary| summary.runs()).flat_map(|run| &run.units);
    let gaps = match units.filter(|unit| unit.label.is_none()).count() {
        0 => String::new(),
        gaps => format!("; {} unlabelled", count(gaps, taxonomy.unit.noun())),
    };
    let name = &taxonomy.name;
    (!names.is_empty())
        .then(|| format!("Labels: {name}, by {}{gaps}.", Vec::from_iter(names).join(", ")))
}

pub fn exclusion_note(results: &Results, configs: &[&Summary]) -> Option<String> {
    let failures: usize = configs.iter().map(|summary| summary.infrastructure).sum();
    let excluded = results.selection.exclude_infrastructure;
    let fate = if excluded { "left out" } else { "included" };
    (failures > 0 || excluded)
        .then(|| format!("Infrastructure failures {fate}: {}.", thousands(failures as u64)))
}
