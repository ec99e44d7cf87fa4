//! `compare`, `table`, the study file and the formats of tables.

mod compare;
mod formats;
mod gaps;
mod outcome_table;
mod published;
mod study;
mod tables;

use crate::support::{CsvRow, Finished, Sandbox, repository, shell_log, trial_result};

const READ: &str = "cat src/app.py";
const EDIT: &str = "sed -i 's/a/b/' src/app.py";
const TEST: &str = "pytest";

/// Writes a Harbor trial of a SWE-style task. Its model is its job's name, so that jobs side by
/// side are not taken for attempts of one configuration.
fn trial(sandbox: &Sandbox, job: &str, task: usize, resolved: bool, commands: &[&str]) {
    let task = format!("toy__app-{task}");
    let result = trial_result(&task, job, Some(resolved.into()));
    sandbox.write(&format!("{job}/{task}__x/result.json"), result);
    sandbox.write(&format!("{job}/{task}__x/agent/trajectory.json"), shell_log(commands));
}

/// A table of outcomes from each configuration's verdicts, a character a task. A space is a task
/// that was not run, and a configuration that comes again is another attempt.
fn outcomes(header: &str, configs: &[(&str, &str)]) -> Sandbox {
    let mut table = format!("{header},task,resolved\n");
    for (config, verdicts) in configs {
        for (task, verdict) in verdicts.chars().enumerate().filter(|(_, verdict)| *verdict != ' ') {
            table += &format!("{config},t{task},{verdict}\n");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("outcomes.csv", table);
    sandbox
}

/// Runs a command line that has no spaces inside its arguments.
fn run(sandbox: &Sandbox, line: &str) -> Finished {
    sandbox.run(&line.split(' ').collect::<Vec<_>>())
}

/// Runs a command on the example's factorial study.
fn on_example(line: &str) -> Finished {
    let mut command = Sandbox::new().command(&line.split(' ').collect::<Vec<_>>());
    command.args(["factorial", "--study", "study.toml", "--tasks", "tasks.jsonl"]);
    Finished::of(command.current_dir(repository("data/example")))
}

#[track_caller]
fn row_of(finished: &Finished, config: &str) -> CsvRow {
    let found = finished.rows().into_iter().find(|row| row["config"] == config);
    found.unwrap_or_else(|| panic!("no {config} in\n{}{}", finished.stdout, finished.stderr))
}

/// Some of a row's values, with spaces between.
#[track_caller]
fn values(row: &CsvRow, keys: &str) -> String {
    keys.split(' ').map(|key| row[key].as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_near(row: &CsvRow, key: &str, expected: f64, within: f64) {
    let actual: f64 = row[key].parse().unwrap();
    assert!((actual - expected).abs() <= within, "{key} is {actual}, not {expected}");
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
