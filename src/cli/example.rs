//! `trajlab example`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};

use super::{Status, say};

static STUDY: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/example");

/// Write the example study, to try the other commands on
///
/// Scripted agents made its runs in toy repositories: SWE-style and terminal tasks, with verdicts
/// and gold patches, and a small factorial design.
#[derive(clap::Args)]
#[command(after_help = "Example:
  trajlab example example
  trajlab report example/swe example/terminal --tasks example/tasks.jsonl -o report")]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR", default_value = "example")]
    folder: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let name = args.folder.display();
    let is_in_use = args.folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!is_in_use, "{name} is not empty: name a new folder");
    let written = std::fs::create_dir_all(&args.folder).and_then(|()| STUDY.extract(&args.folder));
    written.with_context(|| format!("cannot write {name}"))?;
    say(format!(
        "Wrote {name}. Next:\n  trajlab report {name}/swe {name}/terminal \
         --tasks {name}/tasks.jsonl -o report"
    ));
    Ok(Status::Done)
}
