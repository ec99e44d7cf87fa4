//! Files with a JSON value to a line: the events of one log, or a log to a line.

use anyhow::Result;

use super::file::{self, Content, TELLING};
use super::formats::{EventFormat, Sink};
use super::json::Document;
use super::open::{Stream, UNMEASURED};
use super::rows::Rows;
use super::{bulk, side};
use crate::text::count;

pub const UNFINISHED: &str = "its last line is not complete, as in a log that is still being written; \
    the lines before it were read";

/// Each line with its line end.
pub fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', bytes).map(|at| at + 1).chain([bytes.len()]);
    ends.map(move |end| &bytes[std::mem::replace(&mut start, end)..end])
        .filter(|line| !line.is_empty())
}

/// `bytes` holds the whole lines that have been read so far. `None` if the first lines show no
/// format.
pub fn read(file: Rows, bytes: &mut Vec<u8>, stream: &mut Stream) -> Result<Option<Content>> {
    let (mut start, mut candidates) = (0, 0);
    while candidates < TELLING && (start as u64) < UNMEASURED {
        if start == bytes.len() && stream.read_line(bytes)? == 0 {
            break;
        }
        let line = split(&bytes[start..]).next().unwrap_or_default();
        // Text that quotes a log is no data set.
        let may_be_rows = side::is_named_as_log(file.path)
            || bytes.trim_ascii_start().starts_with(b"{")
            || bytes.starts_with(b"[{");
        start += line.len();
        // The lines of an indented document are no values of their own.
        let Some(line) = json_in(line) else { continue };
        candidates += 1;
        let told = Document::parse(line)
            .map(|line| (file::is_log(line.root()), file::event_format(line.root())));
        match told {
            Ok((true, _)) if may_be_rows => {
                return file
                    .read_lines(std::mem::take(bytes), stream)
                    .map(|()| Some(Content::Logs));
            }
            Ok((false, Some(format))) => {
                stream.read_rest(bytes)?;
                bulk::check(bytes)?;
                return Ok(Some(read_events(file, format, bytes)));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// The line, if it starts as JSON does. A terminal's capture has control codes before it.
fn json_in(line: &[u8]) -> Option<&[u8]> {
    match line {
        [b'{', ..] | [b'[', b'{', ..] => Some(line),
        _ => memchr::memmem::find(line, b"\r{\"").map(|at| &line[at + 1..]),
    }
}

/// Harnesses mix plain messages in with their events, and those are passed over.
fn read_events(file: Rows, format: &EventFormat, bytes: &[u8]) -> Content {
    let (mut sink, mut events) = (Sink::new(file.path), Vec::new());
    let (mut first_broken, mut others) = (None, 0);
    for (index, line) in split(bytes).enumerate() {
        match json_in(line.trim_ascii_start()).map(Document::parse) {
            None => {}
            Some(Ok(event)) => events.push(event),
            Some(Err(_)) if !line.ends_with(b"\n") => sink.warnings.push(UNFINISHED.into()),
            Some(Err(_)) if first_broken.is_some() => others += 1,
            Some(Err(error)) => {
                first_broken = Some(format!("line {} is left out: {error}", index + 1))
            }
        }
    }
    sink.warnings.extend(first_broken);
    sink.warnings
        .extend((others > 0).then(|| format!("{} left out", count(others, "more broken line"))));
    file::read_events(
        file,
        format,
        &events.iter().map(Document::root).collect::<Vec<_>>(),
        sink,
        bytes,
    )
}
