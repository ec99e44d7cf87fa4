//! One scripted run, written in every format.

use serde_json::{Value, json};

use super::{gzipped, lines, results, runs, shape, tokens};
use crate::support::Sandbox;

pub const TASK: &str = "Fix the bug.";

#[derive(Clone, Copy)]
struct Response {
    id: &'static str,
    text: &'static str,
    /// Each command is also its call's id, and prints "out of" itself.
    commands: &'static [&'static str],
    /// With the cached part.
    input: u64,
    output: u64,
}

const CACHED: u64 = 40;

const SCRIPT: [Response; 3] = [
    Response { id: "r1", text: "Look.", commands: &["ls", "pwd"], input: 100, output: 10 },
    Response { id: "r2", text: "Test.", commands: &["pytest"], input: 200, output: 20 },
    Response { id: "r3", text: "Done.", commands: &[], input: 300, output: 30 },
];

fn out(command: &str) -> String {
    format!("out of {command}")
}

/// `opening`, and then the values for each response.
fn each(opening: Value, write: impl FnMut(Response) -> Vec<Value>) -> Value {
    opening.as_array().unwrap().iter().cloned().chain(SCRIPT.into_iter().flat_map(write)).collect()
}

impl Response {
    fn map(self, write: impl Fn(&str, Value) -> Value) -> Vec<Value> {
        self.commands.iter().map(|command| write(command, json!({"command": command}))).collect()
    }

    fn openai_usage(self) -> Value {
        json!({"prompt_tokens": self.input, "completion_tokens": self.output, "prompt_tokens_details": {"cached_tokens": CACHED}})
    }

    fn anthropic_usage(self, output: u64) -> Value {
        json!({"input_tokens": self.input - CACHED - 5, "cache_read_input_tokens": CACHED, "cache_creation_input_tokens": 5, "output_tokens": output})
    }

    fn message(self) -> Value {
        let calls = self.map(|id, input| json!({"id": id, "function": {"name": "bash", "arguments": input.to_string()}}));
        json!({"role": "assistant", "content": self.text, "tool_calls": calls, "usage": self.openai_usage()})
    }

    fn messages(self) -> Vec<Value> {
        [
            vec![self.message()],
            self.map(|id, _| json!({"role": "tool", "tool_call_id": id, "content": out(id)})),
        ]
        .concat()
    }

    fn completion(self) -> Value {
        json!({"id": self.id, "choices": [{"message": self.message()}], "usage": self.openai_usage()})
    }

    fn blocks(self) -> Vec<Value> {
        let calls = self
            .map(|id, input| json!({"type": "tool_use", "id": id, "name": "Bash", "input": input}));
        [vec![json!({"type": "text", "text": self.text})], calls].concat()
    }

    fn result_blocks(self) -> Vec<Value> {
        self.map(|id, _| json!({"type": "tool_result", "tool_use_id": id, "content": [{"type": "text", "text": out(id)}]}))
    }

    fn items(self) -> Vec<Value> {
        let said = json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": self.text}]});
        let calls = self.map(|id, input| json!({"type": "function_call", "call_id": id, "name": "shell", "arguments": input.to_string()}));
        let outputs = self
            .map(|id, _| json!({"type": "function_call_output", "call_id": id, "output": out(id)}));
        [vec![json!({"type": "reasoning", "summary": []}), said], calls, outputs].concat()
    }

    fn parts(self) -> Vec<Value> {
        let used = json!({"input": self.input - CACHED, "output": self.output - 4, "reasoning": 4, "cache": {"read": CACHED}, "total": self.input + self.output});
        let calls = self.map(|id, input| json!({"type": "tool", "callID": id, "tool": "bash", "state": {"status": "completed", "input": input, "output": out(id)}}));
        let opening =
            vec![json!({"type": "step-start"}), json!({"type": "text", "text": self.text})];
        [opening, calls, vec![json!({"type": "step-finish", "tokens": used})]].concat()
    }
}

