//! `trajlab runs`

use anyhow::Result;

use super::Status;
use super::input::{InputArgs, Wanted};
use super::output::OutputArgs;
use crate::analysis::{Config, Record};
use crate::read::REPORT;
use crate::row;
use crate::run::RunInfo;
use crate::table::{Column, Layout, Row, Style};

/// List the runs, with their verdicts and totals
///
/// A row per run, with the columns run, source, format, config, task, attempt, resolved,
/// stop_reason, turns, tool_calls, input_tokens, output_tokens, peak_tokens, cost, and parent (for
/// a subagent). What a log does not hold is empty. A trial that left no log is listed too.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trajlab runs jobs/ -o runs.csv")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let dataset = args.input.load(Wanted::NONE)?.dataset;
    let rows = dataset.configs.iter().flat_map(|config| {
        let logged = config.records().map(move |record| row(config, &record.info, Some(record)));
        let trials = config.unlogged.iter().filter(|info| info.format != REPORT);
        logged.chain(trials.map(move |info| row(config, info, None)))
    });
    args.output.rows(&layout(), rows)?;
    Ok(Status::from(&dataset.ledger))
}

fn layout() -> Layout {
    let text = |key| Column::new(key, Style::Text);
    let number = |key| Column::new(key, Style::Count);
    let columns = [
        text("run"),
        text("source"),
        text("format"),
        text("config"),
        text("task"),
        number("attempt"),
        Column::new("resolved", Style::Bool),
        text("stop_reason"),
        number("turns"),
        number("tool_calls"),
        number("input_tokens"),
        number("output_tokens"),
        number("peak_tokens"),
        Column::new("cost", Style::Dollars),
        text("parent"),
    ];
    Layout::new("", columns)
}

fn row<'a>(config: &'a Config, info: &'a RunInfo, record: Option<&Record>) -> Row<'a> {
    let measures = record.map(|record| &record.measures);
    row![
        info.id.as_str(),
        info.source.as_str(),
        info.format.as_str(),
        config.name.as_str(),
        info.task.as_str(),
        info.attempt,
        info.outcome.resolved(),
        info.outcome.stop.key(),
        measures.map(|measures| measures.turns),
        measures.map(|measures| measures.tool_calls),
        info.usage.input,
        info.usage.output,
        measures.and_then(|measures| measures.peak_tokens),
        info.usage.cost,
        info.parent.as_deref(),
    ]
}
