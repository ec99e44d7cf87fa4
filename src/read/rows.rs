//! Data sets with one run per row.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::file::{Batch, Emit, read_log};
use super::json::{Document, Json};
use super::open::Stream;
use crate::run::{Run, Verdict};

pub const UNFINISHED: &str = "its last line is not complete, as in a log that is still being written; \
    the lines before it were read";

/// Lines are handed to the cores this many bytes at a time, which bounds the memory in use.
const CHUNK: usize = 8 << 20;

#[derive(Debug, Clone, Copy)]
pub struct Place {
    /// From 1: the `#n` of the run's source.
    pub number: usize,
    /// How to reach the row again: its byte offset in a JSONL file, else its index.
    pub position: u64,
}

/// Each line with its line end.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', bytes).map(|at| at + 1).chain([bytes.len()]);
    ends.map(move |end| &bytes[std::mem::replace(&mut start, end)..end])
        .filter(|line| !line.is_empty())
}

fn hand_over(place: Place, batch: Result<Batch>, emit: Emit) {
    emit(
        batch
            .map(|batch| Batch { row: Some(place), ..batch })
            .map_err(|error| (place.number, error)),
    );
}

fn read_line(path: &Path, line: &[u8]) -> Result<Batch> {
    read_log(path, Document::parse(line)?.root(), line.trim_ascii())
}

pub fn read_array(path: &Path, array: Json, emit: Emit) {
    array.items().collect::<Vec<_>>().into_par_iter().enumerate().for_each(|(index, row)| {
        let place = Place { number: index + 1, position: index as u64 };
        hand_over(place, read_log(path, row, &row.to_bytes()), emit);
    });
}

/// Reads a JSONL file whose first lines are already in `chunk`.
pub fn read_lines(path: &Path, mut chunk: Vec<u8>, mut stream: Stream, emit: Emit) -> Result<()> {
    let mut next = Place { number: 1, position: 0 };
    let mut spare = Vec::new();
    while !chunk.is_empty() {
        let mut rows = Vec::new();
        for line in lines(&chunk) {
            rows.push((next, line));
            next = Place { number: next.number + 1, position: next.position + line.len() as u64 };
        }
        rows.retain(|(_, line)| !line.trim_ascii().is_empty());
        let read_ahead = || -> Result<()> {
            spare.clear();
            while spare.len() < CHUNK && stream.read_line(&mut spare)? > 0 {}
            Ok(())
        };
        let read_rows = || {
            rows.par_iter().for_each(|&(place, line)| {
                let batch = read_line(path, line);
                let unfinished = batch.is_err() && !line.ends_with(b"\n");
                hand_over(place, if unfinished { batch.context(UNFINISHED) } else { batch }, emit);
            });
        };
        rayon::join(read_ahead, read_rows)
            .0
            .with_context(|| format!("after line {}", next.number - 1))?;
        std::mem::swap(&mut chunk, &mut spare);
    }
    Ok(())
}

/// Reads again the rows at these positions, which ascend. Each batch's `number` is 0.
pub fn read_at(path: &Path, positions: &[u64], emit: Emit) -> Result<()> {
    let place = |position| Place { number: 0, position };
    let mut stream = Stream::open(path)?;
    let head = stream.peek()?;
    if is_array_of_rows(head) {
        let mut bytes = Vec::new();
        stream.read_rest(&mut bytes)?;
        let document = Document::parse(&bytes)?;
        let rows: Vec<Json> = document.root().items().collect();
        positions.par_iter().for_each(|&position| {
            if let Some(&row) = rows.get(position as usize) {
                hand_over(place(position), read_log(path, row, b""), emit);
            }
        });
        return Ok(());
    }
    let mut at = 0;
    for group in positions.chunks(4 * rayon::current_num_threads()) {
        let mut rows = Vec::new();
        for &position in group {
            let mut line = Vec::new();
            stream.skip(position.checked_sub(at).context("the file has changed")?)?;
            at = position + stream.read_line(&mut line)?;
            rows.push((position, line));
        }
        rows.par_iter()
            .for_each(|(position, line)| hand_over(place(*position), read_line(path, line), emit));
    }
    Ok(())
}

/// Tells a JSON array of rows from JSONL whose rows are bare lists of messages.
fn is_array_of_rows(head: &[u8]) -> bool {
    let head = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    let mut reader = jiter::Jiter::new(head).with_allow_inf_nan();
    let mut first_is_message = || -> Result<bool, jiter::JiterError> {
        reader.next_array()?;
        let mut is_role = reader.next_object()?.map(|key| key == "role");
        while is_role == Some(false) {
            reader.next_skip()?;
            is_role = reader.next_key()?.map(|key| key == "role");
        }
        Ok(is_role.is_some())
    };
    head.starts_with(b"[") && !first_is_message().unwrap_or(false)
}

/// Fills in what a row says beside its log, where the log itself did not.
pub fn describe(row: Json, run: &mut Run) {
    if run.info.task.is_empty() {
        run.info.task =
            row.any(&["instance_id", "task_id", "task_name"]).scalar().unwrap_or_default();
    }
    let outcome = &mut run.info.outcome;
    let reward = row.get("reward").number();
    let resolved = row
        .any(&["resolved", "is_resolved", "target"])
        .flag()
        .or(reward.map(|reward| reward >= 1.0));
    outcome.verdict = outcome.verdict.take().or(resolved.map(|resolved| Verdict {
        resolved,
        reward,
        tests: None,
    }));
    outcome.exit_status = outcome.exit_status.take().or_else(|| row.get("exit_status").scalar());
    if run.patch.is_none() {
        run.patch = row.any(&["model_patch", "generated_patch", "patch"]).str().map(Into::into);
    }
    if let (None, Some(model)) = (&run.info.setup.model, row.any(&["model_name", "model"]).scalar())
    {
        Arc::make_mut(&mut run.info.setup).model = Some(model);
    }
}
