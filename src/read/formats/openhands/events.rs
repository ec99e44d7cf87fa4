//! The actions and observations of OpenHands 0.x.

use super::History;
use crate::read::formats::conversation::{action, say};
use crate::read::formats::{messages, usage};
use crate::read::json::Json;
use crate::run::{Action, Arguments, ContextEvent};

pub fn add(history: &mut History, event: Json) {
    match (event.get("action").str(), event.get("observation").str()) {
        (Some(name), _) => add_action(history, event, name),
        (None, Some(name)) => add_observation(history, event, name),
        (None, None) => {}
    }
}

fn add_action(history: &mut History, event: Json, name: &str) {
    let (conversation, args) = (&mut history.conversation, event.get("args").or(event));
    // The earliest events have no source. There, only the agent waits for an answer.
    let is_users = match event.get("source").str() {
        Some(source) => source != "agent",
        None => name == "message" && !args.get("wait_for_response").is_true(),
    };
    match name {
        "system" => {
            conversation.system(&args.get("content").text());
            conversation.run.tools = messages::tool_names(args.get("tools"));
        }
        "condensation" if args.get("summary").is_null() => {
            conversation.event(ContextEvent::Elision)
        }
        "condensation" => conversation.event(ContextEvent::Summary),
        "message" if is_users => conversation.user(&args.get("content").text()),
        _ if is_users => {}
        "null" | "recall" | "change_agent_state" => {}
        _ if event.get("tool_call_metadata").is_object() => {
            add_call(history, event.get("tool_call_metadata"), name, args)
        }
        "condensation_request" => {}
        "message" => {
            history.respond(None);
            say(history.conversation.turn(), &args.get("content").text());
        }
        _ => {
            history.respond(None);
            say(history.conversation.turn(), &args.get("thought").text());
            history.conversation.call(None, as_call(name, args));
        }
    }
}

/// Each of a response's actions carries the whole response.
fn add_call(history: &mut History, metadata: Json, name: &str, args: Json) {
    let response = metadata.get("model_response");
    let message = response.get("choices").first().get("message");
    if history.respond(response.get("id").str()) {
        history.conversation.model(response.get("model"));
        let turn = history.conversation.turn();
        turn.reasoning = message.get("reasoning_content").text().into();
        say(turn, &message.get("content").or(args.get("thought")).text());
        turn.usage = usage::read(response.get("usage"));
    }
    let id = metadata.get("tool_call_id").str();
    let written = message.get("tool_calls").items().find(|call| call.get("id").str() == id);
    history.conversation.call(id, written.map_or_else(|| as_call(name, args), messages::call));
}

/// An action whose call was not logged, under the name of the tool that later versions have for it.
fn as_call(name: &str, args: Json) -> Action {
    let only = |tool, key| Action::new(tool, Arguments::single(key, args.get(key).text()));
    match name {
        "run" => only("execute_bash", "command"),
        "run_ipython" => only("execute_ipython_cell", "code"),
        _ => {
            let is_editor = name == "edit" && args.get("command").scalar().is_some();
            let mut call = action(if is_editor { "str_replace_editor" } else { name }, args);
            call.arguments
                .0
                .retain(|(key, value)| !value.is_null() && key != "action" && key != "thought");
            call
        }
    }
}

fn add_observation(history: &mut History, event: Json, name: &str) {
    let (conversation, text) = (&mut history.conversation, event.get("content").text());
    let (id, extras) =
        (event.at(&["tool_call_metadata", "tool_call_id"]).str(), event.get("extras").or(event));
    let is_answer = id.is_some() || !event.get("cause").is_null() || conversation.awaits(None);
    match name {
        "null" | "recall" | "agent_state_changed" => {}
        "condense" => conversation.event(ContextEvent::Summary),
        "error" if !is_answer => history.complain(&text),
        _ => {
            let shell = extras.get("metadata").or(extras);
            // The folder is that after the command, which only shows the start if none has moved.
            let has_moved = |call: &Action| {
                call.arguments.text(&["command"]).is_some_and(|line| line.contains("cd "))
            };
            if conversation.run.turns.len() <= 3
                && !conversation.run.actions().any(|(_, call)| has_moved(call))
            {
                conversation.cwd(shell.get("working_dir"));
            }
            let failed = match shell.get("exit_code").number() {
                // A command that is still running has -1.
                Some(status) => (status >= 0.0).then_some(status > 0.0),
                None => Some(name == "error" || text.starts_with("ERROR:")),
            };
            conversation.result(id, &text, failed);
        }
    }
}
