//! One table of labels, read on its own.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::choices::{Choices, chosen, is_named};
use super::columns::{self, Candidates, JUDGE, RATER, RULING, find};
use super::exports;
use super::keys::Keys;
use super::marks::{Mark, Marks};
use crate::read::Ledger;
use crate::sheet::Sheet;

pub struct LabelFile {
    pub sheet: Sheet,
    pub(super) path: PathBuf,
    pub(super) keys: Keys,
    /// What to add to its turns and actions so that they count from 1.
    pub(super) shift: u32,
    pub(super) naming: Naming,
    pub(super) raters: Vec<String>,
    /// The different ways in which its labels are written.
    pub(super) texts: Vec<String>,
    pub(super) marks: Vec<Mark>,
    /// The annotation tool whose lists held its labels, else the columns that did.
    pub(super) tool: Option<&'static str>,
    pub(super) labels: Vec<usize>,
    /// Columns that were not read, although they hold a known taxonomy's labels.
    pub(super) passed_over: Vec<usize>,
    /// Whether its labels are rulings on disagreements.
    pub(super) is_ruling: bool,
}

/// Where a file's raters got their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    /// The file's or worksheet's own name, or a column's.
    Place,
    /// A column of annotators, or an option.
    Person,
    /// The `labeller` column that this program writes.
    Labeller,
}

impl LabelFile {
    pub(super) fn of(
        sheet: Sheet,
        path: &Path,
        own_name: String,
        choices: &Choices,
        ledger: &mut Ledger,
    ) -> Result<Self> {
        ensure!(sheet.rows().len() > 0, "it has no rows below its header");
        let has = |name: &str| columns::named(&sheet, name).is_ok();
        let keys = match chosen(&choices.key, path, has) {
            Some(names) => Keys::named(&sheet, names)?,
            None => Keys::detect(&sheet)?,
        };
        let given_name = chosen(&choices.name, path, |_| false).map(|names| names.join(","));
        let mut marks = Marks::new(&sheet, given_name.clone().unwrap_or(own_name));
        let mut naming = if given_name.is_some() { Naming::Person } else { Naming::Place };
        let (mut labels, mut passed_over) = (Vec::new(), Vec::new());

        let question = chosen(&choices.label, path, |_| true).map(|names| names[0].as_str());
        let (tool, answers) = exports::read(&sheet, question)?.unzip();
        if let Some(answers) = answers {
            for answer in answers {
                let rater = answer.rater.filter(|_| given_name.is_none());
                naming = if rater.is_some() { Naming::Person } else { naming };
                marks.add(answer.row, rater.as_deref(), &answer.label)?;
            }
        } else {
            let (rater, is_judge) = match chosen(&choices.rater, path, has) {
                Some(names) => (Some(columns::named(&sheet, &names[0])?), false),
                None => rater_column(&sheet),
            };
            let given: Vec<_> = choices.taxonomies.iter().map(AsRef::as_ref).collect();
            let candidates = Candidates::of(&sheet, &keys, rater, &given);
            (labels, passed_over) = match chosen(&choices.label, path, has) {
                Some(names) => {
                    let named = names.iter().map(|name| columns::named(&sheet, name));
                    (named.collect::<Result<_>>()?, Vec::new())
                }
                None => (candidates.choose(rater.is_some())?, candidates.familiar),
            };
            passed_over.retain(|column| !labels.contains(column));
            // The labeller wrote the `label` column, and not one that was added beside it.
            let is_theirs = !is_judge || sheet.column(&columns::LABEL) == Some(labels[0]);
            let rater = rater.filter(|_| labels.len() == 1 && is_theirs && given_name.is_none());
            if rater.is_some() {
                naming = if is_judge { Naming::Labeller } else { Naming::Person };
            }
            marks.add_columns(rater, &labels)?;
        }

        let is_ruling = sheet.column(&[RULING]).is_some_and(|own| labels == [own]);
        passed_over.retain(|_| !is_ruling);
        let Marks { raters, texts, marks, faults, .. } = marks;
        faults.tell(&mut ledger.failures);
        let shift = u32::from(choices.from_zero.iter().any(|name| is_named(path, name)));
        let (path, raters, texts) = (path.to_owned(), raters.list, texts.list);
        Ok(Self {
            sheet,
            path,
            keys,
            shift,
            naming,
            raters,
            texts,
            marks,
            tool,
            labels,
            passed_over,
            is_ruling,
        })
    }

    /// Where its labels were taken from, for messages.
    pub(super) fn taken_from(&self) -> String {
        match self.tool {
            Some(tool) => format!("its {tool} annotations"),
            None => columns::listed(&self.sheet, self.labels.iter().copied()),
        }
    }
}

/// The column that names the raters, and whether they are labellers.
fn rater_column(sheet: &Sheet) -> (Option<usize>, bool) {
    let is_filled = |&column: &usize| sheet.rows().any(|row| !row.cell(column).is_empty());
    match find(sheet, &RATER).filter(is_filled) {
        Some(people) => (Some(people), false),
        None => (find(sheet, &JUDGE).filter(is_filled), true),
    }
}
