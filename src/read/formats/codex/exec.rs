//! The stream of `codex exec --json` does not delimit responses. One is taken to end when all of
//! its calls have finished.

use rustc_hash::FxHashSet;

use crate::read::formats::conversation::{Conversation, action, append};
use crate::read::formats::{EventFormat, Log, Sink, usage};
use crate::read::json::Json;
use crate::read::stop;
use crate::run::{Action, Arguments};

pub const FORMAT: EventFormat = EventFormat { name: "codex-exec", is, read };

fn is(event: Json) -> bool {
    matches!(
        event.get("type").str(),
        Some("thread.started" | "turn.started" | "item.started" | "item.completed")
    )
}

fn read(events: &[Json], sink: &mut Sink) {
    let mut conversation = super::conversation();
    // An item comes once for each change of its state.
    let mut running = FxHashSet::default();
    for event in events {
        let item = event.get("item");
        match event.get("type").str().unwrap_or_default() {
            "turn.started" => {
                running.clear();
                conversation.user("");
            }
            "turn.completed" => conversation.run.info.outcome = Default::default(),
            "turn.failed" => {
                stop::by_error(&mut conversation.run, &event.at(&["error", "message"]).text())
            }
            // A search's query is known only when it has ended.
            "item.started" if kind(item) != "web_search" => {
                running.extend(start_call(&mut conversation, item).then(|| item.get("id").str()));
            }
            "item.completed" => {
                let was_running = running.remove(&item.get("id").str());
                if was_running || start_call(&mut conversation, item) {
                    end_call(&mut conversation, item);
                } else if kind(item) == "reasoning" {
                    append(&mut conversation.piece().reasoning, &item.get("text").text());
                } else if matches!(kind(item), "agent_message" | "assistant_message") {
                    append(&mut conversation.piece().thought, &item.get("text").text());
                }
            }
            _ => {}
        }
    }
    let ends = events.iter().filter(|event| event.get("type").is("turn.completed"));
    conversation.run.info.usage =
        usage::of_running_totals(ends.map(|end| usage::read(end.get("usage"))));
    let session = events.iter().find_map(|event| event.get("thread_id").scalar());
    sink.add(Log { run: conversation.run, session, ..Log::default() });
}

fn kind(item: Json<'_>) -> &str {
    item.any(&["type", "item_type"]).str().unwrap_or_default()
}

/// `false` for an item that is no call.
fn start_call(conversation: &mut Conversation, item: Json) -> bool {
    let with = |key: &str| Arguments(vec![(key.into(), item.get(key).to_value())]);
    let call = match kind(item) {
        "command_execution" => Action::shell(item.get("command").text()),
        "file_change" => Action::new("file_change", with("changes")),
        "web_search" => Action::new("web_search", with("query")),
        "mcp_tool_call" => action(&item.get("tool").text(), item.get("arguments")),
        "collab_tool_call" => Action::new(item.get("tool").text(), with("prompt")),
        _ => return false,
    };
    conversation.piece();
    conversation.call(item.get("id").str(), call);
    true
}

fn end_call(conversation: &mut Conversation, item: Json) {
    let output = item
        .get("aggregated_output")
        .or(item.at(&["result", "content"]))
        .or(item.at(&["error", "message"]));
    let by_status = item.get("status").str().map(|status| status != "completed");
    let failed = item.get("exit_code").number().map(|status| status != 0.0).or(by_status);
    conversation.result(item.get("id").str(), &output.text(), failed);
}
