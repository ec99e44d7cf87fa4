//! Telling source from tests and scratch files, with the whole run in view.

use rustc_hash::FxHashSet;

use super::root::{self, UNNAMED_START};
use super::{Birth, Content, FileId, Files, paths};
use crate::effect::session::{Event, Subject};
use crate::effect::words::{among, of_name};
use crate::effect::{Change, FileRole, patch};
use crate::run::Run;

const LEFTOVER_EXTENSIONS: &str =
    "bak backup orig old new tmp temp rej patch diff log out swp pyc db sqlite3 save original";
const SCRATCH_WORDS: &str =
    "repro reproduce reproducer reproduction scratch tmp temp mre mwe poc backup playground";
/// The scratch words that source also uses, as part of a longer name.
const TOPIC_WORDS: &str = "tmp temp backup";
/// Code that builds seldom generate.
const CODE_EXTENSIONS: &str = "py go rs java kt scala rb php cs ts tsx jsx js";
/// Words that mark a scratch file at the top of a repository, and are common in source below it.
const SUSPECT_WORDS: &str = "test tests debug check verify verification demo example fix patch \
    apply bug issue summary notes edge minimal simple run try script analysis analyze bench final";
const SOURCE_FOLDERS: &str = "src lib pkg internal cmd include crates packages doc docs \
    changelog changelogs changes news releasenotes .changeset .github";
const PROJECT_FILES: &str = "setup pyproject tox requirements MANIFEST Makefile CMakeLists Cargo \
    package tsconfig go pom build Gemfile CHANGELOG CHANGES NEWS HISTORY README AUTHORS Dockerfile";

pub struct Roles<'a> {
    files: &'a Files<'a>,
    root: String,
    /// The files that the final patch changes and does not add, in order.
    patched: Vec<&'a str>,
    /// The names that the agent wrote into given source files.
    mentioned: FxHashSet<&'a str>,
    /// The extensions of the given files at the repository's top that the agent changed.
    top_extensions: FxHashSet<&'a str>,
}

impl<'a> Roles<'a> {
    pub fn new(run: &'a Run, files: &'a Files<'a>, events: &'a [Event], start: &str) -> Self {
        let mut patched = patch::changed_paths(run.patch.as_deref().unwrap_or(""));
        patched.sort_unstable();
        let root = root::repository(run, files, start, &patched);
        let (mentioned, top_extensions) = Default::default();
        let mut roles = Self { files, root, patched, mentioned, top_extensions };
        for event in events.iter().filter(|event| !event.changes.is_empty()) {
            let Subject::File(id) = event.subject else { continue };
            let path = roles.path(id);
            if files[id].birth == Birth::Given && !paths::is_test(path) {
                roles.mentioned.extend(event.changes.iter().flat_map(imported_names));
                roles.top_extensions.extend((!path.contains('/')).then(|| paths::extension(path)));
            }
        }
        roles
    }

