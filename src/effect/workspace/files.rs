//! The table of every path that a run has named.

use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Content, paths};
use crate::effect::Owner;
use crate::effect::python::Script;
use crate::effect::words::among;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(usize);

/// How a file or folder came to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Birth {
    /// It has been named, but nothing shows that it exists.
    #[default]
    Unknown,
    Given,
    Authored,
    Generated,
    /// A copy or an excerpt of another file.
    Copied,
    /// Downloaded, cloned or unpacked.
    Fetched,
    Folder,
}

#[derive(Default)]
pub struct File<'run> {
    /// Absolute.
    pub path: Arc<str>,
    pub birth: Birth,
    /// The call that first named it.
    pub named: usize,
    pub content: Content,
    /// `content` as a Python script, once it has been needed.
    pub script: Option<Rc<Script>>,
    /// The call that last changed it.
    pub changed: Option<usize>,
    /// Whether the agent ran it as a program.
    pub ran: bool,
    pub deleted: bool,
    /// Whether it was first heard of as an argument to the agent's own program.
    pub handed: bool,
    /// For a folder: how often the agent entered or listed it.
    pub visits: u32,
    /// For a folder: whether a given file is known to lie somewhere below it.
    pub holds_given: bool,
    /// For a folder: the call that first listed it in full, and what that printed.
    pub listing: Option<(usize, &'run str)>,
}

#[derive(Default)]
pub struct Files<'run> {
    files: Vec<File<'run>>,
    by_path: FxHashMap<Arc<str>, FileId>,
    /// The latest file of each name that the agent made.
    made: FxHashMap<Box<str>, FileId>,
    /// The given files that stand changed.
    pub dirty: Vec<FileId>,
    /// The call being followed.
    pub now: usize,
    /// The first call that ran a build.
    pub first_build: Option<usize>,
    /// The latest call that ran a program which may have made files.
    pub last_run: Option<usize>,
}

impl<'run> Files<'run> {
    pub fn at(&mut self, path: &str) -> FileId {
        self.get(path).unwrap_or_else(|| {
            let (id, path) = (FileId(self.files.len()), Arc::<str>::from(path));
            self.by_path.insert(path.clone(), id);
            self.files.push(File { path, named: self.now, ..File::default() });
            id
        })
    }

    pub fn get(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &File<'run>)> {
        self.files.iter().enumerate().map(|(index, file)| (FileId(index), file))
    }

    /// The agent's file called `name`, if nothing is known of `file`.
    pub fn namesake(&self, file: FileId, name: &str) -> Option<FileId> {
        self.made.get(name).copied().filter(|_| self[file].birth == Birth::Unknown)
    }

    /// Notes that the agent made the file, unless it was there before.
    pub fn made(&mut self, file: FileId, birth: Birth) {
        let before = self[file].birth;
        if before != Birth::Given && (before != Birth::Authored || birth == Birth::Fetched) {
            self[file].birth = birth;
            if birth != Birth::Folder {
                self.made.insert(paths::name(&self[file].path).into(), file);
            }
        }
    }

    /// Notes that the file exists. One that the agent is not known to have made was given.
    pub fn saw(&mut self, file: FileId) {
        if self[file].birth != Birth::Unknown || self.in_own_folder(file) {
            return;
        }
        self[file].birth = Birth::Given;
        let path = self[file].path.clone();
        for folder in paths::ancestors(&path) {
            let folder = self.at(folder);
            if std::mem::replace(&mut self[folder].holds_given, true) {
                break;
            }
        }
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

    fn in_own_folder(&self, file: FileId) -> bool {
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

    fn appeared(&self, file: FileId) -> bool {
        let Some(last_run) = self.last_run else { return false };
        let handed = self[file].handed || self.folders_of(file).any(|folder| folder.handed);
        if handed || self.in_own_folder(file) || self.was_built(file) {
            return true;
        }
        let folders = self.folders_of(file).take_while(|folder| folder.birth != Birth::Fetched);
        let mut listings = folders.filter_map(|folder| Some((&folder.path, folder.listing?)));
        listings.next().is_some_and(|(folder, (call, listing))| {
            let below = paths::within(&self[file].path, folder).unwrap_or("");
            let entry = below.split('/').next().unwrap_or("");
            let literal = entry.split(['*', '?', '{']).max_by_key(|piece| piece.len());
            call < last_run
                && !entry.starts_with('.')
                && !entry.contains('$')
                && !listing.contains(literal.unwrap_or(""))
        })
    }
}

impl<'run> Index<FileId> for Files<'run> {
    type Output = File<'run>;

    fn index(&self, id: FileId) -> &File<'run> {
        &self.files[id.0]
    }
}

impl IndexMut<FileId> for Files<'_> {
    fn index_mut(&mut self, id: FileId) -> &mut Self::Output {
        &mut self.files[id.0]
    }
}
