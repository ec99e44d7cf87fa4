//! `trajlab show`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Status;
use super::input::{InputArgs, Wanted};
use crate::analysis::{Config, Dataset, Record};
use crate::render::transcript::Transcript;
use crate::text::count;

/// Show one run, turn by turn with its labels
///
/// PATH is a log, or a run's source as `trajlab runs` prints it, such as rows.jsonl#3. In a folder
/// of many, --run picks one.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trajlab show job/sort__a1B2c3/agent/trajectory.json
  trajlab show jobs/ --run r3fa9c0d1e2b4a7 --full | less")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The run's id or task
    #[arg(long, value_name = "ID|TASK")]
    run: Option<String>,

    /// Show all of each thought, call and result
    #[arg(long)]
    full: bool,
}

pub fn run(mut args: Args) -> Result<Status> {
    let source = args.input.paths.iter_mut().find_map(take_row);
    let wanted = if args.input.tasks.is_empty() { Wanted::UNITS } else { Wanted::ALL };
    let name = args.run.or(source);
    // The run is picked before any judge is asked, so that only it is paid for.
    let loaded = args.input.load_some(wanted, |dataset| keep_one(dataset, name.as_deref()))?;
    let dataset = &loaded.dataset;
    for (config, record) in dataset.records() {
        let colour = io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        let run = loaded.texts.run(&record.info)?;
        let stages = &dataset.stage_taxonomy;
        let mut out = BufWriter::new(io::stdout().lock());
        Transcript { run: &run, record, config, stages, full: args.full, colour }
            .write(&mut out)?;
        out.flush()?;
    }
    Ok(Status::from(&dataset.ledger))
}

/// Turns `FILE#n` into `FILE`, and gives the source that it named.
fn take_row(path: &mut PathBuf) -> Option<String> {
    let source = path.to_str().filter(|_| !path.exists())?.to_owned();
    *path = source.rsplit_once('#')?.0.into();
    Some(source)
}

fn keep_one(dataset: &mut Dataset, name: Option<&str>) -> Result<()> {
    let fits = |(_, record): &(&Config, &Record)| match (name, &record.info) {
        (Some(name), info) => {
            info.id == name || info.source == name || (info.task == name && info.parent.is_none())
        }
        (None, info) => info.parent.is_none(),
    };
    let found: Vec<_> = dataset.records().filter(fits).map(|(_, record)| &record.info).collect();
    let id = match found[..] {
        [only] => only.id.clone(),
        [] => bail!("no log is that of {}", name.unwrap_or("this trial")),
        _ => {
            let some: Vec<_> = found
                .iter()
                .take(5)
                .map(|info| format!("\n  {}  {}", info.id, info.source))
                .collect();
            bail!(
                "{} fit; name one log, or give --run one of their ids:{}",
                count(found.len(), "run"),
                some.concat()
            )
        }
    };
    for config in &mut dataset.configs {
        config.runs.retain(|record| record.info.id == id);
        config.subagents.retain(|record| record.info.id == id);
    }
    Ok(())
}
