//! `trajlab label`

use std::io::Write;

use anyhow::{Result, ensure};

use super::input::{InputArgs, Wanted};
use super::output::OutputArgs;
use super::{Status, say};
use crate::analysis::run_rows::{LABEL_COLUMNS, label_cells};
use crate::analysis::{Config, Dataset, Record};
use crate::files::extract::Shard;
use crate::label::failure::NoStage;
use crate::label::{Taxonomy, Unit};
use crate::pipeline::{Keep, Loaded};
use crate::render::table::Format;
use crate::table::{Cell, Column, Layout, Row, Style};
use crate::text::count;

/// Label each turn, action or unresolved run
///
/// A row per unit, with the columns run, source, config, task, turn, action, label, confidence,
/// labeller and reason. Turns and actions count from 1. A unit with no label has an empty one.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trajlab label jobs/ -o labels.csv
  trajlab label jobs/ --taxonomy failure --tasks swe-bench.parquet")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Label only part I of N of the runs, as one of N workers
    #[arg(long, value_name = "I/N", help_heading = "Input")]
    shard: Option<Shard>,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.input.shard = args.shard;
    let wanted = args.input.wanted()?;
    let has_gold =
        !args.input.tasks.is_empty() || !args.input.labels.is_empty() || args.input.has_extract();
    ensure!(
        wanted != Wanted::STAGES || has_gold,
        "failure stages need the gold patches: give --tasks FILE"
    );
    args.input.keep = Keep::Labels;
    let loaded = args.input.load(wanted)?;
    let dataset = &loaded.dataset;
    let stages = || dataset.records().filter_map(|(_, record)| record.stage.as_ref());
    let without = stages().filter(|stage| stage.is_err()).count();
    if wanted.stages && without > 0 {
        say(format!("Of {}, {without} got no stage.", count(stages().count(), "unresolved run")));
    }
    args.output.write(|out| write(&loaded, wanted, args.output.format(), out))?;
    Ok(Status::from(&dataset.ledger))
}

/// Writes the rows of turns or actions, then those of failure stages, as far as each is wanted.
pub(super) fn write(
    Loaded { dataset, shelf, .. }: &Loaded,
    wanted: Wanted,
    format: Format,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    let units = dataset.records().filter(|_| wanted.units).map(|(config, record)| {
        let units = shelf.units(&record.info, &config.taxonomy, &record.units)?.into_iter();
        Ok(units.map(|unit| row(config, record, unit, &config.taxonomy)).collect())
    });
    let stages = stage_rows(dataset).filter(|_| wanted.stages).map(|row| Ok(vec![row]));
    format.write_batches(&layout(), units.chain(stages), out)
}

fn layout() -> Layout {
    let texts = ["run", "source", "config", "task"].map(|key| (key, Style::Text));
    let columns = texts
        .into_iter()
        .chain([("turn", Style::Count), ("action", Style::Count)])
        .chain(LABEL_COLUMNS);
    Layout::new("", columns.map(|(key, style)| Column::new(key, style)))
}

fn row<'a>(
    config: &'a Config,
    record: &'a Record,
    Unit { turn, action, label }: Unit,
    taxonomy: &'a Taxonomy,
) -> Row<'a> {
    let info = &record.info;
    let texts =
        [&info.id, &info.source, &config.name, &info.task].map(|text| Cell::from(text.as_str()));
    texts
        .into_iter()
        .chain([turn.into(), action.into()])
        .chain(label_cells(label.as_ref(), taxonomy).map(Cell::into_owned))
        .collect()
}

/// A row for each unresolved run. One that has no stage says why, in place of a reason.
fn stage_rows(dataset: &Dataset) -> impl Iterator<Item = Row<'_>> {
    let staged = dataset
        .records()
        .filter_map(|(config, record)| Some((config, record, record.stage.as_ref()?)));
    staged.map(|(config, record, stage)| {
        let unit = Unit { turn: None, action: None, label: stage.clone().ok() };
        let mut row = row(config, record, unit, &dataset.stage_taxonomy);
        if let (Err(why), Some(reason)) = (stage, row.last_mut()) {
            *reason = match why {
                NoStage::NoGoldPatch => "the task has no gold patch",
                NoStage::ChangesUnknown => "the run's changes cannot be told",
                NoStage::Unlabelled => "the labeller gave it no stage",
            }
            .into();
        }
        row
    })
}
