//! The source files that the gold patch and the agent change.

use std::borrow::Cow;

use super::calls::{Call, same_file};
use super::rebuild;
use super::syntax::Syntax;
use crate::effect::FileRole;
use crate::effect::patch::{self, Kind, Section};
use crate::effect::paths::{extension, is_test, stem};
use crate::effect::words::among;

/// What a patch does to one file.
#[derive(Debug, Clone)]
pub struct FileChange<'a> {
    pub path: &'a str,
    /// Its name before a rename.
    pub old_path: &'a str,
    pub kind: Kind,
    /// Its hunks. Empty where the file changed in a way that the log does not show.
    pub body: Cow<'a, str>,
    /// Whether it comes from the run's edits, and not from a diff that a program made.
    pub is_rebuilt: bool,
    /// The commands and scripts among those edits, whose effect the hunks may not show exactly.
    pub unclear: Vec<String>,
}

impl<'a> From<Section<'a>> for FileChange<'a> {
    fn from(Section { kind, path, old_path, body }: Section<'a>) -> Self {
        Self { path, old_path, kind, body: body.into(), is_rebuilt: false, unclear: Vec::new() }
    }
}

impl FileChange<'_> {
    pub fn is_of(&self, gold: &FileChange) -> bool {
        let is_gold = |own| same_file(own, gold.path) || same_file(own, gold.old_path);
        is_gold(self.path) || is_gold(self.old_path)
    }
}

/// The gold patch without its tests and documents, unless it has nothing else.
pub fn of_gold(patch: &str) -> Vec<FileChange<'_>> {
    let mut files: Vec<FileChange> = patch::sections(patch).into_iter().map(Into::into).collect();
    for is_aside in [is_document, is_test] {
        if !files.iter().all(|file| is_aside(file.path)) {
            files.retain(|file| !is_aside(file.path));
        }
    }
    files
}

fn is_document(path: &str) -> bool {
    let is_prose = among(extension(path), "md mdx rst txt adoc rdoc") && stem(path) != "CMakeLists";
    let is_history = among(stem(path), "CHANGES CHANGELOG ChangeLog NEWS HISTORY AUTHORS README");
    Syntax::of(path) == Syntax::Plain && (is_prose || is_history)
}

/// The agent's changes without its tests and scratch files, from its patch or else its edits.
/// `None` where neither shows anything.
pub fn of_agent<'a>(
    patch: Option<&'a str>,
    calls: &[Call<'a>],
    gold: &[FileChange<'a>],
) -> Option<Vec<FileChange<'a>>> {
    let is_patch = |text: &&str| text.trim().is_empty() || text.contains("diff --git ");
    let sections = patch.map(patch::sections).unwrap_or_default();
    let mut files: Vec<FileChange> = if !sections.is_empty() || patch.filter(is_patch).is_some() {
        sections.into_iter().map(Into::into).collect()
    } else if calls.is_empty() {
        return None;
    } else {
        return Some(rebuild::changes(calls, gold));
    };
    let edits = || calls.iter().flat_map(|call| &call.effects.edits);
    let source: Vec<_> = edits().filter(|edit| edit.role == FileRole::Source).collect();
    files.retain(|file| {
        // A new file that no edit made is the output of some program.
        let is_source = match file.kind {
            Kind::Add => source.iter().any(|edit| edit.path == file.path),
            _ => !is_test(file.path),
        };
        is_source || gold.iter().any(|gold| file.is_of(gold))
    });
    Some(files)
}
