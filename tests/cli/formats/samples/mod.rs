//! One scripted run, written in every format.

mod agents;
mod harnesses;
mod script;

use serde_json::{Value, json};

pub use agents::*;
pub use harnesses::*;
pub use script::TASK;

use super::lines;
use crate::support::Sandbox;
use script::{Response, each, user};

pub type Files = Vec<(String, String)>;

/// Each format's name, with the files of the run.
pub fn all() -> Vec<(&'static str, Files)> {
    let file = |name: &str, content: String| vec![(name.to_owned(), content)];
    let document = |value: Value| file("log.json", serde_json::to_string_pretty(&value).unwrap());
    let numbered = |events: Value, name: fn(usize) -> String| -> Files {
        events
            .as_array()
            .unwrap()
            .iter()
            .enumerate()
            .map(|(index, event)| (name(index + 5), event.to_string()))
            .collect()
    };
    let state = json!({"stats": {"usage_to_metrics": {"agent": openhands_metrics()}}});
    let exported =
        each(json!([]), |r| vec![json!({"info": {"role": "assistant"}, "parts": r.parts()})]);
    let streamed = each(json!([]), |r| {
        r.parts().into_iter().map(|part| json!({"sessionID": "s", "part": part})).collect()
    });
    let totals = json!({"input_tokens": 600, "output_tokens": 60});
    vec![
        ("chat", document(chat())),
        ("chat", file("log.jsonl", lines(chat()))),
        ("chat", file("log.jsonl", lines(json!([{"messages": anthropic().to_string()}])))),
        ("chat", document(json!([{"messages": langchain()}]))),
        ("chat", document(json!({"input": each(user(), Response::items), "usage": totals}))),
        ("chat", document(split_chat())),
        (
            "chat",
            document(json!({"messages": bedrock(), "input_tokens": 600, "output_tokens": 60})),
        ),
        ("atif", document(split_atif())),
        ("claude-code-session", file("log.jsonl", claude_session())),
        ("claude-code-stream", file("log.txt", claude_stream())),
        ("codex-rollout", file("log.jsonl", rollout())),
        ("codex-exec", file("log.jsonl", early_codex_exec())),
        ("codex-exec", file("log.txt", codex_exec())),
        (
            "gemini-cli-session",
            document(json!({"sessionId": "s", "messages": gemini(json!([]), false)})),
        ),
        (
            "gemini-cli-session",
            file("log.jsonl", lines(gemini(json!([{"sessionId": "s", "projectHash": "p"}]), true))),
        ),
        ("gemini-cli-stream", file("log.jsonl", gemini_stream())),
        ("opencode-export", document(json!({"info": {}, "messages": exported}))),
        ("opencode-export", document(opencode_2())),
        ("opencode-run", file("log.jsonl", lines(streamed))),
        (
            "openhands",
            file(
                "output.jsonl",
                lines(json!([{"history": openhands_events(), "metrics": openhands_metrics()}])),
            ),
        ),
        (
            "openhands",
            file(
                "output.jsonl",
                lines(json!([{"history": sdk_events(), "metrics": openhands_metrics()}])),
            ),
        ),
        (
            "openhands-sdk",
            [
                numbered(sdk_events(), |n| format!("c/events/event-{n}-x.json")),
                file("c/base_state.json", state.to_string()),
            ]
            .concat(),
        ),
        ("openhands-completions", completions("c")),
        (
            "inspect",
            document(
                json!({"eval": inspect_header()["eval"], "samples": [inspect_sample("a", json!("C"))]}),
            ),
        ),
        ("trae", document(trae())),
    ]
}

pub fn write(sandbox: &Sandbox, folder: &str, files: &Files) {
    for (name, content) in files {
        sandbox.write(&format!("{folder}/{name}"), content);
    }
}
