//! Data sets with one run per row.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::file::{Batch, Emit, read_log};
use super::formats::Sink;
use super::json::{Document, Json};
use super::lines::{self, UNFINISHED};
use super::open::Stream;
use super::row_fields;

/// Lines are handed to the cores this many bytes or rows at a time, which bounds the memory in use.
const CHUNK: usize = 8 << 20;
const CHUNK_ROWS: usize = 4096;

/// A file with this many lines on end that hold no log has stopped being a data set.
const BARREN: usize = 2 * CHUNK_ROWS;

#[derive(Debug, Clone, Copy)]
pub struct Place {
    /// From 1: the `#n` of the run's source.
    pub number: usize,
    /// How to reach the row again: its byte offset in a JSONL file, else its index.
    pub position: u64,
}

impl Place {
    pub fn of_index(index: usize) -> Self {
        Self { number: index + 1, position: index as u64 }
    }
}

/// A file to read, and where its runs go.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub path: &'a Path,
    /// The rows that are wanted, in ascending order. With none, all are.
    pub positions: &'a [u64],
    pub emit: Emit<'a>,
}

impl Rows<'_> {
    pub fn wants(&self, index: usize) -> bool {
        self.positions.is_empty() || self.positions.binary_search(&(index as u64)).is_ok()
    }

    pub fn hand_over(&self, place: Place, batch: Result<Batch>) {
        let placed = batch.map(|batch| Batch { row: Some(place), ..batch });
        (self.emit)(placed.map_err(|error| (place.number, error)));
    }

    pub fn read_row(&self, index: usize, row: Json) {
        self.hand_over(Place::of_index(index), self.batch(row, &row.to_bytes()));
    }

    fn batch(&self, row: Json, bytes: &[u8]) -> Result<Batch> {
        let mut batch = read_log(self.path, row, bytes)?;
        if let Some(log) = batch.sink.logs.first_mut() {
            row_fields::name_by_id(row, &mut log.run);
        }
        Ok(batch)
    }

    pub fn read_array(&self, array: Json) {
        let rows: Vec<_> =
            array.items().enumerate().filter(|(index, _)| self.wants(*index)).collect();
        rows.into_par_iter().for_each(|(index, row)| self.read_row(index, row));
    }

    /// Says whether the line held a log.
    fn read_line(&self, place: Place, line: &[u8]) -> bool {
        let batch = match Document::parse(line) {
            Err(_) if !line.ends_with(b"\n") => {
                let mut sink = Sink::new(self.path);
                sink.warnings.push(UNFINISHED.into());
                Ok(Batch::new(sink, "", b""))
            }
            parsed => parsed.and_then(|row| self.batch(row.root(), line.trim_ascii())),
        };
        let is_log = batch.is_ok();
        self.hand_over(place, batch);
        is_log
    }

    /// Reads a JSONL file whose first lines are already in `chunk`.
    pub fn read_lines(&self, mut chunk: Vec<u8>, stream: &mut Stream) -> Result<()> {
        if !self.positions.is_empty() {
            return self.read_lines_again();
        }
        let mut next = Place { number: 1, position: stream.position() - chunk.len() as u64 };
        let (mut spare, mut ahead, last_log) = (Vec::new(), Ok(()), AtomicUsize::new(0));
        while !chunk.is_empty() {
            let mut rows = Vec::new();
            for line in lines::split(&chunk) {
                rows.extend((!line.trim_ascii().is_empty()).then_some((next, line)));
                next =
                    Place { number: next.number + 1, position: next.position + line.len() as u64 };
            }
            spare.clear();
            let read_rows = || {
                let logs = rows.par_iter().filter(|(place, line)| self.read_line(*place, line));
                last_log.fetch_max(
                    logs.map(|(place, _)| place.number).max().unwrap_or(0),
                    Ordering::Relaxed,
                );
            };
            // After a fault in the file, the lines before it are still read.
            ahead =
                rayon::join(|| ahead.and_then(|()| read_chunk(stream, &mut spare)), read_rows).0;
            let last = last_log.load(Ordering::Relaxed);
            ensure!(
                next.number - last <= BARREN,
                "the {BARREN} lines after line {last} hold no log, so the rest is not read"
            );
            std::mem::swap(&mut chunk, &mut spare);
        }
        ahead.with_context(|| format!("after line {}", next.number - 1))
    }

    /// Each batch's `number` is 0.
    fn read_lines_again(&self) -> Result<()> {
        let mut stream = Stream::open(self.path)?;
        for group in self.positions.chunks(4 * rayon::current_num_threads()) {
            let mut rows = Vec::new();
            for &position in group {
                let (_, line) = rows.push_mut((Place { number: 0, position }, Vec::new()));
                stream.skip_to(position)?;
                stream.read_line(line)?;
            }
            rows.par_iter().for_each(|(place, line)| _ = self.read_line(*place, line));
        }
        Ok(())
    }
}

/// Leaves only whole lines in `chunk`, also where it fails.
fn read_chunk(stream: &mut Stream, chunk: &mut Vec<u8>) -> Result<()> {
    for _ in 0..CHUNK_ROWS {
        let whole = chunk.len();
        if whole >= CHUNK || stream.read_line(chunk).inspect_err(|_| chunk.truncate(whole))? == 0 {
            break;
        }
    }
    Ok(())
}
