//! ATIF, and the Terminus runs that are written in it.

use serde_json::{Value, json};
use trajlab::run::{ContextEvent, Run};

use super::{calls, read_at, results, run_of, runs, runs_of, shape, tokens};
use crate::support::Sandbox;

fn log(steps: Value, more: Value) -> Value {
    let mut log = json!({"schema_version": "ATIF-v1.7", "session_id": "s", "agent": {"name": "toy"}, "steps": steps});
    log.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    log
}

fn plain(steps: Value) -> Run {
    run_of("a.json", log(steps, json!({})))
}

fn step(message: &str, command: Option<&str>, input: Option<u64>) -> Value {
    let calls = command.map(|command| json!([{"tool_call_id": "c", "function_name": "bash", "arguments": {"command": command}}]));
    let metrics = input.map(|input| json!({"prompt_tokens": input, "completion_tokens": 1}));
    json!({"source": "agent", "message": message, "tool_calls": calls, "metrics": metrics})
}

fn with(mut step: Value, key: &str, value: Value) -> Value {
    step[key] = value;
    step
}

fn answered(message: &str, screen: &str) -> Value {
    with(step(message, None, None), "observation", json!({"results": [{"content": screen}]}))
}

fn delegating(path: &str) -> Value {
    let results = json!({"results": [{"subagent_trajectory_ref": [{"trajectory_path": path}]}]});
    json!({"source": "system", "message": "Performed context summarization.", "observation": results})
}

#[test]
fn continuations_are_joined_and_what_they_copy_counts_once() {
    let first = step("One.", Some("ls"), Some(100));
    let marked = with(first.clone(), "is_copied_context", json!(true));
    // The totals either run on from the first file, or start again.
    for (copy, total) in
        [(marked.clone(), 350), (marked, 200), (step("One.", Some("ls"), None), 350)]
    {
        let sandbox = Sandbox::new();
        let more = json!({"continued_trajectory_ref": "t.cont-1.json", "final_metrics": {"total_prompt_tokens": 100}});
        sandbox.write("job/t.json", log(json!([first, delegating("t.summary.json")]), more));
        sandbox
            .write("job/t.summary.json", log(json!([step("Summary.", None, Some(50))]), json!({})));
        let more = json!({"final_metrics": {"total_prompt_tokens": total}});
        sandbox.write(
            "job/t.cont-1.json",
            log(json!([copy, step("Two.", Some("pwd"), Some(200))]), more),
        );
        let [main, summary] = &runs(&sandbox)[..] else { panic!("not two runs") };
        assert_eq!(
            (calls(main), main.info.usage.input),
            (vec!["bash ls".into(), "bash pwd".into()], Some(total.max(300)))
        );
        assert_eq!(main.turns[0].context_events, [ContextEvent::Summary]);
        assert_eq!(summary.info.parent.as_ref(), Some(&main.info.id));
        assert!(summary.info.source.ends_with("t.summary.json"));
    }
}

#[test]
fn embedded_and_inline_subagents_are_runs_of_their_own() {
    let inline =
        with(step("Inline.", Some("pwd"), Some(9)), "extra", json!({"is_sidechain": true}));
    let child = log(json!([step("A.", None, Some(5)), step("B.", None, Some(6))]), json!({}));
    let found = runs_of(
        "a.json",
        log(
            json!([step("Main.", Some("ls"), Some(7)), inline]),
            json!({"subagent_trajectories": [child]}),
        ),
    );
    assert_eq!(found.iter().map(shape).collect::<Vec<_>>(), [vec![1], vec![1], vec![0, 0]]);
    assert!(found[1..].iter().all(|run| run.info.parent.as_ref() == Some(&found[0].info.id)));
}

#[test]
fn a_reference_is_not_followed_out_of_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("other.json", log(json!([step("Elsewhere.", Some("ls"), None)]), json!({})));
    for reference in [
        "../other.json".into(),
        sandbox.path("other.json").display().to_string(),
        "gone.json".into(),
    ] {
        let steps = json!([step("Here.", None, None), delegating(&reference)]);
        sandbox.write("job/a.json", log(steps, json!({"continued_trajectory_ref": reference})));
        assert_eq!(
            sandbox.run(&["runs", "job"]).exits(0).says("not in its folder").column("turns"),
            ["1"]
        );
    }
}

#[test]
fn files_that_continue_each_other_are_one_run() {
    let sandbox = Sandbox::new();
    for (name, next) in [("a", "b.json"), ("b", "a.json")] {
        sandbox.write(
            &format!("job/{name}.json"),
            log(json!([step(name, Some("ls"), None)]), json!({"continued_trajectory_ref": next})),
        );
    }
    assert_eq!(runs(&sandbox).iter().map(shape).collect::<Vec<_>>(), [[1, 1]]);
}

#[test]
fn a_step_without_usage_is_not_for_that_a_piece_of_the_last() {
    let at_noon = |step| with(step, "timestamp", json!("2026-01-01T12:00:00Z"));
    assert_eq!(
        shape(&plain(json!([
            at_noon(step("A.", Some("ls"), None)),
            at_noon(step("B.", Some("ls"), None))
        ]))),
        [1, 1]
    );
    assert_eq!(
        shape(&plain(json!([step("A.", Some("ls"), Some(5)), step("B.", Some("ls"), None)]))),
        [1, 1]
    );
}

