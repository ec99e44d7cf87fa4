//! `trajlab table`

use std::io::Write;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::Status;
use super::input::{InputArgs, Wanted};
use super::output::OutputArgs;
use super::select::SelectArgs;
use crate::analysis::results::tables::{KINDS, Kind, Labels};

/// One table of the report. With no KIND, list the kinds
///
/// Text, Markdown and LaTeX are laid out as in a paper, with a table for each benchmark or family.
/// The other formats give one tidy table at full precision. A PATH may also be a plain table of
/// outcomes: see `trajlab compare --help`.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("paths", |paths| paths.required(false)))]
pub struct Args {
    #[arg(value_parser = kinds())]
    kind: Option<&'static Kind>,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    output: OutputArgs,
}

const AFTER_HELP: &str = "Columns:
  Of configurations: config, its factors, then each figure X with X_runs, the runs that it rests
  on, and for a rate X_low and X_high, its 95% interval.
  Of comparisons: as in `trajlab compare --help`.

Examples:
  trajlab table results runs/ --factors '{model}/{budget}/{tier}' -o results.tex
  trajlab table failure-stages runs/ --tasks test.parquet --where budget=128k";

fn kinds() -> impl TypedValueParser<Value = &'static Kind> {
    let names = KINDS.iter().map(|kind| PossibleValue::new(kind.name).help(kind.title));
    PossibleValuesParser::new(names)
        .try_map(|name| KINDS.iter().find(|kind| kind.name == name).ok_or("no such kind"))
}

pub fn run(args: Args) -> Result<Status> {
    let Some(kind) = args.kind else {
        let mut out = std::io::stdout().lock();
        KINDS.iter().try_for_each(|kind| writeln!(out, "{:23}{}", kind.name, kind.title))?;
        return Ok(Status::Done);
    };
    ensure!(!args.input.paths.is_empty(), "give a PATH: trajlab table {} PATH...", kind.name);
    let loaded = args.input.load(match kind.labels {
        Labels::None => Wanted::NONE,
        Labels::Units => Wanted::UNITS,
        Labels::Stages => Wanted::STAGES,
    })?;
    let results = args.select.results(&loaded.dataset, &loaded.study)?;
    let tables =
        (kind.make)(&results).with_context(|| format!("there is no {} table", kind.name))?;
    args.output.write(|out| args.output.format().write_set(&tables, out))?;
    Ok(Status::from(&loaded.dataset.ledger))
}
