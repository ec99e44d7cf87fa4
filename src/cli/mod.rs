//! The command line: one file per command, and the options that they share.

mod account;
mod agree;
mod compare;
mod example;
mod extract;
mod generate;
mod input;
mod judge;
mod label;
mod output;
mod plot;
mod replay;
mod report;
mod runs;
mod sample;
mod select;
mod show;
mod table;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::read::Ledger;
use crate::text::printable;

/// Label, compare and plot the trajectories of coding agents.
#[derive(Parser)]
#[command(name = "trajlab", version, max_term_width = 100, after_help = EXAMPLE)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLE: &str = "Example:
  trajlab report jobs/ -o report

Exit status: 0 all done; 1 results written, but some logs or units failed; 2 nothing could be done.";

#[derive(Subcommand)]
enum Command {
    Report(report::Args),
    Runs(runs::Args),
    Label(label::Args),
    Show(show::Args),
    Sample(sample::Args),
    Agree(agree::Args),
    Compare(compare::Args),
    Table(table::Args),
    Plot(plot::Args),
    Replay(replay::Args),
    Extract(extract::Args),
    View(view::Args),
    Example(example::Args),
    Generate(generate::Args),
}

/// How a command that got as far as its results ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Done,
    /// Results were written, but some logs or units failed.
    Partial,
}

impl From<&Ledger> for Status {
    fn from(ledger: &Ledger) -> Self {
        if ledger.failures.is_empty() { Self::Done } else { Self::Partial }
    }
}

/// Ends a command early with nothing wrong, as a dry run does.
#[derive(Debug)]
struct Stopped;

impl std::fmt::Display for Stopped {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("stopped")
    }
}

impl std::error::Error for Stopped {}

pub fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Partial) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) || error.is::<Stopped>() => ExitCode::SUCCESS,
        Err(error) => {
            say(format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Report(args) => report::run(args),
        Command::Runs(args) => runs::run(args),
        Command::Label(args) => label::run(args),
        Command::Show(args) => show::run(args),
        Command::Sample(args) => sample::run(args),
        Command::Agree(args) => agree::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Table(args) => table::run(args),
        Command::Plot(args) => plot::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Extract(args) => extract::run(args),
        Command::View(args) => view::run(args),
        Command::Example(args) => example::run(args),
        Command::Generate(args) => generate::run(args),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Tells the user something, on standard error.
fn say(message: impl AsRef<str>) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", printable(message.as_ref()));
}
