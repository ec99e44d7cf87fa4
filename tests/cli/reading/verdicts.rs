//! Which run gets which verdict.

use serde_json::json;

use super::patch;
use crate::support::{Sandbox, trial_result};

impl Sandbox {
    fn task_report(&self, evaluation: &str, task: &str, line: &str, resolved: bool) -> &Self {
        let folder = format!("logs/run_evaluation/{evaluation}/model/{task}");
        self.write(
            &format!("{folder}/report.json"),
            json!({task: {"patch_exists": true, "resolved": resolved}}),
        );
        self.write(&format!("{folder}/patch.diff"), patch(line).replace("\n \n", "\n\n").trim_end())
    }
}

#[test]
fn a_run_report_settles_what_was_submitted_and_no_more() {
    let sandbox = Sandbox::new();
    for task in ["a__a-1", "a__a-2", "a__a-3"] {
        sandbox.swe_run("job", task, "x");
    }
    let submitted = ["a__a-1", "a__a-2", "a__a-9"];
    sandbox.write(
        "job/m.run.json",
        json!({"total_instances": 9, "submitted_ids": submitted, "resolved_ids": ["a__a-1"]}),
    );
    let done = sandbox.run(&["runs", "job"]).exits(0).says("Verdicts with no log: 1.");
    assert_eq!(done.column("resolved"), ["true", "false", ""]);

    let one = sandbox.run(&["runs", "job/a__a-1/a__a-1.traj.json"]).exits(0);
    assert_eq!(one.column("resolved"), ["true"]);
    assert!(!one.stderr.contains("with no log"), "{}", one.stderr);
}

#[test]
fn evaluations_with_other_names_are_matched_by_patch() {
    let sandbox = Sandbox::new();
    sandbox.swe_run("output/first", "a__a-1", "x").swe_run("output/second", "a__a-1", "y");
    sandbox.task_report("monday", "a__a-1", "y", true).task_report("tuesday", "a__a-1", "x", false);
    for path in [".", "output"] {
        assert_eq!(sandbox.run(&["runs", path]).exits(0).column("resolved"), ["false", "true"]);
    }
    assert_eq!(sandbox.run(&["runs", "output/second"]).column("resolved"), ["true"]);
}

#[test]
fn a_run_report_follows_the_evaluation_that_it_is_named_for() {
    let sandbox = Sandbox::new();
    for (job, line) in [("output/first", "x"), ("output/second", "y")] {
        sandbox.swe_run(job, "a__a-1", line).swe_run(job, "a__a-2", line);
    }
    sandbox.task_report("monday", "a__a-1", "y", true);
    sandbox
        .write("model.monday.json", json!({"resolved_ids": ["a__a-1"], "error_ids": ["a__a-2"]}));
    assert_eq!(sandbox.run(&["runs", "."]).exits(0).column("resolved"), ["", "", "true", "false"]);
}

#[test]
fn an_ambiguous_verdict_is_unknown() {
    let sandbox = Sandbox::new();
    sandbox.swe_run("output/first", "a__a-1", "x").swe_run("output/second", "a__a-1", "x");
    sandbox.task_report("monday", "a__a-1", "x", true).task_report("tuesday", "a__a-1", "x", false);
    sandbox.write("model.friday.json", json!({"resolved_ids": ["a__a-1"]}));
    let done =
        sandbox.run(&["runs", "."]).exits(0).says("model.friday.json: nothing shows which job");
    assert_eq!(done.column("resolved"), ["", ""]);
}

#[test]
fn another_jobs_report_is_not_borrowed() {
    let sandbox = Sandbox::new();
    sandbox.swe_run("first", "a__a-1", "x").swe_run("second", "a__a-1", "y");
    sandbox.write("second/m.run.json", json!({"resolved_ids": ["a__a-1"]}));
    sandbox.write("m.second.json", json!({"resolved_ids": ["a__a-1"]}));
    assert_eq!(sandbox.run(&["runs", "."]).exits(0).column("resolved"), ["", "true"]);
    assert_eq!(sandbox.run(&["runs", "first"]).exits(0).column("resolved"), [""]);
}

#[test]
fn a_verdict_on_an_older_patch_is_not_taken() {
    let sandbox = Sandbox::new();
    sandbox.swe_run("trajs", "a__a-1", "new").task_report("monday", "a__a-1", "old", true);
    let done =
        sandbox.run(&["runs", "."]).exits(0).says("the patch that was evaluated is not this run's");
    assert_eq!(done.column("resolved"), [""]);
}

#[test]
fn a_trial_that_ended_with_no_reward_failed_and_one_still_running_is_unknown() {
    let sandbox = Sandbox::new();
    sandbox
        .trial("job/a__1", "a", "toy-1", None)
        .trial("job/b__1", "b", "toy-1", None)
        .trial("job/c__1", "c", "toy-1", None);
    let mut late = trial_result("b", "toy-1", Some(1.0));
    late["exception_info"] = json!({"exception_type": "AgentTimeoutError"});
    sandbox.write("job/b__1/result.json", late);
    std::fs::remove_file(sandbox.path("job/c__1/result.json")).unwrap();
    sandbox
        .write("job/c__1/config.json", json!({"trial_name": "c__1", "task": {"path": "tasks/c"}}));
    let found = sandbox.run(&["runs", "job"]).exits(0).lines(&["task", "resolved", "stop_reason"]);
    assert_eq!(found, ["a false unknown", "b true timeout", "c  unknown"]);
    assert_eq!(
        sandbox.run(&["runs", "job/b__1/agent/trajectory.json"]).lines(&["task", "resolved"]),
        ["b true"]
    );
}
