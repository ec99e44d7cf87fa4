//! Using the labels of a file in place of labelling.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::analysis::agreement::{Panel, Rating};
use crate::analysis::{Dataset, Record};
use crate::files::labels::{Choices, Joined, UnitKey, listed, read_all};
use crate::label::failure::NoStage;
use crate::label::{BUILTIN, Label, UnitKind};
use crate::read::Ledger;
use crate::sheet::cells;
use crate::text::{count, thousands};

/// Replaces the labels of turns and actions, or the failure stages, or both: whichever the files
/// hold. Within those, a unit that the files do not label is left with no label.
pub fn apply(paths: &[PathBuf], dataset: &mut Dataset) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let mut ledger = Ledger::default();
    let files = read_all(paths, &Choices::of_study(dataset), &mut ledger)?;
    let joined = Joined::to_study(&files, dataset, &mut ledger);
    let labels: Vec<_> =
        joined.panels.iter().flat_map(|p| agreed(p, &joined, &mut ledger)).collect();
    let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    let names = names.join(", ");
    if labels.is_empty() {
        bail!("no label in {names} fits these runs{}", listed(&ledger));
    }

    let is_stage = |(key, _): &(UnitKey, Label)| key.kind() == UnitKind::Run;
    let (has_stages, has_units) = (labels.iter().any(is_stage), !labels.iter().all(is_stage));
    let mut records: Vec<_> = dataset.configs.iter_mut().flat_map(|c| c.records_mut()).collect();
    for record in &mut records {
        clear(record, has_units, has_stages);
    }
    let mut unwanted = 0;
    for (key, label) in labels {
        let record = &mut records[key.run as usize];
        match (key.kind(), &mut record.stage) {
            (UnitKind::Run, Some(stage)) => *stage = Ok(label),
            (UnitKind::Run, None) => unwanted += 1,
            _ => record.units[key.number() as usize - 1].label = Some(label),
        }
    }

    let uses_stages = records.iter().any(|record| record.stage.is_some());
    for message in account(&records, has_units, has_stages) {
        ledger.warn(&names, message);
    }
    if uses_stages && unwanted > 0 {
        let stages = count(unwanted, "stage");
        ledger.warn(&names, format!("left out {stages} of runs not known to be unresolved"));
    }
    dataset.ledger.failures.append(&mut ledger.failures);
    dataset.ledger.warnings.append(&mut ledger.warnings);
    dataset.provenance.push(("Label files".to_owned(), names));
    Ok(())
}

/// Each unit's label: an arbiter's, else that of most of its raters.
fn agreed(panel: &Panel, joined: &Joined, ledger: &mut Ledger) -> Vec<(UnitKey, Label)> {
    let names: Vec<_> = panel.raters.iter().map(|rater| Arc::<str>::from(&*rater.name)).collect();
    let majority = Arc::<str>::from("majority");
    let columns: Vec<_> = (joined.files.iter())
        .map(|file| (file.sheet.column(&["confidence"]), file.sheet.column(&["reason"])))
        .collect();
    let (mut labels, mut ties) = (Vec::new(), Vec::new());
    panel.for_each_unit(|ratings| {
        let (decisive, voters) = (panel.decisive(ratings), panel.decisive(ratings).count());
        let votes = |one: &Rating| decisive.clone().filter(|(_, r)| r.label == one.label).count();
        match decisive.clone().find(|(_, rating)| 2 * votes(rating) > voters) {
            None => ties.push(ratings[0].1),
            Some((rater, rating)) => {
                let Some(category) = panel.category(rating) else { return };
                let (row, (confidence, reason)) =
                    (joined.row(rating), columns[usize::from(rating.file)]);
                let by = if voters == 1 { &names[*rater] } else { &majority };
                let confidence = confidence.and_then(|column| cells::number(row.cell(column)));
                let label = Label {
                    category,
                    confidence: confidence.filter(|value| (0.0..=1.0).contains(value)),
                    by: (&**by != BUILTIN).then(|| by.clone()),
                    reason: reason.map_or("".into(), |column| row.cell(column).to_owned().into()),
                };
                labels.push((joined.unit(rating.unit), label));
            }
        }
    });
    if let Some(first) = ties.first() {
        let units = count(ties.len(), panel.unit.noun());
        let message =
            format!("the raters disagree with no majority, which leaves {units} unlabelled");
        ledger.fail(joined.row(first).place(), message);
    }
    labels
}

fn clear(record: &mut Record, units: bool, stage: bool) {
    if units {
        record.units.iter_mut().for_each(|unit| unit.label = None);
    }
    if let Some(own) = record.stage.as_mut().filter(|_| stage) {
        *own = Err(NoStage::Unlabelled);
    }
}

/// What the files did not label.
fn account(records: &[&mut Record], has_units: bool, has_stages: bool) -> Vec<String> {
    let units = records.iter().flat_map(|record| &record.units).map(|unit| unit.label.is_some());
    let stages = records.iter().filter_map(|record| record.stage.as_ref()).map(Result::is_ok);
    let tell = |replaced: bool, labelled: Vec<bool>, noun: &str, kind: &str| {
        let without = labelled.iter().filter(|labelled| !**labelled).count();
        let all = count(labelled.len(), noun);
        match replaced {
            true if without > 0 => {
                Some(format!("it leaves {} of {all} unlabelled", thousands(without as u64)))
            }
            false if without < labelled.len() => {
                Some(format!("it holds no {kind}, so those are the built-in labeller's"))
            }
            _ => None,
        }
    };
    let units = tell(has_units, units.collect(), "unit", "labels of turns or actions");
    let stages = tell(has_stages, stages.collect(), "unresolved run", "failure stages");
    units.into_iter().chain(stages).collect()
}
