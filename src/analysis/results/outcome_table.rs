//! A plain table of outcomes, for a study that has no logs at hand.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use crate::analysis::{Config, Dataset};
use crate::label::Scheme;
use crate::read::Ledger;
use crate::run::{RunInfo, StopReason, Verdict};
use crate::sheet::{Row, Sheet, cells, same_name, unguard_formula};
use crate::study::{BENCHMARK, MODEL, Study, TIER};

const CONFIG: &[&str] = &["config", "configuration"];
const TASK: &[&str] = &["task", "task_id", "instance_id", "task_name"];
const RESOLVED: &[&str] = &["resolved", "success", "passed", "solved"];
const F2PF: &[&str] = &["f2pf", "f2p_fraction"];
const COST: &[&str] = &["cost", "cost_usd"];
const STOP: &[&str] = &["stop_reason"];
const REVISION: &[&str] = &["task_revision", "revision"];
/// Columns that are never factors, though they may look it: they describe single runs.
const OF_RUNS: &[&str] =
    &["source", "format", "turns", "tool_calls", "reward", "exit_status", "note", "notes"];
/// Nor is a column that numbers attempts. Its name has one of these words, as `trial_id` does.
const COUNTERS: &str =
    "attempt trial seed repeat repetition rep replicate epoch sample run rollout";

type Factors = Vec<(String, String)>;

/// The configurations in these files, with their factors added to the study's. `None` unless each
/// is a table with some of the columns that one of outcomes needs.
pub fn read_outcome_tables(paths: &[PathBuf], study: &mut Study) -> Result<Option<Dataset>> {
    let words = [CONFIG, TASK, RESOLVED, F2PF, COST].concat();
    let named = study.declared.clone();
    let mut groups: Vec<(String, Factors, Vec<RunInfo>)> = Vec::new();
    let mut places = FxHashMap::default();
    for path in paths {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        // These cannot be logs, so what is wrong with them as a table is the news.
        let is_sheet = ["csv", "tsv", "xlsx", "ods"].iter().any(|known| ending == *known);
        let mut sheet = match Sheet::read(path, &words) {
            Ok(sheet) if is_sheet || sheet.column(CONFIG).and(sheet.column(RESOLVED)).is_some() => {
                sheet
            }
            Err(error) if is_sheet => return Err(error),
            _ => return Ok(None),
        };
        sheet.unify_case();
        let columns = Columns::of(&sheet)?;
        let factors = columns.factors(&sheet, &named);
        for row in sheet.rows() {
            let run = columns.run(row).with_context(|| row.place())?;
            let key: Vec<&str> = factors.iter().map(|&(column, _)| row.cell(column)).collect();
            let name = text(row, columns.config);
            let at = *places.entry(format!("{name}\0{}", key.join("\0"))).or_insert(groups.len());
            if at == groups.len() {
                let levels = factors.iter().filter(|&&(column, _)| !row.cell(column).is_empty());
                let levels = levels.map(|(column, name)| (name.clone(), text(row, *column)));
                groups.push((name, levels.collect(), Vec::new()));
            }
            groups[at].2.push(run);
        }
    }
    ensure!(!groups.is_empty(), "the table of outcomes has no rows");
    Ok(Some(Dataset {
        configs: configurations(groups, study),
        stage_taxonomy: Scheme::Failure.taxonomy(),
        ledger: Ledger::default(),
        provenance: Vec::new(),
    }))
}

fn configurations(groups: Vec<(String, Factors, Vec<RunInfo>)>, study: &mut Study) -> Vec<Config> {
    let mut names: Vec<&String> = groups.iter().map(|(name, ..)| name).collect();
    names.sort();
    names.dedup();
    // Where `config` holds only the arm, such as control, it is one factor among the others.
    let is_arm = names.len() < groups.len();
    let shared = groups[0].1.iter().filter(|level| groups.iter().all(|g| g.1.contains(level)));
    let shared: Factors = shared.cloned().collect();
    let configuration = |(mut name, mut factors, mut runs): (String, Factors, Vec<RunInfo>)| {
        if is_arm {
            factors.push(("config".into(), name));
            let own = factors.iter().filter(|level| !shared.contains(level));
            name = own.map(|(_, level)| level.as_str()).collect::<Vec<_>>().join("/");
        }
        factors.iter().for_each(|(factor, _)| study.declare(factor));
        study.complete(&mut factors);
        runs.sort_by(|a, b| a.task.cmp(&b.task));
        for attempts in runs.chunk_by_mut(|a, b| a.task == b.task) {
            attempts.iter_mut().zip(1..).for_each(|(run, attempt)| run.attempt = attempt);
        }
        Config { unlogged: runs, ..Config::new(name, factors, Scheme::Swe.taxonomy()) }
    };
    groups.into_iter().map(configuration).collect()
}

struct Columns {
    config: usize,
    task: usize,
    resolved: usize,
    f2pf: Option<usize>,
    cost: Option<usize>,
    stop: Option<usize>,
    revision: Option<usize>,
}

impl Columns {
    fn of(sheet: &Sheet) -> Result<Self> {
        let needed = |names: &[&str]| {
            sheet.column(names).with_context(|| {
                let (file, found) = (sheet.origin(), sheet.names().collect::<Vec<_>>().join(", "));
                format!(
                    "{file} has no column `{}`. A table of outcomes has a row for each run, with \
                     config, task and resolved; this has {found}",
                    names[0]
                )
            })
        };
        Ok(Self {
            config: needed(CONFIG)?,
            task: needed(TASK)?,
            resolved: needed(RESOLVED)?,
            f2pf: sheet.column(F2PF),
            cost: sheet.column(COST),
            stop: sheet.column(STOP),
            revision: sheet.column(REVISION),
        })
    }

