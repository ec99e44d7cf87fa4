//! Telling what one file is from its content, and reading it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::formats::{self, DOCUMENTS, EVENTS, EventFormat, FOLDERS, Sink};
use super::json::{Document, Json};
use super::open::Stream;
use super::rows::{self, Rows};
use super::verdicts::{self, Evaluation};
use super::{archive, lines, listed, names, parquet, row_fields, side, terminal_bench};

/// What a file turned out to be.
pub enum Content {
    /// Its logs have been handed over.
    Logs,
    Verdicts(Evaluation),
    /// The agent's patches, by task.
    Predictions,
    /// One part of the log that this folder holds.
    Part(PathBuf),
    /// Something that belongs among logs, named in the plural for the ledger.
    Other(&'static str),
    /// Something that does not.
    Foreign(&'static str),
}

/// The runs that one file, folder or row holds.
pub struct Batch {
    pub sink: Sink,
    pub format: &'static str,
    pub row: Option<rows::Place>,
    /// A hash of the bytes that they were read from.
    pub digest: u64,
}

impl Batch {
    pub fn new(sink: Sink, format: &'static str, bytes: &[u8]) -> Self {
        Self { sink, format, row: None, digest: xxh3_64(bytes) }
    }
}

/// Takes the batches of a file as they are read, from any thread. A bad row is an error here,
/// with its number, and the other rows go on.
pub type Emit<'a> = &'a (dyn Fn(Result<Batch, (usize, anyhow::Error)>) + Sync);

/// How many lines or items may pass before one shows their format.
pub const TELLING: usize = 40;

pub fn read(path: &Path, emit: Emit) -> Result<Content> {
    read_rows(path, &[], emit)
}

/// Of a data set, reads only the rows at these positions, which ascend. With none, reads all.
pub fn read_rows(path: &Path, positions: &[u64], emit: Emit) -> Result<Content> {
    if let Some(folder) = folder_of(path, Json::NULL) {
        return Ok(Content::Part(folder));
    }
    let file = Rows { path, positions, emit };
    let mut stream = Stream::open(path)?;
    let head = stream.peek()?;
    if head.starts_with(b"PAR1") {
        parquet::read(file, stream)
    } else if head.starts_with(b"PK\x03\x04") {
        archive::read(file, stream)
    } else if head.starts_with(listed::TITLE) {
        listed::read(path).map(Content::Verdicts)
    } else if starts_as_json(path, head) {
        read_json(file, stream)
    } else {
        // What an agent printed can come before its events.
        let other = side::of_other_file(path, head);
        let is_output =
            matches!(names::extension(path).as_str(), "" | "txt" | "log" | "out" | "stdout");
        let has_json = ["\n{\"", "\r{\""]
            .iter()
            .any(|start| memchr::memmem::find(head, start.as_bytes()).is_some());
        if !has_json || !(is_output || side::is_named_as_log(path)) {
            return Ok(other);
        }
        Ok(lines::read(file, &mut Vec::new(), &mut stream)?.unwrap_or(other))
    }
}

fn folder_of(path: &Path, content: Json) -> Option<PathBuf> {
    FOLDERS.iter().find_map(|format| (format.folder_of)(path, content))
}

/// Plain text, such as a harness's own log, can start with a bracket too.
fn starts_as_json(path: &Path, head: &[u8]) -> bool {
    match head.trim_ascii_start() {
        [b'[', rest @ ..] if !side::is_named_as_log(path) => {
            rest.trim_ascii_start().starts_with(b"{")
        }
        [b'{' | b'[', ..] => true,
        _ => false,
    }
}

/// Reads one JSON document, or a value to a line.
fn read_json(file: Rows, mut stream: Stream) -> Result<Content> {
    let (path, mut bytes) = (file.path, Vec::new());
    while bytes.trim_ascii().is_empty() && stream.read_line(&mut bytes)? > 0 {}
    let first = bytes.trim_ascii();
    let has_more = !stream.peek()?.trim_ascii().is_empty();
    let named_lines =
        matches!(names::extension(path).as_str(), "jsonl" | "ndjson") && first.len() > 1;
    let is_whole = || matches!(first.last(), Some(b'}' | b']')) && Document::parse(first).is_ok();
    let in_lines = named_lines || (has_more && is_whole());
    if in_lines {
        let first_line = bytes.len();
        if let Some(content) = lines::read(file, &mut bytes, &mut stream)? {
            return Ok(content);
        }
        match Document::parse(&bytes[..first_line]) {
            Ok(line) if listed::judged(line.root()).is_some() => {
                return listed::read_lines(path).map(Content::Verdicts);
            }
            Ok(line) if has_more => return Ok(side::of_json(path, line.root())),
            _ => {}
        }
    }
    stream.read_rest(&mut bytes)?;
    let error = match Document::parse(&bytes) {
        Ok(document) => return read_document(file, document.root(), &bytes),
        Err(error) => error,
    };
    // Its first line may be the only broken one.
    let by_line = if in_lines { None } else { lines::read(file, &mut bytes, &mut stream)? };
    match by_line {
        Some(content) => Ok(content),
        None if side::is_named_as_log(path) || bytes.starts_with(b"{") => Err(error),
        None => Ok(side::of_other_file(path, &bytes)),
    }
}

fn read_document(file: Rows, root: Json, bytes: &[u8]) -> Result<Content> {
    let (path, first_items) = (file.path, || root.items().take(TELLING));
    if let Some(folder) = folder_of(path, root) {
        return Ok(Content::Part(folder));
    }
    let events = first_items()
        .find_map(event_format)
        .filter(|format| format.name != formats::chat::FORMAT.name);
    if let Some(format) = events {
        Ok(read_events(file, format, &root.items().collect::<Vec<_>>(), Sink::new(path), bytes))
    } else if is_log(root) {
        (file.emit)(Ok(read_log(path, root, bytes)?));
        Ok(Content::Logs)
    } else if first_items().any(is_log) {
        file.read_array(root);
        Ok(Content::Logs)
    } else if terminal_bench::repeats_its_trials(path, root) {
        Ok(Content::Other(side::SIDE_FILES))
    } else {
        Ok(verdicts::read(path, root).map_or_else(|| side::of_json(path, root), Content::Verdicts))
    }
}

pub fn event_format(event: Json) -> Option<&'static EventFormat> {
    EVENTS.iter().find(|format| (format.is)(event))
}

pub fn read_events(
    file: Rows,
    format: &EventFormat,
    events: &[Json],
    mut sink: Sink,
    bytes: &[u8],
) -> Content {
    (format.read)(events, &mut sink);
    if sink.logs.is_empty() && sink.warnings.is_empty() {
        return Content::Other("sessions with no messages");
    }
    (file.emit)(Ok(Batch::new(sink, format.name, bytes)));
    Content::Logs
}

pub fn is_log(value: Json) -> bool {
    DOCUMENTS.iter().any(|format| (format.is)(value))
}

/// Reads one JSON value as a log, with what it says of its own task, verdict and patch.
pub fn read_log(path: &Path, value: Json, bytes: &[u8]) -> Result<Batch> {
    let Some(format) = DOCUMENTS.iter().find(|format| (format.is)(value)) else {
        bail!(formats::unsupported(value).unwrap_or("it is in no log format that trajlab reads"));
    };
    let mut sink = Sink::new(path);
    (format.read)(value, &mut sink)?;
    if let Some(log) = sink.logs.first_mut().filter(|log| log.number.is_none()) {
        row_fields::describe(value, &mut log.run);
    }
    Ok(Batch::new(sink, format.name, bytes))
}

/// Reads a folder whose files are the parts of one log.
pub fn read_folder(folder: &Path) -> Result<Option<Batch>> {
    for format in FOLDERS {
        let mut sink = Sink::new(folder);
        (format.read)(folder, &mut sink);
        if !sink.logs.is_empty() {
            let digest = sink.digest;
            return Ok(Some(Batch { sink, format: format.name, row: None, digest }));
        }
        if let Some(warning) = sink.warnings.pop() {
            bail!(warning);
        }
    }
    Ok(None)
}
