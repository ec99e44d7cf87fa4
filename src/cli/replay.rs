//! `trajlab replay`

use std::cell::LazyCell;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::input::{InputArgs, Wanted};
use super::output::OutputArgs;
use super::plot::{LookArgs, Target};
use super::{Status, say};
use crate::analysis::replay::{History, Policy, Replay, Rules, Window, tables};
use crate::pipeline::Loaded;
use crate::render::figure::{self, Image};

/// Play recorded runs through context policies and windows, with no model call
///
/// It gives where runs would overflow, and what each policy does to their context and cost. It
/// assumes that the agent would have acted the same, and predicts no success rate.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The policies to play
    #[arg(long, value_name = "P,...", value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "T0,T1,T2,T3,T4,half-life,state")]
    policy: Vec<Policy>,

    /// The context windows, in tokens or `unlimited`. A k is 1,024, so 32k is 32,768
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "32k,64k,96k,128k")]
    window: Vec<Window>,

    /// Give a row per run, not per configuration
    #[arg(long)]
    per_run: bool,

    /// Size all messages from their text, even where the log has token counts
    #[arg(long)]
    estimate: bool,

    #[command(flatten)]
    output: OutputArgs,

    /// Also draw the figures into this folder, each with its numbers as CSV
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    figures: Option<PathBuf>,

    /// The figures' format [default: svg]
    #[arg(long, requires = "figures", help_heading = "Output")]
    image: Option<Image>,

    #[command(flatten)]
    look: LookArgs,

    #[command(flatten)]
    rules: Rules,
}

const AFTER_HELP: &str = "Columns:
  Per configuration, as means over its runs: config, policy, window, runs, overflow (a share),
  overflow_turn, overflow_phase, resolved_overflows, peak_tokens, elisions, summaries,
  input_tokens, cost (with prompt caching), cost_uncached, estimated_runs, compacted_runs.
  Per run: run, source, config, task, resolved, policy, window, overflow, overflow_turn,
  overflow_phase, turns, peak_tokens, elisions, elided_results, summaries, input_tokens,
  cached_tokens, summarizer_tokens, output_tokens, cost, cost_uncached, sizes, compacted.

Examples:
  trajlab replay jobs/ --policy T0,T4 --window 32k,64k --figures replay/
  trajlab replay jobs/ --policy T0 --window unlimited --per-run -o runs.csv";

pub fn run(mut args: Args) -> Result<Status> {
    args.policy.sort_unstable();
    args.policy.dedup();
    args.window.sort_unstable();
    args.window.dedup();
    check(&args.rules, &args.window)?;

    let mut loaded = args.input.load(Wanted::UNITS)?;
    let histories = histories(&mut loaded, args.estimate);
    let settings = (args.policy, args.window, args.rules);
    let replay = Replay::new(&loaded.dataset, histories, &loaded.study.prices, settings);
    ensure!(!replay.configs.is_empty(), "no log has a turn to replay");

    let for_people = args.output.format().is_for_people();
    if !for_people {
        say(replay.notes().join("\n"));
    }
    let totals = LazyCell::new(|| replay.totals());
    // The figures come first, since a reader of the table may close the pipe.
    if let Some(folder) = &args.figures {
        for (name, figures) in figure::replay::figures(&replay, &totals, args.look.look()) {
            Target::new(&folder.join(""), name, args.image)?.save(figures)?;
        }
    }
    if args.per_run {
        let (layout, rows) = tables::by_run(&replay, for_people);
        args.output.rows(&layout, rows)?;
    } else {
        let (layout, rows) = tables::by_config(&replay, &totals, for_people);
        args.output.rows(&layout, rows)?;
    }
    Ok(Status::from(&loaded.dataset.ledger))
}

fn check(rules: &Rules, windows: &[Window]) -> Result<()> {
    let Rules { soft, hard, reserve, .. } = rules;
    ensure!(soft <= hard, "--soft ({soft}) must not be above --hard ({hard})");
    for (window, reserve) in windows.iter().filter_map(|window| window.tokens().zip(*reserve)) {
        ensure!(reserve < window, "--reserve {reserve} leaves nothing of a window of {window}");
    }
    Ok(())
}

/// Reads each run again. One that can no longer be read is named, and has none.
fn histories(loaded: &mut Loaded, estimate: bool) -> Vec<Option<History>> {
    let dataset = &mut loaded.dataset;
    let runs = dataset.configs.iter().flat_map(|config| &config.runs);
    let infos: Vec<_> = runs.map(|run| &*run.info).collect();
    let size = if estimate { History::estimated } else { History::of };
    let histories = loaded.texts.map(&infos, |_, run| size(&run));
    for (info, history) in infos.iter().zip(&histories) {
        if let Err(error) = history {
            say(format!("error: {}: {}", info.source, error.root_cause()));
            dataset.ledger.fail(&info.source, error.root_cause());
        }
    }
    histories.into_iter().map(Result::ok).collect()
}
