//! Conversations that are kept as a folder `events`, with a file for each.

use std::path::{Path, PathBuf};

use super::{History, NAME, is_event};
use crate::read::formats::{FolderFormat, Log, Sink};
use crate::read::json::Json;
use crate::read::{names, open};

pub const SDK_FOLDER: FolderFormat =
    FolderFormat { name: "openhands-sdk", folder_of: sdk_folder_of, read: read_sdk };

pub const EVENT_FOLDER: FolderFormat = FolderFormat { name: NAME, folder_of, read };

const STATE: &str = "base_state.json";

/// From `event-00012-UUID.json`.
fn sdk_number(path: &Path) -> Option<u64> {
    names::stem(path).strip_prefix("event-")?.split('-').next()?.parse().ok()
}

/// From `12.json`.
fn number(path: &Path) -> Option<u64> {
    names::stem(path).parse().ok()
}

/// The folder above `path`'s own, if that has one of these names.
fn above(path: &Path, folders: &[&str]) -> Option<PathBuf> {
    let folder = names::parent(path);
    folders.contains(&names::name(&names::absolute(&folder))).then(|| names::parent(&folder))
}

fn sdk_folder_of(path: &Path, _: Json) -> Option<PathBuf> {
    if names::without_compression(names::name(path)) == STATE {
        return Some(names::parent(path));
    }
    sdk_number(path).and_then(|_| above(path, &["events"]))
}

/// The cache holds the same events again, in pages.
fn folder_of(path: &Path, content: Json) -> Option<PathBuf> {
    is_event(content.first().or(content)).then(|| above(path, &["events", "event_cache"]))?
}

fn read_events(files: &[PathBuf], sink: &mut Sink) -> History {
    let mut history = History::new();
    for file in files {
        sink.part(file, |event, _| history.add(event));
    }
    history
}

fn read(folder: &Path, sink: &mut Sink) {
    let files = open::entries_by(&folder.join("events"), number);
    if !files.is_empty() {
        let run = read_events(&files, sink).finish(&[]);
        sink.add(run);
    }
}

fn read_sdk(folder: &Path, sink: &mut Sink) {
    let (files, state) =
        (open::entries_by(&folder.join("events"), sdk_number), open::existing(folder, STATE));
    if files.is_empty() && state.is_none() {
        return;
    }
    let mut history = Some(read_events(&files, sink));
    let log = state
        .and_then(|path| sink.part(&path, |state, _| Some(with_state(history.take()?, state)))?);
    if let Some(log) = log.or(history.map(|history| with_state(history, Json::NULL))) {
        sink.add(log);
    }
}

fn with_state(mut history: History, state: Json) -> Log {
    history.configure(state.at(&["agent", "llm"]), state.get("max_iterations"));
    history.conversation.cwd(state.at(&["workspace", "working_dir"]));
    let mut services: Vec<_> =
        state.get("stats").any(&["usage_to_metrics", "service_to_metrics"]).fields().collect();
    services.sort_by_key(|(name, _)| name.contains("condenser"));
    let mut run =
        history.finish(&services.into_iter().map(|(_, metrics)| metrics).collect::<Vec<_>>());
    let outcome = &mut run.info.outcome;
    outcome.exit_status =
        outcome.exit_status.take().or(state.any(&["execution_status", "agent_status"]).scalar());
    Log { run, session: state.get("id").scalar(), ..Log::default() }
}
