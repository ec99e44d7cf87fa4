//! `trajlab extract`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::input::{InputArgs, Wanted};
use super::{Status, say};
use crate::files::extract::{Shard, Writing};
use crate::pipeline::extracting;

/// Write runs, turns and actions as Parquet
///
/// DIR gets runs.parquet, turns.parquet and actions.parquet, which pandas, polars and DuckDB open
/// as they are, and which join on `run`. Give DIR as the PATH of report, table, plot, compare, runs
/// or label, and they need not read or label the logs again.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trajlab extract jobs/ --tasks tasks.parquet -o study
  trajlab extract jobs/ --shard 3/8 -o study
  trajlab report study -o report")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The folder to write
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: PathBuf,

    /// Write only part I of N of the runs, into a folder of its own in DIR
    #[arg(long, value_name = "I/N", help_heading = "Output")]
    shard: Option<Shard>,

    /// Add each thought, call and result, with credentials masked
    #[arg(long, help_heading = "Output")]
    text: bool,
}

pub fn run(mut args: Args) -> Result<Status> {
    ensure!(!args.input.has_extract(), "give the logs, not an extract of them");
    Writing::check(&args.output, args.shard)?;
    args.input.shard = args.shard;
    let loaded = args.input.load(Wanted::ALL)?;
    let names = |files: &[PathBuf]| {
        format!("{:?}", files.iter().map(|file| file.file_name()).collect::<BTreeSet<_>>())
    };
    let must_match = [
        ("versions of trajlab", env!("CARGO_PKG_VERSION").into()),
        ("--tasks", names(&args.input.tasks)),
        ("--patches", names(&args.input.patches)),
        ("--labels", names(&args.input.labels)),
        ("--tools", names(args.input.tools.as_slice())),
        ("judges", format!("{:?}", loaded.dataset.provenance)),
    ];
    let must_match = must_match
        .into_iter()
        .filter(|_| args.shard.is_some())
        .map(|(what, value)| (what.into(), value));
    let writing = Writing::start(&args.output, args.shard, args.text)?;
    let folder = writing.folder().display().to_string();
    extracting::write(&loaded, &args.input.paths, writing, must_match.collect())?;
    say(format!("Wrote {folder}."));
    Ok(Status::from(&loaded.dataset.ledger))
}
