//! The options that say where a table goes, and in which format.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::files::atomic;
use crate::render::table::Format;
use crate::table::{Layout, Row};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    #[arg(value_parser = PathBufValueParser::new().try_map(takes_a_table))]
    pub output: Option<PathBuf>,

    /// [default: by the file's extension, else a table on a terminal and CSV in a pipe]
    #[arg(long, help_heading = "Output")]
    format: Option<Format>,
}

/// CSV under one of these names would be a file that its program cannot open.
fn takes_a_table(path: PathBuf) -> Result<PathBuf, &'static str> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let others = ["xlsx", "xls", "ods", "docx", "pdf", "png", "svg", "html", "gz", "zst", "zip"];
    if others.iter().any(|other| ending == *other) {
        return Err("a table is written as .csv, .tsv, .json, .jsonl, .parquet, .md, .tex or .txt");
    }
    Ok(path)
}

impl OutputArgs {
    pub fn format(&self) -> Format {
        let default = if self.is_terminal() { Format::Table } else { Format::Csv };
        self.format.or_else(|| Format::of_file(self.output.as_ref()?)).unwrap_or(default)
    }

    /// Writes a long table as its rows are made.
    pub fn rows<'a>(&self, layout: &Layout, mut rows: impl Iterator<Item = Row<'a>>) -> Result<()> {
        self.write(|out| self.format().write_rows(layout, &mut rows, out))
    }

    pub fn write(&self, fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
        if let Some(path) = &self.output {
            return atomic::write(path, fill);
        }
        let garbles = self.is_terminal() && self.format() == Format::Parquet;
        ensure!(!garbles, "Parquet is not text: give -o FILE, or use a pipe");
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
        fill(&mut out)?;
        Ok(out.flush()?)
    }

    fn is_terminal(&self) -> bool {
        self.output.is_none() && io::stdout().is_terminal()
    }
}
