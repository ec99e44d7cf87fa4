//! What only some versions of an agent or a converter write.

use serde_json::{Value, json};
use trajlab::run::ContextEvent;

use super::{calls, lines, results, run_of, runs, samples, shape, tokens};
use crate::support::Sandbox;

#[test]
fn history_that_gemini_records_again_is_no_new_turn() {
    let answer = |id, text| json!({"functionResponse": {"id": id, "response": {"output": text}}});
    let reply = |content: Value, first: Value, second: Value| {
        let calls = json!([{"id": "a", "name": "ls", "result": first}, {"id": "b", "name": "pwd", "result": second}]);
        json!({"id": "r", "type": "gemini", "model": "m", "content": content, "toolCalls": calls})
    };
    let parts = json!([{"text": "Hm.", "thought": true}, {"text": "Look."}]);
    let batch = json!([answer("a", "masked"), answer("b", "two")]);
    let log = lines(json!([
        {"sessionId": "s", "projectHash": "p"},
        {"id": "1", "type": "user", "content": [{"text": "Task."}]},
        reply(json!("Look."), json!([answer("a", "one")]), Value::Null),
        {"$set": {"messages": [reply(parts.clone(), batch.clone(), batch)]}},
        {"id": "2", "type": "user", "content": [{"text": "Task."}]},
        {"id": "3", "type": "gemini", "content": parts},
        {"$set": {"messages": [
            {"id": "4", "type": "user", "content": [{"text": "<state_snapshot>"}]},
            {"id": "5", "type": "gemini", "content": [{"text": "Got it."}]},
        ]}},
        {"id": "6", "type": "gemini", "model": "m", "content": "Done."},
    ]));
    let sandbox = Sandbox::new();
    sandbox
        .write("job/session-1.json", json!({"sessionId": "s", "projectHash": "p", "messages": []}));
    let [run] = &runs(sandbox.write("job/session-1.jsonl", log))[..] else { panic!("not one run") };
    assert_eq!((shape(run), results(run)), (vec![2, 0], vec!["one", "two"]));
    let first = &run.turns[0];
    assert_eq!((&*first.thought, &*first.feedback), ("Look.", "<state_snapshot>"));
    assert_eq!(first.context_events, [ContextEvent::Summary]);
}

#[test]
fn a_codex_subagent_can_say_where_its_own_lines_start() {
    let said = |ordinal: u8, text| json!({"ordinal": ordinal, "type": "response_item", "payload": {"role": "assistant", "content": text}});
    let meta = json!({"parent_thread_id": "p", "subagent_history_start_ordinal": 2});
    let opening = json!({"ordinal": 0, "type": "session_meta", "payload": meta});
    let run = run_of("a.jsonl", lines(json!([opening, said(1, "Copied."), said(2, "Own.")])));
    assert_eq!((shape(&run), &*run.turns[0].thought), (vec![0], "Own."));
}

#[test]
fn an_opencode_step_need_not_be_announced() {
    let parts = ["step-start", "text", "step-finish", "tool", "text"];
    let events = parts.map(|kind| json!({"sessionID": "s", "part": {"type": kind}}));
    assert_eq!(shape(&run_of("a.jsonl", lines(events.into()))), [0, 1]);
}

#[test]
fn early_claude_code_prices_each_response_once() {
    let line = |id| json!({"type": "assistant", "sessionId": "s", "costUSD": 0.25, "message": {"id": id, "content": "."}});
    let run = run_of("a.jsonl", lines(json!([line("a"), line("a"), line("b")])));
    assert_eq!(run.info.usage.cost, Some(0.5));
}

fn mini(after_task: Value) -> Value {
    let opening =
        [json!({"role": "system", "content": ""}), json!({"role": "user", "content": "Task."})];
    let messages = [&opening[..], after_task.as_array().unwrap()].concat();
    json!({"trajectory_format": "mini-swe-agent-1", "messages": messages})
}

