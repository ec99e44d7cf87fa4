//! The Agent Trajectory Interchange Format, version 1.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::conversation::{Conversation, action, append};
use super::{DocumentFormat, Sink, chat, usage};
use crate::read::json::Json;
use crate::run::{ContextEvent, Setup, Usage};

pub const FORMAT: DocumentFormat = DocumentFormat { name: "atif", is, read };

fn is(log: Json) -> bool {
    log.get("schema_version").str().is_some_and(|version| version.starts_with("ATIF"))
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    let version = log.get("schema_version").text();
    ensure!(version.starts_with("ATIF-v1"), "{version} is not supported, only ATIF v1");
    ensure!(log.get("steps").is_array(), "this ATIF log has no list of steps");
    let mut conversation = Conversation::default();
    let mut previous = None;
    for step in log.get("steps").items() {
        let is_agent = step.get("source").is("agent");
        if step.get("is_copied_context").is_true()
            && (is_agent || !conversation.run.turns.is_empty())
        {
            continue;
        }
        if is_agent {
            add_agent_step(
                &mut conversation,
                step,
                previous.is_some_and(|last| continues(step, last)),
            );
        } else {
            add_other_step(&mut conversation, step);
        }
        previous = is_agent.then_some(step);
    }
    let (mut run, agent, totals) = (conversation.run, log.get("agent"), log.get("final_metrics"));
    run.info.usage = Usage {
        input: totals.get("total_prompt_tokens").count(),
        cached: totals.get("total_cached_tokens").count(),
        output: totals.get("total_completion_tokens").count(),
        cost: totals.get("total_cost_usd").number(),
        ..Usage::default()
    };
    let answered_by = || log.get("steps").items().find_map(|step| step.get("model_name").scalar());
    run.info.setup = Arc::new(Setup {
        agent: agent.get("name").scalar(),
        model: agent.get("model_name").scalar().or_else(answered_by),
        ..Setup::default()
    });
    run.tools = chat::tool_names(agent.get("tool_definitions"));
    run.cwd = agent.at(&["extra", "cwds"]).first().or(agent.at(&["extra", "cwd"])).scalar();
    sink.add(run);
    Ok(())
}

/// Whether a converter split this step off the same response as the one before it. It gives the
/// metrics to the first part only.
fn continues(step: Json, previous: Json) -> bool {
    let unmetered = step.get("metrics").fields().all(|(_, value)| value.is_null());
    let same_time =
        step.get("timestamp").str().is_some_and(|time| previous.get("timestamp").is(time));
    step.get("llm_call_count").count() == Some(0)
        || (unmetered && (same_time || is_placeholder(step)))
}

/// Whether a step's message is a converter's "Executed TOOL ID", which no model wrote.
fn is_placeholder(step: Json) -> bool {
    let tool = step.get("tool_calls").first().get("function_name").str();
    let rest = step.get("message").str().and_then(|message| message.strip_prefix("Executed "));
    rest.zip(tool).is_some_and(|(rest, tool)| rest.starts_with(tool))
}

fn add_agent_step(conversation: &mut Conversation, step: Json, continues: bool) {
    let turn = if continues { conversation.turn() } else { conversation.reply() };
    if !is_placeholder(step) {
        append(&mut turn.thought, &step.get("message").text());
    }
    if turn.reasoning.is_empty() {
        turn.reasoning = step.get("reasoning_content").text().into();
    }
    turn.usage = turn.usage.or(usage::read(step.get("metrics")));
    for call in step.get("tool_calls").items() {
        conversation.call(
            call.get("tool_call_id").str(),
            action(call.get("function_name"), call.get("arguments")),
        );
    }
    for result in step.at(&["observation", "results"]).items() {
        let failed = result
            .at(&["extra", "is_error"])
            .or(step.at(&["extra", "tool_result_is_error"]))
            .flag();
        conversation.result(
            result.get("source_call_id").str(),
            &result.get("content").text(),
            failed,
        );
    }
}

fn add_other_step(conversation: &mut Conversation, step: Json) {
    let (text, management) =
        (step.get("message").text(), step.at(&["extra", "context_management"]));
    let management = step.get("context_management").or(management);
    if management.is_object() {
        let kind = management.get("type").text();
        if kind.contains("compact") || kind.contains("summar") {
            conversation.event(ContextEvent::Summary);
        } else if kind.contains("prun") || kind.contains("eli") || kind.contains("truncat") {
            conversation.event(ContextEvent::Elision);
        }
    } else if step.get("source").is("system") && text.starts_with("Performed context summarization")
    {
        conversation.event(ContextEvent::Summary);
    } else if step.get("source").is("system") {
        conversation.system(&text);
    } else {
        conversation.user(&text);
    }
}
