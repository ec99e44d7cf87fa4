//! Where a format puts what it has read.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::read::json::{Document, Json};
use crate::read::{names, open};
use crate::run::Run;
use crate::text::count;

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
    /// Other files that are parts or copies of this log, and so no logs of their own.
    pub followed: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// A hash of the other files that were read.
    pub digest: u64,
    /// The real paths of the files that references have led to.
    visited: FxHashSet<PathBuf>,
}

impl Sink {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub fn add(&mut self, log: impl Into<Log>) -> usize {
        self.logs.push(log.into());
        self.logs.len() - 1
    }

    /// Says how many responses were left out for being another session's.
    pub fn replayed(&mut self, responses: usize) {
        if responses > 0 {
            let responses = count(responses, "turn");
            self.warnings
                .push(format!("it replays {responses} of another session, not counted here"));
        }
    }

    /// Reads one of the log's other files. A broken one costs only its own part.
    pub fn bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        let bytes = open::bytes(path).map_err(|error| self.leave_out(path, &error)).ok()?;
        self.digest = xxh3_64_with_seed(&bytes, self.digest);
        Some(bytes)
    }

    /// The same, for a file of JSON.
    pub fn part<T>(&mut self, path: &Path, read: impl FnOnce(Json, &mut Self) -> T) -> Option<T> {
        let bytes = self.bytes(path)?;
        let document =
            Document::parse(&bytes).map_err(|error| self.leave_out(path, &error)).ok()?;
        Some(read(document.root(), self))
    }

    fn leave_out(&mut self, path: &Path, error: &anyhow::Error) {
        let name = path.strip_prefix(&self.path).unwrap_or(names::name(path).as_ref());
        self.warnings.push(format!("{} is left out: {error:#}", name.display()));
    }

    /// Finds a file that the log refers to: only in or below the log's own folder, and none twice.
    pub fn follow(&mut self, reference: &str) -> Option<PathBuf> {
        let folder = self.path.parent()?;
        let bounds = names::parent(&self.path).canonicalize().ok()?;
        let own = self.path.canonicalize().ok()?;
        // In a download cache, each file of a folder is a link into one store.
        let is_near = |real: &PathBuf| real.starts_with(&bounds) || real.parent() == own.parent();
        // Harnesses record the path as it was where they ran, of which only the name still holds.
        let spellings = [reference.trim_start_matches("./"), names::name(Path::new(reference))];
        let found = spellings.into_iter().find_map(|name| {
            let path = open::existing(folder, name)?;
            let real = path.canonicalize().ok().filter(is_near)?;
            Some((path, real))
        });
        let Some((path, real)) = found else {
            self.warnings.push(format!("it refers to {reference}, which is not in its folder"));
            return None;
        };
        if real == own {
            // Files that refer to each other in a ring must not all give way: the first one stays.
            self.followed.retain(|other| *other > self.path);
            return None;
        }
        self.visited.insert(real).then(|| self.followed.push_mut(path).clone())
    }
}
