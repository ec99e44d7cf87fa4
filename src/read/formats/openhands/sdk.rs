//! The events of the OpenHands SDK, version 1.

use super::History;
use crate::read::formats::conversation::{action, append, say};
use crate::read::formats::messages;
use crate::read::json::Json;
use crate::read::stop;
use crate::run::ContextEvent;

pub fn add(history: &mut History, event: Json) {
    let (id, response) = (event.get("tool_call_id").str(), event.get("llm_response_id").str());
    let conversation = &mut history.conversation;
    match event.get("kind").str().unwrap_or_default() {
        "SystemPromptEvent" => {
            conversation.system(&event.get("system_prompt").text());
            conversation.run.tools = messages::tool_names(event.get("tools"));
        }
        "MessageEvent" if event.get("source").is("agent") => {
            history.respond(response);
            messages::add_reply(&mut history.conversation, event.get("llm_message"));
        }
        "MessageEvent" => conversation.user(&event.at(&["llm_message", "content"]).text()),
        "ActionEvent" => {
            history.respond(response);
            let turn = history.conversation.turn();
            append(&mut turn.reasoning, &event.get("reasoning_content").text());
            say(turn, &event.get("thought").text());
            let call = match event.get("tool_call") {
                written if written.is_object() => messages::call(written),
                _ => action(&event.get("tool_name").text(), event.get("action")),
            };
            history.conversation.call(id, call);
        }
        "ObservationEvent" => {
            let seen = event.get("observation");
            let error = seen.get("error");
            let is_error =
                seen.get("is_error").or(error).flag().unwrap_or(error.scalar().is_some());
            let status = seen.get("exit_code").or(seen.at(&["metadata", "exit_code"])).number();
            let text = Some(seen.any(&["content", "output", "message"]).text())
                .filter(|text| !text.is_empty());
            let text = text.unwrap_or(error.str().unwrap_or_default().into());
            conversation.result(
                id,
                &text,
                Some(is_error || status.is_some_and(|status| status > 0.0)),
            );
        }
        // Another agent's call, which is logged at each change of its state and with no response.
        "ACPToolCallEvent" if matches!(event.get("status").str(), Some("completed" | "failed")) => {
            history.respond(None);
            let call = action(&event.any(&["tool_kind", "title"]).text(), event.get("raw_input"));
            history.conversation.call(id, call);
            let failed = event.get("is_error").is_true() || event.get("status").is("failed");
            history.conversation.result(id, &event.get("raw_output").text(), Some(failed));
        }
        "AgentErrorEvent" if !conversation.awaits(id) => {
            history.complain(&event.get("error").text())
        }
        "AgentErrorEvent" | "UserRejectObservation" => {
            conversation.result(id, &event.any(&["error", "rejection_reason"]).text(), Some(true));
        }
        "Condensation" if event.get("summary").is_null() => {
            conversation.event(ContextEvent::Elision)
        }
        "Condensation" => conversation.event(ContextEvent::Summary),
        "ConversationErrorEvent" => {
            let message = format!("{}: {}", event.get("code").text(), event.get("detail").text());
            stop::by_error(&mut conversation.run, &message);
        }
        _ => {}
    }
}
