//! What is particular to one agent's logs.

use serde_json::{Value, json};
use trajlab::run::{ContextEvent, StopReason};

use super::{
    calls, lines, read_at, results, run_of, runs, runs_of, samples, shape, tokens, zipped,
};
use crate::support::Sandbox;

/// A line of Claude Code's with a whole response, and these further fields.
fn reply(id: &str, input: u64, more: Value) -> Value {
    let message = json!({"id": id, "content": [{"type": "text", "text": id}], "usage": {"input_tokens": input, "output_tokens": 5}});
    let mut line = json!({"type": "assistant", "uuid": id, "message": message});
    line.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    line
}

#[test]
fn claude_codes_subagents_are_linked_from_the_same_file_or_their_own() {
    let (main, side) = (
        json!({"sessionId": "s"}),
        |agent| json!({"sessionId": "s", "isSidechain": true, "agentId": agent}),
    );
    let sandbox = Sandbox::new();
    sandbox.write(
        "job/s.jsonl",
        lines(json!([reply("a", 1, main.clone()), reply("b", 2, side("x")), reply("c", 3, main)])),
    );
    sandbox.write("job/s/subagents/agent-y.jsonl", lines(json!([reply("d", 4, side("y"))])));
    let found = runs(&sandbox);
    let (main, subagents): (Vec<_>, Vec<_>) =
        found.iter().partition(|run| run.info.parent.is_none());
    assert_eq!((main.len(), shape(main[0]), subagents.len()), (1, vec![0, 0], 2));
    assert!(subagents.iter().all(|run| run.info.parent.as_ref() == Some(&main[0].info.id)));
}

#[test]
fn history_that_a_claude_code_session_copies_is_not_its_own() {
    let own = reply(
        "b",
        20,
        json!({"sessionId": "new", "parentUuid": "a", "timestamp": "2026-01-02T00:00:05Z"}),
    );
    let queued = json!({"type": "queue-operation", "timestamp": "2026-01-02T00:00:00Z"});
    for copied in [
        json!([reply("a", 10, json!({"sessionId": "old"})), own]),
        json!([
            reply("a", 10, json!({"sessionId": "new", "forkedFrom": {"sessionId": "old"}})),
            own,
            own
        ]),
        json!([
            queued,
            reply("a", 10, json!({"sessionId": "new", "timestamp": "2026-01-01T23:00:00Z"})),
            own
        ]),
    ] {
        let (found, ledger) =
            read_at(&Sandbox::new().write("new.jsonl", lines(copied)).path("new.jsonl"));
        assert_eq!((shape(&found[0]), tokens(&found[0])), (vec![0], (Some(20), Some(5))));
        assert!(ledger.warnings[0].message.contains("replays 1 turn"));
    }
}

#[test]
fn a_streams_totals_are_those_of_its_last_result() {
    let result = |input: u64, subtype| {
        json!({"type": "result", "subtype": subtype, "total_cost_usd": input as f64 / 100.0,
        "usage": {"input_tokens": 0}, "modelUsage": {"m": {"inputTokens": 10, "cacheReadInputTokens": input - 10, "outputTokens": 7}}})
    };
    let notice = json!({"type": "assistant", "message": {"model": "<synthetic>", "content": "No response requested."}});
    let run = run_of(
        "a.txt",
        lines(json!([
            reply("a", 50, json!({})),
            result(50, "success"),
            notice,
            reply("b", 70, json!({})),
            result(125, "error_max_turns")
        ])),
    );
    assert_eq!(
        (shape(&run), tokens(&run), run.info.usage.cost),
        (vec![0, 0], (Some(125), Some(7)), Some(1.25))
    );
    assert_eq!(run.info.outcome.stop, StopReason::StepLimit);
}

#[test]
fn output_that_a_killed_stream_counted_too_early_is_unknown() {
    let mut line = reply("a", 50, json!({}));
    line["message"]["content"] = "A long reply. ".repeat(100).into();
    assert_eq!(tokens(&run_of("a.jsonl", lines(json!([line])))), (Some(50), None));
}

