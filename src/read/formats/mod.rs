//! The log formats. A new one is a file here, and a line in one of the lists.

mod atif;
pub mod chat;
mod claude_code;
mod clock;
mod codex;
mod conversation;
mod episodes;
mod gemini_cli;
pub mod inspect;
mod messages;
mod mini_swe_agent;
mod opencode;
mod openhands;
mod r2e_gym;
mod sink;
mod swe_agent;
mod text_calls;
mod trae;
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

/// A format in which the lines of a JSONL file, or the items of an array, are the events of one log.
pub struct EventFormat {
    pub name: &'static str,
    /// Asked of each of the first events.
    pub is: fn(Json) -> bool,
    pub read: fn(&[Json], &mut Sink),
}

/// A format in which the files of a folder are the parts of one log.
pub struct FolderFormat {
    pub name: &'static str,
    /// For a file that is such a part, the folder of its log. It is first asked with null for the
    /// content, so that a file whose name is enough is not read twice.
    pub folder_of: fn(&Path, Json) -> Option<PathBuf>,
    /// Adds the folder's log, if it is one of this format.
    pub read: fn(&Path, &mut Sink),
}

/// The first that recognises a value reads it, so the most general comes last.
pub const DOCUMENTS: &[DocumentFormat] = &[
    atif::FORMAT,
    mini_swe_agent::FORMAT,
    swe_agent::FORMAT,
    openhands::OUTPUT,
    inspect::FORMAT,
    trae::FORMAT,
    r2e_gym::FORMAT,
    gemini_cli::SESSION,
    opencode::EXPORT,
    chat::FORMAT,
];

pub const EVENTS: &[EventFormat] = &[
    claude_code::SESSION,
    claude_code::STREAM,
    codex::ROLLOUT,
    codex::EXEC,
    codex::EARLY_EXEC,
    gemini_cli::SESSION_LINES,
    gemini_cli::STREAM,
    opencode::RUN,
    openhands::EVENT_LIST,
    chat::LINES,
];

pub const FOLDERS: &[FolderFormat] =
    &[openhands::SDK_FOLDER, openhands::EVENT_FOLDER, openhands::COMPLETIONS, episodes::FORMAT];

/// Where a trial holds its run in several formats, the lowest rank is read: a harness's own record
/// before its printed stream, and both before a converted copy. Last come the formats that lose
/// more than a conversion does.
pub fn rank(format: &str) -> u8 {
    let later = [
        claude_code::STREAM.name,
        opencode::RUN.name,
        atif::FORMAT.name,
        codex::EXEC.name,
        gemini_cli::STREAM.name,
        openhands::COMPLETIONS.name,
        episodes::FORMAT.name,
        chat::FORMAT.name,
    ];
    later.iter().position(|name| *name == format).map_or(0, |index| index as u8 + 1)
}

/// The formats' names, for a user who was told that nothing was found.
pub fn names() -> Vec<&'static str> {
    let documents = DOCUMENTS.iter().map(|format| format.name);
    let others = EVENTS.iter().map(|format| format.name).chain(FOLDERS.iter().map(|f| f.name));
    let mut names: Vec<_> = documents.chain(others).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// What to tell the user of a document or first line in a known format that is not read.
pub fn unsupported(log: Json) -> Option<&'static str> {
    let version = log.get("meta").or(log).get("schema_version").str().unwrap_or_default();
    let is_trace = log.any(&["resourceSpans", "batches"]).is_array()
        || log.get("data").first().has("spans")
        || (log.has("traceID") && log.has("spans"));
    if version.starts_with("ATIF") {
        Some("ATIF v2 and later are not supported, only ATIF v1")
    } else if is_trace {
        Some("OpenTelemetry traces are not supported")
    } else if log.get("transitions").is_array() || log.get("nodes").first().has("node_id") {
        Some("Moatless trajectories are not supported")
    } else {
        None
    }
}
