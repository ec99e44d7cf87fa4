//! Where each row of one file points: at which of its runs, and which turn or action of it.

use rustc_hash::FxHashMap;

use super::LabelFile;
use super::faults::Faults;
use super::keys::Role;
use super::runs::Runs;
use super::units::UnitKey;
use super::vocabulary::category;
use crate::label::Scheme;
use crate::sheet::{Row, cells};
use crate::text::clip;

pub struct Spots<'a> {
    pub runs: Runs<'a>,
    /// For each row, with the run as an index into `runs`. `None` for a row with no usable key.
    pub rows: Vec<Option<UnitKey>>,
    /// The first row whose turn or action is 0.
    pub zero: Option<usize>,
    pub faults: Faults,
}

impl<'a> Spots<'a> {
    pub fn of(file: &'a LabelFile) -> Self {
        let (keys, naming) = (&file.keys, file.keys.naming());
        let mut labels = vec![None; file.sheet.rows().len()];
        file.marks.iter().for_each(|mark| labels[mark.row as usize] = Some(mark.text));
        let has_units = file.sheet.rows().any(|row| {
            [Role::Turn, Role::Action].iter().any(|&role| !cells::is_missing(keys.value(row, role)))
        });

        let (mut runs, mut zero, mut faults) = (Runs::default(), None, Faults::default());
        let mut numbers = FxHashMap::default();
        let mut last = None;
        let mut spot = |row: Row<'a>, label: Option<u16>| -> Result<UnitKey, String> {
            let name = Some(keys.value(row, naming)).filter(|name| !name.is_empty());
            let name = name.ok_or_else(|| format!("it has a label but no {}", naming.name()))?;
            let (turn, action) = (number(file, row, Role::Turn)?, number(file, row, Role::Action)?);
            if has_units && turn.or(action).is_none() && !is_stage(file, label) {
                return Err("it has a label but no turn or action".to_owned());
            }
            if turn == Some(0) || action == Some(0) {
                zero.get_or_insert(row.index());
            }
            let qualifiers = naming.qualifiers().iter().filter(|&&role| keys.has(role));
            let identity =
                (name, qualifiers.map(|&role| keys.value(row, role)).collect::<Vec<_>>());
            // The rows of a run mostly follow each other.
            let run = match &last {
                Some((same, run)) if *same == identity => *run,
                _ => {
                    let add = || runs.push(|role| keys.value(row, role));
                    last.insert((identity.clone(), *numbers.entry(identity).or_insert_with(add))).1
                }
            };
            Ok(UnitKey { run, turn, action })
        };
        let rows = file.sheet.rows().zip(labels).map(|(row, label)| match spot(row, label) {
            Err(why) if label.is_some() => {
                faults.add(|| (row.place(), why));
                None
            }
            spot => spot.ok(),
        });
        let rows = rows.collect();
        Self { runs, rows, zero, faults }
    }
}

fn number(file: &LabelFile, row: Row, role: Role) -> Result<Option<u32>, String> {
    let cell = file.keys.value(row, role);
    let whole = cells::whole(cell).and_then(|number| u32::try_from(number).ok());
    match whole.and_then(|number| number.checked_add(file.shift)) {
        None if !cells::is_missing(cell) => {
            Err(format!("its {} `{}` is not a whole number", role.name(), clip(cell, 40)))
        }
        number => Ok(number),
    }
}

/// A file may hold the stages of whole runs among the labels of turns.
fn is_stage(file: &LabelFile, label: Option<u16>) -> bool {
    let stages = Scheme::Failure.taxonomy();
    label.is_some_and(|label| category(&stages, &file.texts[usize::from(label)]).is_some())
}
