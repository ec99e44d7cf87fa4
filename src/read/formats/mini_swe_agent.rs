//! mini-swe-agent: version 1 with a fenced command in each reply, and version 2 with tool calls.

use std::sync::Arc;

use anyhow::Result;

use super::conversation::Conversation;
use super::text_calls::{self, fences, tags};
use super::{DocumentFormat, Sink, messages, usage};
use crate::read::json::Json;
use crate::read::settings;
use crate::run::{Action, Run, Setup, Turn, Usage};

pub const FORMAT: DocumentFormat = DocumentFormat { name: "mini-swe-agent", is, read };

fn is(log: Json) -> bool {
    let tagged =
        log.get("trajectory_format").str().is_some_and(|tag| tag.starts_with("mini-swe-agent"));
    let untagged = log.get("info").has("exit_status") && log.get("info").has("model_stats");
    log.get("messages").is_array() && (tagged || untagged)
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    let (info, config) = (log.get("info"), log.at(&["info", "config"]));
    let messages: Vec<Json> = log.get("messages").items().collect();
    let complaint = complaint_opening(config);
    let is_complaint = |message: Json| {
        message.at(&["extra", "interrupt_type"]).is("FormatError")
            || (!is_reply(message) && message.get("content").text().starts_with(complaint))
    };
    // Version 1 does not record what it took for the action, so the reply's text must tell.
    let in_text = !messages.iter().any(|message| message.get("extra").has("actions"));
    let mut conversation = Conversation::default();
    for (index, &message) in messages.iter().enumerate() {
        let (next, after_reply) =
            (messages.get(index + 1), index > 0 && is_reply(messages[index - 1]));
        let text = message.any(&["content", "output"]).text();
        if is_reply(message) {
            add_reply(&mut conversation, message);
            if in_text && conversation.turn().actions.is_empty() {
                take_action_from_text(
                    &mut conversation.run.turns,
                    next.map(|&next| is_complaint(next)),
                );
            }
        } else if is_complaint(message) && index > 1 {
            if !after_reply {
                add_dropped_reply(&mut conversation, message);
            }
            conversation.reject(&text);
        } else if message.get("role").is("system") {
            conversation.system(&text);
        } else if !message.get("role").is("exit") {
            let failed = message.at(&["extra", "returncode"]).number().map(|status| status != 0.0);
            conversation.result(message.any(&["tool_call_id", "call_id"]).str(), &text, failed);
        }
    }
    let mut run = conversation.run;
    run.info.task = log.get("instance_id").scalar().unwrap_or_default();
    run.info.outcome.exit_status = info.get("exit_status").scalar();
    run.info.usage.cost = info.at(&["model_stats", "instance_cost"]).number();
    run.info.setup = Arc::new(setup(config, &messages));
    run.patch = patch(info, &run);
    run.cwd = config.at(&["environment", "cwd"]).scalar();
    run.fresh_shell = true;
    sink.add(run);
    Ok(())
}

fn is_reply(message: Json) -> bool {
    messages::role(message) == Some(messages::Role::Model) || message.get("object").is("response")
}

/// The fixed text with which the harness starts a complaint about a reply's format.
fn complaint_opening(config: Json<'_>) -> &str {
    let template = ["agent", "model"]
        .iter()
        .find_map(|part| config.at(&[part, "format_error_template"]).str());
    let opening =
        template.and_then(|template| template.split(['{', '\n']).next()).map(str::trim_end);
    opening
        .filter(|opening| opening.len() >= 8)
        .unwrap_or("Please always provide EXACTLY ONE action")
}

fn add_reply(conversation: &mut Conversation, message: Json) {
    if message.has("role") {
        messages::add(conversation, message);
    } else {
        let said = message.get("output").items().filter(|item| item.get("type").is("message"));
        conversation.reply().thought = said.map(|item| item.get("content").text()).collect();
    }
    if conversation.turn().actions.is_empty() {
        for action in message.at(&["extra", "actions"]).items() {
            conversation.call(
                action.get("tool_call_id").str(),
                Action::shell(action.get("command").text()),
            );
        }
    }
    conversation.turn().usage = reply_usage(message);
}

