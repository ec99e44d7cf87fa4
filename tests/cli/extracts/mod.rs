//! Extracts and shards.

use std::fs;

use crate::support::{Sandbox, repository};

const TASKS: [&str; 2] = ["--tasks", "example/tasks.jsonl"];

fn with_example() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["example"]).exits(0);
    sandbox
}

impl Sandbox {
    fn extract(&self, path: &str, more: &[&str]) {
        self.run(&[&["extract", path, "-o", "study"], &TASKS[..], more].concat()).exits(0);
    }

    fn assert_study_is(&self, logs: &str) {
        for command in
            [&["runs"][..], &["label"], &["label", "--taxonomy", "failure"], &["table", "success"]]
        {
            let from_logs = self.run(&[command, &[logs], &TASKS].concat()).exits(0).stdout;
            assert!(from_logs.lines().count() > 2);
            assert_eq!(
                self.run(&[command, &["study"]].concat()).exits(0).stdout,
                from_logs,
                "{command:?}"
            );
        }
    }
}

#[test]
fn an_extract_gives_what_its_logs_give() {
    let sandbox = with_example();
    sandbox.extract("example", &["--text"]);
    sandbox.assert_study_is("example");
    let labels = sandbox.run(&["label", "study"]).stdout;
    fs::remove_dir_all(sandbox.path("example")).unwrap();
    assert_eq!(sandbox.run(&["label", "study"]).exits(0).stdout, labels);
    sandbox.run(&["report", "study", "-o", "report"]).exits(0);
}

#[test]
fn factors_mean_the_same_before_and_after_extracting() {
    let sandbox = with_example();
    let factors = ["--factors", "{model}/{budget}/{tier}"];
    let compare = |args: &[&[&str]]| {
        sandbox.run(&[&["compare"], &args.concat()[..]].concat()).exits(0).stdout
    };
    let from_logs = compare(&[&["example/factorial"], &factors]);
    assert!(from_logs.contains("toy-small/200/T2,toy-small/200/T0"), "{from_logs}");
    sandbox.extract("example/factorial", &factors);
    assert_eq!(compare(&[&["study"]]), from_logs);
    sandbox.extract("example/factorial", &[]);
    assert_eq!(compare(&[&["study"], &factors]), from_logs);
}

#[test]
fn shards_are_read_as_one_study() {
    let sandbox = with_example();
    for shard in ["2/3", "3/3", "1/3"] {
        sandbox.extract("example", &["--shard", shard]);
    }
    sandbox.assert_study_is("example");
}

#[test]
fn shards_of_labels_cover_each_unit_once() {
    let sandbox = with_example();
    let rows = |more: &[&str]| -> Vec<String> {
        let done = sandbox.run(&[&["label", "example/swe"], more].concat()).exits(0);
        done.stdout.lines().skip(1).map(String::from).collect()
    };
    let (mut whole, first, second) =
        (rows(&[]), rows(&["--shard", "1/2"]), rows(&["--shard", "2/2"]));
    assert!(!first.is_empty() && !second.is_empty());
    let mut parts = [first, second].concat();
    whole.sort();
    parts.sort();
    assert_eq!(parts, whole);
    sandbox.run(&["label", "example/swe", "--shard", "0/2"]).exits(2).says("I counts from 1 to N");
}

#[test]
fn a_missing_repeated_or_mismatched_shard_is_an_error() {
    let sandbox = with_example();
    let refusal = |message: &str| drop(sandbox.run(&["runs", "study"]).exits(2).says(message));
    sandbox.extract("example/swe", &["--shard", "1/2"]);
    refusal("shards are missing: 2/2");
    sandbox.extract("example/terminal", &["--shard", "2/2"]);
    refusal("not shards of one study");
    sandbox.run(&["extract", "example/swe", "-o", "study", "--shard", "2/2"]).exits(0);
    refusal("their --tasks differ");
    sandbox.extract("example/swe", &["--shard", "2/2"]);
    sandbox
        .run(&["runs", "study", "study/shard-0001-of-0002"])
        .exits(2)
        .says("shard 1/2 is there twice");
    sandbox.extract("example/swe", &["--shard", "1/3"]);
    refusal("is not one of 2 shards");
    fs::remove_file(sandbox.path("study/shard-0001-of-0003/extract.json")).unwrap();
    refusal("was not finished");
}

#[test]
fn a_damaged_or_newer_extract_is_refused() {
    let sandbox = with_example();
    sandbox.extract("example/swe", &[]);
    let manifest = sandbox.read("study/extract.json");
    sandbox.write(
        "study/extract.json",
        manifest.replace("\"trajlab_extract\": 1", "\"trajlab_extract\": 99"),
    );
    sandbox.run(&["runs", "study"]).exits(2).says("a newer trajlab wrote it");
    sandbox.write("study/extract.json", manifest).write("study/turns.parquet", "PAR1 and no more");
    sandbox.run(&["runs", "study"]).exits(2).says("turns.parquet");
}

#[test]
fn an_extract_among_its_logs_is_not_read_twice() {
    let sandbox = with_example();
    sandbox.run(&["extract", "example/swe", "-o", "example/swe/study"]).exits(0);
    assert_eq!(sandbox.run(&["runs", "example/swe"]).exits(0).rows().len(), 20);
}

/// The fixture was written by the first release, and is never written again.
#[test]
fn an_extract_of_format_1_opens_whole() {
    let (sandbox, fixture) = (Sandbox::new(), repository("tests/cli/extracts/format-1"));
    let expected = |name: &str| {
        crate::support::csv_rows(&fs::read_to_string(format!("{fixture}/{name}.csv")).unwrap())
    };
    for (name, args) in [
        ("runs", &["runs"][..]),
        ("labels", &["label"]),
        ("stages", &["label", "--taxonomy", "failure"]),
    ] {
        let (rows, expected) =
            (sandbox.run(&[args, &[&fixture]].concat()).exits(0).rows(), expected(name));
        assert_eq!(rows.len(), expected.len());
        for (row, stored) in rows.iter().zip(&expected) {
            assert!(
                stored.iter().all(|(column, value)| row[column] == *value),
                "{row:?} was {stored:?}"
            );
        }
    }
}
