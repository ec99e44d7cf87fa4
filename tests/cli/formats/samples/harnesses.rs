//! The run as APIs and evaluation harnesses log it.

use serde_json::{Value, json};

use super::Files;
use super::script::{CACHED, Response, SCRIPT, TASK, each, out, user};

pub fn chat() -> Value {
    each(user(), Response::messages)
}

pub fn anthropic() -> Value {
    each(user(), |r| {
        let reply = json!({"role": "assistant", "content": r.blocks(), "usage": r.anthropic_usage(r.output)});
        vec![reply, json!({"role": "user", "content": r.result_blocks()})]
    })
}

pub fn langchain() -> Value {
    let wrap = |class: &str, fields: Value| json!({"lc": 1, "type": "constructor", "id": ["langchain", class], "kwargs": fields});
    each(json!([{"type": "human", "data": {"content": TASK}}]), |r| {
        let calls = r.map(|id, input| json!({"id": id, "name": "bash", "args": input}));
        let used = json!({"input_tokens": r.input, "output_tokens": r.output, "input_token_details": {"cache_read": CACHED}});
        let reply = wrap(
            "AIMessage",
            json!({"content": r.blocks(), "tool_calls": calls, "usage_metadata": used}),
        );
        [
            vec![reply],
            r.map(|id, _| json!({"type": "tool", "tool_call_id": id, "content": out(id)})),
        ]
        .concat()
    })
}

/// As Harbor's converter splits it: the text with the usage, and then a step for each call.
pub fn split_atif() -> Value {
    let steps = each(json!([{"source": "user", "message": TASK}]), |r| {
        let used = json!({"prompt_tokens": r.input, "completion_tokens": r.output, "cached_tokens": CACHED});
        let calls = r.map(|id, input| {
            json!({
                "source": "agent",
                "message": format!("Executed Bash {id}"),
                "tool_calls": [{"tool_call_id": id, "function_name": "Bash", "arguments": input}],
                "observation": {"results": [{"source_call_id": id, "content": out(id)}]},
            })
        });
        [vec![json!({"source": "agent", "message": r.text, "metrics": used})], calls].concat()
    });
    json!({"schema_version": "ATIF-v1.2", "agent": {"name": "claude-code"}, "steps": steps})
}

pub fn openhands_events() -> Value {
    each(json!([{"source": "user", "action": "message", "args": {"content": TASK}}]), |r| {
        let metadata = |id: &str| json!({"tool_call_id": id, "model_response": r.completion()});
        let calls = r.map(|id, input| json!({"source": "agent", "action": "run", "args": input, "tool_call_metadata": metadata(id)}));
        let seen = r.map(|id, _| json!({"source": "agent", "observation": "run", "content": out(id), "extras": {}, "tool_call_metadata": metadata(id)}));
        let said = json!({"source": "agent", "action": "message", "args": {"content": r.text}});
        if calls.is_empty() { vec![said] } else { [calls, seen].concat() }
    })
}

pub fn openhands_metrics() -> Value {
    let usages = each(json!([]), |r| {
        vec![json!({"prompt_tokens": r.input, "completion_tokens": r.output, "response_id": r.id})]
    });
    json!({"token_usages": usages})
}

pub fn sdk_events() -> Value {
    each(json!([{"kind": "MessageEvent", "source": "user", "llm_message": user()[0]}]), |r| {
        let calls = r.map(|id, input| json!({"kind": "ActionEvent", "source": "agent", "llm_response_id": r.id, "tool_call_id": id,
            "thought": if id == r.commands[0] { r.text } else { "" }, "tool_call": {"name": "terminal", "arguments": input.to_string()}}));
        let seen = r.map(|id, _| json!({"kind": "ObservationEvent", "tool_call_id": id, "observation": {"content": [{"text": out(id)}]}}));
        let said = json!({"kind": "MessageEvent", "source": "agent", "llm_response_id": r.id, "llm_message": {"content": r.text}});
        if calls.is_empty() { vec![said] } else { [calls, seen].concat() }
    })
}

pub fn completions(folder: &str) -> Files {
    let mut prompt = user().as_array().unwrap().clone();
    let write = |(r, time): (Response, u64)| {
        let call = json!({"messages": prompt, "response": r.completion()});
        prompt.extend(r.messages());
        (format!("{folder}/vendor__model-{time}.5.json"), call.to_string())
    };
    SCRIPT.into_iter().zip(1_700_000_000..).map(write).collect()
}

pub fn inspect_header() -> Value {
    json!({"eval": {"task": "toy", "model": "m", "scorers": [{}]}})
}

pub fn inspect_sample(id: &str, score: Value) -> Value {
    let messages = each(user(), |r| {
        let calls = r.map(|id, input| json!({"id": id, "function": "bash", "arguments": input}));
        [
            vec![json!({"id": r.id, "role": "assistant", "content": r.text, "tool_calls": calls})],
            r.messages().split_off(1),
        ]
        .concat()
    });
    let events = each(json!([]), |r| {
        let used = json!({"input_tokens": r.input - CACHED, "input_tokens_cache_read": CACHED, "output_tokens": r.output, "total_tokens": r.input + r.output});
        vec![
            json!({"event": "model", "output": {"choices": [{"message": {"id": r.id}}], "usage": used}}),
        ]
    });
    json!({"id": id, "messages": messages, "events": events, "scores": {"s": {"value": score}}})
}

pub fn trae() -> Value {
    let mut input = user();
    let calls = each(json!([]), |r| {
        let calls = r.map(|id, input| json!({"call_id": id, "name": "bash", "arguments": input}));
        let answers = r.map(|id, _| json!({"role": "user", "tool_result": {"call_id": id, "success": true, "result": out(id)}}));
        let response =
            json!({"content": r.text, "tool_calls": calls, "usage": r.anthropic_usage(r.output)});
        vec![
            json!({"provider": "anthropic", "input_messages": std::mem::replace(&mut input, answers.into()), "response": response}),
        ]
    });
    json!({"llm_interactions": calls, "agent_steps": []})
}

/// A response's text is one message, and its calls the next.
pub fn split_chat() -> Value {
    each(user(), |r| {
        let mut messages = r.messages();
        let calls = messages[0]["tool_calls"].take();
        if !r.commands.is_empty() {
            messages.insert(1, json!({"role": "assistant", "tool_calls": calls}));
        }
        messages
    })
}

pub fn bedrock() -> Value {
    each(user(), |r| {
        let calls = r
            .map(|id, input| json!({"toolUse": {"toolUseId": id, "name": "bash", "input": input}}));
        let seen =
            r.map(|id, _| json!({"toolResult": {"toolUseId": id, "content": [{"text": out(id)}]}}));
        let content = [vec![json!({"text": r.text})], calls].concat();
        vec![
            json!({"role": "assistant", "content": content}),
            json!({"role": "user", "content": seen}),
        ]
    })
}
