//! Reading the tables that people bring, in whatever form they were saved.
//!
//! The format is told by content. Every value becomes text, which [`cells`] parses as people type
//! it. A caller passes the column names that it knows, its *words*: they show which row is the
//! header, which separator is in use and which worksheet is meant.

mod case;
pub mod cells;
mod delimited;
mod formula;
mod header;
mod json;
mod parquet;
pub mod plain_parquet;
mod workbook;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub use formula::{guard_formula, unguard_formula};
use header::Wanted;
pub use header::same_name;

const MAX_COLUMNS: usize = 2_000;

/// A table of text, without its title and its empty rows.
#[derive(Debug, Default)]
pub struct Sheet {
    file: String,
    /// The worksheet's name, in a workbook that has several.
    tab: Option<String>,
    /// What a row's number counts: lines, rows or records.
    counted: &'static str,
    numbers: Vec<u32>,
    columns: Vec<Column>,
}

/// The values of one column, end to end, so that a million rows are not a million allocations.
#[derive(Debug, Default)]
struct Column {
    name: String,
    text: String,
    ends: Vec<usize>,
    present: Vec<bool>,
}

impl Sheet {
    /// Reads every column.
    pub fn read(path: &Path, words: &[&str]) -> Result<Self> {
        only(Self::read_each(path, words, &|_| true)?)
    }

    /// Reads only the columns that `words` name.
    pub fn read_only(path: &Path, words: &[&str]) -> Result<Self> {
        only(Self::read_each(path, words, &|name| words.iter().any(|word| same_name(word, name)))?)
    }

    /// Reads the columns that `keep` accepts, from the file's one table or from each worksheet
    /// that fits `words` best.
    pub fn read_each(
        path: &Path,
        words: &[&str],
        keep: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Self>> {
        let file = path.display().to_string();
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {file}"))?;
        let mut sheets = parse(&bytes, &Wanted { words, keep }).with_context(|| file.clone())?;
        for sheet in &mut sheets {
            sheet.file.clone_from(&file);
            for word in words {
                let named = sheet.names().filter(|name| same_name(name, word)).count();
                ensure!(named < 2, "{}: {named} columns are named `{word}`", sheet.origin());
            }
        }
        Ok(sheets)
    }

    /// The file, and the worksheet where there is a choice, for messages.
    pub fn origin(&self) -> String {
        match &self.tab {
            Some(tab) => format!("{}, sheet {tab}", self.file),
            None => self.file.clone(),
        }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    pub fn tab(&self) -> Option<&str> {
        self.tab.as_deref()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn name(&self, column: usize) -> &str {
        &self.columns[column].name
    }

    /// The column with the first of these names that the sheet has, in any case or spacing.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|wanted| self.names().position(|name| same_name(name, wanted)))
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.numbers.len()).map(|index| self.row(index))
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { sheet: self, index }
    }

    fn counting(counted: &'static str) -> Self {
        Self { counted, ..Self::default() }
    }

    fn add_column(&mut self, name: &str) -> Result<usize> {
        ensure!(self.columns.len() < MAX_COLUMNS, "it has more than {MAX_COLUMNS} columns");
        self.columns.push(Column { name: name.to_owned(), ..Column::default() });
        Ok(self.columns.len() - 1)
    }

    fn add_row(&mut self, number: usize) {
        self.numbers.push(u32::try_from(number).unwrap_or(u32::MAX));
    }

    /// Gives the newest row its value in a column.
    fn set(&mut self, column: usize, value: &str) {
        self.columns[column].set(self.numbers.len() - 1, value);
    }
}

impl Column {
    /// Rows are set in order. Those passed over have no value, and a second value is ignored.
    fn set(&mut self, row: usize, value: &str) {
        if self.ends.len() > row {
            return;
        }
        self.ends.resize(row, self.text.len());
        self.present.resize(row, false);
        self.text.push_str(value);
        self.ends.push(self.text.len());
        self.present.push(true);
    }

    fn get(&self, row: usize) -> Option<&str> {
        self.present.get(row).filter(|&&present| present)?;
        let start = row.checked_sub(1).map_or(0, |above| self.ends[above]);
        Some(&self.text[start..self.ends[row]])
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Row<'s> {
    sheet: &'s Sheet,
    index: usize,
}

impl<'s> Row<'s> {
    /// The value without the space around it. A missing one is empty.
    pub fn cell(self, column: usize) -> &'s str {
        self.raw(column).map_or("", |text| text.trim_matches(cells::is_space))
    }

    /// The value as it was saved, or `None` for a null or a field that the row lacks.
    pub fn raw(self, column: usize) -> Option<&'s str> {
        self.sheet.columns[column].get(self.index)
    }

    /// Its position among the sheet's rows.
    pub fn index(self) -> usize {
        self.index
    }

    /// Where a person finds it: `labels.csv, line 12`.
    pub fn place(self) -> String {
        format!(
            "{}, {} {}",
            self.sheet.origin(),
            self.sheet.counted,
            self.sheet.numbers[self.index]
        )
    }
}

fn only(mut sheets: Vec<Sheet>) -> Result<Sheet> {
    if let [first, second, ..] = &sheets[..] {
        let other = second.tab().unwrap_or_default();
        bail!("{}: sheet {other} has the same columns; keep one of the two", first.origin());
    }
    sheets.pop().context("the file holds no table")
}

fn parse(bytes: &[u8], wanted: &Wanted) -> Result<Vec<Sheet>> {
    const OLD_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";
    if bytes.starts_with(b"PAR1") {
        return Ok(vec![parquet::read(bytes, wanted)?]);
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(OLD_EXCEL) {
        return workbook::read(bytes, wanted);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!text.trim().is_empty(), "the file is empty");
    ensure!(
        !text.bytes().take(8).any(|byte| byte < b'\t'),
        "it is not CSV, TSV, XLSX, JSON, JSONL or Parquet (UTF-16 text needs a byte-order mark)"
    );
    let read = if json::begins(&text) { json::read } else { delimited::read };
    Ok(vec![read(&text, wanted)?])
}

#[cfg(test)]
mod tests;
