//! Verdicts and patches that a user supplies in files of their own.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::json::Document;
use super::tasks::TASK;
use super::{open, verdicts};
use crate::run::Verdict;
use crate::sheet::{Row, Sheet, cells};

/// A value, with what its row says of the run that it is for.
#[derive(Debug, Clone)]
pub struct Supplied<T> {
    pub run: Option<String>,
    pub source: Option<String>,
    pub task: Option<String>,
    pub config: Option<String>,
    pub attempt: Option<String>,
    /// SWE-bench's name for the system that made a prediction.
    pub model: Option<String>,
    /// The file and row.
    pub place: String,
    pub value: T,
}

const RESOLVED: [&str; 6] = ["resolved", "is_resolved", "passed", "success", "reward", "value"];
const PATCH: [&str; 4] = ["model_patch", "patch", "diff", "value"];

/// Reads a SWE-bench report, or a table with a `resolved` or `reward` column.
pub fn outcomes(path: &Path) -> Result<Vec<Supplied<Verdict>>> {
    let bytes = open::bytes(path).with_context(|| format!("cannot read {}", path.display()))?;
    if let Some(report) =
        Document::parse(&bytes).ok().and_then(|report| verdicts::read(path, report.root()))
    {
        let supplied = report.claims.into_iter().map(|(task, claim)| Supplied {
            run: None,
            source: None,
            task: Some(task),
            config: None,
            attempt: None,
            model: None,
            place: path.display().to_string(),
            value: claim.verdict,
        });
        return Ok(supplied.collect());
    }
    read(path, &RESOLVED, |row, column| {
        let cell = row.cell(column);
        if cells::is_missing(cell) {
            return Ok(None);
        }
        let scored = || {
            cells::number(cell).map(|score| Verdict {
                resolved: score >= 1.0,
                reward: Some(score),
                ..Verdict::default()
            })
        };
        let verdict = cells::flag(cell).map(Verdict::from).or_else(scored);
        verdict.map(Some).with_context(|| {
            format!("{}: {cell:?} is neither true, false nor a reward", row.place())
        })
    })
}

/// Reads SWE-bench predictions, or any table of patches. A null patch was not recorded.
pub fn patches(path: &Path) -> Result<Vec<Supplied<String>>> {
    read(path, &PATCH, |row, column| Ok(row.raw(column).map(Into::into)))
}

fn read<T>(
    path: &Path,
    names: &[&str],
    value: impl Fn(&Row, usize) -> Result<Option<T>>,
) -> Result<Vec<Supplied<T>>> {
    let keys: [&[&str]; 6] =
        [&TASK, &["run"], &["source"], &["config"], &["attempt"], &["model_name_or_path"]];
    let sheet = Sheet::read_only(path, &[&keys.concat(), names].concat())?;
    let column = sheet
        .column(names)
        .with_context(|| format!("{} has no {} column", path.display(), names[0]))?;
    let keys = keys.map(|names| sheet.column(names));
    let mut supplied = Vec::new();
    for row in sheet.rows() {
        let key = |column: Option<usize>| {
            Some(row.cell(column?)).filter(|cell| !cell.is_empty()).map(String::from)
        };
        let [task, run, source, config, attempt, model] = keys.map(key);
        let place = row.place().to_string();
        ensure!(
            task.is_some() || run.is_some() || source.is_some(),
            "{place}: it names no task, source or run"
        );
        supplied.extend(value(&row, column)?.map(|value| Supplied {
            run,
            source,
            task,
            config,
            attempt,
            model,
            place,
            value,
        }));
    }
    Ok(supplied)
}
