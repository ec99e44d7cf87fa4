//! Trae Agent, which logs each turn twice: as a call of the model, and as a step.

use anyhow::Result;

use super::conversation::{Conversation, append, say};
use super::{DocumentFormat, Sink, messages, usage};
use crate::read::json::Json;
use crate::read::{names, open, settings, stop};

pub const FORMAT: DocumentFormat = DocumentFormat { name: "trae", is, read };

fn is(log: Json) -> bool {
    log.get("llm_interactions").is_array() && log.has("agent_steps")
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    let mut conversation = Conversation::of("trae-agent");
    conversation.model(log.get("model"));
    settings::add(conversation.setup(), "max_steps", log.get("max_steps"));
    for call in log.get("llm_interactions").items() {
        add_interaction(&mut conversation, call);
    }
    // The last results were sent to no model, so only the steps have them.
    let steps = log.get("agent_steps").items();
    for result in steps.clone().rev().take(2).flat_map(|step| step.get("tool_results").items()) {
        if conversation.awaits(result.get("call_id").str()) {
            add_result(&mut conversation, result);
        }
    }
    let mut run = conversation.run;
    let error = steps.last().and_then(|step| step.get("error").str());
    if log.get("success").is_true() {
        run.info.outcome.exit_status = Some("success".into());
    } else if let Some(message) = error.or(log.get("final_result").str()) {
        stop::by_error(&mut run, message);
    }
    let root = run
        .prompt
        .split_once("[Project root path]:")
        .and_then(|(_, rest)| rest.trim_start().lines().next());
    run.cwd = root.map(Into::into);
    // Only a log that has a folder to itself can claim the patch beside it.
    if names::is_generic(names::stem(&sink.path)) {
        let patch = open::bytes(&names::parent(&sink.path).join("model_patch.diff"));
        run.patch = patch.ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    }
    sink.add(run);
    Ok(())
}

fn add_interaction(conversation: &mut Conversation, call: Json) {
    let input: Vec<Json> = call.get("input_messages").items().collect();
    let new =
        input.rsplit(|message| message.get("role").is("assistant")).next().unwrap_or_default();
    for &message in new {
        match message.get("tool_result") {
            result if result.is_object() => add_result(conversation, result),
            _ => messages::add(conversation, message),
        }
    }
    let response = call.get("response");
    let (turn, used) = (conversation.reply(), usage::as_logged(response.get("usage")));
    say(turn, &response.get("content").text());
    // Every provider's counts go under Anthropic's names, and keep their own meaning.
    turn.usage = if call.get("provider").is("anthropic") {
        usage::cache_apart(used)
    } else {
        usage::whole(used)
    };
    response.get("tool_calls").items().for_each(|call| messages::add_call(conversation, call));
    if conversation.run.tools.is_none() {
        conversation.run.tools = messages::tool_names(call.get("tools_available"));
    }
}

fn add_result(conversation: &mut Conversation, result: Json) {
    let mut text = result.get("result").text().into_owned();
    append(&mut text, &result.get("error").text());
    conversation.result(
        result.get("call_id").str(),
        &text,
        result.get("success").flag().map(|success| !success),
    );
}