/// Version 2 keeps only its complaint in the history. The reply is at most among its extras.
fn add_dropped_reply(conversation: &mut Conversation, complaint: Json) {
    let extra = complaint.get("extra");
    conversation.reply();
    if extra.get("response").is_object() {
        messages::add_response(conversation, extra.get("response"));
    } else {
        conversation.turn().thought = extra.get("model_response").text().into();
    }
    let turn = conversation.turn();
    turn.usage = reply_usage(complaint);
    if turn.actions.is_empty() {
        turn.rejected = text_calls::tried(&turn.thought);
    }
}

fn reply_usage(message: Json) -> Usage {
    let tokens = usage::read(message.at(&["extra", "response", "usage"]).or(message.get("usage")));
    Usage { cost: message.at(&["extra", "cost"]).number(), ..Usage::default() }
        .without_placeholders()
        .or(tokens)
}

/// `rejected` is whether the harness complained of the reply, and `None` if it never answered.
fn take_action_from_text(turns: &mut [Turn], rejected: Option<bool>) {
    let [earlier @ .., turn] = turns else { return };
    let reply = std::mem::take(&mut turn.thought);
    let (commands, others): (Vec<_>, Vec<_>) =
        fences::find(&reply).into_iter().partition(|block| block.language.contains("bash"));
    // Its other stock prompt asks for a tag in place of a block.
    if let Some(tagged) =
        tags::commands(&reply).filter(|_| commands.is_empty() && reply.contains("<bash_code>"))
    {
        if rejected == Some(true) || tagged.calls.len() > 1 {
            (turn.thought, turn.rejected) = (reply, tagged.calls);
        } else {
            (turn.thought, turn.actions) = (tagged.thought, tagged.calls);
        }
        return;
    }
    let last_action = earlier.last().and_then(|last| last.actions.first());
    let runs_programs = last_action.is_some_and(|action| action.tool == "python");
    // A reply with no command that was answered all the same was run whole, as one program.
    let is_program = match rejected {
        Some(false) => others.len() != 1 || runs_programs,
        Some(true) => false,
        None => runs_programs,
    };
    if commands.is_empty() && is_program {
        return turn.actions.push(Action::python(reply));
    }
    let blocks = if commands.is_empty() { others } else { commands };
    if let ([block], None) | ([block, ..], Some(false)) = (blocks.as_slice(), rejected) {
        turn.actions.push(Action::shell(block.code));
        turn.thought = fences::without(&reply, block);
    } else {
        turn.rejected = blocks.iter().map(|block| Action::shell(block.code)).collect();
        turn.thought = reply;
    }
}

fn setup(config: Json, messages: &[Json]) -> Setup {
    let answered_by =
        || messages.iter().find_map(|m| m.at(&["extra", "response", "model"]).scalar());
    let mut setup = Setup {
        agent: Some(FORMAT.name.into()),
        model: config.at(&["model", "model_name"]).scalar().or_else(answered_by),
        ..Setup::default()
    };
    settings::add_all(&mut setup, config.at(&["model", "model_kwargs"]));
    for limit in ["step_limit", "cost_limit"] {
        settings::add(&mut setup, limit, config.at(&["agent", limit]));
    }
    setup
}

/// The submission, where it is a patch. After a crash it holds the error, and outside SWE-bench
/// it is whatever the last command printed.
fn patch(info: Json, run: &Run) -> Option<String> {
    let submission = info.get("submission").str()?;
    let is_diff = submission.contains("\n+++ ") || submission.trim_start().starts_with("diff ");
    let ended =
        matches!(run.info.outcome.exit_status.as_deref(), Some("Submitted" | "LimitsExceeded"));
    let asked_for_one = || run.prompt.contains("git diff");
    (is_diff || (ended && submission.trim().is_empty() && asked_for_one()))
        .then(|| submission.into())
}
