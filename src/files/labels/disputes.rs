//! The units on which raters differ, as a sheet to adjudicate.

use std::collections::BTreeSet;

use super::columns::{RULING, TEXT, find};
use super::runs::Runs;
use super::{Joined, Role, UnitKey};
use crate::analysis::Dataset;
use crate::analysis::agreement::{Panel, Rating, Seat};
use crate::files::sample::{Form, Section, form_columns};
use crate::table::{Cell, Table};
use crate::text::mask;

/// What a sheet may show of a unit: the labeller's reason, then the unit's own text.
const SHOWN: usize = 1 + TEXT.len();

pub struct Dispute<'a> {
    pub key: UnitKey,
    panel: &'a Panel,
    ratings: Vec<(usize, Rating)>,
    texts: [String; SHOWN],
}

fn shown() -> impl Iterator<Item = &'static str> {
    ["reason"].into_iter().chain(TEXT)
}

impl Dispute<'_> {
    pub fn has_text(&self) -> bool {
        self.texts[1..].iter().any(|text| !text.is_empty())
    }

    pub fn set_text(&mut self, column: &str, text: &str) {
        if let Some(index) = shown().position(|name| name == column) {
            text.clone_into(&mut self.texts[index]);
        }
    }
}

impl Joined<'_> {
    /// By scheme, run and unit, each with the text that the files hold.
    pub fn disputes(&self) -> Vec<Dispute<'_>> {
        let columns: Vec<Vec<_>> = self
            .files
            .iter()
            .map(|file| shown().map(|n| find(&file.sheet, &[n])).collect())
            .collect();
        let mut disputes = Vec::new();
        for panel in &self.panels {
            let first = disputes.len();
            panel.for_each_unit(|ratings| {
                let given =
                    ratings.iter().filter(|(rater, _)| panel.raters[*rater].seat != Seat::Arbiter);
                let ratings: Vec<_> = given.copied().collect();
                if ratings.iter().all(|(_, rating)| rating.label == ratings[0].1.label) {
                    return;
                }
                let texts = std::array::from_fn(|index| {
                    let mut cells = ratings.iter().filter_map(|(_, rating)| {
                        Some(self.row(rating).cell(columns[usize::from(rating.file)][index]?))
                    });
                    mask(cells.find(|cell| !cell.is_empty()).unwrap_or_default()).into_owned()
                });
                disputes.push(Dispute { key: self.unit(ratings[0].1.unit), panel, ratings, texts });
            });
            disputes[first..].sort_by_cached_key(|Dispute { key, .. }| {
                (Role::NAMING.map(|role| self.run(key.run, role)), key.run, key.number())
            });
        }
        disputes
    }

    /// For each of the files' runs, its index among a study's records.
    pub fn records_in(&self, dataset: &Dataset) -> Vec<Option<u32>> {
        Runs::of_study(dataset).find(&self.runs).1.into_iter().map(|found| found.one()).collect()
    }

    /// The keys, each rater's label, an empty one for the ruling, and the text.
    pub fn form(&self, disputes: &[Dispute]) -> Form {
        let key_of = |dispute: &Dispute, role| match role {
            Role::Turn => Cell::from(dispute.key.turn),
            Role::Action => dispute.key.action.into(),
            role => {
                Some(self.run(dispute.key.run, role).to_owned()).filter(|v| !v.is_empty()).into()
            }
        };
        let is_used = |&role: &Role| disputes.iter().any(|d| key_of(d, role) != Cell::Missing);
        let mut roles: Vec<_> = Role::ALL.into_iter().filter(is_used).collect();
        // Runs with an id are known by it, and the sheet stays blind to their configuration.
        if disputes.iter().all(|dispute| !self.run(dispute.key.run, Role::Run).is_empty()) {
            roles = [Role::Run, Role::Task, Role::Turn, Role::Action].into();
            roles.retain(|role| disputes.is_empty() || is_used(role));
        }
        let mut seen = BTreeSet::new();
        let raters = self.panels.iter().flat_map(|panel| &panel.raters);
        let raters = raters.filter(|rater| rater.seat != Seat::Arbiter && seen.insert(&rater.name));
        let raters: Vec<_> = raters.map(|rater| &rater.name).collect();
        let has_text =
            |(index, _): &(usize, _)| disputes.iter().any(|d| !d.texts[*index].is_empty());
        let (texts, text_names): (Vec<_>, Vec<_>) = shown().enumerate().filter(has_text).unzip();

        let said: Vec<_> = raters.iter().map(|name| format!("by {name}")).collect();
        let names = roles.iter().map(|role| role.name()).chain(said.iter().map(String::as_str));
        let names = names.chain([RULING]).chain(text_names).chain(["note"]);
        let mut table = Table::new("Disagreements", form_columns(names));
        for dispute in disputes {
            let Dispute { panel, ratings, .. } = dispute;
            let label_of = |name: &&String| {
                let theirs = ratings.iter().find(|(rater, _)| panel.raters[*rater].name == **name);
                Cell::from(
                    theirs.map(|(_, rating)| panel.labels[usize::from(rating.label)].clone()),
                )
            };
            let mut row: Vec<_> = roles.iter().map(|&role| key_of(dispute, role)).collect();
            row.extend(raters.iter().map(label_of).chain([Cell::Missing]));
            row.extend(texts.iter().map(|&index| dispute.texts[index].clone().into()));
            row.push(Cell::Missing);
            table.rows.push(row);
        }
        let section = |same: &[Dispute]| {
            let Panel { labels, taxonomy, .. } = same[0].panel;
            let known =
                taxonomy.as_ref().map_or(labels.len(), |taxonomy| taxonomy.categories.len());
            Section {
                rows: same.len(),
                labels: labels[..known].to_vec(),
                taxonomy: taxonomy.clone(),
            }
        };
        let sections =
            disputes.chunk_by(|a, b| a.panel.unit == b.panel.unit).map(section).collect();
        Form { table, to_fill: RULING, sections }
    }
}
