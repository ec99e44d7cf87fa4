//! The built-in labeller, taxonomy files and tool files.

mod ecosystems;
mod hostile;
mod keystrokes;
mod reference;
mod swe;
mod taxonomies;
mod terminal;
mod tools;

use serde_json::{Value, json};

use crate::support::{CsvRow, Sandbox, atif};

/// A call and the symbol that it should get.
type Case<'a> = (&'a str, (&'a str, Value));

fn rows(log: Value, options: &[&str]) -> Vec<CsvRow> {
    let sandbox = Sandbox::new();
    sandbox.write("run.json", log);
    sandbox.run(&[&["label", "run.json"], options].concat()).exits(0).rows()
}

fn symbols(log: Value, taxonomy: &str) -> String {
    rows(log, &["--taxonomy", taxonomy]).iter().map(|row| &*row["label"]).collect()
}

/// Labels the calls as one run.
#[track_caller]
fn assert_calls(taxonomy: &str, cases: &[Case]) {
    let calls: Vec<_> = cases.iter().map(|(_, call)| call.clone()).collect();
    let rows = rows(atif(&calls), &["--taxonomy", taxonomy]);
    assert_eq!(rows.len(), cases.len());
    let wrong = cases.iter().zip(&rows).filter(|((symbol, _), row)| row["label"] != *symbol);
    let wrong: Vec<_> = wrong
        .map(|((symbol, (tool, arguments)), row)| {
            format!("{tool} {arguments}: {} ({}), not {symbol}", row["label"], row["reason"])
        })
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Labels one run of a tool with one argument. Each case is a symbol, a space and that argument.
#[track_caller]
fn assert_texts(taxonomy: &str, tool: &str, argument: &str, cases: &[&str]) {
    let cases = cases.iter().map(|case| (&case[..1], (tool, json!({argument: &case[2..]}))));
    assert_calls(taxonomy, &cases.collect::<Vec<_>>());
}

#[track_caller]
fn assert_commands(taxonomy: &str, cases: &[&str]) {
    assert_texts(taxonomy, "bash", "command", cases);
}
