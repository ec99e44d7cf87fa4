//! `trajlab generate`

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, Status};

/// Print the man page, or a shell's completions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trajlab generate man | man -l -
  trajlab generate bash > ~/.local/share/bash-completion/completions/trajlab")]
pub struct Args {
    what: What,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

pub fn run(args: Args) -> Result<Status> {
    let completions = |shell| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "trajlab", &mut script);
        script
    };
    let text = match args.what {
        What::Man => manual()?,
        What::Bash => completions(Shell::Bash),
        What::Zsh => completions(Shell::Zsh),
        What::Fish => completions(Shell::Fish),
        What::Powershell => completions(Shell::PowerShell),
    };
    io::stdout().write_all(&text)?;
    Ok(Status::Done)
}

/// One page, with a section for each command.
fn manual() -> io::Result<Vec<u8>> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let (mut page, overview) = (Vec::new(), Man::new(program.clone()));
    overview.render_title(&mut page)?;
    overview.render_name_section(&mut page)?;
    overview.render_synopsis_section(&mut page)?;
    overview.render_extra_section(&mut page)?;
    for command in program.get_subcommands() {
        let (mut section, own) = (Vec::new(), Man::new(command.clone()));
        own.render_synopsis_section(&mut section)?;
        own.render_description_section(&mut section)?;
        own.render_options_section(&mut section)?;
        own.render_extra_section(&mut section)?;
        let subsections = String::from_utf8_lossy(&section).replace("\n.SH ", "\n.SS ");
        write!(page, ".SH \"TRAJLAB {}\"\n{subsections}", command.get_name().to_uppercase())?;
    }
    Ok(String::from_utf8_lossy(&page).replace(" EXTRA\n", " EXAMPLES\n").into())
}
