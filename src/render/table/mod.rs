//! Writing a table in each output format.

mod csv;
mod json;
mod latex;
mod markdown;
mod terminal;

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use crate::files::parquet;
use crate::table::{Cell, Layout, Row, Table, TableSet};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Tsv,
    Json,
    Jsonl,
    Parquet,
    Markdown,
    Latex,
}

type Rows<'r, 'a> = &'r mut dyn Iterator<Item = Row<'a>>;

impl Format {
    /// The format that a file's extension names.
    pub fn of_file(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" => Self::Table,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::Jsonl,
            "parquet" => Self::Parquet,
            "md" | "markdown" => Self::Markdown,
            "tex" => Self::Latex,
            _ => return None,
        })
    }

    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Table | Self::Markdown | Self::Latex)
    }

    pub fn write(self, table: &Table, out: &mut (dyn Write + Send)) -> Result<()> {
        let mut rows = table.rows.iter().map(|row| row.iter().map(Cell::borrowed).collect());
        self.write_rows(&table.layout, &mut rows, out)
    }

    /// A format for people gets the tables that are laid out for them, and any other the data.
    pub fn write_set(self, set: &TableSet, out: &mut (dyn Write + Send)) -> Result<()> {
        if !self.is_for_people() {
            return self.write(&set.data, out);
        }
        for (index, table) in set.shown.iter().enumerate() {
            if index > 0 {
                out.write_all(if self == Self::Latex { latex::GAP } else { "\n" }.as_bytes())?;
            }
            if self == Self::Latex && set.shown.len() > 1 {
                latex::write_title(&table.layout, out)?;
            }
            self.write(table, out)?;
        }
        Ok(())
    }

    /// Writes rows as they are made, and fails with the first batch that cannot be.
    pub fn write_batches<'a>(
        self,
        layout: &Layout,
        batches: impl Iterator<Item = Result<Vec<Row<'a>>>>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let mut outcome = Ok(());
        let made = batches.map_while(|batch| batch.map_err(|error| outcome = Err(error)).ok());
        self.write_rows(layout, &mut made.flatten(), out)?;
        outcome
    }

    pub fn write_rows(
        self,
        layout: &Layout,
        rows: Rows,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        match self {
            Self::Table => terminal::write(layout, rows, out)?,
            Self::Csv => csv::write(layout, rows, b',', out)?,
            Self::Tsv => csv::write(layout, rows, b'\t', out)?,
            Self::Json => json::write_array(layout, rows, out)?,
            Self::Jsonl => json::write_lines(layout, rows, out)?,
            Self::Parquet => parquet::write(layout, rows, out)?,
            Self::Markdown => markdown::write(layout, rows, out)?,
            Self::Latex => latex::write(layout, rows, out)?,
        }
        Ok(())
    }
}
