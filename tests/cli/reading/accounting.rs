//! Every file is accounted for, and a bad one costs no other result.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::swe_log;
use crate::support::{Sandbox, shell_log};

#[test]
fn a_cut_off_or_foreign_file_is_named_and_the_rest_are_read() {
    let sandbox = Sandbox::new();
    sandbox
        .swe_run("job", "a__a-1", "x")
        .write("job/cut.traj.json", &swe_log("a__a-2", "x").to_string()[..90]);
    sandbox.write("job/weather.json", json!({"sky": "grey"})).write("job/empty.json", "");
    let done = sandbox.run(&["runs", "job"]).exits(1);
    assert_eq!(done.column("task"), ["a__a-1"]);
    done.says("job/cut.traj.json: the JSON is cut off at line 1")
        .says("job/weather.json: it is JSON, but in no log format")
        .says("job/empty.json: it is empty");
}

#[test]
fn a_trial_whose_log_is_cut_off_keeps_its_verdict() {
    let sandbox = Sandbox::new();
    sandbox
        .trial("job/a__1", "a", "m", Some(1.0))
        .write("job/a__1/agent/trajectory.json", "{\"steps\": [");
    let done = sandbox.run(&["runs", "job"]).exits(1).says("job/a__1/agent/trajectory.json");
    assert_eq!(done.lines(&["resolved", "turns"]), ["true "]);
}

#[test]
fn side_files_raise_no_complaint() {
    let sandbox = Sandbox::new();
    sandbox.swe_run("job", "a__a-1", "x").trial("harbor/a__1", "a", "m", Some(1.0));
    sandbox
        .write("job/preds.json", json!({"a__a-1": {"instance_id": "a__a-1", "model_patch": ""}}));
    sandbox
        .write("job/exit_statuses_1.yaml", "a: b")
        .write("job/agent.log", "[INFO] started\n[INFO] done");
    sandbox
        .write("harbor/config.json", json!({"job_name": "j"}))
        .write("harbor/a__1/agent/notes.json", "{");
    let done = sandbox.run(&["runs", ".", "--verbose"]).exits(0).says("not a log: ./job/agent.log");
    assert_eq!(done.rows().len(), 2);
    assert!(!done.stderr.contains("warning"), "{}", done.stderr);
}

#[test]
fn an_empty_folder_is_told_what_was_looked_for() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox
        .run(&["runs", "empty"])
        .exits(2)
        .says("no log could be read in empty")
        .says("mini-swe-agent");
    sandbox.run(&["runs", "absent"]).exits(2).says("absent: No such file");
}

#[test]
fn overlapping_paths_read_a_log_once() {
    let sandbox = Sandbox::new();
    sandbox.swe_run("job", "a__a-1", "x");
    assert_eq!(sandbox.run(&["runs", "job", "./job/a__a-1", "job/"]).exits(0).rows().len(), 1);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_not_in_circles() {
    let sandbox = Sandbox::new();
    sandbox.swe_run("jobs/one", "a__a-1", "x").swe_run("elsewhere", "a__a-1", "y");
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(name)).unwrap()
    };
    link("elsewhere", "jobs/two");
    link("jobs", "elsewhere/back");
    link("jobs/one", "jobs/latest");
    assert_eq!(sandbox.run(&["runs", "jobs"]).exits(0).column("config"), ["one", "two"]);
}

#[test]
fn a_log_can_come_on_standard_input() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command(&["show", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(shell_log(&["make test"]).to_string().as_bytes())
        .unwrap();
    let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(shown.contains("bash: make test") && shown.contains("atif · -"), "{shown}");
}
