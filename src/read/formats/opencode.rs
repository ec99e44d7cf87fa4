//! OpenCode: what `opencode export` writes, and the events of `opencode run --format json`.

use anyhow::Result;

use super::conversation::{Conversation, action, append};
use super::{DocumentFormat, EventFormat, Log, Parent, Sink, usage};
use crate::read::json::Json;
use crate::read::stop;
use crate::run::{ContextEvent, Usage};

pub const EXPORT: DocumentFormat =
    DocumentFormat { name: "opencode-export", is: is_export, read: read_export };

pub const RUN: EventFormat = EventFormat { name: "opencode-run", is: is_event, read: read_events };

fn is_export(log: Json) -> bool {
    let first = log.get("messages").first();
    let is_flat = first.has("type") && first.get("time").has("created");
    is_flat || (first.get("parts").is_array() && first.get("info").has("role"))
}

fn is_event(event: Json) -> bool {
    event.has("sessionID") && (event.has("part") || event.get("type").is("error"))
}

fn conversation() -> Conversation {
    let mut conversation = Conversation::of("opencode");
    conversation.run.fresh_shell = true;
    conversation
}

fn read_export(log: Json, sink: &mut Sink) -> Result<()> {
    let (mut conversation, session) = (conversation(), log.get("info"));
    conversation.cwd(session.get("directory"));
    let mut summaries = Usage::default();
    for message in log.get("messages").items() {
        // Version 2 has no `info`: a message holds its own fields.
        let (info, parts) =
            (message.get("info").or(message), message.any(&["parts", "content", "text"]));
        if info.get("type").is("compaction") {
            conversation.event(ContextEvent::Summary);
            conversation.user(&info.get("summary").text());
        } else if !info.any(&["role", "type"]).is("assistant") {
            conversation.user(&parts.text());
        } else if info.get("summary").is_true() {
            summaries = summaries + usage_of(info);
            conversation.event(ContextEvent::Summary);
            conversation.user(&parts.text());
        } else {
            add_message(&mut conversation, info, parts);
        }
    }
    let mut run = conversation.run;
    run.info.usage = run.turns.iter().map(|turn| turn.usage).sum::<Usage>() + summaries;
    let parent = session.get("parentID").scalar().map(Parent::Session);
    sink.add(Log { run, session: session.get("id").scalar(), parent, ..Log::default() });
    Ok(())
}

/// In early versions one message holds several steps, each of them a response.
fn add_message(conversation: &mut Conversation, info: Json, parts: Json) {
    conversation.model(info.get("modelID").or(info.at(&["model", "id"])));
    let steps = parts.items().filter(|part| part.get("type").is("step-start")).count();
    let was_answered = parts.items().len() > 0 || !info.has("error");
    if steps == 0 && was_answered {
        conversation.reply();
    }
    parts.items().for_each(|part| add_part(conversation, part));
    if steps <= 1 && was_answered {
        let turn = conversation.turn();
        turn.usage = turn.usage.or(usage_of(info));
    }
    note_error(conversation, info.get("error"));
}

fn read_events(events: &[Json], sink: &mut Sink) {
    let mut conversation = conversation();
    let mut has_finished = false;
    for event in events {
        // Version 2 does not announce every step.
        match event.at(&["part", "type"]).str() {
            Some("text" | "reasoning" | "tool") if std::mem::take(&mut has_finished) => {
                conversation.reply();
            }
            Some(kind @ ("step-start" | "step-finish")) => has_finished = kind == "step-finish",
            _ => {}
        }
        if event.get("type").is("user") {
            conversation.user(&event.any(&["parts", "part"]).text());
        } else {
            add_part(&mut conversation, event.get("part"));
            note_error(&mut conversation, event.get("error"));
        }
    }
    let session = events.iter().find_map(|event| event.get("sessionID").scalar());
    sink.add(Log { run: conversation.run, session, ..Log::default() });
}

fn add_part(conversation: &mut Conversation, part: Json) {
    match part.get("type").str().unwrap_or_default() {
        "step-start" => {
            conversation.reply();
            conversation.run.info.outcome = Default::default();
        }
        "step-finish" => conversation.turn().usage = usage_of(part),
        "text" => append(&mut conversation.turn().thought, &part.get("text").text()),
        "reasoning" => append(&mut conversation.turn().reasoning, &part.get("text").text()),
        "tool" => {
            let (id, state) = (part.any(&["callID", "id"]).str(), part.get("state"));
            conversation.call(id, action(&part.any(&["tool", "name"]).text(), state.get("input")));
            let status = state.any(&["metadata", "structured"]).any(&["exit", "exitCode"]).number();
            let failed =
                state.get("status").is("error") || status.is_some_and(|status| status != 0.0);
            let output =
                state.at(&["error", "message"]).or(state.any(&["output", "error", "content"]));
            if !output.is_null() {
                conversation.result(id, &output.text(), Some(failed));
            }
        }
        _ => {}
    }
}

fn note_error(conversation: &mut Conversation, error: Json) {
    if error.is_object() {
        let detail = error.get("data").or(error).get("message");
        let message = format!("{}: {}", error.any(&["name", "type"]).text(), detail.text());
        stop::by_error(&mut conversation.run, &message);
    }
}

fn usage_of(step: Json) -> Usage {
    let tokens = step.get("tokens");
    let mut used = usage::cache_apart(Usage {
        input: tokens.get("input").count(),
        cached: tokens.at(&["cache", "read"]).count(),
        cache_written: tokens.at(&["cache", "write"]).count(),
        output: tokens.get("output").count(),
        reasoning: tokens.get("reasoning").count(),
        cost: step.get("cost").number(),
    });
    // Later versions count reasoning apart from the output, which shows in the total.
    if tokens.get("total").count() > usage::plus(used.input, used.output)
        || used.reasoning > used.output
    {
        used.output = usage::plus(used.output, used.reasoning);
    }
    used
}
