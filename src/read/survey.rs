//! The pass over the PATHs, in which each run is read, reduced and dropped.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file::{self, Batch, Content};
use super::formats::Parent;
use super::trial::Trial;
use super::verdicts::{self, Evaluation};
use super::walk::{self, Item};
use super::{Ledger, place};
use crate::run::{Run, RunInfo, Setup};

/// One run, once its text is gone.
pub struct Entry<T> {
    pub info: Box<RunInfo>,
    pub reduced: T,
    /// Whether a harness's record of its trial has settled its verdict.
    pub in_trial: bool,
    pub patch: Option<u64>,
    pub session: Option<String>,
    pub parent: Option<Parent>,
}

pub struct Findings<T> {
    /// In the order of their origins.
    pub entries: Vec<Entry<T>>,
    /// Trials that have no log.
    pub unlogged: Vec<RunInfo>,
    pub evaluations: Vec<Evaluation>,
    pub predictions: Vec<PathBuf>,
    pub ledger: Ledger,
    /// Files that were read as part of another, and folders of parts that are yet to be read.
    followed: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// One copy of each setup, for all the runs that have it.
    setups: FxHashSet<Arc<Setup>>,
}

struct Survey<'a, T> {
    findings: Mutex<Findings<T>>,
    reduce: &'a (dyn Fn(&Run) -> T + Sync),
}

pub fn survey<T: Send>(paths: &[PathBuf], reduce: &(dyn Fn(&Run) -> T + Sync)) -> Findings<T> {
    let findings = Findings {
        entries: Vec::new(),
        unlogged: Vec::new(),
        evaluations: Vec::new(),
        predictions: Vec::new(),
        ledger: Ledger::default(),
        followed: BTreeSet::new(),
        folders: BTreeSet::new(),
        setups: FxHashSet::default(),
    };
    let survey = Survey { findings: Mutex::new(findings), reduce };
    walk::walk(paths, &|item| match item {
        Item::File(path) => survey.guard(&path, || survey.file(&path)),
        Item::Trial { trial, only } => {
            survey.guard(&trial.folder.clone(), || survey.trial(*trial, &only))
        }
        Item::Unreadable(path, error) => survey.lock().ledger.fail(path.display(), error),
        Item::Passed(path, kind) => survey.lock().ledger.pass_over(&path, kind),
    });
    let folders = std::mem::take(&mut survey.lock().folders);
    folders.par_iter().for_each(|folder| survey.guard(folder, || survey.folder(folder)));
    let mut findings = survey.findings.into_inner().unwrap_or_else(PoisonError::into_inner);
    findings.entries.retain(|entry| !findings.followed.contains(&entry.info.origin.path));
    findings.entries.par_sort_unstable_by(|a, b| a.info.origin.cmp(&b.info.origin));
    findings.unlogged.sort_by(|a, b| a.source.cmp(&b.source));
    findings.predictions.sort();
    findings
}

impl<T: Send> Survey<'_, T> {
    fn lock(&self) -> MutexGuard<'_, Findings<T>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A fault of ours or of a parser's on one log must not cost the others.
    fn guard(&self, source: &Path, read: impl FnOnce()) {
        if catch_unwind(AssertUnwindSafe(read)).is_err() {
            self.lock()
                .ledger
                .fail(source.display(), "trajlab failed on it, which is a bug: please report it");
        }
    }

    fn file(&self, path: &Path) {
        let content = file::read(path, &|batch| match batch {
            Ok(batch) => self.guard(path, || self.batch(batch, None)),
            Err((row, error)) => {
                self.lock().ledger.fail(format!("{}#{row}", path.display()), format!("{error:#}"))
            }
        });
        let mut findings = self.lock();
        match content {
            Ok(Content::Logs) => {}
            Ok(Content::Verdicts(evaluation)) => {
                findings.evaluations.push(evaluation);
                findings.ledger.pass_over(path, "reports of verdicts");
            }
            Ok(Content::Predictions) => {
                findings.predictions.push(path.into());
                findings.ledger.pass_over(path, "files of predictions");
            }
            Ok(Content::Part(folder)) => drop(findings.folders.insert(folder)),
            Ok(Content::Other(kind)) => findings.ledger.pass_over(path, kind),
            Ok(Content::Foreign(reason)) => findings.ledger.fail(path.display(), reason),
            Err(error) => findings.ledger.fail(path.display(), format!("{error:#}")),
        }
    }

    fn folder(&self, folder: &Path) {
        match file::read_folder(folder) {
            Ok(Some(batch)) => self.batch(batch, None),
            Ok(None) => {
                self.lock().ledger.fail(folder.display(), "it holds only some parts of a log")
            }
            Err(error) => self.lock().ledger.fail(folder.display(), format!("{error:#}")),
        }
    }

    fn trial(&self, mut trial: Trial, only: &[PathBuf]) {
        let batches = trial.batches(only);
        for (path, reason) in &trial.failures {
            self.lock().ledger.fail(path.display(), reason);
        }
        if batches.is_empty() && only.is_empty() {
            let mut info = trial.info.clone();
            let digest = xxhash_rust::xxh3::xxh3_64(format!("{:?}", info.setup.model).as_bytes());
            info.id = place::id(&info.job, &trial.folder, "", digest);
            info.origin.path.clone_from(&trial.folder);
            self.lock().unlogged.push(info);
        }
        for batch in batches {
            self.batch(batch, Some(&trial.info.job));
        }
    }

    fn batch(&self, mut batch: Batch, trial_job: Option<&Path>) {
        let logs = place::logs(&mut batch, trial_job).into_iter().map(|log| Entry {
            reduced: (self.reduce)(&log.run),
            in_trial: trial_job.is_some(),
            patch: log.run.patch.as_deref().map(verdicts::fingerprint),
            info: log.run.info.into(),
            session: log.session,
            parent: log.parent,
        });
        let entries: Vec<_> = logs.collect();
        let source = entries
            .first()
            .map_or_else(|| batch.sink.path.display().to_string(), |e| e.info.source.clone());
        let mut findings = self.lock();
        for warning in batch.sink.warnings {
            findings.ledger.warn(&source, warning);
        }
        findings.followed.extend(batch.sink.followed);
        for mut entry in entries {
            match findings.setups.get(&entry.info.setup) {
                Some(setup) => entry.info.setup = setup.clone(),
                None => drop(findings.setups.insert(entry.info.setup.clone())),
            }
            findings.entries.push(entry);
        }
    }
}
