//! What `codex exec --json` printed before it had items: the program's own messages, each under
//! `msg`. Like the later stream, it does not delimit responses.

use crate::read::formats::conversation::{action, append};
use crate::read::formats::{EventFormat, Sink, usage};
use crate::read::json::Json;
use crate::read::stop;
use crate::run::{Action, Arguments, Usage};

pub const FORMAT: EventFormat = EventFormat { name: super::EXEC.name, is, read };

fn is(line: Json) -> bool {
    line.has("id") && line.at(&["msg", "type"]).is("task_started")
}

fn read(lines: &[Json], sink: &mut Sink) {
    let mut conversation = super::conversation();
    let (mut totals, mut summed) = (Vec::new(), Usage::default());
    for line in lines {
        let event = line.get("msg");
        let id = event.get("call_id").str();
        match event.get("type").str().unwrap_or_default() {
            // The settings and the prompt come first, with no envelope.
            "" => {
                conversation.model(line.get("model"));
                conversation.cwd(line.get("workdir"));
                conversation.user(&line.get("prompt").text());
            }
            "agent_reasoning" => {
                append(&mut conversation.piece().reasoning, &event.get("text").text())
            }
            "agent_message" => {
                append(&mut conversation.piece().thought, &event.get("message").text())
            }
            "exec_command_end" | "patch_apply_end" | "mcp_tool_call_end" => {
                let mut text = event.any(&["stdout", "result"]).text().into_owned();
                append(&mut text, &event.get("stderr").text());
                let by_status = event.get("exit_code").number().map(|status| status != 0.0);
                let failed = by_status.or(event.get("success").flag().map(|success| !success));
                conversation.result(id, &text, failed);
            }
            "token_count" if event.has("info") => {
                totals.push(usage::read(event.at(&["info", "total_token_usage"])))
            }
            "token_count" => summed = summed + usage::read(event),
            "error" => stop::by_error(&mut conversation.run, &event.get("message").text()),
            _ => {
                if let Some(call) = call(event) {
                    conversation.piece();
                    conversation.call(id, call);
                }
            }
        }
    }
    conversation.run.info.usage = usage::of_running_totals(totals.into_iter()).or(summed);
    sink.add(conversation.run);
}

/// The call that an event starts, under the names that the later stream has for it.
fn call(event: Json) -> Option<Action> {
    let with = |tool, key: &str, value| Action::new(tool, Arguments(vec![(key.into(), value)]));
    Some(match event.get("type").str()? {
        "exec_command_begin" => with("shell", "command", event.get("command").to_value()),
        "patch_apply_begin" => {
            let changes = event.get("changes").fields().map(|(path, change)| {
                let kind = change.fields().next().map(|(kind, _)| kind);
                serde_json::json!({"path": path, "kind": change.get("type").or(change).str().or(kind)})
            });
            with("file_change", "changes", changes.collect())
        }
        "mcp_tool_call_begin" => {
            let called = event.get("invocation").or(event);
            action(&called.get("tool").text(), called.get("arguments"))
        }
        _ => return None,
    })
}
