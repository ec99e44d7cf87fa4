//! Putting configurations as the user's study has them, and their runs in order.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Config, Dataset};
use crate::run::RunInfo;
use crate::study::prices::Prices;
use crate::study::{BENCHMARK, MODEL, Placement, Study};
use crate::text::natural_order;

/// A run that ends up under another taxonomy than it was labelled in is added to `misfits`.
pub fn by_study(
    study: &Study,
    paths: &[PathBuf],
    dataset: &mut Dataset,
    misfits: &mut FxHashSet<String>,
) -> Result<()> {
    if study.places_jobs() {
        let (placed, unplaced) =
            regroup(study, paths, std::mem::take(&mut dataset.configs), misfits);
        for (config, info) in
            unplaced.iter().filter_map(|config| Some((config, config.attempts().next()?)))
        {
            let job = info.job.display();
            ensure!(
                !placed.is_empty(),
                "--factors or the study file fits no job that was read, such as {job}"
            );
            dataset.ledger.warn(
                job,
                format!("it has no place in the study, and stands apart as {}", config.name),
            );
        }
        dataset.configs = named(placed);
        for mut config in unplaced {
            if dataset.configs.iter().any(|other| other.name == config.name) {
                config.name.push_str(" (not in the study)");
            }
            dataset.configs.push(config);
        }
    }
    for config in &mut dataset.configs {
        study.complete(&mut config.factors);
        number_attempts(config);
        add_costs(config, &study.prices);
    }
    Ok(())
}

/// A placement, with the logged model and benchmark where it does not name them itself: those
/// are pooled only on the user's word.
type Place = (Placement, Vec<String>);

fn regroup(
    study: &Study,
    paths: &[PathBuf],
    configs: Vec<Config>,
    misfits: &mut FxHashSet<String>,
) -> (BTreeMap<Place, Config>, Vec<Config>) {
    let (mut placed, mut unplaced) = (BTreeMap::new(), Vec::new());
    for old in configs {
        let mut rest = Config::new(old.name, old.factors, old.taxonomy);
        let mut places: FxHashMap<PathBuf, Option<Place>> = FxHashMap::default();
        let records = old.runs.into_iter().chain(old.subagents).map(Ok);
        for member in records.chain(old.unlogged.into_iter().map(Err)) {
            let info = member.as_ref().map_or_else(|info| info, |record| &*record.info);
            let place = places.entry(info.job.clone()).or_insert_with(|| {
                let placement = study.place(&info.job, paths)?;
                let open = [MODEL, BENCHMARK].into_iter().filter(|name| !gives(&placement, name));
                let logged = open.filter_map(|name| rest.factor(name).map(String::from)).collect();
                Some((placement, logged))
            });
            let new = place.as_ref().map(|place| {
                let blank = || {
                    Config::new(place.0.name.clone(), rest.factors.clone(), rest.taxonomy.clone())
                };
                let new: &mut Config = placed.entry(place.clone()).or_insert_with(blank);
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
        if rest.attempts().next().is_some() {
            unplaced.push(rest);
        }
    }
    (placed, unplaced)
}

fn gives(placement: &Placement, factor: &str) -> bool {
    placement.factors.iter().any(|(name, _)| name == factor)
}

/// The configurations in the study's order, with its names and factors.
fn named(placed: BTreeMap<Place, Config>) -> Vec<Config> {
    let names: Vec<String> = placed.keys().map(|(placement, _)| placement.name.clone()).collect();
    let finish = |((placement, logged), mut config): (Place, Config)| {
        if names.iter().filter(|name| **name == placement.name).count() > 1 {
            config.name = [vec![config.name], logged].concat().join(" ");
        }
        config.factors.retain(|(name, _)| !gives(&placement, name));
        config.factors.splice(..0, placement.factors);
        (placement.rank, config)
    };
    let mut ranked: Vec<(usize, Config)> = placed.into_iter().map(finish).collect();
    ranked.sort_by(|(a, one), (b, other)| {
        a.cmp(b).then_with(|| natural_order(&one.name, &other.name))
    });
    ranked.into_iter().map(|(_, config)| config).collect()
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
        config.runs.iter_mut().map(|run| &mut *run.info).chain(&mut config.unlogged).collect();
    attempts.sort_by(|a, b| order(a, b));
    for of_task in attempts.chunk_by_mut(|a, b| a.task == b.task) {
        for (number, info) in (1..).zip(of_task) {
            info.attempt = number;
        }
    }
    let by_id: FxHashMap<&str, &RunInfo> =
        config.records().map(|record| (record.info.id.as_str(), &*record.info)).collect();
    let above = |info: &&RunInfo| by_id.get(info.parent.as_deref()?).copied();
    let roots = config
        .subagents
        .iter()
        .map(|record| std::iter::successors(Some(&*record.info), above).last());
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
    for info in records.map(|record| &mut *record.info).chain(&mut config.unlogged) {
        let Some(model) =
            info.setup.model.as_ref().filter(|_| info.priced || info.usage.cost.is_none())
        else {
            continue;
        };
        let look_up = || (prices.of(model), prices.overrides(model));
        let (price, is_users) = *known.entry(model.clone()).or_insert_with(look_up);
        if !info.priced || is_users {
            info.usage.cost = price.and_then(|price| price.cost(&info.usage));
            info.priced = info.usage.cost.is_some();
        }
    }
}
