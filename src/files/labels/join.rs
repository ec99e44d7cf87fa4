//! Joining label files by unit, to each other or to a study's runs.

use std::sync::Arc;

use rayon::prelude::*;

use super::LabelFile;
use super::ballots::{Ballot, Count};
use super::choices::Choices;
use super::faults::Faults;
use super::keys::Role;
use super::runs::{Found, Runs};
use super::spots::Spots;
use super::units::{UnitKey, Units};
use crate::analysis::agreement::{Panel, Rating};
use crate::analysis::{Dataset, Record};
use crate::label::{Taxonomy, UnitKind};
use crate::read::Ledger;
use crate::sheet::Row;
use crate::text::{clip, count, natural_order};

const KINDS: [UnitKind; 3] = [UnitKind::Turn, UnitKind::Action, UnitKind::Run];

pub struct Joined<'a> {
    pub files: &'a [LabelFile],
    /// One for each kind of unit that has labels.
    pub panels: Vec<Panel>,
    /// How each file was read and joined.
    pub account: Vec<String>,
    pub(super) runs: Runs<'a>,
    pub(super) units: Units,
}

impl<'a> Joined<'a> {
    /// Joins the files to each other.
    pub fn of(files: &'a [LabelFile], choices: &Choices, ledger: &mut Ledger) -> Self {
        Self::join(files, choices, None, ledger)
    }

    /// Joins the files to a study, in its taxonomies. Runs are numbered as `Dataset::records`
    /// gives them, and labels for anything else are left out.
    pub fn to_study(files: &'a [LabelFile], dataset: &'a Dataset, ledger: &mut Ledger) -> Self {
        Self::join(files, &Choices::of_study(dataset), Some(dataset), ledger)
    }

    pub fn unit(&self, unit: u32) -> UnitKey {
        self.units.keys[unit as usize]
    }

