//! OpenAI chat messages: a bare list of them, or an object that holds one.

use anyhow::Result;

use super::conversation::{Conversation, action};
use super::{DocumentFormat, Sink, usage};
use crate::read::json::Json;

pub const FORMAT: DocumentFormat = DocumentFormat { name: "chat", is, read };

fn messages(log: Json) -> Json {
    if log.is_array() { log } else { log.get("messages") }
}

fn is(log: Json) -> bool {
    messages(log).first().has("role")
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    let mut conversation = Conversation::default();
    for message in messages(log).items() {
        add(&mut conversation, message);
    }
    conversation.run.tools = tool_names(log.get("tools"));
    sink.add(conversation.run);
    Ok(())
}

pub fn add(conversation: &mut Conversation, message: Json) {
    let text = message.get("content").text();
    match message.get("role").str().unwrap_or_default() {
        "system" | "developer" => conversation.system(&text),
        "assistant" => add_reply(conversation, message, &text),
        "tool" | "function" => conversation.result(message.get("tool_call_id").str(), &text, None),
        _ => conversation.user(&text),
    }
}

fn add_reply(conversation: &mut Conversation, message: Json, text: &str) {
    // Models that open their reasoning in the chat template log only its closing tag.
    let (reasoning, thought) = text.split_once("</think>").unwrap_or(("", text));
    let turn = conversation.reply();
    turn.thought = thought.trim().into();
    turn.reasoning = match message.any(&["reasoning_content", "reasoning"]).str() {
        Some(apart) if !apart.is_empty() => apart.into(),
        _ => reasoning.trim().trim_start_matches("<think>").into(),
    };
    turn.usage = usage::read(message.get("usage"));
    let older = Some(message.get("function_call")).filter(|call| call.is_object());
    for call in message.get("tool_calls").items().chain(older) {
        let function = call.get("function").or(call);
        conversation
            .call(call.get("id").str(), action(function.get("name"), function.get("arguments")));
    }
}

/// The names in a list of tool definitions, if the log has one.
pub fn tool_names(definitions: Json) -> Option<Vec<String>> {
    let names =
        definitions.items().filter_map(|tool| tool.get("function").or(tool).get("name").scalar());
    Some(names.collect::<Vec<_>>()).filter(|names| !names.is_empty())
}