fn user() -> Value {
    json!([{"role": "user", "content": TASK}])
}

pub fn chat() -> Value {
    each(user(), Response::messages)
}

fn anthropic() -> Value {
    each(user(), |r| {
        let reply = json!({"role": "assistant", "content": r.blocks(), "usage": r.anthropic_usage(r.output)});
        vec![reply, json!({"role": "user", "content": r.result_blocks()})]
    })
}

fn langchain() -> Value {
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

fn rollout() -> String {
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

fn codex_exec() -> String {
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
fn gemini(opening: Value, again: bool) -> Value {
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

fn gemini_stream() -> String {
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

pub fn openhands_events() -> Value {
    each(json!([{"source": "user", "action": "message", "args": {"content": TASK}}]), |r| {
        let metadata = |id: &str| json!({"tool_call_id": id, "model_response": r.completion()});
        let calls = r.map(|id, input| json!({"source": "agent", "action": "run", "args": input, "tool_call_metadata": metadata(id)}));
        let seen = r.map(|id, _| json!({"source": "agent", "observation": "run", "content": out(id), "extras": {}, "tool_call_metadata": metadata(id)}));
        let said = json!({"source": "agent", "action": "message", "args": {"content": r.text}});
        if calls.is_empty() { vec![said] } else { [calls, seen].concat() }
    })
}

fn openhands_metrics() -> Value {
    let usages = each(json!([]), |r| {
        vec![json!({"prompt_tokens": r.input, "completion_tokens": r.output, "response_id": r.id})]
    });
    json!({"token_usages": usages})
}

fn sdk_events() -> Value {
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

fn trae() -> Value {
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
        ("atif", document(split_atif())),
        ("claude-code-session", file("log.jsonl", claude_session())),
        ("claude-code-stream", file("log.txt", claude_stream())),
        ("codex-rollout", file("log.jsonl", rollout())),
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

#[test]
fn the_same_responses_are_the_same_run_in_every_format_and_encoding() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [(&str, Encode); 5] = [
        ("", |text| text.into()),
        ("", |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into()),
        ("", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        (".gz", |text| gzipped(text.as_bytes())),
        (".zst", |text| zstd::encode_all(text.as_bytes(), 1).unwrap()),
    ];
    for (format, files) in all() {
        for (ending, encode) in encodings {
            let sandbox = Sandbox::new();
            for (name, content) in &files {
                sandbox.write_bytes(&format!("job/{name}{ending}"), encode(content));
            }
            let [run] = &runs(&sandbox)[..] else { panic!("{format} is not one run") };
            let thoughts: Vec<_> = run.turns.iter().map(|turn| turn.thought.as_str()).collect();
            assert_eq!(run.info.format, format);
            assert_eq!(
                (shape(run), thoughts),
                (vec![2, 1, 0], vec!["Look.", "Test.", "Done."]),
                "{format}"
            );
            assert_eq!(results(run), ["out of ls", "out of pwd", "out of pytest"], "{format}");
            assert_eq!(tokens(run), (Some(600), Some(60)), "{format}");
            let peak = run.turns.iter().filter_map(|turn| turn.usage.input).max();
            assert!(matches!(peak, Some(300) | None), "{format}: {peak:?}");
        }
    }
}

#[test]
fn every_format_of_one_file_can_come_on_standard_input() {
    for (format, files) in all().into_iter().filter(|(_, files)| files.len() == 1) {
        let sandbox = Sandbox::new();
        sandbox.write_bytes("piped", gzipped(files[0].1.as_bytes()));
        let input = std::fs::File::open(sandbox.path("piped")).unwrap();
        let finished =
            crate::support::Finished::of(sandbox.command(&["runs", "-"]).stdin(input)).exits(0);
        assert_eq!(
            (finished.column("format"), finished.column("turns")),
            (vec![format.into()], vec!["3".into()])
        );
    }
}
