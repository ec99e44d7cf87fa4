//! The run as the command-line agents log it.

use serde_json::{Value, json};

use super::script::{CACHED, TASK, each, out, user};
use crate::formats::lines;

/// A line for each block, with the output as it stood then.
fn claude_code(session_key: &str, opening: Value) -> String {
    lines(each(json!([opening]), |r| {
        let count = r.blocks().len() as u64;
        let said = r.blocks().into_iter().zip(1..).map(|(block, number)| {
            let message = json!({"id": r.id, "content": [block], "usage": r.anthropic_usage(r.output * number / count)});
            json!({"type": "assistant", session_key: "s", "message": message})
        });
        let answers = r.result_blocks().into_iter().map(
            |block| json!({"type": "user", session_key: "s", "message": {"content": [block]}}),
        );
        said.chain(answers).collect()
    }))
}

pub fn claude_session() -> String {
    claude_code(
        "sessionId",
        json!({"type": "user", "sessionId": "s", "message": {"content": TASK}}),
    )
}

pub fn claude_stream() -> String {
    claude_code(
        "session_id",
        json!({"type": "system", "subtype": "init", "session_id": "s", "tools": ["Bash"]}),
    )
}

pub fn rollout() -> String {
    let (mut input, mut output) = (0, 0);
    let item = |payload| json!({"type": "response_item", "payload": payload});
    lines(each(
        json!([{"type": "session_meta", "payload": {"id": "s"}}, item(user()[0].clone())]),
        |r| {
            (input, output) = (input + r.input, output + r.output);
            let last = json!({"input_tokens": r.input, "cached_input_tokens": CACHED, "output_tokens": r.output});
            let info = json!({"total_token_usage": {"input_tokens": input, "output_tokens": output}, "last_token_usage": last});
            let count =
                json!({"type": "event_msg", "payload": {"type": "token_count", "info": info}});
            r.items().into_iter().map(item).chain([count.clone(), count]).collect()
        },
    ))
}

pub fn codex_exec() -> String {
    let events = each(json!([{"type": "thread.started", "thread_id": "s"}]), |r| {
        let event = |kind: &'static str| {
            r.map(move |id, _| {
            json!({"type": kind, "item": {"id": id, "type": "command_execution", "command": id, "aggregated_output": out(id)}})
        })
        };
        let said = json!({"type": "item.completed", "item": {"id": r.id, "type": "agent_message", "text": r.text}});
        [vec![said], event("item.started"), event("item.completed")].concat()
    });
    let end = json!({"type": "turn.completed", "usage": {"input_tokens": 600, "cached_input_tokens": 120, "output_tokens": 60}});
    format!("Reading prompt from stdin...\n{}{end}\n", lines(events))
}

/// With `again`, each message is first written without its calls and tokens.
pub fn gemini(opening: Value, again: bool) -> Value {
    each(opening, |r| {
        let calls = r.map(|id, input| {
            json!({"id": id, "name": "run_shell_command", "args": input, "status": "success",
            "result": [{"functionResponse": {"response": {"output": out(id)}}}]})
        });
        let used =
            json!({"input": r.input, "cached": CACHED, "output": r.output - 4, "thoughts": 4});
        let early = again.then(|| json!({"id": r.id, "type": "gemini", "content": r.text}));
        early.into_iter().chain([json!({"id": r.id, "type": "gemini", "content": r.text, "toolCalls": calls, "tokens": used})]).collect()
    })
}

pub fn gemini_stream() -> String {
    let events = each(json!([{"type": "init", "session_id": "s", "model": "m"}]), |r| {
        let said = [&r.text[..2], &r.text[2..]].map(
            |text| json!({"type": "message", "role": "assistant", "content": text, "delta": true}),
        );
        let calls = r.map(|id, input| json!({"type": "tool_use", "tool_id": id, "tool_name": "run_shell_command", "parameters": input}));
        [said.into(), calls, r.map(|id, _| json!({"type": "tool_result", "tool_id": id, "status": "success", "output": out(id)}))].concat()
    });
    lines(events)
        + &lines(
            json!([{"type": "result", "status": "success", "stats": {"input_tokens": 600, "output_tokens": 60}}]),
        )
}

pub fn early_codex_exec() -> String {
    let (mut input, mut output) = (0, 0);
    let wrap = |event: Value| json!({"id": "0", "msg": event});
    let opening = json!([{"model": "m"}, {"prompt": TASK}, wrap(json!({"type": "task_started"}))]);
    lines(each(opening, |r| {
        (input, output) = (input + r.input, output + r.output);
        let total = json!({"total_token_usage": {"input_tokens": input, "output_tokens": output}});
        let said = vec![json!({"type": "agent_message", "message": r.text})];
        let begun = r.map(|id, _| json!({"type": "exec_command_begin", "call_id": id, "command": ["bash", "-lc", id]}));
        let ended = r.map(|id, _| json!({"type": "exec_command_end", "call_id": id, "stdout": out(id), "exit_code": 0}));
        let count = vec![json!({"type": "token_count", "info": total})];
        [said, begun, ended, count].concat().into_iter().map(wrap).collect()
    }))
}

pub fn opencode_2() -> Value {
    let task = json!({"type": "user", "time": {"created": 1}, "text": TASK});
    let messages = each(json!([task]), |r| {
        let calls = r.map(|id, input| json!({"type": "tool", "id": id, "name": "bash", "state": {"input": input, "content": [{"text": out(id)}]}}));
        let content = [vec![json!({"type": "text", "text": r.text})], calls].concat();
        vec![
            json!({"type": "assistant", "content": content, "tokens": {"input": r.input, "output": r.output}}),
        ]
    });
    json!({"info": {}, "messages": messages})
}
