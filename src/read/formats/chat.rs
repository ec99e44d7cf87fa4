//! A list of messages: bare, a message to a line, or in an object such as a data set's row.

use anyhow::{Result, ensure};

use super::conversation::Conversation;
use super::{DocumentFormat, EventFormat, Sink, messages, text_calls, usage};
use crate::read::json::Json;

pub const FORMAT: DocumentFormat = DocumentFormat { name: "chat", is, read };

pub const LINES: EventFormat = EventFormat { name: FORMAT.name, is: is_line, read: read_lines };

/// Where an object keeps its messages.
pub const LISTS: [&str; 10] = [
    "messages",
    "trajectory",
    "conversations",
    "conversation",
    "history",
    "items",
    "contents",
    "traj",
    "input",
    "completion",
];

fn is_message(value: Json) -> bool {
    messages::role(value.unpacked().root()).is_some()
}

fn is_list(value: Json) -> bool {
    // Tables hold messages that differ in shape as JSON text: the whole list, or each one.
    let is_packed = |text: &str| {
        text.starts_with('[')
            && ["\"role\"", "\"from\"", "\"type\""].iter().any(|key| text.contains(key))
    };
    is_message(value.first()) || value.str().is_some_and(is_packed)
}

fn list(log: Json<'_>) -> Option<(&'static str, Json<'_>)> {
    let keyed = LISTS.iter().chain(&["output"]).map(|&key| (key, log.get(key)));
    std::iter::once(("", log)).chain(keyed).find(|(_, value)| is_list(*value))
}

fn is(log: Json) -> bool {
    list(log).is_some()
}

fn is_line(line: Json) -> bool {
    line.has("role") || line.has("lc") || (line.has("data") && messages::role(line).is_some())
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    let (key, list) = list(log).unwrap_or(("", log));
    let list = list.unpacked();
    ensure!(list.root().is_array(), "its {key} are text that is not a JSON list");
    let has_messages = list.root().items().any(is_message);
    ensure!(has_messages, "its {key} are in no format that trajlab reads");
    let mut conversation = Conversation::default();
    conversation.system(&log.any(&["system", "instructions"]).text());
    // A request can be logged apart from the messages that answered it.
    let request = match key {
        "completion" | "output" => log.any(&["prompt", "input"]),
        _ => Json::NULL,
    };
    conversation.user(request.str().unwrap_or_default());
    let answer = if key == "input" { log.get("output") } else { Json::NULL };
    for message in request.items().chain(list.root().items()).chain(answer.items()) {
        messages::add(&mut conversation, message.unpacked().root());
    }
    let response = log.get("response");
    if response.any(&["choices", "output"]).is_array() {
        conversation.reply().usage = usage::read(response.get("usage"));
        messages::add_response(&mut conversation, response);
    }
    conversation.run.tools = messages::tool_names(log.get("tools"));
    conversation.run.info.usage = usage::read(log.get("usage")).or(usage::read(log));
    finish(conversation, sink);
    Ok(())
}

fn read_lines(lines: &[Json], sink: &mut Sink) {
    let mut conversation = Conversation::default();
    lines.iter().for_each(|&line| messages::add(&mut conversation, line));
    finish(conversation, sink);
}

fn finish(mut conversation: Conversation, sink: &mut Sink) {
    text_calls::take(&mut conversation.run);
    sink.add(conversation.run);
}
