//! The account of what was and was not read.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The logs and units that failed. Any one makes the exit status 1.
    pub failures: Vec<Remark>,
    /// What a user should know of something that was used all the same.
    pub warnings: Vec<Remark>,
    /// How many files were not logs, by what they were: verdicts, a harness's side files and so on.
    pub other_files: BTreeMap<String, usize>,
    /// Each of those files, with what it was.
    #[serde(skip)]
    pub passed_over: Vec<(Box<str>, &'static str)>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Remark {
    /// The file or run that it is about.
    pub source: String,
    pub message: String,
}

impl Ledger {
    pub fn fail(&mut self, source: impl ToString, message: impl ToString) {
        self.failures.push(Remark { source: source.to_string(), message: message.to_string() });
    }

    pub fn warn(&mut self, source: impl ToString, message: impl ToString) {
        self.warnings.push(Remark { source: source.to_string(), message: message.to_string() });
    }

    pub(super) fn pass_over(&mut self, path: &Path, kind: &'static str) {
        *self.other_files.entry(kind.into()).or_default() += 1;
        self.passed_over.push((path.to_string_lossy().into(), kind));
    }

    /// Files are read in no fixed order, and the same input must give the same account.
    pub fn sort(&mut self) {
        self.failures.sort();
        self.warnings.sort();
        self.passed_over.sort();
    }
}
