//! What `runs`, `label` and `show` write.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Sandbox, shell_log};

#[test]
fn a_missing_value_is_empty_or_null_and_never_zero() {
    let sandbox = Sandbox::new();
    sandbox.write("job/sort.json", shell_log(&["ls", "ls"]));
    assert_eq!(
        sandbox.run(&["runs", "job"]).exits(0).lines(&[
            "turns",
            "resolved",
            "input_tokens",
            "cost"
        ]),
        ["2   "]
    );
    sandbox.run(&["runs", "job", "-o", "out/runs.json"]).exits(0);
    let rows: Value = serde_json::from_str(&sandbox.read("out/runs.json")).unwrap();
    assert_eq!((&rows[0]["turns"], &rows[0]["cost"]), (&json!(2), &Value::Null));
}

#[test]
fn units_are_turns_for_swe_and_actions_for_terminal() {
    let sandbox = Sandbox::new();
    sandbox.swe_run("swe", "a__a-1", "x").trial("terminal/a__1", "sort", "m", None);
    let done =
        sandbox.run(&["label", "swe", "terminal"]).exits(0).says("Taxonomy: swe and terminal.");
    assert_eq!(done.lines(&["config", "turn", "action"]), ["swe 1 ", "terminal 1 1"]);
}

#[test]
fn text_from_a_log_stays_text() {
    let sandbox = Sandbox::new();
    let mut log = shell_log(&["echo \u{1b}]0;title\u{7}"]);
    log["task_id"] = json!("=1+1\u{1b}[2J");
    sandbox.write("job/a.json", log);
    assert_eq!(sandbox.run(&["runs", "job"]).exits(0).column("task"), ["'=1+1␛[2J"]);
    for args in [&["show", "job"][..], &["runs", "job", "--format", "table"], &["label", "job"]] {
        assert!(!sandbox.run(args).exits(0).stdout.contains('\u{1b}'), "{args:?}");
    }
}

#[test]
fn show_picks_one_run_of_many() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.jsonl", format!("{}\n{}\n", shell_log(&["first"]), shell_log(&["second"])));
    sandbox.run(&["show", "rows.jsonl"]).exits(2).says("2 runs fit");
    assert!(sandbox.run(&["show", "rows.jsonl#2"]).exits(0).stdout.contains("bash: second"));
    let id = &sandbox.run(&["runs", "rows.jsonl"]).column("run")[0];
    assert!(
        sandbox.run(&["show", "rows.jsonl", "--run", id]).exits(0).stdout.contains("bash: first")
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("job/long.json", shell_log(&["ls"; 3000]));
    let mut child = sandbox
        .command(&["label", "job"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
}