#[test]
fn a_reply_that_mini_swe_agent_drops_is_a_turn_with_what_it_tried() {
    let complaint = |mut extra: Value| {
        extra["interrupt_type"] = "FormatError".into();
        json!({"role": "user", "content": "No.", "extra": extra})
    };
    let message = json!({"tool_calls": [{"function": {"name": "shell", "arguments": "{}"}}]});
    let response = json!({"choices": [{"message": message}], "usage": {"prompt_tokens": 9}});
    let log = mini(json!([
        complaint(json!({"response": response})),
        complaint(json!({"model_response": "```bash\nls\n```\n```bash\npwd\n```"})),
        complaint(json!({})),
    ]));
    let run = run_of("a.json", log);
    let tried: Vec<_> = run.turns.iter().map(|turn| turn.rejected.len()).collect();
    assert_eq!((shape(&run), tried, tokens(&run).0), (vec![0, 0, 0], vec![1, 1, 0], Some(9)));
}

#[test]
fn mini_swe_agent_can_be_asked_for_tags() {
    let log = mini(json!([
        {"role": "assistant", "content": "Look.\n<bash_code>ls</bash_code>"},
        {"role": "user", "content": "a.py"},
    ]));
    let run = run_of("a.json", log);
    assert_eq!((calls(&run), results(&run)), (vec!["bash ls".into()], vec!["a.py"]));
}

#[test]
fn converted_logs_have_the_turns_of_their_native_ones() {
    let of = |agent, steps: Value| {
        let log = json!({"schema_version": "ATIF-v1.5", "agent": {"name": agent}, "steps": steps});
        shape(&run_of("a.json", log))
    };
    let call = |message: &str, second: &str| {
        let time = format!("2026-01-01T00:00:{second}");
        json!({"source": "agent", "message": message, "timestamp": time, "tool_calls": [{"function_name": "f"}]})
    };
    assert_eq!(
        of("openhands-sdk", json!([call("", "01.0"), call("", "01.1"), call("", "04.0")])),
        [2, 1]
    );
    let exit = json!({"source": "agent", "message": "Exit due to cost limit"});
    assert_eq!(of("swe-agent", json!([call("", "01.0"), exit])), [1]);
    // Early conversions leave the cache out of the prompt, so that two responses can look alike.
    let said = json!({"source": "agent", "message": "So.", "metrics": {"prompt_tokens": 5}});
    assert_eq!(of("claude-code", json!([said, call("Executed f c", "01.0"), said])), [1, 0]);
}

#[test]
fn openhands_verdicts_in_lines_are_no_runs() {
    let sandbox = Sandbox::new();
    let judged = json!({"instance_id": "a__a-1", "history": null, "error": null, "test_result": {"report": {"resolved": true}}});
    sandbox
        .write(
            "job/output.jsonl",
            lines(json!([{"instance_id": "a__a-1", "history": samples::openhands_events()}])),
        )
        .write("job/output.swebench_eval.jsonl", lines(json!([judged])));
    let verdicts: Vec<_> = runs(&sandbox).iter().map(|run| run.info.outcome.resolved()).collect();
    assert_eq!(verdicts, [Some(true)]);
}

#[test]
fn an_openhands_folder_of_events_has_the_last_of_its_running_totals() {
    let sandbox = Sandbox::new();
    for (index, cost) in [0.25, 0.75].into_iter().enumerate() {
        let totals = json!({"accumulated_cost": cost});
        let event = json!({"source": "agent", "action": "run", "args": {"command": "ls"}, "llm_metrics": totals});
        sandbox.write(&format!("job/s/events/{index}.json"), event);
    }
    assert_eq!(runs(&sandbox)[0].info.usage.cost, Some(0.75));
}

#[test]
fn a_call_of_an_agent_that_openhands_drives_counts_once() {
    let event = |status| {
        json!({"kind": "ACPToolCallEvent", "source": "agent", "tool_call_id": "c", "status": status,
        "tool_kind": "execute", "raw_input": {"command": "ls"}, "raw_output": "a.py"})
    };
    let run = run_of("a.json", json!([event("in_progress"), event("completed")]));
    assert_eq!((calls(&run), results(&run)), (vec!["execute ls".into()], vec!["a.py"]));
}