    fn run(&self, row: Row) -> Result<RunInfo> {
        ensure!(!row.cell(self.config).is_empty(), "config is empty");
        ensure!(!row.cell(self.task).is_empty(), "task is empty");
        let value =
            |column: Option<usize>| Some(row.cell(column?)).filter(|c| !cells::is_missing(c));
        let mut run =
            RunInfo { task: text(row, self.task), source: row.place(), ..RunInfo::default() };
        run.task_revision = value(self.revision).map(str::to_owned);
        let f2pf = value(self.f2pf).map(share).transpose()?;
        let resolved = value(Some(self.resolved)).map(verdict).transpose()?;
        run.outcome.verdict = resolved.map(|resolved| Verdict { f2pf, ..resolved.into() });
        run.outcome.stop = value(self.stop).map(stop_reason).transpose()?.unwrap_or_default();
        run.usage.cost = value(self.cost).map(dollars).transpose()?;
        Ok(run)
    }

    /// The columns that are factors, with their names: those that the user named, else those that
    /// describe configurations and not tasks or runs.
    fn factors(&self, sheet: &Sheet, named: &[String]) -> Vec<(usize, String)> {
        let name_of = |column: usize| {
            let known = named.iter().map(String::as_str).chain([BENCHMARK, MODEL, TIER]);
            known.into_iter().find(|known| same_name(known, sheet.name(column)))
        };
        let measures: Vec<_> = super::measure_columns().map(|column| column.key).collect();
        let read = [CONFIG, TASK, RESOLVED, F2PF, COST, STOP, REVISION, OF_RUNS].concat();
        let is_free = |name: &str| {
            let mut taken = read.iter().copied().chain(measures.iter().map(String::as_str));
            let is_counter = |word| COUNTERS.split(' ').any(|counter| same_name(counter, word));
            let counts = name.split(|c: char| !c.is_alphabetic()).any(is_counter);
            !name.is_empty() && !counts && !taken.any(|taken| same_name(taken, name))
        };
        let cells = self.cells(sheet);
        let is_factor = |&column: &usize| match name_of(column) {
            Some(_) => column != self.config,
            None => named.is_empty() && is_free(sheet.name(column)) && is_crossed(&cells, column),
        };
        let factors = (0..sheet.names().count()).filter(is_factor);
        factors
            .map(|column| (column, name_of(column).unwrap_or(sheet.name(column)).to_owned()))
            .collect()
    }

    /// For each configuration on each benchmark, the rows of each task.
    fn cells<'s>(&self, sheet: &'s Sheet) -> Vec<Vec<Vec<Row<'s>>>> {
        let benchmark = sheet.column(&[BENCHMARK]);
        let mut cells: BTreeMap<_, BTreeMap<&str, Vec<Row>>> = BTreeMap::new();
        for row in sheet.rows() {
            let key = (row.cell(self.config), benchmark.map(|column| row.cell(column)));
            cells.entry(key).or_default().entry(row.cell(self.task)).or_default().push(row);
        }
        cells.into_values().map(|tasks| tasks.into_values().collect()).collect()
    }
}

/// A factor has one level throughout a configuration, or else the same several levels for most of
/// its tasks. A task's repository and a run's duration have neither.
fn is_crossed(cells: &[Vec<Vec<Row>>], column: usize) -> bool {
    let mut is_constant = true;
    for tasks in cells {
        let mut uses: FxHashMap<Vec<&str>, usize> = FxHashMap::default();
        for rows in tasks {
            let mut levels: Vec<&str> = rows.iter().map(|row| row.cell(column)).collect();
            levels.sort_unstable();
            *uses.entry(levels).or_default() += 1;
        }
        let varies = |levels: &Vec<&str>| levels.first() != levels.last();
        if uses
            .iter()
            .any(|(levels, &count)| varies(levels) && count > 1 && count * 2 > tasks.len())
        {
            return true;
        }
        let first = tasks[0][0].cell(column);
        is_constant &= uses.keys().flatten().all(|level| *level == first);
    }
    is_constant
}

fn text(row: Row, column: usize) -> String {
    unguard_formula(row.cell(column)).to_string()
}

fn verdict(cell: &str) -> Result<bool> {
    let word = match cell.to_ascii_lowercase().as_str() {
        "resolved" | "pass" | "passed" => Some(true),
        "unresolved" | "fail" | "failed" => Some(false),
        _ => None,
    };
    cells::flag(cell)
        .or(word)
        .with_context(|| format!("resolved is {cell:?}, not true, false, 1 or 0"))
}

fn share(cell: &str) -> Result<f64> {
    let percent = cell.strip_suffix('%').and_then(|number| cells::number(number.trim()));
    // A share cannot be a thousand, so here 1,000 is plainly 1.
    let share =
        percent.map(|percent| percent / 100.0).or_else(|| cell.replace(',', ".").parse().ok());
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .with_context(|| format!("f2pf is {cell:?}, not a share from 0 to 1"))
}

fn dollars(cell: &str) -> Result<f64> {
    let cost = cells::number(cell.trim_matches(|c| c == '$' || cells::is_space(c)));
    cost.filter(|&cost| cost >= 0.0).with_context(|| {
        format!(
            "cost is {cell:?}: write dollars with a decimal point and no separators, as in 1234.5"
        )
    })
}

fn stop_reason(cell: &str) -> Result<StopReason> {
    match StopReason::ALL.into_iter().find(|reason| same_name(reason.key(), cell)) {
        Some(reason) => Ok(reason),
        None => bail!(
            "stop_reason is {cell:?}, not one of {}",
            StopReason::ALL.map(StopReason::key).join(", ")
        ),
    }
}
