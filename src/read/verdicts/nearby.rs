//! Looking for a job's reports just outside the PATHs.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Evaluation;
use crate::read::json::Document;
use crate::read::{names, open};

/// Reports lie at most this far below a folder of evaluations: `run_evaluation/RUN/MODEL/TASK`.
const DEPTH: usize = 4;

/// The folder that holds a job and all that is its own, such as `logs/` beside `trajs/`.
pub fn home(job: &Path) -> PathBuf {
    names::named_place(&if job.is_file() { names::parent(job) } else { job.into() })
}

pub fn holds_evaluations(folder_name: &str) -> bool {
    let name = folder_name.to_ascii_lowercase();
    let last_word = name.rsplit(['-', '_', '.']).next().unwrap_or_default();
    let is_kind = ["eval", "evaluation", "log", "report", "result"]
        .contains(&last_word.trim_end_matches('s'));
    is_kind
        && (name == last_word
            || ["run_evaluation", "sb-cli-reports", "eval_outputs"].contains(&name.as_str()))
}

/// The reports in and around the jobs' homes. `is_read` says whether a place lies in the PATHs,
/// and `wanted` whether a task's own report is worth opening.
pub fn search<'a>(
    jobs: impl Iterator<Item = &'a Path>,
    is_read: &dyn Fn(&Path) -> bool,
    wanted: &dyn Fn(&str) -> bool,
) -> Vec<Evaluation> {
    let mut folders = BTreeSet::new();
    for job in jobs {
        // The evaluator writes where it was started, which is often a folder or two above the job.
        let upwards = std::iter::successors(Some(home(job)), |folder| Some(names::parent(folder)));
        folders.extend(upwards.take(3).chain([job.to_owned()]).filter(|folder| !is_read(folder)));
    }
    let mut found = Vec::new();
    for folder in folders {
        for path in entries(&folder).filter(|path| !is_read(path)) {
            let name = names::name(&path);
            if holds_evaluations(name)
                || wanted(name) && name.contains("__") && path.join("report.json").is_file()
            {
                search_below(&path, DEPTH, is_read, wanted, &mut found);
            } else {
                found.extend(report(&path));
            }
        }
    }
    found
}

fn search_below(
    folder: &Path,
    depth: usize,
    is_read: &dyn Fn(&Path) -> bool,
    wanted: &dyn Fn(&str) -> bool,
    found: &mut Vec<Evaluation>,
) {
    let name = names::name(folder);
    if name.contains("__") && folder.join("report.json").is_file() {
        return found.extend(wanted(name).then(|| report(&folder.join("report.json"))).flatten());
    }
    for path in entries(folder).filter(|path| !is_read(path)) {
        match report(&path) {
            Some(evaluation) => found.push(evaluation),
            None if depth > 0 => search_below(&path, depth - 1, is_read, wanted, found),
            None => {}
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Reads a file only if its opening bytes are a report's, since most files here are logs.
fn report(path: &Path) -> Option<Evaluation> {
    if names::extension(path) != "json" || !path.is_file() {
        return None;
    }
    let mut head = Vec::new();
    File::open(path).ok()?.take(256).read_to_end(&mut head).ok()?;
    let marks = ["resolved", "_instances\"", "generat", "patch_"];
    marks.iter().find(|mark| memchr::memmem::find(&head, mark.as_bytes()).is_some())?;
    let evaluation = super::read(path, Document::parse(&open::bytes(path).ok()?).ok()?.root())?;
    Some(Evaluation { outside: true, ..evaluation })
}