    /// Relative to the repository where it lies inside it, else absolute.
    pub fn path(&self, id: FileId) -> &'a str {
        let path = &*self.files[id].path;
        if path == self.root || path == UNNAMED_START {
            return ".";
        }
        paths::within(path, &self.root).or(paths::within(path, UNNAMED_START)).unwrap_or(path)
    }

    /// The file's role, and how sure that is.
    pub fn of(&self, id: FileId) -> (FileRole, f32) {
        let (file, path) = (&self.files[id], self.path(id));
        let outside = path.starts_with('/');
        let existed = file.birth == Birth::Given || self.patched.binary_search(&path).is_ok();
        let is_leftover = among(paths::extension(path), LEFTOVER_EXTENSIONS) || path.ends_with('~');
        if is_leftover || (outside && (!existed || paths::is_temporary(path))) {
            (FileRole::Scratch, 1.0)
        } else if outside && root::is_system(path) {
            (FileRole::Source, 0.5)
        } else if paths::is_test(path) && (existed || path.contains('/')) {
            (FileRole::Test, 1.0)
        } else if !existed {
            self.of_new(id, path)
        } else if !path.contains('/') && paths::is_named(path, SCRATCH_WORDS) {
            (FileRole::Scratch, 0.8)
        } else {
            (FileRole::Source, if outside { 0.8 } else { 1.0 })
        }
    }

    fn of_new(&self, id: FileId, path: &str) -> (FileRole, f32) {
        let file = &self.files[id];
        let discarded = std::iter::once(&*file.path)
            .chain(paths::ancestors(&file.path))
            .any(|path| self.files.get(path).is_some_and(|id| self.files[id].deleted));
        if is_throwaway(path) || !paths::is_definite(path) {
            return (FileRole::Scratch, 1.0);
        }
        let suspect = paths::is_named(path, SUSPECT_WORDS);
        if file.birth != Birth::Authored {
            let was_source = !suspect && path.contains('/') && self.was_removed_unread(id);
            return if was_source { (FileRole::Source, 0.65) } else { (FileRole::Scratch, 1.0) };
        }
        let imported = self.mentioned.contains(paths::stem(path));
        let Some((top, _)) = path.split_once('/') else {
            return match () {
                () if file.ran || discarded || suspect => (FileRole::Scratch, 1.0),
                () if imported || among(paths::stem(path), PROJECT_FILES) => {
                    (FileRole::Source, 0.7)
                }
                () if is_go_library(path, &file.content) => (FileRole::Source, 0.8),
                () if self.top_extensions.contains(paths::extension(path)) => {
                    (FileRole::Source, 0.6)
                }
                () => (FileRole::Scratch, 0.85),
            };
        };
        let top_path = &file.path[..file.path.len() - path.len() + top.len()];
        let given_folder = self.files.get(top_path).is_some_and(|top| {
            self.files[top].holds_given || self.files[top].birth == Birth::Given
        });
        match () {
            () if !given_folder && !among(top, SOURCE_FOLDERS) => {
                (FileRole::Scratch, if file.ran || discarded { 1.0 } else { 0.85 })
            }
            () if imported && !file.ran => (FileRole::Source, 0.95),
            () if file.ran || discarded => (FileRole::Scratch, 0.8),
            () if among(top, "examples example scripts") => (FileRole::Scratch, 0.6),
            () => (FileRole::Source, if suspect { 0.6 } else { 0.8 }),
        }
    }

    /// Whether it is code that the agent did not make, and removed from among given files.
    fn was_removed_unread(&self, id: FileId) -> bool {
        let file = &self.files[id];
        let folder = || self.files.get(paths::ancestors(&file.path).next()?);
        file.deleted
            && file.birth == Birth::Unknown
            && among(paths::extension(&file.path), CODE_EXTENSIONS)
            && folder().is_some_and(|folder| self.files[folder].holds_given)
    }
}

/// Whether its name or a folder's says that the file is not meant to stay.
fn is_throwaway(path: &str) -> bool {
    let in_source = path.split_once('/').is_some_and(|(top, _)| among(top, SOURCE_FOLDERS));
    path.split('/').any(|part| {
        let words = of_name(paths::stem(part));
        let has_topic = in_source && words.len() > 1 && !paths::is_named(part, SUSPECT_WORDS);
        words.iter().any(|w| among(w, SCRATCH_WORDS) && !(has_topic && among(w, TOPIC_WORDS)))
    })
}

/// Go keeps a library's source at the top, and only `package main` can be run as a script.
fn is_go_library(path: &str, content: &Content) -> bool {
    paths::extension(path) == "go"
        && matches!(content, Content::Text(text) if !text.contains("package main"))
}

/// The words of the lines with which a change brings in another file.
fn imported_names(change: &Change) -> impl Iterator<Item = &str> {
    let lines = change.written().lines().filter(|line| {
        let first = line.trim_start_matches(['+', ' ', '\t']).split(' ').next().unwrap_or("");
        among(first, "import from #include mod use pub export") || line.contains("require(")
    });
    lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)))
}
