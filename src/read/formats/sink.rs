//! Where a format puts what it has read.

use std::path::{Path, PathBuf};

use crate::read::{names, open};
use crate::run::Run;

/// A run as its format gives it, before it has a place in a study.
#[derive(Debug, Default)]
pub struct Log {
    pub run: Run,
    /// The file that holds it, where that is not the one that was asked for.
    pub file: Option<PathBuf>,
    /// Its `#n`, for a format that holds several runs in one file.
    pub number: Option<usize>,
    /// The harness's own id for it, by which subagents in other files name their parent.
    pub session: Option<String>,
    pub parent: Option<Parent>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Parent {
    /// What [`Sink::add`] gave for it.
    Index(usize),
    Session(String),
}

impl From<Run> for Log {
    fn from(run: Run) -> Self {
        Self { run, ..Self::default() }
    }
}

#[derive(Debug, Default)]
pub struct Sink {
    /// The file or folder being read.
    pub path: PathBuf,
    pub logs: Vec<Log>,
    /// Other files that were read as part of this one, and so are no logs of their own.
    pub followed: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Sink {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub fn add(&mut self, log: impl Into<Log>) -> usize {
        self.logs.push(log.into());
        self.logs.len() - 1
    }

    /// Reads a file that the log refers to. Only one in or below the log's own folder is opened,
    /// and none twice.
    pub fn follow(&mut self, reference: &str) -> Option<(PathBuf, Vec<u8>)> {
        let folder = self.path.parent()?;
        let bounds = names::parent(&self.path).canonicalize().ok()?;
        let own = self.path.canonicalize().ok()?;
        // Harnesses record the path as it was where they ran, of which only the name still holds.
        let named = [reference, names::name(Path::new(reference))].map(|name| folder.join(name));
        let packed = [".gz", ".zst"].map(|ending| folder.join(format!("{reference}{ending}")));
        let path = named.into_iter().chain(packed).find(|path| {
            path.canonicalize()
                .is_ok_and(|real| real.starts_with(&bounds) && real.is_file() && real != own)
        });
        let Some(path) = path else {
            self.warnings.push(format!("it refers to {reference}, which is not in its folder"));
            return None;
        };
        if self.followed.contains(&path) {
            return None;
        }
        self.followed.push(path.clone());
        let read = open::bytes(&path)
            .map_err(|error| self.warnings.push(format!("{reference}: {error:#}")));
        Some((path, read.ok()?))
    }
}
