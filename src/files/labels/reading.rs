//! Reading the label files that a user names.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::columns::{self, plain_name};
use super::folders::tables_in;
use super::{Choice, Choices, LabelFile};
use crate::label::Scheme;
use crate::read::Ledger;
use crate::sheet::{Sheet, same_name};

const MAX_FILES: usize = 10_000;

/// Reads the files on all cores. One that cannot be read is a failure in the ledger.
///
/// A path may be a folder of them, or be written `FILE:COLUMN` to name its label column.
pub fn read_all(
    paths: &[PathBuf],
    choices: &Choices,
    ledger: &mut Ledger,
) -> Result<Vec<LabelFile>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(tables_in(path, choices.with_key)?.into_iter().map(|table| (table, None)));
            continue;
        }
        let choice =
            path.to_str().filter(|_| !path.exists()).and_then(|p| p.parse::<Choice>().ok());
        let choice = choice.filter(|choice| choice.file.as_ref().is_some_and(|file| file.exists()));
        files.push((choice.as_ref().and_then(|c| c.file.clone()).unwrap_or(path.clone()), choice));
    }
    // `agree sample/key/labels.csv sample` names the labeller's file twice, and means it once.
    if paths.iter().any(|path| path.is_dir()) {
        let mut seen = FxHashSet::default();
        files.retain(|(path, _)| seen.insert(path.canonicalize().unwrap_or(path.clone())));
    }
    ensure!(files.len() <= MAX_FILES, "more than {MAX_FILES} label files were given");
    choices.check(&files.iter().map(|(path, _)| path.clone()).collect::<Vec<_>>())?;

    let read = |(path, label): &(PathBuf, Option<Choice>)| {
        let mut choices = choices.clone();
        choices.label.splice(0..0, label.clone());
        read_file(path, &choices)
    };
    let (mut all, mut names) = (Vec::new(), Vec::new());
    for mut reading in files.par_iter().map(read).collect::<Vec<_>>() {
        all.append(&mut reading.tables);
        names.append(&mut reading.columns);
        ledger.failures.append(&mut reading.ledger.failures);
        ledger.warnings.append(&mut reading.ledger.warnings);
    }
    // In a tool's export, a name may be that of a question.
    let has_questions = all.iter().any(|file| file.tool.is_some());
    for wanted in choices.of_columns().filter(|c| c.file.is_none()).flat_map(Choice::columns) {
        let is_wanted =
            |name: &String| same_name(name, wanted) || same_name(plain_name(name), wanted);
        ensure!(has_questions || names.iter().any(is_wanted), "no file has a column `{wanted}`");
    }
    Ok(all)
}

#[derive(Default)]
struct Reading {
    /// The file's table, or one for each of its worksheets that has labels.
    tables: Vec<LabelFile>,
    /// The names of its columns, also in tables that could not be used.
    columns: Vec<String>,
    ledger: Ledger,
}

fn read_file(path: &Path, choices: &Choices) -> Reading {
    let mut reading = Reading::default();
    let ledger = &mut reading.ledger;
    let named = choices.of_columns().flat_map(Choice::columns);
    let words: Vec<&str> = columns::words().map(|word| word as &str).chain(named).collect();
    let sheets = Sheet::read_each(path, &words, &|_| true).unwrap_or_else(|error| {
        ledger.fail(path.display(), error.chain().skip(1).last().unwrap_or(error.as_ref()));
        Vec::new()
    });
    let by_tab = sheets.len() > 1;
    for sheet in sheets {
        reading.columns.extend(sheet.names().map(str::to_owned));
        let origin = sheet.origin();
        let name = sheet.tab().filter(|_| by_tab).map_or_else(|| stem(path), str::to_owned);
        match LabelFile::of(sheet, path, name, choices, ledger) {
            Ok(file) if file.marks.is_empty() => ledger.warn(origin, "it has no labels yet"),
            Ok(file) => reading.tables.push(file),
            Err(error) => ledger.fail(origin, format!("{error:#}")),
        }
    }
    reading
}

/// `ann` for `ann.csv`, and for `ann.failure.xlsx`.
fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    match stem.rsplit_once('.') {
        Some((name, end)) if Scheme::ALL.iter().any(|s| s.taxonomy().name == end) => {
            name.to_owned()
        }
        _ => stem.into_owned(),
    }
}