#[test]
fn a_conversion_with_no_usage_is_grouped_by_time() {
    let at =
        |second: &str, step| with(step, "timestamp", json!(format!("2026-01-01T12:00:{second}Z")));
    let call = || step("Executed bash c", Some("ls"), None);
    let steps = json!([
        at("00.0", step("Look.", None, None)),
        at("02.0", call()),
        at("02.1", call()),
        at("06.0", call()),
        at("09.0", step("Done.", None, None))
    ]);
    assert_eq!(shape(&plain(steps)), [2, 1, 0]);
}

#[test]
fn usage_that_a_converter_repeats_counts_once() {
    let steps = json!([
        step("Look.", None, Some(100)),
        step("Executed bash c", Some("ls"), Some(100)),
        step("Done.", None, Some(150))
    ]);
    let run = run_of("a.json", log(steps, json!({"final_metrics": {"total_prompt_tokens": 350}})));
    assert_eq!((shape(&run), tokens(&run)), (vec![1, 0], (Some(250), Some(2))));
}

#[test]
fn a_result_logged_as_an_agents_step_is_no_turn() {
    let by_id = with(
        step("Tool output", None, None),
        "observation",
        json!({"results": [{"source_call_id": "c", "content": "one"}]}),
    );
    let no_model = with(step("three", None, None), "llm_call_count", json!(0));
    let call = || step("Go.", Some("ls"), None);
    let by_tool = json!({"source": "tool", "message": "four"});
    let run = plain(json!([
        call(),
        by_id,
        call(),
        answered("", "two"),
        call(),
        no_model,
        call(),
        by_tool
    ]));
    assert_eq!((shape(&run), results(&run)), (vec![1; 4], vec!["one", "two", "three", "four"]));
}

#[test]
fn a_log_that_bends_the_spec_is_read() {
    let text = r#"{"schema_version": "ATIF-v1.0", "novel": 1, "agent": {}, "steps": [{"source": "agent", "message": "\ud83d",
        "metrics": {"prompt_tokens": "12", "completion_tokens": null, "cost_usd": NaN},
        "tool_calls": [{"tool_call_id": "c", "function_name": "bash", "arguments": "{\"command\": \"ls\"}"},
                       {"id": "c", "function": {"name": "bash", "arguments": "pwd"}}],
        "observation": {"results": [{"content": "one"}, {"content": [{"type": "text", "text": "two"}]}]}}]}"#;
    let run = run_of("a.json", text);
    assert_eq!(
        (calls(&run), results(&run)),
        (vec!["bash ls".into(), "bash pwd".into()], vec!["one", "two"])
    );
    assert_eq!((tokens(&run), run.info.usage.cost), ((Some(12), None), None));
}

#[test]
fn terminus_has_the_same_actions_in_calls_json_and_xml() {
    let screen = "New Terminal Output:\nroot@x:/app# ls\na.py\nroot@x:/app# cat a.py\npass\n";
    let keys = ["ls\n", "C-c", "cat a.py\n"];
    let mut listed: Vec<_> = keys
        .iter()
        .map(|keys| json!({"function_name": "bash_command", "arguments": {"keystrokes": keys}}))
        .collect();
    listed.push(json!({"function_name": "mark_task_complete"}));
    let as_json = json!({"analysis": "A \"keystrokes\": 1", "plan": "P", "commands": keys.map(|keys| json!({"keystrokes": keys})), "task_complete": true});
    let as_xml =
        keys.map(|keys| format!("<keystrokes duration=\"1\">{keys}</keystrokes>")).concat();
    for reply in [
        with(answered("Analysis: A", screen), "tool_calls", listed.into()),
        answered(&format!("Here:\n```json\n{as_json}\n```"), screen),
        answered(
            &format!(
                "<analysis>A</analysis><commands>{as_xml}</commands><task_complete>true</task_complete>"
            ),
            screen,
        ),
    ] {
        let run = plain(json!([{"source": "user", "message": "Task.\nroot@x:/app#\n\n"}, reply]));
        assert_eq!(
            calls(&run),
            [
                "bash_command ls\n",
                "bash_command C-c",
                "bash_command cat a.py\n",
                "mark_task_complete "
            ]
        );
        assert_eq!(
            results(&run),
            [
                "New Terminal Output:\nroot@x:/app# ls\na.py\n",
                "",
                "root@x:/app# cat a.py\npass\n",
                ""
            ]
        );
        assert!(run.turns[0].thought.starts_with("Analysis: A"));
        assert_eq!(run.cwd.as_deref(), Some("/app"));
    }
}

#[test]
fn a_reply_that_terminus_rejects_is_a_turn_with_no_action() {
    let reply = r#"{"commands": [{"keystrokes": "ls\n"}"#;
    let run = plain(json!([
        answered(reply, "Previous response had parsing errors:\nERROR: x"),
        answered(reply, "a.py")
    ]));
    assert_eq!((shape(&run), run.turns[0].rejected.len()), (vec![0, 1], 1));
}

#[test]
fn a_broken_continuation_costs_only_itself() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "job/a.json",
        log(json!([step("A.", None, None)]), json!({"continued_trajectory_ref": "b.json"})),
    );
    let (found, ledger) = read_at(&sandbox.write("job/b.json", "{\"steps\": [").path("job"));
    assert_eq!((found.len(), ledger.failures.len()), (1, 1));
    assert!(ledger.warnings[0].message.starts_with("b.json is left out: the JSON is cut off"));
}