    /// What any of the files calls a run under a role. Empty if none does.
    pub fn run(&self, run: u32, role: Role) -> &'a str {
        self.runs.value(run, role)
    }

    pub fn row(&self, rating: &Rating) -> Row<'a> {
        self.files[usize::from(rating.file)].sheet.row(rating.row as usize)
    }

    /// A unit's key as its file has it: `task django-1, turn 3`.
    pub fn describe(&self, rating: &Rating) -> String {
        let (keys, row) = (&self.files[usize::from(rating.file)].keys, self.row(rating));
        let filled = Role::ALL.into_iter().filter(|&role| !keys.value(row, role).is_empty());
        let parts =
            filled.map(|role| format!("{} {}", role.name(), clip(keys.value(row, role), 120)));
        parts.collect::<Vec<_>>().join(", ")
    }

    fn join(
        files: &'a [LabelFile],
        choices: &Choices,
        study: Option<&'a Dataset>,
        ledger: &mut Ledger,
    ) -> Self {
        let (runs, units) = (study.map(Runs::of_study).unwrap_or_default(), Units::default());
        let mut joined = Self { files, panels: Vec::new(), account: Vec::new(), runs, units };
        let mut spots: Vec<_> = files.par_iter().map(Spots::of).collect();
        spots.iter_mut().for_each(|s| std::mem::take(&mut s.faults).tell(&mut ledger.failures));
        refuse_counting_from_zero(files, &mut spots, study.is_some(), ledger);

        // The files that say most about their runs go first, for the others to be joined to.
        let mut order = Vec::from_iter(0..files.len());
        order.sort_by_key(|&index| {
            let has = Role::NAMING.map(|role| files[index].keys.has(role));
            (has.iter().filter(|has| !**has).count(), has.map(|has| !has))
        });
        joined.account = vec![String::new(); files.len()];
        for &index in &order {
            joined.account[index] = joined.join_runs(index, &mut spots[index], study, ledger);
        }
        if let Some(dataset) = study {
            joined.add_study_units(dataset, &spots);
        }
        order.sort_by_key(|&index| !files[index].keys.has(Role::Action));
        let mut ballots: Vec<_> = (order.into_iter())
            .map(|index| (index, joined.ballots(index, &spots[index], study.is_some(), ledger)))
            .collect();
        ballots.sort_by_key(|(index, _)| *index);

        let mut by_kind: [Vec<Ballot>; 3] = Default::default();
        for (kind, ballot) in ballots.into_iter().flat_map(|(_, ballots)| ballots) {
            by_kind[kind as usize].push(ballot);
        }
        let kinds = by_kind.iter().filter(|ballots| !ballots.is_empty()).count();
        for (kind, ballots) in KINDS.into_iter().zip(by_kind).filter(|(_, b)| !b.is_empty()) {
            let suits = |taxonomy: &&Arc<Taxonomy>| taxonomy.unit == kind;
            let only = choices.taxonomies.first().filter(|_| kinds == 1);
            let taxonomy = choices.taxonomies.iter().find(suits).or(only).cloned();
            let count = Count {
                files,
                kind,
                taxonomy,
                is_strict: study.is_some(),
                judges: &choices.judges,
            };
            joined.panels.extend(count.panel(ballots, ledger));
        }
        joined
    }

    /// Points a file's rows at the runs that are known, adds its others, and says how.
    fn join_runs(
        &mut self,
        index: usize,
        spots: &mut Spots<'a>,
        study: Option<&Dataset>,
        ledger: &mut Ledger,
    ) -> String {
        let file = &self.files[index];
        let (roles, found) = self.runs.find(&spots.runs);
        let number = |(found, own): (&Found, u32)| {
            let value = |role| spots.runs.value(own, role);
            match *found {
                Found::One(run) => self.runs.complete(run, value),
                Found::None if study.is_none() => return Some(self.runs.push(value)),
                _ => {}
            }
            found.one()
        };
        let numbers: Vec<_> = found.iter().zip(0..).map(number).collect();

        let (mut ambiguous, mut strays, mut stray) = (Faults::default(), 0, None);
        let role = roles.last().copied().unwrap_or(file.keys.naming());
        for mark in &file.marks {
            let Some(spot) = spots.rows[mark.row as usize] else { continue };
            let row = file.sheet.row(mark.row as usize);
            let name = || format!("{} `{}`", role.name(), clip(file.keys.value(row, role), 120));
            let why = match found[spot.run as usize] {
                Found::Several => "fits several runs",
                Found::Contested => "fits several of this file's runs",
                Found::None if study.is_some() => {
                    strays += 1;
                    stray.get_or_insert_with(|| (row.place(), name()));
                    continue;
                }
                _ => continue,
            };
            let cure = "both sides need a run, source or config column";
            ambiguous
                .add(|| (row.place(), format!("the key is ambiguous: {} {why}; {cure}", name())));
        }
        ambiguous.tell(&mut ledger.failures);
        if let Some((place, name)) = stray {
            let labels = count(strays, "label");
            ledger.warn(place, format!("no run that was read has {name}; {labels} did not match"));
        }
        for row in &mut spots.rows {
            *row = row.and_then(|key| Some(UnitKey { run: numbers[key.run as usize]?, ..key }));
        }

        let (labels, from) = (count(file.marks.len(), "label"), file.taken_from());
        let mut account = format!("{}: {labels} from {from}", file.sheet.origin());
        if !roles.is_empty() {
            account += &format!(", joined on {}", role.name());
        }
        account
    }

    /// Numbers the units of those of the study's runs that the files label.
    fn add_study_units(&mut self, dataset: &Dataset, spots: &[Spots]) {
        let records: Vec<&Record> = dataset.records().map(|(_, record)| record).collect();
        let mut is_labelled = vec![false; records.len()];
        let keys = spots.iter().flat_map(|spots| spots.rows.iter().flatten());
        keys.for_each(|key| is_labelled[key.run as usize] = true);
        for (record, run) in records.iter().zip(0..).filter(|(_, run)| is_labelled[*run as usize]) {
            self.units.number(UnitKey { run, turn: None, action: None });
            for unit in &record.units {
                self.units.number(UnitKey { run, turn: unit.turn, action: unit.action });
            }
        }
        self.units.close();
    }

    /// A file's labels by kind of unit and rater.
    fn ballots(
        &mut self,
        index: usize,
        spots: &Spots,
        has_study: bool,
        ledger: &mut Ledger,
    ) -> Vec<(UnitKind, Ballot<'a>)> {
        let file = &self.files[index];
        let by_turn = !file.keys.has(Role::Action);
        let number = |key: &Option<UnitKey>| {
            key.map(|key| {
                if by_turn { self.units.number_by_turn(key) } else { Some(self.units.number(key)) }
            })
        };
        let units: Vec<_> = spots.rows.iter().map(number).collect();
        let mut lists = vec![<[Vec<Rating>; 3]>::default(); file.raters.len()];
        let mut faults = Faults::default();
        for mark in &file.marks {
            let place = || file.sheet.row(mark.row as usize).place();
            match units[mark.row as usize] {
                None => {}
                Some(None) => faults.add(|| {
                    let why = "the key is ambiguous: this turn has several actions";
                    (place(), format!("{why}, and the file has no action column"))
                }),
                Some(Some(unit)) if has_study && self.units.is_late(unit) => faults.add(|| {
                    let key = self.unit(unit);
                    let unit = format!("{} {}", key.kind().noun(), key.number());
                    (place(), format!("its run has no {unit} under the taxonomy in use"))
                }),
                Some(Some(unit)) => {
                    let key = self.unit(unit);
                    let rating = Rating {
                        unit,
                        run: key.run,
                        label: mark.text,
                        file: index as u16,
                        row: mark.row,
                    };
                    lists[usize::from(mark.rater)][key.kind() as usize].push(rating);
                }
            }
        }
        faults.tell(&mut ledger.failures);
        let mut ballots = Vec::new();
        for (rater, lists) in file.raters.iter().zip(lists) {
            for (kind, mut ratings) in KINDS.into_iter().zip(lists).filter(|(_, l)| !l.is_empty()) {
                ratings.sort_by_key(|rating| rating.unit);
                ballots.push((kind, Ballot { file, rater, ratings }));
            }
        }
        if file.labels.len() < 2 {
            // Rows may have been sorted in any way, and the result must not follow them.
            ballots.sort_by(|(_, a), (_, b)| natural_order(a.rater, b.rater));
        }
        ballots
    }
}

/// A file that counts from 0 would have every label one unit off, unless all the files do.
fn refuse_counting_from_zero(
    files: &[LabelFile],
    spots: &mut [Spots],
    has_study: bool,
    ledger: &mut Ledger,
) {
    let counts = |spots: &Spots| spots.rows.iter().flatten().any(|key| key.kind() != UnitKind::Run);
    if !has_study && spots.iter().all(|spots| spots.zero.is_some() || !counts(spots)) {
        return;
    }
    for (file, spots) in files.iter().zip(spots) {
        let Some(row) = spots.zero else { continue };
        let option = format!(", or give --from-zero {}", file.sheet.file());
        let cure = if has_study { "" } else { &option };
        let why = "its turns or actions seem to count from 0, not from 1, so the file is left out";
        ledger.fail(file.sheet.row(row).place(), format!("{why}; add 1 to them{cure}"));
        spots.rows.fill(None);
    }
}
