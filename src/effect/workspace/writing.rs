//! Every way in which a file changes, whichever program or tool does it.

use std::sync::Arc;

use super::{Birth, Content, FileId, paths, root};
use crate::effect::session::{Event, Session};
use crate::effect::{Change, Deed, Owner};

impl Session<'_> {
    /// What a program gets that reads the file.
    pub fn content_of(&mut self, path: &str) -> Content {
        let id = self.find(path);
        match &self.files[id].content {
            kept @ (Content::Copy { .. } | Content::Diff | Content::Fetched) => kept.clone(),
            _ => {
                let pristine = self.files[id].changed.is_none();
                Content::Copy { of: id, pristine, changes: Vec::new() }
            }
        }
    }

    /// The content's text, where the agent wrote all of it.
    pub fn text_of(&self, content: &Content) -> Option<Arc<str>> {
        let content = match content {
            Content::Copy { of, changes, .. } => self.files[*of].content.clone().changed(changes),
            other => other.clone(),
        };
        if let Content::Text(text) = content { Some(text) } else { None }
    }

    /// Makes or replaces a file.
    pub fn write(&mut self, path: &str, content: Content) {
        let Some(file) = self.destination(path) else { return };
        let (deed, birth, change) = match &content {
            Content::Copy { of, changes, .. } if *of == file && !changes.is_empty() => {
                return self.modify(path, changes.clone());
            }
            Content::Copy { of, pristine, .. } if *of == file => {
                let change = if *pristine { Change::Restore } else { Change::Unknown };
                self.record(Deed::Fill, file, vec![change]);
                return;
            }
            Content::Copy { of, changes, .. } => {
                let birth = match self.files[*of].birth {
                    own @ (Birth::Authored | Birth::Generated) => own,
                    _ if self.files.owner(*of) == Owner::Appeared => Birth::Generated,
                    _ if changes.iter().all(|c| matches!(c, Change::Unknown)) => Birth::Copied,
                    _ => Birth::Generated,
                };
                (Deed::Fill, birth, Change::Whole(self.text_of(&content)))
            }
            Content::Text(text) => {
                self.files.remember_program(text.clone());
                (Deed::Create, Birth::Authored, Change::Whole(Some(text.clone())))
            }
            Content::Fetched => (Deed::Fill, Birth::Fetched, Change::Whole(None)),
            _ => (Deed::Fill, Birth::Generated, Change::Whole(None)),
        };
        let draft = if let Content::Copy { of, .. } = content { Some(of) } else { None };
        self.files.made(file, birth);
        self.files[file].content = self.text_of(&content).map_or(content, Content::Text);
        // Writing the text that is then copied over a file prepares that change.
        self.record(deed, file, vec![change]).script = draft;
    }

    pub fn append(&mut self, path: &str, content: Content) {
        let Some(file) = self.destination(path) else { return };
        let text = self.text_of(&content);
        let deed = if text.is_some() { Deed::Modify } else { Deed::Fill };
        if self.files[file].birth == Birth::Unknown {
            self.files.made(file, if text.is_some() { Birth::Authored } else { Birth::Generated });
        }
        let before = std::mem::take(&mut self.files[file].content);
        if self.files[file].birth != Birth::Given {
            self.files[file].content = before.followed_by(content);
        }
        self.record(deed, file, vec![text.map_or(Change::Unknown, Change::Append)]);
    }

    /// Changes part of a file, which must therefore exist.
    pub fn modify(&mut self, path: &str, mut changes: Vec<Change>) {
        if changes.is_empty() {
            changes.push(Change::Unknown);
        }
        let file = self.find(path);
        self.files.saw(file);
        let before = std::mem::take(&mut self.files[file].content);
        self.files[file].content = before.changed(&changes);
        let certainty = if path.contains('$') { 0.8 } else { 1.0 };
        self.record(Deed::Modify, file, changes).doubt(certainty);
    }

    pub fn copy(&mut self, from: &str, to: &str, moves: bool) {
        let (source, content) = (self.find(from), self.content_of(from));
        let renames_given = moves && self.files[source].birth == Birth::Given;
        self.write(to, content);
        if renames_given {
            let target = self.file(to);
            if paths::extension(from) == paths::extension(to) {
                self.files[target].birth = Birth::Given;
            }
        }
        if moves {
            self.delete(from);
        }
    }

    pub fn delete(&mut self, path: &str) {
        let file = self.file(path);
        self.files[file].deleted = true;
        self.note_file(Deed::Delete, file).changes = vec![Change::Delete];
    }

    pub fn make_folder(&mut self, path: &str) {
        let mut folder = self.file(path);
        self.note_file(Deed::MakeFolder, folder);
        // `mkdir -p` makes the folders on the way too.
        while self.files[folder].birth == Birth::Unknown && !self.files[folder].holds_given {
            let path = self.files[folder].path.clone();
            if *path == *self.cwd
                || root::is_system(&path)
                || paths::within(&self.cwd, &path).is_some()
            {
                return;
            }
            self.files.made(folder, Birth::Folder);
            let Some(parent) = paths::ancestors(&path).next() else { return };
            if paths::within(parent, &self.cwd).is_none() && !paths::is_temporary(parent) {
                return;
            }
            folder = self.files.at(parent);
        }
    }

    /// Notes a file or folder that a program made.
    pub fn produce(&mut self, path: &str, birth: Birth) {
        if let Some(file) = self.destination(path) {
            self.files.made(file, birth);
            self.files[file].listing = None;
        }
    }

    /// Puts back a file, or all the changed files in a folder.
    pub fn revert(&mut self, path: &str) {
        let target = self.file(path);
        let folder = self.files[target].path.clone();
        let (mut below, others): (Vec<_>, _) = std::mem::take(&mut self.files.dirty)
            .into_iter()
            .partition(|&file| paths::within(&self.files[file].path, &folder).is_some());
        self.files.dirty = others;
        if below.is_empty() && !paths::extension(&folder).is_empty() {
            self.files.saw(target);
            below.push(target);
        }
        self.note(Deed::Chore, "git");
        for file in below {
            if file == target || self.files[file].changed.is_some() {
                self.record(Deed::Revert, file, vec![Change::Restore]);
            }
        }
    }

    fn destination(&mut self, path: &str) -> Option<FileId> {
        let is_stream = path.is_empty() || path == "-" || path == "$fifo";
        let is_device = ["/dev/", "/proc/", "/sys/"].iter().any(|top| path.starts_with(top));
        (!is_stream && !is_device).then(|| self.file(path))
    }

    fn record(&mut self, deed: Deed, id: FileId, changes: Vec<Change>) -> &mut Event {
        let restores = matches!(changes[..], [Change::Restore]);
        let file = &mut self.files[id];
        (file.script, file.deleted) = (None, false);
        if restores {
            file.changed = None;
        } else if file.birth == Birth::Given || deed == Deed::Modify {
            let was_clean = file.changed.replace(self.call).is_none();
            if was_clean && file.birth == Birth::Given {
                self.files.dirty.push(id);
            }
        }
        let event = self.note_file(deed, id);
        event.changes = changes;
        event
    }
}
