//! The files and changes in a patch, unified or in the `*** Begin Patch` format.
//!
//! Agents write patches by hand, with wrong counts and missing headers, so a strict parser would
//! turn most of them down.

use super::Change;
use super::session::Session;
use super::workspace::Content;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Add,
    Update,
    Delete,
}

/// One file's part of a patch.
pub struct Section<'a> {
    pub kind: Kind,
    pub path: &'a str,
    /// The path before a rename, else `path`.
    pub old_path: &'a str,
    pub body: &'a str,
}

/// The files that the patch changes and does not add.
pub(super) fn changed_paths(patch: &str) -> Vec<&str> {
    let old = sections(patch).into_iter().filter(|section| section.kind != Kind::Add);
    old.map(|section| section.path).collect()
}

impl Session<'_> {
    /// Applies the patch, and tells whether it named any file.
    pub fn apply_patch(&mut self, patch: &str) -> bool {
        let sections = sections(patch);
        for Section { kind, path, body, .. } in &sections {
            match kind {
                Kind::Add => {
                    let lines =
                        body.split_inclusive('\n').filter_map(|line| line.strip_prefix('+'));
                    self.write(path, Content::Text(lines.collect::<String>().into()));
                }
                Kind::Update => self.modify(path, vec![Change::Hunks((*body).into())]),
                Kind::Delete => {
                    let file = self.file(path);
                    self.files.saw(file);
                    self.delete(path);
                }
            }
        }
        !sections.is_empty()
    }
}

pub fn sections(patch: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    // Where the body of the last section starts, while it is open.
    let mut body = None;
    let mut lines = patch.split_inclusive('\n').peekable();
    let mut at = 0;
    while let Some(line) = lines.next() {
        at += line.len();
        let header = match line.strip_prefix("--- ") {
            Some(old) => lines.next_if(|next| next.starts_with("+++ ")).map(|next| {
                at += next.len();
                unified_header(old, &next[4..])
            }),
            None => envelope_header(line),
        };
        if let Some((kind, old_path, path)) = header {
            sections.push(Section { kind, path, old_path, body: "" });
            body = Some(at);
        } else if line.starts_with("diff ") || line.starts_with("*** End Patch") {
            body = None;
        } else if let (Some(start), Some(section)) = (body, sections.last_mut()) {
            section.body = &patch[start..at];
        }
    }
    sections
}

fn envelope_header(line: &str) -> Option<(Kind, &str, &str)> {
    let (verb, path) = line.strip_prefix("*** ")?.split_once(" File: ")?;
    let kind = match verb {
        "Add" => Kind::Add,
        "Delete" => Kind::Delete,
        _ => Kind::Update,
    };
    Some((kind, path.trim(), path.trim()))
}

fn unified_header<'a>(old: &'a str, new: &'a str) -> (Kind, &'a str, &'a str) {
    let path = |text: &'a str, prefix| {
        let path = text.split('\t').next().unwrap_or("").trim();
        path.strip_prefix(prefix).unwrap_or(path)
    };
    match (path(old, "a/"), path(new, "b/")) {
        ("/dev/null", new) => (Kind::Add, new, new),
        (old, "/dev/null") => (Kind::Delete, old, old),
        // `diff file file.new` names the real file first, and `diff file.orig file` last.
        (old, new) if new.starts_with(old) => (Kind::Update, old, old),
        (old, new) => (Kind::Update, old, new),
    }
}
