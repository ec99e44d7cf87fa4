//! Which factors tell configurations apart.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::Summary;
use crate::study::{BENCHMARK, Condition, Factors, MODEL, Study};

/// Every factor: those that the user named, then the benchmark and the model, then the rest.
pub fn all_factors(configs: &[&Summary], study: &Study) -> Vec<String> {
    let present = configs.iter().flat_map(|summary| &summary.config.factors);
    let present: Vec<&str> = present.map(|(name, _)| name.as_str()).collect();
    let first = study.declared.iter().map(String::as_str).chain([BENCHMARK, MODEL]);
    let mut seen = BTreeSet::new();
    let names = first.filter(|name| present.contains(name)).chain(present.iter().copied());
    names.filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}

/// The factors that vary, less those from the logs that only repeat `given` or earlier ones: a
/// harness's own setting for what the user calls the tier must not keep two tiers from pairing.
pub fn factors(configs: &[&Summary], study: &Study, given: &[String]) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for factor in all_factors(configs, study) {
        let mut earlier = kept.clone();
        // Only the user's own factors can stand for the model.
        if factor != MODEL {
            earlier.extend_from_slice(given);
        }
        let basis = if study.declared.contains(&factor) { &[][..] } else { &earlier };
        if !given.contains(&factor) && !determines(configs, basis, &factor) {
            kept.push(factor);
        }
    }
    kept
}

/// Whether configurations that agree in `factors` always agree in `other`.
pub fn determines(configs: &[&Summary], factors: &[String], other: &str) -> bool {
    let mut seen = BTreeMap::new();
    configs.iter().all(|summary| {
        let level = summary.level(other);
        *seen.entry(key(summary, factors)).or_insert(level) == level
    })
}

/// Whether no two configurations agree in all of `factors`.
pub fn tells_apart(configs: &[&Summary], factors: &[String]) -> bool {
    configs.iter().map(|summary| key(summary, factors)).collect::<BTreeSet<_>>().len()
        == configs.len()
}

pub fn key<'s>(summary: &'s Summary, factors: &[String]) -> Vec<Option<&'s str>> {
    factors.iter().map(|factor| summary.level(factor)).collect()
}

/// The order of configurations. Those that it leaves equal keep the order in which they came.
pub fn order(study: &Study, a: &Summary, b: &Summary) -> Ordering {
    let rank =
        |summary: &Summary| study.levels.rank("config", summary.name()).unwrap_or(usize::MAX);
    let factors = study.declared.iter().filter(|_| !study.lists_in_order());
    factors.fold(rank(a).cmp(&rank(b)), |order, factor| {
        let [a, b] = [a, b].map(|summary| summary.level(factor).unwrap_or_default());
        order.then_with(|| study.levels.compare(factor, a, b))
    })
}

/// A factor's levels, in order.
pub fn levels<'s>(configs: &[&'s Summary], study: &Study, factor: &str) -> Vec<&'s str> {
    let mut levels: Vec<&str> =
        configs.iter().filter_map(|summary| summary.level(factor)).collect();
    levels.sort_by(|a, b| study.levels.compare(factor, a, b));
    levels.dedup();
    levels
}

pub fn check_factor(configs: &[&Summary], study: &Study, factor: &str) -> Result<()> {
    if configs.iter().all(|summary| summary.level(factor).is_none()) {
        let known = [vec!["config".to_owned()], all_factors(configs, study)].concat().join(", ");
        bail!("there is no factor {factor:?}; there are {known}. --factors or --study adds more");
    }
    Ok(())
}

/// A slip in a level's name would otherwise drop its configurations in silence.
pub fn check_condition(configs: &[&Summary], study: &Study, condition: &Condition) -> Result<()> {
    let Condition { factor, levels: typed, .. } = condition;
    check_factor(configs, study, factor)?;
    let known = levels(configs, study, factor);
    let named: Vec<_> = known.iter().filter_map(|l| condition.naming(l, &study.levels)).collect();
    if let Some(at) = (0..typed.len()).find(|at| !named.iter().any(|span| span.contains(at))) {
        bail!("{factor} has no level {:?}; it has {}", typed[at], known.join(", "));
    }
    Ok(())
}
