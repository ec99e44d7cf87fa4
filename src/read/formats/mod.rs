//! The log formats. A new one is a file here, and a line in one of the lists.

mod atif;
mod chat;
mod conversation;
mod fences;
mod mini_swe_agent;
mod sink;
mod swe_agent;
mod usage;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use sink::{Log, Parent, Sink};

use super::json::Json;

/// A format in which one JSON value is a log: a whole file, or one row of a data set.
pub struct DocumentFormat {
    pub name: &'static str,
    pub is: fn(Json) -> bool,
    pub read: fn(Json, &mut Sink) -> Result<()>,
}

/// A format in which the lines of a JSONL file are the events of one log.
pub struct EventFormat {
    pub name: &'static str,
    /// Asked of each of the file's first lines.
    pub is: fn(Json) -> bool,
    pub read: fn(&[Json], &mut Sink) -> Result<()>,
}

/// A format in which the JSON files of a folder are the parts of one log.
pub struct FolderFormat {
    pub name: &'static str,
    /// For a file that is such a part, the folder of its log.
    pub folder_of: fn(Json, &Path) -> Option<PathBuf>,
    /// Whether a folder is such a log, and if so reads it.
    pub read: fn(&Path, &mut Sink) -> Result<bool>,
}

/// The first that recognises a value reads it, so the most general comes last.
pub const DOCUMENTS: &[DocumentFormat] =
    &[atif::FORMAT, mini_swe_agent::FORMAT, swe_agent::FORMAT, chat::FORMAT];

pub const EVENTS: &[EventFormat] = &[];

pub const FOLDERS: &[FolderFormat] = &[];

/// Where a trial holds its run in several formats, the lowest rank is read: a harness's own log
/// before a copy that was converted from it.
pub fn rank(format: &str) -> u8 {
    match format {
        "atif" => 1,
        "chat" => 2,
        _ => 0,
    }
}

/// The formats' names, for a user who was told that nothing was found.
pub fn names() -> Vec<&'static str> {
    let documents = DOCUMENTS.iter().map(|format| format.name);
    documents.chain(EVENTS.iter().map(|f| f.name)).chain(FOLDERS.iter().map(|f| f.name)).collect()
}
