//! `trajlab report` and `trajlab plot`.

mod corpus;
mod data;
mod layout;
mod plot;
mod report;

use serde_json::{Value, json};

use crate::support::{Sandbox, repository, shell_log};

const LOOK: &str = "cat src/a.py";
const FIX: &str = "sed -i s/a/b/ src/a.py";
const TEST: &str = "pytest";

/// One run of a task in a repository, with its verdict and cost.
fn run(task: usize, commands: &[&str], resolved: bool, cost: f64) -> Value {
    let mut log = shell_log(commands);
    log["task_id"] = json!(format!("toy__repo-{task}"));
    log["resolved"] = json!(resolved);
    log["final_metrics"] = json!({"total_cost_usd": cost});
    log
}

/// Writes a configuration's runs under `runs/`.
fn job(sandbox: &Sandbox, name: &str, runs: &[Value]) {
    let lines: Vec<String> = runs.iter().map(Value::to_string).collect();
    sandbox.write(&format!("runs/{name}/runs.jsonl"), lines.join("\n"));
}

/// Two configurations on four tasks, small enough to work out by hand.
fn two_jobs() -> Sandbox {
    let sandbox = Sandbox::new();
    let runs: [&[&str]; 4] = [&[LOOK, FIX, TEST], &[LOOK, LOOK, FIX], &[FIX, TEST], &[LOOK]];
    let careful: Vec<_> = (0..4).map(|task| run(task, runs[task], task < 3, 2.0)).collect();
    let hasty: Vec<_> = (0..4).map(|task| run(task, &[FIX], task < 1, 0.5)).collect();
    job(&sandbox, "careful", &careful);
    job(&sandbox, "hasty", &hasty);
    sandbox
}

/// The arguments that read the example's factorial study.
fn factorial() -> [String; 5] {
    let [runs, study, tasks] = ["factorial", "study.toml", "tasks.jsonl"]
        .map(|name| repository(&format!("data/example/{name}")));
    [runs, "--study".into(), study, "--tasks".into(), tasks]
}

/// The names of a folder's files, in order.
fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
