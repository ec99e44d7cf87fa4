//! `trajlab replay`, repeatability and stalls.

mod context;
mod corpus;
mod repeatability;
mod stalls;

use serde_json::Value;

use crate::support::{CsvRow, Sandbox, trial_result};

/// Writes a Harbor trial of the model `toy-1` into `job/`.
fn trial(sandbox: &Sandbox, task: &str, attempt: u32, resolved: bool, log: &Value) {
    let folder = format!("job/{task}__{attempt}");
    let result = trial_result(task, "toy-1", Some(resolved.into()));
    sandbox.write(&format!("{folder}/result.json"), result);
    sandbox.write(&format!("{folder}/agent/trajectory.json"), log);
}

/// The steps of a log that are the agent's turns.
fn turns(log: &mut Value) -> impl Iterator<Item = &mut Value> {
    log["steps"].as_array_mut().unwrap().iter_mut().skip(1)
}

fn cells<'a, const N: usize>(row: &'a CsvRow, columns: [&str; N]) -> [&'a str; N] {
    columns.map(|column| row[column].as_str())
}

#[track_caller]
fn assert_near(row: &CsvRow, column: &str, expected: f64) {
    let found: f64 = row[column].parse().unwrap();
    assert!((found - expected).abs() < 1e-9, "{column} is {found}, not {expected}");
}
