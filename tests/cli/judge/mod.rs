//! The LLM judge, against a strict mock on loopback.

mod answers;
mod batches;
mod budget;
mod faults;
mod labelling;
mod mock;
mod real;
mod secrets;
mod store;
mod store_format;

use std::process::Command;

use crate::support::{Finished, Sandbox, shell_log};
use mock::{KEY, Mock};

/// `runs` logs in `job/`, no two alike, of `turns` turns each.
fn study(runs: usize, turns: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for run in 0..runs {
        let commands: Vec<_> =
            (1..=turns).map(|turn| format!("cat run{run}/file{turn}.py")).collect();
        let commands: Vec<&str> = commands.iter().map(String::as_str).collect();
        sandbox.write(&format!("job/repo__{run:03}.json"), shell_log(&commands));
    }
    sandbox
}

/// `trajlab label job` through the mock, with a key for each provider. The words of `options`
/// start with the judge.
fn command(sandbox: &Sandbox, mock: &Mock, options: &str) -> Command {
    let mut command = sandbox.command(&["label", "job", "--base-url", &mock.url, "--judge"]);
    command.args(options.split_whitespace());
    if !options.contains("--taxonomy") {
        command.args(["--taxonomy", "swe"]);
    }
    for provider in ["OPENAI", "ANTHROPIC", "AZURE_OPENAI", "GEMINI", "OPENROUTER", "TRAJLAB"] {
        command.env(format!("{provider}_API_KEY"), KEY);
    }
    command
}

fn label(sandbox: &Sandbox, mock: &Mock, options: &str) -> Finished {
    Finished::of(&mut command(sandbox, mock, options))
}

/// The labels in one word, with a dash for each that is empty. The mock's own for `swe` are
/// `LRFVO` over and over.
fn symbols(finished: &Finished) -> String {
    finished
        .column("label")
        .iter()
        .map(|label| if label.is_empty() { "-" } else { label })
        .collect()
}

const OPENAI: &str = "openai/gpt-5.5";
const ANTHROPIC: &str = "anthropic/claude-opus-5-6";
const COMPATIBLE: &str = "compatible/local";
