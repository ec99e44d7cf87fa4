use serde_json::{Value, json};

use super::{assert_near, cells, trial, turns};
use crate::support::{Sandbox, shell_log};

/// Each turn costs 50 cents, and `make` always fails.
fn log(commands: &[&str]) -> Value {
    let mut log = shell_log(commands);
    for (turn, command) in turns(&mut log).zip(commands) {
        turn["metrics"] = json!({"prompt_tokens": 90, "completion_tokens": 10, "cost_usd": 0.5});
        if command.starts_with("make") {
            turn["observation"]["results"][0]["content"] = "no rule\n(exit_code=2)".into();
        }
    }
    log
}

fn study() -> Sandbox {
    let sandbox = Sandbox::new();
    trial(&sandbox, "stuck", 1, true, &log(&[&["ls"][..], &["make"; 10], &["pwd"]].concat()));
    trial(&sandbox, "errs", 1, false, &log(&["make", "make all", "make -B", "ls"]));
    trial(&sandbox, "rereads", 1, false, &log(&["cat a", "ls", "cat a", "pwd", "cat a"]));
    trial(&sandbox, "fine", 1, true, &log(&["cat a", "cat a", "echo 1 > a", "cat a"]));
    sandbox
}

#[test]
fn a_configuration_has_its_stalls_and_what_a_stop_would_save() {
    let rows = study().run(&["table", "stalls", "job"]).exits(0).rows();
    let shares = ["stalled", "stuck", "same_error", "reread"];
    assert_eq!(cells(&rows[0], shares), ["0.75", "0.25", "0.5", "0.25"]);
    let counts = ["stall_turns", "stopped", "saved_turns", "resolved_cut_short"];
    assert_eq!(cells(&rows[0], counts), ["16", "1", "3", "1"]);
    assert_near(&rows[0], "stall_cost", 8.0);
    assert_near(&rows[0], "saved_cost", 1.5);
    assert_near(&rows[0], "saved_tokens", 300.0);
}

#[test]
fn the_runs_that_stall_are_listed() {
    let done = study().run(&["table", "stalls-by-run", "job"]).exits(0);
    assert_eq!(done.column("task"), ["errs", "rereads", "stuck"]);
    assert_eq!(done.column("stop_turn"), ["", "", "9"]);
}

#[test]
fn show_marks_them() {
    let shown = study().run(&["show", "job", "--run", "stuck"]).exits(0).stdout;
    assert!(shown.contains("10 turns in stalls"));
    assert_eq!(shown.matches("[stall: stuck streak, same error]").count(), 10);
    let (before, _) = shown.split_once("would end the run here").unwrap();
    assert!(before.contains("Turn 9") && !before.contains("Turn 10"));
}
