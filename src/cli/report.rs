//! `trajlab report`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::account::Told;
use super::input::{InputArgs, Wanted};
use super::plot::LookArgs;
use super::select::SelectArgs;
use super::{Status, say};
use crate::files::labels::{Validation, validate};
use crate::render::figure::Image;
use crate::render::report::{self, Options};
use crate::text::count;

/// Write a page of findings, figures and tables, with all that the input supports
///
/// DIR gets index.html, which holds everything and can be sent alone; figures/, with each figure's
/// pictures and data; and tables/, with each table as CSV, Markdown and LaTeX. Writing into the same
/// folder again replaces the earlier report, and touches nothing else.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    select: SelectArgs,

    /// People's labels of some of the runs, or a folder that `trajlab sample` wrote. Adds their
    /// agreement with the labeller, and phase shares corrected for its errors
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Labels")]
    human: Vec<PathBuf>,

    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "report", help_heading = "Output")]
    output: PathBuf,

    /// The formats of the files in figures/
    #[arg(long, value_name = "FORMATS", value_delimiter = ',', default_value = "svg,png,pdf")]
    #[arg(help_heading = "Output")]
    figures: Vec<Image>,

    #[command(flatten)]
    look: LookArgs,
}

const AFTER_HELP: &str = "Columns:
  Those of `trajlab table KIND` and `trajlab plot KIND`, which give each table or figure alone.

Examples:
  trajlab report jobs/ -o report
  trajlab report jobs/ --human sample/ -o report
  trajlab report runs/ --tasks test.parquet --factors '{model}/{budget}/{tier}' -o paper/results";

pub fn run(args: Args) -> Result<Status> {
    let folder = &args.output;
    ensure!(!folder.is_file(), "{} is a file: -o takes a folder", folder.display());
    let mut images = args.figures;
    images.sort_unstable();
    images.dedup();
    let input = match &args.input.paths[..] {
        [only] if only.as_os_str() != "-" => {
            only.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
        _ => String::new(),
    };
    let options = Options { input, look: args.look.look(), images };

    let mut loaded = args.input.load(Wanted::ALL)?;
    let mut validation = Validation::default();
    if !args.human.is_empty() {
        let told = Told::so_far(&loaded.dataset.ledger);
        validation = validate(&args.human, &mut loaded.dataset);
        told.tell_the_rest(&loaded.dataset.ledger, args.input.verbose);
    }
    let results = args.select.results(&loaded.dataset, &loaded.study)?;
    let written = report::write(folder, &results, &options, validation)?;
    say(format!(
        "Wrote {}, with {} and {}.",
        folder.join(report::PAGE).display(),
        count(written.figures, "figure"),
        count(written.tables, "table")
    ));
    Ok(Status::from(&loaded.dataset.ledger))
}
