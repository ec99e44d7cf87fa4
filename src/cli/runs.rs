//! `trajlab runs`

use anyhow::Result;

use super::Status;
use super::input::{InputArgs, Wanted};
use super::output::OutputArgs;
use crate::analysis::{Record, run_rows};
use crate::pipeline::{Keep, Loaded};
use crate::read::REPORT;

/// List the runs, with their verdicts and totals
///
/// A row per run, with the columns run, source, format, config, task, attempt, resolved,
/// stop_reason, turns, tool_calls, input_tokens, output_tokens, peak_tokens and cost. Machine
/// formats add parent (for a subagent) and the per-run measures. What a log does not hold is empty.
/// A trial that left no log is listed too.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trajlab runs jobs/ -o runs.csv")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.input.keep = Keep::Measures;
    let Loaded { dataset, shelf, .. } = &args.input.load(Wanted::NONE)?;
    let mut layout = run_rows::layout();
    if args.output.format().is_for_people() {
        layout.columns.truncate(run_rows::MAIN_COLUMNS);
    }
    let width = layout.columns.len();
    let rows = dataset.configs.iter().flat_map(|config| {
        let listed = config.members().filter(|(info, _)| info.format != REPORT);
        listed.map(move |(info, record)| {
            let whole = |record: &Record| -> Result<Record> {
                let units = shelf.units(info, &config.taxonomy, &record.units)?;
                Ok(Record { units, ..record.clone() })
            };
            let record = record.map(whole).transpose()?;
            Ok(vec![run_rows::row(config, info, record.as_ref()).into_iter().take(width).collect()])
        })
    });
    args.output.write(|out| args.output.format().write_batches(&layout, rows, out))?;
    Ok(Status::from(&dataset.ledger))
}
