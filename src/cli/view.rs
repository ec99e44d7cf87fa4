//! `trajlab view`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::input::{InputArgs, Wanted};
use super::select::SelectArgs;
use super::{Status, say};
use crate::view::{Annotation, App, Assignment, Browser, Server};

/// Browse the runs, or annotate a sample, in a browser
///
/// Prints an address on this machine to open, and serves it until Ctrl-C. The address holds a
/// secret, without which nothing is served. With --annotate, the labels go to a CSV file with the
/// columns run, turn, action, annotator, label and note, which `trajlab agree` reads.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trajlab view jobs/ --tasks tasks.parquet
  trajlab view jobs/ --annotate sample/ana.xlsx --annotator ana
  trajlab view jobs/ --adjudicate disagreements.csv --annotator lee")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    select: SelectArgs,

    /// Label the units of this sheet of `trajlab sample`, blind
    #[arg(
        long,
        value_name = "SHEET",
        group = "sheet",
        requires = "annotator",
        help_heading = "Annotation"
    )]
    annotate: Option<PathBuf>,

    /// Settle the units of this sheet of `trajlab agree --disagreements`
    #[arg(
        long,
        value_name = "SHEET",
        group = "sheet",
        requires = "annotator",
        help_heading = "Annotation"
    )]
    adjudicate: Option<PathBuf>,

    /// Who is labelling
    #[arg(long, value_name = "NAME", requires = "sheet", help_heading = "Annotation")]
    annotator: Option<String>,

    /// Where the labels go [default: beside the sheet, as SHEET.labels.csv]
    #[arg(short, long, value_name = "FILE", requires = "sheet", help_heading = "Annotation")]
    output: Option<PathBuf>,

    /// [default: any free port]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(args: Args) -> Result<Status> {
    let server = Server::bind(args.port.unwrap_or(0))?;
    let serve = |app: &dyn App| -> Result<()> {
        writeln!(io::stdout(), "{}", server.url())?;
        say("Open that address in a browser. Ctrl-C stops.");
        server.serve(app);
        Ok(())
    };
    let adjudicating = args.adjudicate.is_some();
    if let Some((sheet, annotator)) = args.annotate.or(args.adjudicate).zip(args.annotator) {
        let annotator = annotator.trim().to_owned();
        ensure!(!annotator.is_empty(), "--annotator needs a name");
        let output = args.output.unwrap_or_else(|| sheet.with_extension("labels.csv"));
        let (loaded, file) = (args.input.load(Wanted::NONE)?, output.display().to_string());
        let annotation =
            Annotation::new(Assignment { sheet, annotator, adjudicating, output }, &loaded)?;
        say(format!("Each label is saved to {file}."));
        serve(&annotation)?;
    } else {
        let loaded = args.input.load(Wanted::ALL)?;
        let results = args.select.results(&loaded.dataset, &loaded.study)?;
        serve(&Browser::new(&results, &loaded.texts))?;
    }
    Ok(Status::Done)
}
