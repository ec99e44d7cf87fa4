//! `--outcomes`, `--patches` and `--tasks`.

use serde_json::json;

use super::patch;
use crate::support::Sandbox;

fn two_jobs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.swe_run("jobs/first", "a__a-1", "x").swe_run("jobs/second", "a__a-1", "y");
    sandbox
}

#[test]
fn outcomes_come_from_a_sheet_as_people_type_it() {
    let sandbox = two_jobs();
    sandbox.write(
        "o.csv",
        "Our results\n\nConfig;Task;Resolved\nsecond;a__a-1;Yes\nfirst;a__a-1;0\nfirst;a__a-7;1\n",
    );
    let done = sandbox
        .run(&["runs", "jobs", "--outcomes", "o.csv"])
        .exits(0)
        .says("Verdicts with no log: 1.");
    assert_eq!(done.column("resolved"), ["false", "true"]);
}

#[test]
fn outcomes_that_could_be_either_jobs_are_refused() {
    let sandbox = two_jobs();
    sandbox.write("far/away/r.json", json!({"resolved_ids": ["a__a-1"]}));
    sandbox
        .run(&["runs", "jobs", "--outcomes", "far/away/r.json"])
        .exits(2)
        .says("it fits both jobs/first");
    assert_eq!(
        sandbox.run(&["runs", "jobs/first", "--outcomes", "far/away/r.json"]).column("resolved"),
        ["true"]
    );
}

#[test]
fn a_bad_outcome_is_named_with_its_line() {
    let sandbox = two_jobs();
    sandbox
        .write("o.csv", "task,resolved\na__a-1,maybe\n")
        .write("p.csv", "task,resolved\na__a-1,1\na__a-1,0\n");
    sandbox
        .run(&["runs", "jobs/first", "--outcomes", "o.csv"])
        .exits(2)
        .says("o.csv, line 2: \"maybe\"");
    sandbox
        .run(&["runs", "jobs/first", "--outcomes", "p.csv"])
        .exits(2)
        .says("p.csv, line 3: an earlier row");
}

#[test]
fn patches_come_from_predictions() {
    let sandbox = Sandbox::new();
    sandbox.trial("job/a__1", "a__a-1", "m", Some(0.0));
    let shown = |args: &[&str]| sandbox.run(&[&["show", "job"], args].concat()).exits(0).stdout;
    assert!(!shown(&[]).contains("Patch"));
    sandbox.write("job/preds.json", json!({"a__a-1": {"model_patch": patch("beside")}}));
    assert!(shown(&[]).contains("+beside"));
    sandbox.write("p.jsonl", json!({"instance_id": "a__a-1", "model_patch": patch("given")}));
    assert!(shown(&["--patches", "p.jsonl"]).contains("+given"));
}

#[test]
fn a_task_file_without_what_is_needed_says_so() {
    let sandbox = two_jobs();
    sandbox.write("t.csv", "instance_id,repo\na__a-1,a\n");
    sandbox
        .run(&["runs", "jobs", "--tasks", "t.csv"])
        .exits(2)
        .says("neither a problem_statement nor a patch");
    sandbox.run(&["label", "jobs", "--taxonomy", "failure"]).exits(2).says("give --tasks");
}