#[test]
fn history_that_a_codex_fork_replays_is_not_its_own() {
    let line = |time: &str, kind, payload| json!({"timestamp": format!("2026-01-01T00:00:{time}Z"), "type": kind, "payload": payload});
    let request = |time, id: Value, total: u64| {
        [
            line(time, "turn_context", json!({"turn_id": id})),
            line(
                time,
                "response_item",
                json!({"type": "custom_tool_call", "call_id": "c", "name": "apply_patch", "input": time}),
            ),
            line(
                time,
                "event_msg",
                json!({"type": "token_count", "info": {"total_token_usage": {"input_tokens": total}}}),
            ),
            line(
                time,
                "response_item",
                json!({"type": "custom_tool_call_output", "call_id": "c", "output": r#"{"output":"no","metadata":{"exit_code":1}}"#}),
            ),
        ]
    };
    let id = |time: u8| json!(format!("01900000-000{time}-7000-8000-000000000000"));
    for (earlier, own, time) in [(id(1), id(3), "00.2"), (Value::Null, Value::Null, "04.0")] {
        let meta = line("00.0", "session_meta", json!({"id": id(2), "forked_from_id": "parent"}));
        let run = run_of(
            "a.jsonl",
            lines(
                [&[meta][..], &request("00.1", earlier, 900), &request(time, own, 1000)]
                    .concat()
                    .into(),
            ),
        );
        assert_eq!(
            (calls(&run), run.info.usage.input),
            (vec![format!("apply_patch {time}")], Some(100))
        );
        assert_eq!((results(&run), run.turns[0].actions[0].failed), (vec!["no"], Some(true)));
    }
}

#[test]
fn a_malformed_reply_that_openhands_only_complains_of_is_a_turn() {
    let mut history = samples::openhands_events();
    let error =
        |text| json!({"source": "agent", "observation": "error", "content": text, "extras": {}});
    history.as_array_mut().unwrap().insert(5, error("Missing required parameters"));
    history.as_array_mut().unwrap().push(error("Agent got stuck in a loop"));
    let run = run_of("trajectory.json", history);
    assert_eq!((shape(&run), run.info.outcome.stop), (vec![2, 0, 1, 0], StopReason::Stuck));
    assert_eq!(run.turns[1].feedback, "Missing required parameters");
}

#[test]
fn an_openhands_evaluation_has_each_run_once_with_its_listed_verdict() {
    let sandbox = Sandbox::new();
    samples::write(&sandbox, "job", &samples::completions("llm_completions/a__a-1"));
    sandbox.write(
        "job/README.md",
        "# SWE-bench Report\n## Summary\n- resolved: 1\n## Resolved Instances\n- [a__a-1](log)\n",
    );
    let summary = || {
        runs(&sandbox)
            .iter()
            .map(|run| {
                format!("{} {} {:?}", run.info.format, run.info.task, run.info.outcome.resolved())
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(summary(), ["openhands-completions a__a-1 Some(true)"]);
    sandbox.write(
        "job/output.jsonl",
        lines(json!([{"instance_id": "a__a-1", "history": samples::openhands_events()}])),
    );
    assert_eq!(summary(), ["openhands a__a-1 Some(true)"]);
}

#[test]
fn an_openhands_folder_of_events_is_read_in_order_and_its_cache_is_not() {
    let (sandbox, mut events) = (Sandbox::new(), samples::openhands_events());
    events.as_array_mut().unwrap().insert(
        5,
        json!({"source": "agent", "action": "condensation", "args": {"summary": "So far."}}),
    );
    for (index, event) in events.as_array().unwrap().iter().enumerate() {
        sandbox.write(&format!("job/s/events/{}.json", index + 7), event);
    }
    let [run] = &runs(sandbox.write("job/s/event_cache/0-25.json", &events))[..] else {
        panic!("not one run")
    };
    assert_eq!(
        (shape(run), &run.turns[0].context_events[..]),
        (vec![2, 1, 0], &[ContextEvent::Summary][..])
    );
}

#[test]
fn an_inspect_archive_has_a_run_for_each_sample_and_a_bad_one_costs_no_other() {
    let sample = |id, score| samples::inspect_sample(id, score).to_string();
    let mut crashed = samples::inspect_sample("d", Value::Null);
    crashed["error"] = json!({"message": "The sandbox died."});
    let members = [
        ("samples/b_epoch_1.json", sample("b", json!("P"))),
        ("samples/a_epoch_1.json", sample("a", json!(1))),
        ("samples/c_epoch_1.json", "{".into()),
        ("samples/d_epoch_1.json", crashed.to_string()),
        ("_journal/start.json", samples::inspect_header().to_string()),
    ];
    let (found, ledger) =
        read_at(&Sandbox::new().write_bytes("a.eval", zipped(&members)).path("a.eval"));
    let verdicts: Vec<_> =
        found.iter().map(|run| (run.info.task.as_str(), run.info.outcome.resolved())).collect();
    assert_eq!(verdicts, [("a", Some(true)), ("b", Some(false)), ("d", Some(false))]);
    assert!(ledger.failures[0].source.ends_with("a.eval#3"));
}

#[test]
fn what_inspects_grader_used_is_not_the_agents() {
    let mut sample = samples::inspect_sample("a", json!("C"));
    let grading = [
        json!({"event": "span_begin", "type": "scorers"}),
        json!({"event": "model", "output": {"usage": {"input_tokens": 50}}}),
    ];
    sample["events"].as_array_mut().unwrap().extend(grading);
    sample["model_usage"] = json!({"m": {"input_tokens": 650, "output_tokens": 65}});
    let found =
        runs_of("a.json", json!({"eval": samples::inspect_header()["eval"], "samples": [sample]}));
    assert_eq!(tokens(&found[0]), (Some(600), Some(60)));
}

#[test]
fn r2e_gym_has_its_own_words_for_how_a_run_ended() {
    let step = |action| json!({"thought": "<think>Hm.</think>", "action": action, "observation": "Exit code: 1\n", "token_usage_prompt": 9});
    let steps = [
        step("<function=execute_bash>\n  <parameter=cmd>ls</parameter>\n</function>"),
        step("<function=>\n</function>"),
    ];
    let run = run_of(
        "a.json",
        json!({"trajectory_steps": steps, "exit_reason": "token_limit", "reward": 1.0, "ds": {"instance_id": "t"}}),
    );
    assert_eq!(
        (shape(&run), calls(&run), run.turns[0].actions[0].failed),
        (vec![1, 0], vec!["execute_bash ls".into()], Some(true))
    );
    assert_eq!(
        (run.info.task.as_str(), run.info.outcome.resolved(), run.info.outcome.stop),
        ("t", Some(true), StopReason::ContextOverflow)
    );
}
