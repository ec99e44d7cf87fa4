//! CSV, TSV and their kin.

use anyhow::{Context, Result, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::Sheet;
use super::header::{Body, SEARCHED_ROWS, Wanted};

/// The last wins a tie, as in a file of one column.
const SEPARATORS: [u8; 4] = *b"|;\t,";

pub fn read(text: &str, wanted: &Wanted) -> Result<Sheet> {
    let candidates = SEPARATORS.into_iter().filter_map(|separator| {
        let records = reader(text, separator).into_records().take(SEARCHED_ROWS).flatten();
        let mut top: Vec<Vec<String>> =
            records.map(|record| record.iter().map(str::to_owned).collect()).collect();
        let (fit, index) = wanted.header(&top)?;
        Some((fit, separator, index, top.swap_remove(index)))
    });
    let (_, separator, index, header) =
        candidates.max_by_key(|(fit, ..)| *fit).context("the file has no header row")?;

    let mut body = Body::below(&header, Sheet::counting("line"), wanted)?;
    let mut reader = reader(text, separator);
    let mut record = StringRecord::new();
    let mut lines = Lines::default();
    let mut last = (0, 0);
    for row in 0.. {
        let from = reader.position().byte() as usize;
        if !reader.read_record(&mut record)? {
            break;
        }
        let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        last = (start, lines.at(text, start));
        if row > index {
            body.push(last.1, record.iter())?;
        }
    }
    let (start, line) = last;
    ensure!(!ends_in_quotes(&text[start..], separator), "line {line}: a quote is never closed");
    Ok(body.sheet)
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The parser lets an open quote swallow the rest of the file. If one did, it swallows a further
/// line too.
fn ends_in_quotes(last_record: &str, separator: u8) -> bool {
    reader(&format!("{last_record}\nend"), separator).into_records().count() == 1
}

/// Counts lines while moving forward through a text. The parser's own count misses blank ones.
#[derive(Default)]
pub struct Lines {
    offset: usize,
    breaks: usize,
}

impl Lines {
    /// The line, from 1, of a byte at or after the one last asked for.
    pub fn at(&mut self, text: &str, offset: usize) -> usize {
        let passed = &text.as_bytes()[self.offset..offset];
        self.breaks += match memchr::memchr_iter(b'\n', passed).count() {
            0 => usize::from(passed.ends_with(b"\r")),
            feeds => feeds,
        };
        self.offset = offset;
        self.breaks + 1
    }
}
