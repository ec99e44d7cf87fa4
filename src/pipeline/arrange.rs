//! Putting configurations as the user's study has them, and their runs in order.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Config, Dataset};
use crate::run::RunInfo;
use crate::study::prices::Prices;
use crate::study::{Placement, Study};
use crate::text::natural_order;

/// A run that ends up under another taxonomy than it was labelled in is added to `misfits`.
pub fn by_study(
    study: &Study,
    paths: &[PathBuf],
    dataset: &mut Dataset,
    misfits: &mut FxHashSet<String>,
) {
    if study.places_jobs() {
        regroup(study, paths, dataset, misfits);
    }
    for config in &mut dataset.configs {
        study.complete(&mut config.factors);
        number_attempts(config);
        add_costs(config, &study.prices);
    }
}

fn regroup(
    study: &Study,
    paths: &[PathBuf],
    dataset: &mut Dataset,
    misfits: &mut FxHashSet<String>,
) {
    let mut placements: FxHashMap<PathBuf, Option<Placement>> = FxHashMap::default();
    let mut placed: BTreeMap<Placement, Config> = BTreeMap::new();
    let mut unplaced = Vec::new();
    for old in std::mem::take(&mut dataset.configs) {
        let mut rest = Config::new(old.name, old.factors, old.taxonomy);
        let records = old.runs.into_iter().chain(old.subagents).map(Ok);
        for member in records.chain(old.unlogged.into_iter().map(Err)) {
            let info = member.as_ref().map_or_else(|info| info, |record| &record.info);
            let placement =
                placements.entry(info.job.clone()).or_insert_with(|| study.place(&info.job, paths));
            let new = placement.as_ref().map(|placement| {
                let blank = || {
                    Config::new(placement.name.clone(), rest.factors.clone(), rest.taxonomy.clone())
                };
                let new = placed.entry(placement.clone()).or_insert_with(blank);
                // A logged factor holds for a configuration only if it holds for all of its runs.
                new.factors.retain(|factor| rest.factors.contains(factor));
                misfits.extend((new.taxonomy != rest.taxonomy).then(|| info.id.clone()));
                new
            });
            match (new.unwrap_or(&mut rest), member) {
                (config, Ok(record)) => config.add(record),
                (config, Err(info)) => config.unlogged.push(info),
            }
        }
        if let Some(info) = rest.attempts().next() {
            let message = "neither --factors nor the study file places this job, so it has only its logged factors";
            dataset.ledger.warn(info.job.display(), message);
        }
        unplaced.extend(rest.attempts().next().is_some().then_some(rest));
    }
    let mut placed: Vec<(Placement, Config)> = placed.into_iter().collect();
    placed.sort_by(|(a, _), (b, _)| {
        a.rank.cmp(&b.rank).then_with(|| natural_order(&a.name, &b.name))
    });
    for (placement, mut config) in placed {
        config.factors.retain(|(name, _)| placement.factors.iter().all(|(given, _)| given != name));
        config.factors.splice(..0, placement.factors);
        dataset.configs.push(config);
    }
    for mut config in unplaced {
        if dataset.configs.iter().any(|other| other.name == config.name) {
            config.name.push_str(" (not in the study)");
        }
        dataset.configs.push(config);
    }
}

/// Attempts carry no number in any harness, so they count in the order of their sources.
fn number_attempts(config: &mut Config) {
    let order = |a: &RunInfo, b: &RunInfo| {
        natural_order(&a.task, &b.task).then_with(|| natural_order(&a.source, &b.source))
    };
    config.runs.sort_by(|a, b| order(&a.info, &b.info));
    config.subagents.sort_by(|a, b| order(&a.info, &b.info));
    config.unlogged.sort_by(order);
    let mut attempts: Vec<&mut RunInfo> =
        config.runs.iter_mut().map(|run| &mut run.info).chain(&mut config.unlogged).collect();
    attempts.sort_by(|a, b| order(a, b));
    for of_task in attempts.chunk_by_mut(|a, b| a.task == b.task) {
        for (number, info) in (1..).zip(of_task) {
            info.attempt = number;
        }
    }
    let by_id: FxHashMap<&str, &RunInfo> =
        config.records().map(|record| (record.info.id.as_str(), &record.info)).collect();
    let above = |info: &&RunInfo| by_id.get(info.parent.as_deref()?).copied();
    let roots = config
        .subagents
        .iter()
        .map(|record| std::iter::successors(Some(&record.info), above).last());
    let inherited: Vec<u32> = roots.map(|root| root.map_or(1, |root| root.attempt)).collect();
    for (record, attempt) in config.subagents.iter_mut().zip(inherited) {
        record.info.attempt = attempt;
    }
}

/// Prices the runs whose logs have no cost. An extract's runs are priced again only where the
/// user gives a price of their own.
fn add_costs(config: &mut Config, prices: &Prices) {
    let mut known = FxHashMap::default();
    let records = config.runs.iter_mut().chain(&mut config.subagents);
    for info in records.map(|record| &mut record.info).chain(&mut config.unlogged) {
        let Some(model) =
            info.setup.model.as_ref().filter(|_| info.priced || info.usage.cost.is_none())
        else {
            continue;
        };
        let look_up = || (prices.of(model), Prices::default().of(model));
        let (price, built_in) = *known.entry(model.clone()).or_insert_with(look_up);
        if !info.priced || price != built_in {
            info.usage.cost = price.and_then(|price| price.cost(&info.usage));
            info.priced = info.usage.cost.is_some();
        }
    }
}
