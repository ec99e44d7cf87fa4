//! The table of every path that a run has named.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Content, paths};
use crate::effect::python::Script;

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
    /// What the agent was asked to do.
    pub task: &'run str,
    /// The text of the latest files that the agent wrote, the newest last.
    pub(super) programs: VecDeque<Arc<str>>,
    /// The first call that ran a program which may have made files.
    pub first_run: Option<usize>,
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
