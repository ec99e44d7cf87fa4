//! The log formats: what each gives, and what bad ones cost.

mod agents;
mod atif;
mod bad_input;
mod corpus;
mod data_sets;
mod fuzz;
mod same_run;
mod samples;
mod trials;
mod versions;

use std::path::Path;

use serde_json::Value;
use trajlab::read::{Ledger, read, reread};
use trajlab::run::{Run, RunInfo};

use crate::support::Sandbox;

/// The runs below a path, whole. Each must also come out the same when it is read again.
fn read_at(path: &Path) -> (Vec<Run>, Ledger) {
    let reading = read(&[path.into()], &Run::clone);
    let runs: Vec<Run> =
        reading.runs.into_iter().map(|(info, run)| Run { info: *info, ..run }).collect();
    let infos: Vec<&RunInfo> = runs.iter().map(|run| &run.info).collect();
    let text = |run: &Run| format!("{:?} {:?}", run.prompt, run.turns);
    for (run, again) in runs.iter().zip(reread(&infos, &|_, run| text(&run))) {
        assert_eq!(again.unwrap(), text(run), "{}", run.info.source);
    }
    (runs, reading.ledger)
}

/// The runs in a sandbox's folder `job`, where nothing may fail.
#[track_caller]
fn runs(sandbox: &Sandbox) -> Vec<Run> {
    let (runs, ledger) = read_at(&sandbox.path("job"));
    assert_eq!(ledger.failures, []);
    runs
}

/// The runs of one file.
#[track_caller]
fn runs_of(name: &str, content: impl ToString) -> Vec<Run> {
    runs(Sandbox::new().write(&format!("job/{name}"), content))
}

#[track_caller]
fn run_of(name: &str, content: impl ToString) -> Run {
    let [run] = runs_of(name, content).try_into().expect("there is one run");
    run
}

/// JSONL from an array.
fn lines(values: Value) -> String {
    values.as_array().unwrap().iter().map(|value| format!("{value}\n")).collect()
}

/// How many actions each turn has.
fn shape(run: &Run) -> Vec<usize> {
    run.turns.iter().map(|turn| turn.actions.len()).collect()
}

fn calls(run: &Run) -> Vec<String> {
    run.actions().map(|(_, action)| format!("{} {}", action.tool, action.arguments)).collect()
}

fn results(run: &Run) -> Vec<&str> {
    run.actions().map(|(_, action)| action.result.as_deref().unwrap_or("NONE")).collect()
}

fn tokens(run: &Run) -> (Option<u64>, Option<u64>) {
    (run.info.usage.input, run.info.usage.output)
}

/// A ZIP archive of these members.
fn zipped(members: &[(&str, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}
