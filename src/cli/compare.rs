//! `trajlab compare`

use anyhow::Result;

use super::input::{InputArgs, Wanted};
use super::output::OutputArgs;
use super::select::SelectArgs;
use super::{Status, say};
use crate::analysis::results::{Results, tables};
use crate::render::table::Format;
use crate::text::{count, printable};

/// Test which configurations differ in success, pairing runs by task, and say why
///
/// With one attempt a task, the test is the exact McNemar test. With several, the task stays the
/// unit: its share of successes is tested by sign flips. q-values are Benjamini–Hochberg's within
/// each family, which is one contrast on one benchmark. F2PF gets an exact sign test.
///
/// A PATH may also be a plain table of outcomes (CSV, TSV, XLSX, JSON or Parquet), with the columns
/// config, task and resolved, and optionally f2pf, cost, stop_reason and factors.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    select: SelectArgs,

    /// Give the tasks that flipped, a row each
    #[arg(long)]
    flips: bool,

    /// Give the paired differences in cost, turns, phases and runs with no edit, a row each
    #[arg(long, conflicts_with = "flips")]
    differences: bool,

    #[command(flatten)]
    output: OutputArgs,
}

const AFTER_HELP: &str = "Columns:
  config, baseline                  the two sides
  pairs                             tasks with a verdict on both
  only_config, only_baseline        tasks on which that side did better
  difference, p, q                  in success, as a fraction; its test
  difference_low, difference_high   its 95% interval
  config_success, baseline_success  over the paired tasks
  f2pf_*, config_f2pf, ...          the same for the share of fail-to-pass tests that pass
  test                              mcnemar or sign_flip
  unpaired_config, unpaired_baseline, revised
                                    tasks with no partner, or run in different revisions
  differs_in, family, benchmark
  With --flips: task, change, config_success, baseline_success
  With --differences: measure, pairs, higher, lower, difference, p, q, difference_low,
  difference_high, config_mean, baseline_mean, change

Examples:
  trajlab compare runs/ --baseline no-plan
  trajlab compare runs/ --factors '{model}/{budget}/{tier}' --baseline tier=T0
  trajlab compare outcomes.csv --baseline control";

pub fn run(args: Args) -> Result<Status> {
    let format = args.output.format();
    let explains = format.is_for_people() && !args.flips && !args.differences;
    let loaded =
        args.input.load(if explains || args.differences { Wanted::UNITS } else { Wanted::NONE })?;
    let results = args.select.results(&loaded.dataset, &loaded.study)?;
    let mut set = match (args.flips, args.differences) {
        (true, _) => tables::flips(&results)?,
        (_, true) => tables::differences(&results)?,
        _ => tables::comparisons(&results)?,
    };
    if explains {
        let why = [tables::differences(&results), tables::length(&results)];
        set.shown.extend(why.into_iter().flatten().flat_map(|set| set.shown));
    } else {
        say_what_is_left_out(&results);
    }
    args.output.write(|out| {
        if explains && format == Format::Table {
            results
                .findings()
                .iter()
                .try_for_each(|text| writeln!(out, "{}\n", printable(text)))?;
        }
        format.write_set(&set, out)
    })?;
    Ok(Status::from(&loaded.dataset.ledger))
}

/// Tables for people say this in their notes.
fn say_what_is_left_out(results: &Results) {
    results.comparison_notes().iter().for_each(say);
    let (mut unpaired, mut revised) = (0, 0);
    for verdicts in results.comparisons().iter().map(|each| each.verdicts()) {
        unpaired += verdicts.unpaired.0 + verdicts.unpaired.1;
        revised += verdicts.revised;
    }
    if unpaired > 0 {
        say(format!("Left out over all comparisons: {} with no partner.", count(unpaired, "task")));
    }
    if revised > 0 && !results.selection.pair_revisions {
        let tasks = count(revised, "task");
        say(format!(
            "Left out over all comparisons: {tasks} in different revisions; see --pair-revisions."
        ));
    }
}
