//! `trajlab agree`

mod disagreements;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use self::disagreements::DisagreementArgs;
use super::account::Told;
use super::output::OutputArgs;
use super::plot::{LookArgs, Target};
use super::{Status, say};
use crate::analysis::agreement::{Agreement, Matrix, Panel, Seat, groups_table};
use crate::files::labels::{Choice, Choices, Joined, read_all};
use crate::label::Taxonomy;
use crate::read::Ledger;
use crate::render::figure::confusion;
use crate::table::Table;
use crate::text::{count, thousands};

/// Measure how far raters agree: a judge with people, or people with each other
///
/// Reads CSV, TSV, XLSX, JSON, JSONL and Parquet: long, wide or one file per annotator, and the
/// exports of Label Studio, Argilla and Prodigy. Files are joined on run, else source, else task,
/// and on turn or action.
///
/// A row per scheme and pair of raters, with the columns a, b, scheme, runs, units, agreement,
/// kappa, kappa_low and kappa_high (the textbook 95% interval), runs_low and runs_high (the
/// interval from resampling whole runs), chance, se, se_null, only_a and only_b (the units that
/// did not match). Formats for people add the other tables.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trajlab agree judge.csv ann.xlsx bob.xlsx
  trajlab agree sample/ --disagreements adjudicate.xlsx --min-kappa 0.8
  trajlab agree judge.csv theirs.csv --label phase --key theirs.csv:task=problem,turn=n")]
pub struct Args {
    /// Label files, or a folder that `trajlab sample` wrote. FILE:COLUMN names the label column
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Exit with status 1 if the κ of any pair is below this, or undefined
    #[arg(long, value_name = "KAPPA", allow_negative_numbers = true)]
    min_kappa: Option<f64>,

    #[command(flatten)]
    columns: ColumnArgs,

    /// Give only this table [default: pairs, or all of them in a format for people]
    #[arg(long, help_heading = "Output")]
    table: Option<Kind>,

    #[command(flatten)]
    output: OutputArgs,

    /// Draw the confusion matrices, as SVG, PNG or PDF by the extension
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    figure: Option<PathBuf>,

    #[command(flatten)]
    look: LookArgs,

    #[command(flatten)]
    disagreements: DisagreementArgs,
}

#[derive(clap::Args)]
#[command(
    next_help_heading = "Where it cannot be told (without FILE:, for each file that has the columns)"
)]
struct ColumnArgs {
    /// The key columns. ROLE=COLUMN says which is the run, source, task, config, turn or action
    #[arg(long, value_name = "[FILE:]COLUMN,...")]
    key: Vec<Choice>,

    /// The column that names the rater
    #[arg(long, value_name = "[FILE:]COLUMN")]
    rater: Vec<Choice>,

    /// The label column, or one for each rater
    #[arg(long, value_name = "[FILE:]COLUMN,...")]
    label: Vec<Choice>,

    /// The name of a file's one rater [default: the file's]
    #[arg(long, value_name = "FILE:NAME")]
    name: Vec<Choice>,

    /// This file counts turns or actions from 0
    #[arg(long, value_name = "FILE")]
    from_zero: Vec<PathBuf>,

    /// The rater that is under test [default: those in a labeller column]
    #[arg(long, value_name = "NAME|FILE")]
    judge: Vec<String>,

    /// swe, swe-literal, terminal, failure or a file of your own [default: told from the labels]
    #[arg(long, value_name = "NAME|FILE")]
    taxonomy: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Agreement and Cohen's κ for each pair of raters
    Pairs,
    /// Pooled agreement and the weighted mean κ
    Pooled,
    /// Fleiss' κ and Krippendorff's α
    Raters,
    /// Precision, recall and F1
    Labels,
    /// The confusion matrices
    Confusion,
}

pub fn run(args: Args) -> Result<Status> {
    let in_range = args.min_kappa.is_none_or(|least| (-1.0..=1.0).contains(&least));
    ensure!(in_range, "--min-kappa must lie between -1 and 1");
    let figure = args.figure.map(|path| Target::new(&path, "confusion", None)).transpose()?;
    args.disagreements.check()?;
    let choices = args.columns.choices()?;
    let mut ledger = Ledger::default();
    let files = read_all(&args.files, &choices, &mut ledger).inspect_err(|_| tell(&ledger))?;
    let joined = Joined::of(&files, &choices, &mut ledger);
    joined.account.iter().for_each(say);
    tell(&ledger);

    let raters = joined.panels.iter().flat_map(|panel| &panel.raters);
    for arbiter in raters.clone().filter(|rater| rater.seat == Seat::Arbiter) {
        say(format!(
            "{} rules on disagreements, and so is left out of the agreement.",
            arbiter.name
        ));
    }
    let agreement = Agreement::of(&joined.panels);
    if agreement.pairs().next().is_none() {
        bail!(nothing_shared(&joined));
    }
    let has_judge = raters.clone().any(|rater| rater.seat == Seat::Judge);
    ensure!(has_judge || choices.judges.is_empty(), "--judge names none of the raters or files");
    joined.panels.iter().for_each(tell_unmatched);
    args.disagreements.write(&joined)?;
    if let Some(target) = figure {
        let draw = |matrix: &Matrix| {
            let about = format!("{} {} {}", matrix.scheme, matrix.raters.0, matrix.raters.1);
            (about, confusion::figure(matrix, args.look.look()))
        };
        target.save(agreement.matrices().iter().map(draw).collect())?;
    }
    write_tables(&agreement, &joined.panels, args.table, &args.output)?;

    let is_low = args.min_kappa.is_some_and(|least| !reaches(&agreement, least));
    Ok(if is_low { Status::Partial } else { Status::from(&ledger) })
}

