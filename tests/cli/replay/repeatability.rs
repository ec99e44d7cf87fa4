use serde_json::json;

use super::{assert_near, cells, trial};
use crate::support::{Sandbox, atif, shell_log};

fn study() -> Sandbox {
    let sandbox = Sandbox::new();
    let usual = shell_log(&["ls", "cat a.txt", "make", "pytest"]);
    trial(&sandbox, "varies", 1, true, &usual);
    trial(&sandbox, "varies", 2, true, &usual);
    trial(&sandbox, "varies", 3, false, &shell_log(&["ls", "cat b.txt", "pytest"]));
    trial(&sandbox, "steady", 1, false, &usual);
    trial(&sandbox, "steady", 2, false, &usual);
    trial(&sandbox, "once", 1, true, &usual);
    sandbox
}

/// Two of the three pairs differ by one step in four, in their tools and in their labels.
const VARIED: f64 = (1.0 + 0.75 + 0.75) / 3.0;

#[test]
fn each_task_with_several_attempts_is_scored() {
    let rows = study().run(&["table", "repeatability-by-task", "job"]).exits(0).rows();
    let columns =
        ["task", "attempts", "plan_stability", "tools_diverge_turn", "calls_diverge_turn"];
    let found: Vec<_> = rows.iter().map(|row| cells(row, columns)).collect();
    assert_eq!(found, [["steady", "2", "", "", ""], ["varies", "3", "", "3", "2"]]);
    assert_near(&rows[1], "tool_path_consistency", VARIED);
    assert_near(&rows[1], "state_transition_stability", VARIED);
    assert_near(&rows[1], "determinism_index", (2.0 * VARIED + 1.0) / 3.0);
}

#[test]
fn a_configuration_has_the_mean_over_those_tasks() {
    let rows = study().run(&["table", "repeatability", "job"]).exits(0).rows();
    assert_eq!(cells(&rows[0], ["tasks", "determinism_index_runs"]), ["2", "5"]);
    assert_near(&rows[0], "tool_path_consistency", f64::midpoint(VARIED, 1.0));
    assert_near(&rows[0], "reproducibility_rate", f64::midpoint(2.0 / 3.0, 1.0));
    assert_near(&rows[0], "task_success_rate", f64::midpoint(2.0 / 3.0, 0.0));
}

#[test]
fn plans_are_compared_step_by_step() {
    let sandbox = Sandbox::new();
    for (attempt, last) in [(1, "Test"), (2, "Submit")] {
        let plan = json!({"plan": [{"step": "Fix"}, {"step": last}]});
        trial(&sandbox, "task", attempt, true, &atif(&[("update_plan", plan)]));
    }
    let rows = sandbox.run(&["table", "repeatability", "job"]).exits(0).rows();
    assert_near(&rows[0], "plan_stability", 0.5);
}

#[test]
fn one_attempt_a_task_has_no_table() {
    let done = study().run(&["table", "repeatability", "job/once__1"]);
    done.exits(2).says("no task has two attempts");
}

#[test]
fn a_patch_that_is_given_apart_is_the_output() {
    let sandbox = study();
    let row = |attempt: u32, line: &str| {
        let source = format!("job/steady__{attempt}/agent/trajectory.json");
        json!({"source": source, "patch": format!("--- a/x\n+++ b/x\n@@ -1,0 +1 @@\n+{line}\n")})
    };
    sandbox.write("patches.jsonl", format!("{}\n{}\n", row(1, "one"), row(2, "two")));
    let args = ["table", "repeatability-by-task", "job", "--patches", "patches.jsonl"];
    assert_near(&sandbox.run(&args).exits(0).rows()[0], "output_consistency", 0.75);
}
