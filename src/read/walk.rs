//! Finding what there is to read below the PATHs.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::names;
use super::trial::{self, Trial};

pub enum Item {
    File(PathBuf),
    /// A harness's folder for one run. With `only`, the user named some of its files.
    Trial {
        trial: Box<Trial>,
        only: Vec<PathBuf>,
    },
    Unreadable(PathBuf, io::Error),
    /// Something that is not gone into, and the plural noun for it.
    Passed(PathBuf, &'static str),
}

/// Files that mark a report and an extract.
const OUR_OWN: [&str; 2] = [".trajlab-report", "turns.parquet"];

const NEVER_LOGS: [&str; 5] = [".git", ".venv", "__pycache__", "node_modules", "__MACOSX"];

/// Hands each item to `visit` as it is found, on all cores and in no fixed order.
pub fn walk(paths: &[PathBuf], visit: &(dyn Fn(Item) + Sync)) {
    let mut in_trials: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    let mut others = Vec::new();
    for path in without_repeats(paths) {
        match trial::around(path) {
            Some(folder) => in_trials.entry(folder).or_default().push(path.into()),
            None => others.push(path),
        }
    }
    in_trials.into_par_iter().for_each(|(folder, only)| match Trial::read(&folder) {
        Some(trial) => visit(Item::Trial { trial: trial.into(), only }),
        None => only.iter().for_each(|path| enter(path, &[], visit)),
    });
    others.into_par_iter().for_each(|path| enter(path, &[], visit));
}

/// The paths, less each that lies in or repeats another: it would be read twice.
fn without_repeats(paths: &[PathBuf]) -> Vec<&Path> {
    let mut sorted: Vec<_> =
        paths.iter().map(|path| (names::absolute(path), path.as_path())).collect();
    sorted.sort();
    sorted.dedup_by(|later, earlier| later.0.starts_with(&earlier.0));
    sorted.into_iter().map(|(_, path)| path).collect()
}

/// `linked` holds the real folders from which links were followed on the way here.
fn enter(path: &Path, linked: &[PathBuf], visit: &(dyn Fn(Item) + Sync)) {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => enter_folder(path, linked, visit),
        Ok(found) if found.is_file() => visit(Item::File(path.into())),
        Ok(_) => visit(Item::Passed(path.into(), "devices and pipes")),
        Err(error) => visit(Item::Unreadable(path.into(), error)),
    }
}

fn enter_folder(folder: &Path, linked: &[PathBuf], visit: &(dyn Fn(Item) + Sync)) {
    let entries = match fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Ok(entries) => entries,
        Err(error) => return visit(Item::Unreadable(folder.into(), error)),
    };
    if entries.iter().any(|entry| OUR_OWN.iter().any(|mark| entry.file_name() == *mark)) {
        return visit(Item::Passed(folder.into(), "folders that trajlab wrote"));
    }
    let may_be_trial =
        entries.iter().any(|entry| trial::MARKS.iter().any(|mark| entry.file_name() == *mark));
    if let Some(trial) = may_be_trial.then(|| Trial::read(folder)).flatten() {
        return visit(Item::Trial { trial: trial.into(), only: Vec::new() });
    }
    entries.par_iter().for_each(|entry| {
        let path = entry.path();
        match entry.file_type() {
            _ if NEVER_LOGS.contains(&names::name(&path)) => {
                visit(Item::Passed(path, "folders of other tools"))
            }
            Ok(kind) if kind.is_file() => visit(Item::File(path)),
            Ok(kind) if kind.is_dir() => enter_folder(&path, linked, visit),
            _ => enter_link(folder, path, linked, visit),
        }
    });
}

fn enter_link(folder: &Path, link: PathBuf, linked: &[PathBuf], visit: &(dyn Fn(Item) + Sync)) {
    let (Ok(here), Ok(target)) = (folder.canonicalize(), link.canonicalize()) else {
        return enter(&link, linked, visit);
    };
    // Such a link is a second name for a job beside it, whose runs must not count twice.
    let is_alias =
        matches!(names::name(&link), "latest" | "current" | "last") && target.starts_with(&here);
    let linked = [linked, &[here]].concat();
    if is_alias || linked.iter().any(|from| from.starts_with(&target)) {
        return visit(Item::Passed(link, "links to folders that are read anyway"));
    }
    enter(&link, &linked, visit);
}

/// The files down to `depth` folders below `folder`, in order. Links to folders are not followed.
pub fn files_below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .max_depth(depth + 1)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let is_file = |entry: &walkdir::DirEntry| {
        entry.file_type().is_file() || (entry.path_is_symlink() && entry.path().is_file())
    };
    entries.filter(is_file).map(walkdir::DirEntry::into_path).collect()
}
