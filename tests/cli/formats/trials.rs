//! Which of a trial's files is its log, and what its harness adds.

use serde_json::json;
use trajlab::run::StopReason;

use super::{calls, lines, results, runs, samples, shape, tokens};
use crate::support::{Sandbox, shell_log, trial_result};

fn trial() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("job/t__x/result.json", trial_result("t", "m", Some(1.0)));
    sandbox
}

#[test]
fn a_run_in_several_formats_is_read_once_from_its_native_log() {
    let sandbox = trial();
    sandbox.write("job/t__x/agent/trajectory.json", samples::split_atif());
    let result = lines(json!([{"type": "result", "subtype": "success", "total_cost_usd": 0.5}]));
    for (name, content, format) in [
        ("claude-code.txt", samples::claude_stream() + &result, "claude-code-stream"),
        ("sessions/projects/-app/s.jsonl", samples::claude_session(), "claude-code-session"),
    ] {
        let [run] = &runs(sandbox.write(&format!("job/t__x/agent/{name}"), content))[..] else {
            panic!("not one run")
        };
        assert_eq!((run.info.format.as_str(), run.prompt.as_str()), (format, samples::TASK));
        assert_eq!((tokens(run), run.info.usage.cost), ((Some(600), Some(60)), Some(0.5)));
        assert_eq!(run.tools, Some(vec!["Bash".into()]));
    }
}

#[test]
fn a_subagent_has_no_verdict() {
    let mut log = shell_log(&["ls"]);
    log["subagent_trajectories"] = json!([shell_log(&["pwd"])]);
    let found = runs(trial().write("job/t__x/agent/trajectory.json", log));
    let verdicts: Vec<_> =
        found.iter().map(|run| (run.info.task.as_str(), run.info.outcome.resolved())).collect();
    assert_eq!(verdicts, [("t", Some(true)), ("t", None)]);
}

#[test]
fn a_run_can_time_out_and_pass_and_a_fraction_is_no_pass() {
    for (reward, resolved) in [(1.0, true), (0.75, false)] {
        let (sandbox, mut result) = (trial(), trial_result("t", "m", Some(reward)));
        result["exception_info"] = json!({"exception_type": "AgentTimeoutError"});
        sandbox
            .write("job/t__x/result.json", result)
            .write("job/t__x/agent/trajectory.json", samples::chat());
        let outcome = runs(&sandbox).remove(0).info.outcome;
        assert_eq!((outcome.resolved(), outcome.stop), (Some(resolved), StopReason::Timeout));
    }
}

#[test]
fn a_log_can_lie_in_the_artifacts_but_a_data_set_there_is_none() {
    let sandbox = trial();
    sandbox.write("job/t__x/artifacts/train.jsonl", lines(json!([{"messages": samples::chat()}])));
    assert_eq!(sandbox.run(&["runs", "job"]).exits(0).column("turns"), [""]);
    sandbox.write("job/t__x/artifacts/logs/trajectory.json", shell_log(&["ls"]));
    assert_eq!(sandbox.run(&["runs", "job"]).exits(0).column("turns"), ["1"]);
}

#[test]
fn the_steps_of_a_task_are_one_run_in_the_order_in_which_they_ran() {
    let (sandbox, mut result) = (trial(), trial_result("t", "m", Some(1.0)));
    result["step_results"] = json!([{"step_name": "plan"}, {"step_name": "build"}]);
    sandbox
        .write("job/t__x/result.json", result)
        .write("job/t__x/steps/plan/agent/trajectory.json", shell_log(&["ls"]));
    for second in [&["make"][..], &["ls", "make"]] {
        let found =
            runs(sandbox.write("job/t__x/steps/build/agent/trajectory.json", shell_log(second)));
        assert_eq!(found.iter().map(calls).collect::<Vec<_>>(), [["bash ls", "bash make"]]);
    }
}

#[test]
fn terminal_bench_1_has_episodes_a_captured_stream_or_no_log() {
    let sandbox = Sandbox::new();
    let record = |task: &str, resolved, mode| json!({"trial_name": "x", "task_id": task, "instruction": "Do it.", "is_resolved": resolved, "failure_mode": mode});
    let records = [
        record("a", json!(true), "agent_timeout"),
        record("b", json!(false), "unset"),
        record("c", json!(null), "parse_error"),
    ];
    for (task, record) in ["a", "b", "c"].iter().zip(&records) {
        sandbox.write(&format!("job/{task}/x/results.json"), record);
    }
    sandbox.write(
        "job/results.json",
        json!({"results": records, "n_resolved": 1, "resolved_ids": ["a"]}),
    );
    sandbox.write(
        "job/run_metadata.json",
        json!({"run_id": "r", "agent_name": "terminus", "model_name": "m"}),
    );
    for (episode, prompt, keys) in [(2, "Task.", "ls\n"), (10, "a.py", "pwd\n")] {
        let reply = json!({"state_analysis": "", "commands": [{"keystrokes": keys}], "is_task_complete": false});
        let folder = format!("job/a/x/agent-logs/episode-{episode}");
        sandbox
            .write(&format!("{folder}/prompt.txt"), prompt)
            .write(&format!("{folder}/response.json"), reply);
    }
    sandbox.write(
        "job/b/x/sessions/agent.log",
        format!("$ claude -p\r\n\x1b[?2004l\r{}", samples::claude_stream()),
    );
    let [episodes, captured] = &runs(&sandbox)[..] else { panic!("not two runs") };
    assert_eq!((shape(episodes), results(episodes)), (vec![1, 1], vec!["a.py", "NONE"]));
    assert_eq!((shape(captured), captured.prompt.as_str()), (vec![2, 1, 0], "Do it."));
    let listed = sandbox.run(&["runs", "job"]).exits(0);
    assert_eq!(listed.column("resolved"), ["true", "false", "false"]);
    assert_eq!(listed.column("stop_reason"), ["timeout", "submitted", "unknown"]);
    assert!(!listed.stderr.contains("warning"), "{}", listed.stderr);
}
