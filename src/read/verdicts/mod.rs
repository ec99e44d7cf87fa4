//! SWE-bench's reports, and which runs they speak of.

mod matching;
mod nearby;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

pub use matching::{Subject, settle};
pub use nearby::search;

use super::json::Json;
use super::{names, open};
use crate::run::{TestReport, Verdict};

/// The verdicts of one evaluation of one job.
#[derive(Debug, Clone, Default)]
pub struct Evaluation {
    /// A run report, or the folder that holds a folder for each task's report.
    pub path: PathBuf,
    pub per_task: bool,
    /// Whether it lies outside the PATHs, and so counts only where it plainly belongs to a job.
    pub outside: bool,
    pub claims: BTreeMap<String, Claim>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    pub verdict: Verdict,
    /// The [`fingerprint`] of the patch that was judged.
    pub patch: Option<u64>,
}

/// Reads a run report or one task's report. `None` for any other JSON.
pub fn read(path: &Path, report: Json) -> Option<Evaluation> {
    run_report(path, report).or_else(|| task_report(path, report))
}

fn run_report(path: &Path, report: Json) -> Option<Evaluation> {
    let resolved = ["resolved_ids", "ids_resolved", "resolved"]
        .into_iter()
        .find(|key| report.get(key).is_array())?;
    // A task that was submitted and is not listed as resolved has ended without a pass.
    const ENDED: [&str; 9] = [
        "submitted_ids",
        "completed_ids",
        "unresolved_ids",
        "error_ids",
        "empty_patch_ids",
        "ids_unresolved",
        "generated",
        "no_generation",
        "no_logs",
    ];
    let ids = |key: &str| report.get(key).items().filter_map(Json::scalar);
    let claim =
        |resolved: bool| move |task| (task, Claim { verdict: resolved.into(), patch: None });
    let mut claims: BTreeMap<_, _> = ENDED.into_iter().flat_map(ids).map(claim(false)).collect();
    for pending in ids("pending_ids") {
        claims.remove(&pending);
    }
    claims.extend(ids(resolved).map(claim(true)));
    Some(Evaluation { path: path.into(), claims, ..Evaluation::default() })
}

/// A task's report is bare, or wrapped in the task's id.
fn unwrapped(report: Json<'_>) -> Option<(Option<&str>, Json<'_>)> {
    let is_report = |value: Json| {
        value.get("resolved").flag().is_some()
            && ["patch_exists", "tests_status"].iter().any(|key| value.has(key))
    };
    if is_report(report) {
        return Some((report.get("instance_id").str(), report));
    }
    report
        .fields()
        .next()
        .filter(|(_, inner)| is_report(*inner))
        .map(|(task, inner)| (Some(task), inner))
}

fn task_report(path: &Path, report: Json) -> Option<Evaluation> {
    let (task, inner) = unwrapped(report)?;
    let folder = names::parent(path);
    let folder_name = names::name(&names::absolute(&folder)).to_owned();
    let task = task.unwrap_or(&folder_name);
    let patch = open::bytes(&folder.join("patch.diff")).ok();
    let claim = Claim {
        verdict: Verdict {
            resolved: inner.get("resolved").is_true(),
            tests: test_report(report),
            ..Verdict::default()
        },
        patch: patch.map(|bytes| fingerprint(&String::from_utf8_lossy(&bytes))),
    };
    let path = if task == folder_name { names::parent(&folder) } else { folder };
    Some(Evaluation { path, per_task: true, outside: false, claims: [(task.into(), claim)].into() })
}

pub fn test_report(report: Json) -> Option<TestReport> {
    let tests = Some(unwrapped(report)?.1.get("tests_status")).filter(|tests| tests.is_object())?;
    let count = |kind, result| tests.at(&[kind, result]).items().len() as u32;
    Some(TestReport {
        fail_to_pass_passed: count("FAIL_TO_PASS", "success"),
        fail_to_pass_failed: count("FAIL_TO_PASS", "failure"),
        pass_to_pass_passed: count("PASS_TO_PASS", "success"),
        pass_to_pass_failed: count("PASS_TO_PASS", "failure"),
    })
}

/// A hash of the lines that a patch adds and removes. It is blind to the trailing white space
/// that evaluators strip from their copy.
pub fn fingerprint(patch: &str) -> u64 {
    let mut hasher = Xxh3::new();
    for line in patch.lines().filter(|line| line.starts_with(['+', '-'])) {
        hasher.update(line.trim_end().as_bytes());
    }
    hasher.digest()
}
