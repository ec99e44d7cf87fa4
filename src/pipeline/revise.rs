//! The labels that take a second reading, since they depend on what only the first one shows.

use rustc_hash::FxHashSet;

use super::Texts;
use crate::analysis::{Dataset, Record};
use crate::effect;
use crate::label::failure::{self, NoStage};
use crate::label::{Taxonomy, builtin};
use crate::run::{Run, RunInfo};

/// Labels these runs again, under their configuration's taxonomy.
pub fn units(dataset: &mut Dataset, texts: &Texts, ids: &FxHashSet<String>) {
    let is_chosen = |record: &Record| ids.contains(&record.info.id);
    for record in records(dataset).filter(|record| is_chosen(record)) {
        record.units.clear();
    }
    let label = |run: &Run, taxonomy: &Taxonomy| {
        builtin::label(run, &effect::trace(run, &texts.tools), taxonomy)
    };
    revise(dataset, texts, is_chosen, label, |record, units| record.units = units);
}

/// Gives each unresolved run its failure stage, or the reason that it has none.
pub fn stages(dataset: &mut Dataset, texts: &Texts) {
    let task_of =
        |info: &RunInfo| texts.tasks.get(&info.task).filter(|task| task.gold_patch.is_some());
    for record in records(dataset) {
        let why = task_of(&record.info).map_or(NoStage::NoGoldPatch, |_| NoStage::ChangesUnknown);
        record.stage = (record.info.outcome.resolved() == Some(false)).then_some(Err(why));
    }
    let taxonomy = dataset.stage_taxonomy.clone();
    let is_chosen = |record: &Record| record.stage == Some(Err(NoStage::ChangesUnknown));
    let stage = |run: &Run, _: &Taxonomy| {
        task_of(&run.info)
            .map(|task| failure::stage(run, &effect::trace(run, &texts.tools), task, &taxonomy))
    };
    revise(dataset, texts, is_chosen, stage, |record, stage| record.stage = stage);
}

fn records(dataset: &mut Dataset) -> impl Iterator<Item = &mut Record> {
    dataset.configs.iter_mut().flat_map(|config| config.records_mut())
}

fn revise<T: Send>(
    dataset: &mut Dataset,
    texts: &Texts,
    is_chosen: impl Fn(&Record) -> bool,
    examine: impl Fn(&Run, &Taxonomy) -> T + Sync,
    apply: impl Fn(&mut Record, T),
) {
    let chosen = dataset.records().filter(|(_, record)| is_chosen(record));
    let (taxonomies, infos): (Vec<_>, Vec<_>) =
        chosen.map(|(config, record)| (&config.taxonomy, &*record.info)).unzip();
    let findings = texts.map(&infos, |index, run| examine(&run, taxonomies[index]));
    let records = dataset.configs.iter_mut().flat_map(|config| config.records_mut());
    for (record, finding) in records.filter(|record| is_chosen(record)).zip(findings) {
        match finding {
            Ok(finding) => apply(record, finding),
            Err(error) => dataset.ledger.fail(&record.info.source, error.root_cause()),
        }
    }
}
