//! From one agent's steps to its turns.

use super::responses::{Writer, has_calls, is_metered, is_placeholder};
use crate::read::formats::conversation::{Conversation, say};
use crate::read::formats::{messages, swe_agent, usage};
use crate::read::json::Json;
use crate::run::ContextEvent;

/// Adds the steps of one file, and says whether any repeated the usage of another.
pub fn add(conversation: &mut Conversation, steps: &[Json], agent: Json) -> bool {
    let writer = Writer::of(steps, agent);
    // Before version 1.5, only their lack of usage marks the steps that a continuation copies.
    let is_continuation =
        !conversation.run.turns.is_empty() || agent.get("extra").has("continuation_index");
    let first_own = steps.iter().position(|step| is_continuation && is_metered(*step));
    let is_marked = steps.iter().any(|step| step.get("is_copied_context").is_true());
    let copied = first_own.filter(|_| !is_marked).unwrap_or(0);
    let (mut previous, mut repeats) = (None, false);
    for (index, &step) in steps.iter().enumerate() {
        let is_agent = matches!(step.get("source").str(), Some("agent" | "assistant"));
        if index < copied || step.get("is_copied_context").is_true() {
            if !is_agent && conversation.run.turns.is_empty() {
                add_other(conversation, step);
            }
        } else if !is_agent {
            add_other(conversation, step);
            previous = None;
        } else if agent.get("name").is("swe-agent")
            && !has_calls(step)
            && step.get("message").text().starts_with(swe_agent::FORCED_EXIT)
        {
            continue;
        } else if is_no_response(conversation, step, &writer) {
            add_harness_step(conversation, step);
        } else {
            let prompt = conversation.run.turns.last().and_then(|turn| turn.usage.input);
            if previous.is_some_and(|previous| writer.continues(step, previous, prompt)) {
                repeats |= prompt.is_some() && is_metered(step);
            } else {
                conversation.reply();
            }
            add_response(conversation, step);
            previous = Some(step);
        }
    }
    repeats
}

fn is_no_response(conversation: &mut Conversation, step: Json, writer: &Writer) -> bool {
    if step.get("llm_call_count").count() == Some(0) || step.get("model_name").is("<synthetic>") {
        return true;
    }
    if has_calls(step) || is_metered(step) {
        return false;
    }
    // It answers a call of an earlier step.
    let result = step.at(&["observation", "results"]).first();
    match result.get("source_call_id").str() {
        Some(id) => conversation.awaits(Some(id)),
        None => {
            !result.is_null()
                && conversation.awaits(None)
                && (writer.meters || step.get("message").text().is_empty())
        }
    }
}

/// An agent step that no model wrote. Its calls go with the response that led to them.
fn add_harness_step(conversation: &mut Conversation, step: Json) {
    if has_calls(step) || !step.get("observation").is_null() {
        add_calls(conversation, step);
    } else if !step.get("model_name").is("<synthetic>") {
        conversation.result(None, &step.get("message").text(), None);
    }
}

fn add_response(conversation: &mut Conversation, step: Json) {
    conversation.model(step.get("model_name"));
    let turn = conversation.turn();
    if turn.reasoning.is_empty() {
        turn.reasoning = step.get("reasoning_content").text().into();
    }
    if !is_placeholder(step) {
        say(turn, &step.get("message").text());
    }
    usage::update(&mut turn.usage, usage::read(step.get("metrics")));
    add_calls(conversation, step);
}

fn add_calls(conversation: &mut Conversation, step: Json) {
    for call in step.get("tool_calls").items() {
        messages::add_call(conversation, call);
    }
    for result in step.at(&["observation", "results"]).items() {
        let (own, shared) = (result.get("extra"), step.get("extra"));
        let marked =
            own.any(&["is_error", "tool_result_is_error"]).or(shared.get("tool_result_is_error"));
        let status = own.get("exit_code").or(shared.at(&["tool_metadata", "exit_code"])).number();
        let failed = marked.flag().or(status.map(|status| status != 0.0));
        conversation.result(
            result.get("source_call_id").str(),
            &result.get("content").text(),
            failed,
        );
    }
}

fn add_other(conversation: &mut Conversation, step: Json) {
    let (text, is_system) = (step.get("message").text(), step.get("source").is("system"));
    let management = step.get("context_management").or(step.at(&["extra", "context_management"]));
    let kind = management.get("type").text();
    let is_kind = |words: &[&str]| words.iter().any(|word| kind.contains(word));
    if is_kind(&["compact", "summar"])
        || (is_system && text.starts_with("Performed context summarization"))
    {
        conversation.event(ContextEvent::Summary);
    } else if is_kind(&["prun", "elid", "elis", "truncat"]) {
        conversation.event(ContextEvent::Elision);
    } else if step.get("source").is("tool") && step.get("observation").is_null() {
        conversation.result(step.get("tool_call_id").str(), &text, None);
    } else {
        if is_system {
            conversation.system(&text)
        } else {
            conversation.user(&text)
        }
        add_calls(conversation, step);
    }
}
