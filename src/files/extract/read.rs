//! Reading extracts back, whole or in shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{Design, Manifest};
use super::state::State;
use super::{ACTIONS, MANIFEST, RUNS, TURNS};
use crate::analysis::{Config, Dataset, Record};
use crate::label::{BUILTIN, Label, Taxonomy, Unit, UnitKind};
use crate::read::names;
use crate::sheet::{Sheet, cells};

/// Whether a PATH is an extract or a folder of shards, complete or not.
pub fn is_at(path: &Path) -> bool {
    is_one(path) || !shard_folders(path).is_empty()
}

fn is_one(folder: &Path) -> bool {
    let unfinished = || folder.join(TURNS).is_file() && folder.join(ACTIONS).is_file();
    folder.join(MANIFEST).is_file() && folder.join(RUNS).is_file() || unfinished()
}

pub fn shard_folders(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut shards: Vec<PathBuf> =
        entries.filter(|path| names::name(path).starts_with("shard-") && is_one(path)).collect();
    shards.sort();
    shards
}

pub fn read(paths: &[PathBuf]) -> Result<(Dataset, Design)> {
    let folders = paths
        .iter()
        .flat_map(|path| if is_one(path) { vec![path.clone()] } else { shard_folders(path) });
    let mut parts = Vec::new();
    for folder in folders {
        ensure!(
            folder.join(MANIFEST).is_file(),
            "{} was not finished: run its `trajlab extract` again",
            folder.display()
        );
        parts.push((Manifest::read(&folder)?, folder));
    }
    check_shards(&parts)?;
    let (first, first_folder) = parts.first().context("no extract was given")?;
    let stage_taxonomy = first.stage_taxonomy.clone();
    let mut dataset = Dataset {
        configs: Vec::new(),
        stage_taxonomy,
        ledger: Default::default(),
        provenance: Vec::new(),
    };
    let mut ids = FxHashSet::default();
    for (manifest, folder) in &parts {
        let (name, first_name) = (folder.display(), first_folder.display());
        ensure!(
            manifest.stage_taxonomy == dataset.stage_taxonomy,
            "{name} and {first_name} have different failure stages"
        );
        for config in read_configs(folder, manifest)
            .with_context(|| format!("cannot read the extract {name}"))?
        {
            for (info, _) in config.members() {
                ensure!(
                    ids.insert(info.id.clone()),
                    "{name} repeats a run of another extract: {}",
                    info.source
                );
            }
            add_config(&mut dataset, config).with_context(|| name.to_string())?;
        }
        add_account(
            &mut dataset,
            manifest,
            std::ptr::eq(manifest, first) || manifest.shard.is_none(),
        );
    }
    dataset.ledger.sort();
    dataset.ledger.failures.dedup();
    dataset.ledger.warnings.dedup();
    let mut design = Design::default();
    for (manifest, _) in parts {
        design.paths.extend(manifest.design.paths);
        design.declared.extend(manifest.design.declared);
    }
    design.paths.dedup();
    Ok((dataset, design))
}

/// Shards are read only as a full set, since a part of a study would give wrong rates.
fn check_shards(parts: &[(Manifest, PathBuf)]) -> Result<()> {
    let Some((of, first, first_folder)) =
        parts.iter().find_map(|(m, folder)| Some((m.shard?.of, m, folder)))
    else {
        return Ok(());
    };
    let mut seen = BTreeMap::new();
    for (manifest, folder) in parts {
        let (name, first_name) = (folder.display(), first_folder.display());
        let Some(shard) = manifest.shard.filter(|shard| shard.of == of) else {
            bail!("{name} is not one of {of} shards, as {first_name} is");
        };
        if let Some((what, _)) =
            first.must_match.iter().find(|fact| !manifest.must_match.contains(fact))
        {
            bail!("{name} and {first_name} are not shards of one study: their {what} differ");
        }
        if let Some(earlier) = seen.insert(shard.number, folder) {
            bail!("shard {shard} is there twice: {} and {name}", earlier.display());
        }
    }
    let missing: Vec<String> = (1..=of)
        .filter(|number| !seen.contains_key(number))
        .take(20)
        .map(|n| format!("{n}/{of}"))
        .collect();
    ensure!(missing.is_empty(), "shards are missing: {}", missing.join(", "));
    Ok(())
}

fn add_config(dataset: &mut Dataset, config: Config) -> Result<()> {
    let Some(same) = dataset.configs.iter_mut().find(|other| other.name == config.name) else {
        dataset.configs.push(config);
        return Ok(());
    };
    let is_same = same.factors == config.factors && same.taxonomy == config.taxonomy;
    ensure!(
        is_same,
        "another extract has a different configuration that is also named {}",
        config.name
    );
    same.runs.extend(config.runs);
    same.subagents.extend(config.subagents);
    same.unlogged.extend(config.unlogged);
    Ok(())
}

