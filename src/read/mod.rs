//! Finding logs, and reading them with their verdicts.

mod again;
mod archive;
mod bulk;
mod file;
mod formats;
mod harbor;
mod identity;
mod json;
mod ledger;
mod lines;
mod listed;
pub mod names;
mod open;
mod parquet;
mod place;
mod row_fields;
mod rows;
mod settings;
mod side;
mod stop;
pub mod supplied;
mod survey;
mod tasks;
mod terminal_bench;
mod trial;
mod verdicts;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub use again::reread;
pub use formats::names as format_names;
pub use ledger::{Ledger, Remark};
pub use tasks::{Task, Tasks};

use crate::run::{Run, RunInfo, Verdict};
use survey::{Entry, Findings};
use verdicts::Subject;

/// The `format` of a verdict that only a report knows of.
pub const REPORT: &str = "report";

/// All that the PATHs hold.
pub struct Reading<T> {
    /// Each run that has a log, with what it was reduced to.
    pub runs: Vec<(Box<RunInfo>, T)>,
    /// Trials and verdicts that have no log.
    pub unlogged: Vec<RunInfo>,
    /// The jobs whose runs are trials, each with its harness's record of its setup.
    pub trial_jobs: BTreeSet<PathBuf>,
    /// Files of the agents' patches.
    pub predictions: Vec<PathBuf>,
    pub ledger: Ledger,
}

/// Reads every run on all cores, and keeps of each only its info and what `reduce` makes of it.
/// A run's verdict and id are not final until all are read, so `reduce` must not rely on them.
pub fn read<T: Send>(paths: &[PathBuf], reduce: &(dyn Fn(&Run) -> T + Sync)) -> Reading<T> {
    let mut findings = survey::survey(paths, reduce);
    let in_trials =
        findings.entries.iter().filter(|entry| entry.in_trial).map(|entry| &*entry.info);
    let trial_jobs =
        in_trials.chain(&findings.unlogged).map(|info| &info.job).collect::<BTreeSet<_>>();
    let trial_jobs = trial_jobs.into_iter().cloned().collect();
    add_verdicts(paths, &mut findings);
    let Findings { mut entries, mut unlogged, predictions, mut ledger, .. } = findings;
    identity::make_unique(entries.iter_mut().map(|entry| &mut *entry.info).chain(&mut unlogged));
    identity::link_subagents(&mut entries);
    ledger.sort();
    let runs = entries.into_iter().map(|entry| (entry.info, entry.reduced)).collect();
    Reading { runs, unlogged, trial_jobs, predictions, ledger }
}

/// Takes verdicts from the reports in and around the PATHs, for the runs that have none.
fn add_verdicts<T>(paths: &[PathBuf], findings: &mut Findings<T>) {
    let roots: FxHashSet<PathBuf> = paths.iter().map(|path| names::absolute(path)).collect();
    let is_read =
        |place: &Path| names::absolute(place).ancestors().any(|above| roots.contains(above));
    let wants = |entry: &Entry<T>| {
        !entry.in_trial && entry.parent.is_none() && entry.info.outcome.verdict.is_none()
    };
    let wanting = || findings.entries.iter().filter(|entry| wants(entry));
    let subjects: Vec<Subject> = wanting()
        .map(|Entry { info, patch, .. }| Subject {
            job: &info.job,
            task: &info.task,
            source: &info.source,
            patch: *patch,
        })
        .collect();
    let examples: BTreeMap<&Path, &RunInfo> =
        wanting().map(|entry| (entry.info.job.as_path(), &*entry.info)).collect();
    // A PATH that names only some of a job's logs brings only their verdicts.
    let whole_jobs: BTreeSet<&Path> = examples.keys().copied().filter(|job| is_read(job)).collect();
    let tasks: FxHashSet<&str> = subjects.iter().map(|subject| subject.task).collect();
    let wanted = |task: &str| !whole_jobs.is_empty() || tasks.contains(task);
    let mut evaluations = std::mem::take(&mut findings.evaluations);
    evaluations.extend(verdicts::search(examples.keys().copied(), &is_read, &wanted));
    let settled = verdicts::settle(&subjects, evaluations, &mut findings.ledger);

    let logged: FxHashSet<(&Path, &str)> =
        findings.entries.iter().map(|e| (e.info.job.as_path(), e.info.task.as_str())).collect();
    for (job, report, task, verdict) in settled.unlogged {
        if whole_jobs.contains(job.as_path()) && !logged.contains(&(job.as_path(), task.as_str())) {
            findings.unlogged.push(without_log(examples[job.as_path()], &report, task, verdict));
        }
    }
    for (entry, verdict) in
        findings.entries.iter_mut().filter(|entry| wants(entry)).zip(settled.verdicts)
    {
        entry.info.outcome.verdict = verdict;
    }
}

/// A verdict that only `report` knows of, in the job of `sibling`.
pub fn without_log(sibling: &RunInfo, report: &Path, task: String, verdict: Verdict) -> RunInfo {
    let job = sibling.job.clone();
    let mut info = RunInfo {
        id: place::id(&job, &job.join(&task), "", 0),
        source: format!("{}#{task}", report.display()),
        format: REPORT.into(),
        attempt: 1,
        setup: sibling.setup.clone(),
        job,
        task,
        ..RunInfo::default()
    };
    info.outcome.verdict = Some(verdict);
    info
}