impl ColumnArgs {
    fn choices(self) -> Result<Choices> {
        let Self { key, rater, label, name, from_zero, judge: judges, taxonomy } = self;
        let taxonomies = taxonomy.iter().map(|name| Taxonomy::load(name)).collect::<Result<_>>()?;
        Ok(Choices { key, rater, label, name, from_zero, judges, taxonomies, with_key: true })
    }
}

fn tell(ledger: &Ledger) {
    Told::so_far(&Ledger::default()).tell_the_rest(ledger, true);
}

fn nothing_shared(joined: &Joined) -> String {
    let mut raters = Vec::new();
    for panel in &joined.panels {
        for rater in &panel.raters {
            let units = count(rater.ratings.len(), panel.unit.noun());
            let example = rater.ratings.first().map(|rating| joined.describe(rating));
            raters.push(format!(
                "\n  {}: {units}, such as {}",
                rater.name,
                example.unwrap_or_default()
            ));
        }
    }
    match raters.len() {
        0 | 1 => format!("agreement needs the labels of two raters{}", raters.concat()),
        _ => format!("no two raters labelled the same unit{}", raters.concat()),
    }
}

fn tell_unmatched(panel: &Panel) {
    for (rater, alone) in panel.raters.iter().zip(panel.unmatched()).filter(|(_, n)| *n > 0) {
        let (alone, all) = (thousands(alone as u64), count(rater.ratings.len(), "unit"));
        say(format!("{} ({}): {alone} of {all} did not match.", rater.name, panel.scheme));
    }
}

fn write_tables(
    agreement: &Agreement,
    panels: &[Panel],
    chosen: Option<Kind>,
    output: &OutputArgs,
) -> Result<()> {
    let format = output.format();
    let for_people = format.is_for_people();
    let tables_of = |kind| match kind {
        Kind::Pairs => vec![agreement.pairs_table(!for_people)],
        Kind::Pooled => vec![agreement.pooled_table()],
        Kind::Raters => vec![groups_table(panels, if chosen.is_some() { 2 } else { 3 })],
        Kind::Labels => vec![agreement.labels_table()],
        Kind::Confusion if for_people => agreement.matrices().iter().map(|m| m.table()).collect(),
        Kind::Confusion => vec![agreement.confusion_table()],
    };
    let tables: Vec<Table> = match chosen {
        None if for_people => {
            let pooled = agreement.pairs().nth(1).map(|_| Kind::Pooled);
            let kinds = [Kind::Pairs].into_iter().chain(pooled);
            let all =
                kinds.chain([Kind::Raters, Kind::Labels, Kind::Confusion]).flat_map(tables_of);
            all.filter(|table| !table.rows.is_empty()).collect()
        }
        _ => tables_of(chosen.unwrap_or(Kind::Pairs)),
    };
    if !for_people {
        agreement.undefined().iter().for_each(say);
    }
    output.write(|out| {
        for (index, table) in tables.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            format.write(table, out)?;
        }
        Ok(())
    })
}

/// Whether every pair's κ is at least this. It names those whose κ is not.
fn reaches(agreement: &Agreement, least: f64) -> bool {
    // A κ of exactly 0.4 may be computed as 0.3999999999999999.
    let is_low = |kappa: Option<f64>| kappa.is_none_or(|kappa| kappa + 1e-12 < least);
    let low = agreement.pairs().filter(|(_, pair)| is_low(pair.kappa()));
    let named = low.inspect(|(scheme, pair)| {
        let kappa = pair.kappa().map_or("undefined".to_owned(), |kappa| format!("{kappa:.4}"));
        let (a, b) = (&pair.a, &pair.b);
        say(format!("κ of {a} and {b} ({scheme}) is {kappa}, and --min-kappa is {least}."));
    });
    named.count() == 0
}
