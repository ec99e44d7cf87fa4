//! Telling which columns hold labels, and which says whose they are.

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use super::keys::{Keys, Role};
use super::vocabulary::{category, fold};
use crate::label::{Scheme, Taxonomy};
use crate::sheet::{Sheet, cells, same_name};
use crate::text::clip;

/// The column for the labels of someone who settles disagreements.
pub const RULING: &str = "ruling";

pub const LABEL: [&str; 3] = [RULING, "label", "labels"];

/// The column in which `trajlab label` names its labeller.
pub const JUDGE: [&str; 2] = ["labeller", "labeler"];

pub const RATER: [&str; 10] = [
    "annotator",
    "rater",
    "coder",
    "annotator_id",
    "rater_id",
    "reviewer",
    "completed_by",
    "user",
    "session_id",
    "email",
];

/// The columns that show an annotator the unit.
pub const TEXT: [&str; 9] =
    ["prompt", "issue", "thought", "call", "result", "gold_patch", "agent_patch", "ending", "text"];

/// What else sheets and tools put beside a label.
const ASIDE: [&str; 15] = [
    "note",
    "notes",
    "comment",
    "comments",
    "reason",
    "confidence",
    "weight",
    "scheme",
    "resolved",
    "date",
    "timestamp",
    "annotation_id",
    "lead_time",
    "created_at",
    "updated_at",
];

/// This many filled cells show what a column holds.
const SAMPLED: usize = 500;

/// Every name by which a header is known.
pub fn words() -> impl Iterator<Item = &'static str> {
    let keys = Role::ALL.into_iter().flat_map(Role::names).copied();
    keys.chain(LABEL).chain(JUDGE).chain(RATER)
}

/// A column's name without the place where an annotation tool keeps imported fields.
pub fn plain_name(name: &str) -> &str {
    let prefixes = ["data.", "_data_", "meta.", "metadata.", "fields."];
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

/// The column with the first of these names. An imported field comes before a tool's own.
pub fn find(sheet: &Sheet, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|wanted| {
        let imported = |name: &str| plain_name(name) != name && same_name(plain_name(name), wanted);
        sheet.names().position(imported).or_else(|| sheet.column(&[wanted]))
    })
}

pub fn named(sheet: &Sheet, name: &str) -> Result<usize> {
    sheet.column(&[name]).or_else(|| find(sheet, &[name])).with_context(|| {
        format!("it has no column `{name}`, only {}", listed(sheet, 0..sheet.names().count()))
    })
}

pub fn listed(sheet: &Sheet, columns: impl IntoIterator<Item = usize>) -> String {
    let names: Vec<_> = columns.into_iter().map(|c| format!("`{}`", sheet.name(c))).collect();
    clip(&names.join(", "), 300).into_owned()
}

/// The columns that might hold labels, with the first of their filled cells.
pub struct Candidates<'s> {
    sheet: &'s Sheet,
    samples: Vec<(usize, Vec<&'s str>)>,
    /// Those that mostly hold the labels of a taxonomy that we know.
    pub familiar: Vec<usize>,
}

impl<'s> Candidates<'s> {
    pub fn of(sheet: &'s Sheet, keys: &Keys, rater: Option<usize>, given: &[&Taxonomy]) -> Self {
        let is_other = |name: &str| {
            let mut others = TEXT.iter().chain(&ASIDE).chain(&JUDGE).chain(&RATER);
            Role::of_column(name).is_some() || others.any(|o| same_name(o, plain_name(name)))
        };
        let sample = |column| {
            let filled = sheet.rows().map(|row| row.cell(column)).filter(|c| !cells::is_missing(c));
            (column, filled.take(SAMPLED).collect::<Vec<_>>())
        };
        let samples: Vec<_> = (0..sheet.names().count())
            .filter(|&c| !keys.uses(c) && rater != Some(c) && !is_other(sheet.name(c)))
            .map(sample)
            .filter(|(_, cells)| !cells.is_empty())
            .collect();
        let builtin = Scheme::ALL.map(Scheme::taxonomy);
        let taxonomies = given.iter().copied().chain(builtin.iter().map(AsRef::as_ref));
        let is_familiar = |cells: &[&str]| {
            taxonomies.clone().any(|taxonomy| mostly(cells, |c| category(taxonomy, c).is_some()))
        };
        let familiar = samples.iter().filter(|(_, c)| is_familiar(c)).map(|(c, _)| *c).collect();
        Self { sheet, samples, familiar }
    }

    /// The label columns: one, or one for each annotator where no column names the rater.
    pub fn choose(&self, names_raters: bool) -> Result<Vec<usize>> {
        let all = || self.samples.iter().map(|(column, _)| *column);
        let plain = self.sheet.column(&LABEL);
        // Label Studio exports the labels that were imported beside those that were given.
        let may_be_imported = self.sheet.column(&["annotation_id"]).is_some();
        let found = match plain {
            Some(label) if !may_be_imported => vec![label],
            _ if !self.familiar.is_empty() || self.samples.len() > 1 => self.alike(),
            _ => all().collect(),
        };
        match (&found[..], plain) {
            ([], Some(label)) => Ok(vec![label]),
            ([], None) if self.samples.is_empty() => bail!("no column holds labels"),
            ([], None) => self.ask(all()),
            ([_, _, ..], _) if names_raters => self.ask(found),
            _ => Ok(found),
        }
    }

    /// The familiar columns, and those that mostly use the labels of another.
    fn alike(&self) -> Vec<usize> {
        let labels: Vec<FxHashSet<String>> =
            self.samples.iter().map(|(_, cells)| cells.iter().map(|c| fold(c)).collect()).collect();
        let echoes = |index: usize| {
            let others = self.samples.iter().zip(&labels).enumerate();
            let mut others = others.filter(|(other, ((column, _), _))| {
                *other != index && (self.familiar.is_empty() || self.familiar.contains(column))
            });
            others.any(|(_, (_, labels))| {
                mostly(&self.samples[index].1, |c| labels.contains(&fold(c)))
            })
        };
        let columns = self.samples.iter().map(|(column, _)| *column).enumerate();
        columns.filter(|(i, c)| self.familiar.contains(c) || echoes(*i)).map(|(_, c)| c).collect()
    }

    fn ask(&self, columns: impl IntoIterator<Item = usize>) -> Result<Vec<usize>> {
        let (names, file) = (listed(self.sheet, columns), self.sheet.file());
        bail!("which of {names} holds the labels? Name it as {file}:COLUMN")
    }
}

fn mostly(cells: &[&str], holds: impl Fn(&str) -> bool) -> bool {
    2 * cells.iter().filter(|cell| holds(cell)).count() > cells.len()
}
