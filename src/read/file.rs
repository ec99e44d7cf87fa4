//! Telling what one file is from its content, and reading it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::formats::{DOCUMENTS, EVENTS, FOLDERS, Sink};
use super::json::{Document, Json};
use super::open::Stream;
use super::verdicts::{self, Evaluation};
use super::{names, rows, side};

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

/// Takes the batches of a file as they are read, from any thread. A bad row is an error here,
/// with its number, and the other rows go on.
pub type Emit<'a> = &'a (dyn Fn(Result<Batch, (usize, anyhow::Error)>) + Sync);

/// How many lines of a JSONL file may pass before one shows its format.
const TELLING_LINES: usize = 40;

pub fn read(path: &Path, emit: Emit) -> Result<Content> {
    let mut stream = Stream::open(path)?;
    let head = stream.peek()?;
    let opening =
        head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start().first().copied();
    let is_wide = head.starts_with(b"\xff\xfe") && side::is_named_as_log(path);
    if !matches!(opening, Some(b'{' | b'[')) && !is_wide {
        return Ok(side::of_other_file(path, head));
    }
    let mut bytes = Vec::new();
    stream.read_line(&mut bytes)?;
    let has_more = !stream.peek()?.trim_ascii().is_empty();
    let named_lines = matches!(names::extension(path).as_str(), "jsonl" | "ndjson");
    let whole_line = || {
        matches!(bytes.trim_ascii_end().last(), Some(b'}' | b']'))
            && Document::parse(&bytes).is_ok()
    };
    if (has_more || named_lines) && whole_line() {
        return read_lines(path, bytes, stream, emit);
    }
    stream.read_rest(&mut bytes)?;
    match Document::parse(&bytes) {
        Ok(document) => read_document(path, document.root(), &bytes, emit),
        // Plain text, such as a harness's own log, can start with a bracket too.
        Err(_) if !side::is_named_as_log(path) && !bytes.starts_with(b"{") => {
            Ok(side::of_other_file(path, &bytes))
        }
        Err(error) => Err(error),
    }
}

fn read_document(path: &Path, root: Json, bytes: &[u8], emit: Emit) -> Result<Content> {
    if let Some(folder) = FOLDERS.iter().find_map(|format| (format.folder_of)(root, path)) {
        return Ok(Content::Part(folder));
    }
    if is_log(root) {
        emit(Ok(read_log(path, root, bytes)?));
    } else if root.items().take(TELLING_LINES).any(is_log) {
        rows::read_array(path, root, emit);
    } else if let Some(evaluation) = verdicts::read(path, root) {
        return Ok(Content::Verdicts(evaluation));
    } else {
        return Ok(side::of_json(path, root));
    }
    Ok(Content::Logs)
}

/// Reads a JSONL file whose first line is in `bytes`: the events of one log, or a log per line.
fn read_lines(path: &Path, mut bytes: Vec<u8>, mut stream: Stream, emit: Emit) -> Result<Content> {
    let mut start = 0;
    for _ in 0..TELLING_LINES {
        let told = Document::parse(&bytes[start..]).ok().map(|line| {
            (is_log(line.root()), EVENTS.iter().find(|format| (format.is)(line.root())))
        });
        match told {
            Some((true, _)) => {
                return rows::read_lines(path, bytes, stream, emit).map(|()| Content::Logs);
            }
            Some((_, Some(format))) => {
                stream.read_rest(&mut bytes)?;
                let mut sink = Sink::new(path);
                let events = parse_events(&bytes, &mut sink);
                (format.read)(&events.iter().map(Document::root).collect::<Vec<_>>(), &mut sink)?;
                emit(Ok(Batch { sink, format: format.name, row: None, digest: xxh3_64(&bytes) }));
                return Ok(Content::Logs);
            }
            _ => start = bytes.len(),
        }
        if stream.read_line(&mut bytes)? == 0 {
            break;
        }
    }
    let first = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    Ok(side::of_json(path, Document::parse(first)?.root()))
}

/// Each line that is JSON. Harnesses mix plain messages in, and those are passed over.
fn parse_events<'a>(bytes: &'a [u8], sink: &mut Sink) -> Vec<Document<'a>> {
    let mut events = Vec::new();
    for (index, line) in rows::lines(bytes).enumerate() {
        match Document::parse(line) {
            Ok(event) => events.push(event),
            Err(_) if !line.starts_with(b"{") => {}
            Err(_) if !line.ends_with(b"\n") => sink.warnings.push(rows::UNFINISHED.into()),
            Err(error) => sink.warnings.push(format!("line {} is left out: {error}", index + 1)),
        }
    }
    events
}

pub fn is_log(value: Json) -> bool {
    DOCUMENTS.iter().any(|format| (format.is)(value))
}

/// Reads one JSON value as a log, with what it says of its own task, verdict and patch.
pub fn read_log(path: &Path, value: Json, bytes: &[u8]) -> Result<Batch> {
    let Some(format) = DOCUMENTS.iter().find(|format| (format.is)(value)) else {
        bail!("it is in no log format that trajlab reads");
    };
    let mut sink = Sink::new(path);
    (format.read)(value, &mut sink)?;
    if let Some(log) = sink.logs.first_mut().filter(|log| log.number.is_none()) {
        rows::describe(value, &mut log.run);
    }
    Ok(Batch { sink, format: format.name, row: None, digest: xxh3_64(bytes) })
}

/// Reads a folder whose files are the parts of one log.
pub fn read_folder(folder: &Path) -> Result<Option<Batch>> {
    for format in FOLDERS {
        let mut sink = Sink::new(folder);
        if (format.read)(folder, &mut sink)? {
            let mut parts: Vec<_> =
                folder.read_dir()?.flatten().map(|entry| entry.file_name()).collect();
            parts.sort();
            let digest = xxh3_64(parts.join("/".as_ref()).as_encoded_bytes());
            return Ok(Some(Batch { sink, format: format.name, row: None, digest }));
        }
    }
    Ok(None)
}
