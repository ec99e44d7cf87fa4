//! Where a run's commands start, and where its repository lies.

use super::{Birth, Files, paths};
use crate::effect::words::among;
use crate::run::Run;

/// Stands for the first working directory of a run that never names it.
pub const UNNAMED_START: &str = "/.start";

/// Where benchmarks put the task's files.
const USUAL_HOMES: [&str; 4] = ["/testbed", "/app", "/repo", "/workspace"];

/// How harnesses' prompts introduce the folder.
const INTRODUCTIONS: [&str; 6] = [
    "<uploaded_files>",
    "<cwd>",
    "orking directory:",
    "repository in the directory",
    "[Project root path]:",
    "(Current directory:",
];

pub fn start_folder(run: &Run) -> String {
    let arguments = run.actions().take(20).flat_map(|(_, action)| &action.arguments.0);
    let mut texts = arguments.filter_map(|(_, value)| value.as_str()).chain([&*run.prompt]);
    let usual = || texts.find_map(|text| USUAL_HOMES.into_iter().find(|home| names(text, home)));
    let folder = run.cwd.as_deref().or_else(|| stated(run)).or_else(usual);
    paths::join("/", folder.unwrap_or(UNNAMED_START))
}

fn stated(run: &Run) -> Option<&str> {
    INTRODUCTIONS.iter().find_map(|introduction| {
        let at = memchr::memmem::find(run.prompt.as_bytes(), introduction.as_bytes())?;
        let after = run.prompt[at + introduction.len()..].trim_start();
        let folder = after.split(|c: char| c.is_whitespace() || "<),".contains(c)).next()?;
        folder.starts_with('/').then(|| folder.trim_end_matches(['.', '/']))
    })
}

/// Whether the text has `folder` as the start of an absolute path.
fn names(text: &str, folder: &str) -> bool {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    let bytes = text.as_bytes();
    memchr::memmem::find_iter(bytes, folder).any(|at| {
        !bytes[..at].last().is_some_and(is_name)
            && !bytes.get(at + folder.len()).is_some_and(is_name)
    })
}

/// The repository: the folder that holds the given file on which the agent worked.
pub fn repository(run: &Run, files: &Files, start: &str, patched: &[&str]) -> String {
    let given = || {
        let given = files.iter().map(|(_, file)| file).filter(|file| file.birth == Birth::Given);
        given.filter(|file| !is_system(&file.path) && !paths::extension(&file.path).is_empty())
    };
    let by_patch = given().filter(|file| file.changed.is_some()).find_map(|file| {
        let mut folders = paths::ancestors(&file.path);
        let is_root = |folder: &&str| {
            patched.binary_search(&paths::within(&file.path, folder).unwrap_or("")).is_ok()
        };
        folders.find(is_root)
    });
    let anchor = given().find(|file| file.changed.is_some()).or_else(|| given().next());
    let by_visits = || {
        let folders = paths::ancestors(&anchor?.path);
        let known = |folder: &&str| {
            Some(*folder) == stated(run) || (*folder == start && !is_container(folder))
        };
        let visits = |folder: &&str| files.get(folder).map_or(0, |id| files[id].visits);
        let folders: Vec<_> = folders.collect();
        let candidates = folders.iter().copied().filter(|folder| !is_container(folder));
        let top = folders.last().copied().filter(|top| !is_container(top));
        let visited = candidates.filter(|folder| visits(folder) > 0).max_by_key(visits);
        folders.iter().copied().find(known).or(top).or(visited)
    };
    by_patch.or_else(by_visits).unwrap_or(start).to_owned()
}

/// Whether the folder is one that holds projects, or a part of one, and so is no project itself.
fn is_container(folder: &str) -> bool {
    let parent = paths::ancestors(folder).next().unwrap_or("");
    among(folder, "/ /workspace /workspaces /home /Users /root /~ /tmp /mnt /opt /srv /var /work")
        || among(parent, "/home /Users")
        || (!parent.is_empty() && among(paths::name(folder), "src lib test tests docs"))
}

pub fn is_system(path: &str) -> bool {
    let top = path.split('/').nth(1).unwrap_or("");
    among(top, "etc proc sys dev bin lib")
        || (top == "usr" && !path.starts_with("/usr/src/"))
        || ["/site-packages/", "/dist-packages/", "/node_modules/"].iter().any(|s| path.contains(s))
}