/// Every shard has seen every file, so only one of them `counts_files`.
fn add_account(dataset: &mut Dataset, manifest: &Manifest, counts_files: bool) {
    dataset.ledger.failures.extend_from_slice(&manifest.ledger.failures);
    dataset.ledger.warnings.extend_from_slice(&manifest.ledger.warnings);
    for (kind, number) in manifest.ledger.other_files.iter().filter(|_| counts_files) {
        *dataset.ledger.other_files.entry(kind.clone()).or_default() += number;
    }
    for fact in &manifest.provenance {
        if !dataset.provenance.contains(fact) {
            dataset.provenance.push(fact.clone());
        }
    }
}

/// The sheet, and the indexes of these columns in it.
fn read_columns<const N: usize>(path: &Path, names: [&str; N]) -> Result<(Sheet, [usize; N])> {
    let sheet = Sheet::read_only(path, &names)?;
    let mut indexes = [0; N];
    for (index, name) in indexes.iter_mut().zip(names) {
        *index = sheet
            .column(&[name])
            .with_context(|| format!("{} has no column {name}", path.display()))?;
    }
    Ok((sheet, indexes))
}

fn read_configs(folder: &Path, manifest: &Manifest) -> Result<Vec<Config>> {
    let mut configs = Vec::new();
    for stored in &manifest.configs {
        let taxonomy = manifest.taxonomies.get(stored.taxonomy).context("a taxonomy is missing")?;
        configs.push(Config::new(stored.name.clone(), stored.factors.clone(), taxonomy.clone()));
    }
    let by_name: FxHashMap<&str, usize> =
        manifest.configs.iter().zip(0..).map(|(c, index)| (c.name.as_str(), index)).collect();
    let (runs, [config, state]) = read_columns(&folder.join(RUNS), ["config", "state"])?;
    ensure!(
        runs.rows().len() == manifest.runs,
        "{RUNS} has {} rows, and had {}",
        runs.rows().len(),
        manifest.runs
    );
    let parse = |row: usize| {
        serde_json::from_str(runs.row(row).cell(state)).with_context(|| runs.row(row).place())
    };
    let states: Vec<State> =
        (0..manifest.runs).into_par_iter().map(parse).collect::<Result<_>>()?;
    let mut setups = FxHashSet::default();
    for (row, mut state) in runs.rows().zip(states) {
        let index = row.raw(config).and_then(|name| by_name.get(name));
        let config = &mut configs
            [*index.with_context(|| format!("{}: no such configuration", row.place()))?];
        let stage = state.take_stage(&manifest.stage_taxonomy)?;
        let mut info = state.info.into_owned();
        setups.insert(info.setup.clone());
        info.setup = setups.get(&info.setup).map_or(info.setup.clone(), Arc::clone);
        match state.measures {
            Some(measures) => config.add(Record {
                info: info.into(),
                units: Vec::new(),
                stage,
                measures: Box::new(measures.into_owned()),
            }),
            None => config.unlogged.push(info),
        }
    }
    add_units(&folder.join(TURNS), UnitKind::Turn, &mut configs)?;
    add_units(&folder.join(ACTIONS), UnitKind::Action, &mut configs)?;
    Ok(configs)
}

fn add_units(path: &Path, kind: UnitKind, configs: &mut [Config]) -> Result<()> {
    let mut records: FxHashMap<String, (Arc<Taxonomy>, &mut Record)> = FxHashMap::default();
    for config in configs.iter_mut().filter(|config| config.taxonomy.unit == kind) {
        let taxonomy = config.taxonomy.clone();
        records.extend(
            config.records_mut().map(|record| (record.info.id.clone(), (taxonomy.clone(), record))),
        );
    }
    if records.is_empty() {
        return Ok(());
    }
    let names = ["run", "turn", "label", "confidence", "labeller", "reason"];
    let (sheet, [run, turn, symbol, confidence, labeller, reason]) = read_columns(path, names)?;
    let mut raters: FxHashMap<&str, Arc<str>> = FxHashMap::default();
    for row in sheet.rows() {
        let Some((taxonomy, record)) = records.get_mut(row.cell(run)) else { continue };
        let category = row.raw(symbol).map(|symbol| {
            taxonomy.find(symbol).with_context(|| format!("{}: unknown label", row.place()))
        });
        let by = row.raw(labeller).filter(|name| *name != BUILTIN);
        let label = category.transpose()?.map(|category| Label {
            category,
            confidence: cells::number(row.cell(confidence)),
            by: by.map(|name| raters.entry(name).or_insert_with(|| name.into()).clone()),
            reason: row.raw(reason).unwrap_or_default().to_owned().into(),
        });
        let action = (kind == UnitKind::Action).then_some(record.units.len() as u32 + 1);
        record.units.push(Unit { turn: row.cell(turn).parse().ok(), action, label });
    }
    for (_, record) in records.values_mut() {
        let expected =
            if kind == UnitKind::Turn { record.measures.turns } else { record.measures.tool_calls };
        ensure!(
            record.units.len() == expected as usize,
            "{} lacks rows of {}",
            path.display(),
            record.info.source
        );
        record.units.shrink_to_fit();
    }
    Ok(())
}
