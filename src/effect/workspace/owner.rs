//! Whose a file is: the task's, or the work of the agent and of the programs that it ran.

use std::sync::Arc;

use memchr::memmem;

use super::files::File;
use super::{Birth, Content, FileId, Files, paths, root};
use crate::effect::Owner;
use crate::effect::words::{among, of_name};

/// How many of the agent's programs are searched for the names of their output, and how far.
const RECENT_PROGRAMS: usize = 4;
const MAX_SEARCHED: usize = 32 << 10;
/// The words with which a task asks for a file, within this many bytes before its name.
const ASKING: &str =
    "create write save saved store output produce generate put written named called";
const ASKING_SPAN: usize = 70;

impl<'run> Files<'run> {
    /// Keeps the text of a program of the agent's, which may name the files that it makes.
    pub fn remember_program(&mut self, text: Arc<str>) {
        if self.programs.len() == RECENT_PROGRAMS {
            self.programs.pop_front();
        }
        self.programs.push_back(text);
    }

    pub fn owner(&self, id: FileId) -> Owner {
        let file = &self[id];
        match (file.birth, file.changed) {
            _ if matches!(file.content, Content::Diff) => Owner::Patch,
            (Birth::Authored, _) => Owner::Authored,
            (Birth::Generated, _) => Owner::Output,
            (Birth::Folder, _) if !file.holds_given && self.last_run >= Some(file.named) => {
                Owner::Appeared
            }
            (_, Some(call)) => Owner::Changed(self.now.saturating_sub(call)),
            (Birth::Unknown | Birth::Given, _) if self.appeared(id) => Owner::Appeared,
            _ => Owner::Given,
        }
    }

    fn folders_of(&self, file: FileId) -> impl Iterator<Item = &File<'run>> {
        paths::ancestors(&self[file].path).filter_map(|folder| Some(&self[self.get(folder)?]))
    }

    pub(super) fn in_own_folder(&self, file: FileId) -> bool {
        let nearest = self.folders_of(file).find(|f| f.birth != Birth::Unknown || f.holds_given);
        nearest.is_some_and(|folder| {
            matches!(folder.birth, Birth::Folder | Birth::Generated) && !folder.holds_given
        })
    }

    /// Whether it looks like a binary, and nobody had named it before a build.
    fn was_built(&self, id: FileId) -> bool {
        let file = &self[id];
        let is_binary = among(paths::extension(&file.path), "so o a bin elf vo jar whl")
            || paths::ancestors(&file.path)
                .next()
                .is_some_and(|folder| folder.ends_with("/bin") && folder.len() > "/usr/bin".len());
        is_binary && self.first_build.is_some_and(|call| call < file.named)
    }

    /// Whether the file is not the system's, and nobody had named it before a build.
    pub fn follows_build(&self, id: FileId) -> bool {
        self.first_build.is_some_and(|call| call < self[id].named)
            && !root::is_system(&self[id].path)
    }

    /// Whether the task asks for the file or the agent's program names it, and it was not looked
    /// at before anything ran, as input would have been.
    fn is_expected(&self, id: FileId) -> bool {
        let name = paths::name(&self[id].path);
        let is_one_file = name.contains('.') && paths::is_definite(name);
        let was_named_early = self.first_run.is_none_or(|call| call > self[id].named);
        if !is_one_file || was_named_early || root::is_system(&self[id].path) {
            return false;
        }
        let searched = |text: &'_ str| text.floor_char_boundary(MAX_SEARCHED);
        let is_asked = memmem::find(&self.task.as_bytes()[..searched(self.task)], name.as_bytes())
            .is_some_and(|at| {
                let before =
                    &self.task[self.task.floor_char_boundary(at.saturating_sub(ASKING_SPAN))..at];
                let sentence = before.rsplit(". ").next().unwrap_or(before);
                of_name(sentence).iter().any(|word| among(word, ASKING))
            });
        let is_code = among(paths::extension(name), "py c h cpp js sh rs");
        let names = |text: &Arc<str>| {
            memmem::find(&text.as_bytes()[..searched(text)], name.as_bytes()).is_some()
        };
        !is_code && (is_asked || self.programs.iter().any(names))
    }

    fn appeared(&self, file: FileId) -> bool {
        let Some(last_run) = self.last_run else { return false };
        let handed = self[file].handed || self.folders_of(file).any(|folder| folder.handed);
        if handed || self.in_own_folder(file) || self.was_built(file) {
            return true;
        }
        let folders = self.folders_of(file).take_while(|folder| folder.birth != Birth::Fetched);
        let mut listings = folders.filter_map(|folder| Some((&folder.path, folder.listing?)));
        let Some((folder, (_, listing))) = listings.next().filter(|(_, seen)| seen.0 < last_run)
        else {
            return self.is_expected(file);
        };
        let below = paths::within(&self[file].path, folder).unwrap_or("");
        let entry = below.split('/').next().unwrap_or("");
        let literal = entry.split(['*', '?', '{']).max_by_key(|piece| piece.len());
        if listing.contains(literal.unwrap_or("")) {
            // A listing of a folder further up says nothing of the file itself.
            return entry != below && self.is_expected(file);
        }
        !entry.starts_with('.') && !entry.contains('$')
    }
}
