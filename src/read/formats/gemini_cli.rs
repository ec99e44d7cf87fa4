//! Gemini CLI: its session files, as one object or as lines, and its `stream-json` output.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::conversation::{Conversation, action, append, shows_failure};
use super::{DocumentFormat, EventFormat, Log, Parent, Sink, messages, usage};
use crate::read::json::Json;
use crate::read::{names, stop};
use crate::run::{ContextEvent, Usage};

pub const SESSION: DocumentFormat =
    DocumentFormat { name: "gemini-cli-session", is: is_session, read: read_session };

pub const SESSION_LINES: EventFormat =
    EventFormat { name: SESSION.name, is: is_header, read: read_records };

pub const STREAM: EventFormat =
    EventFormat { name: "gemini-cli-stream", is: is_stream, read: read_stream };

fn is_header(record: Json) -> bool {
    record.has("sessionId") && record.has("projectHash")
}

fn is_session(log: Json) -> bool {
    let messages = log.get("messages");
    let has_reply = || messages.items().any(|message| message.get("type").is("gemini"));
    messages.is_array() && log.has("sessionId") && (is_header(log) || has_reply())
}

fn is_stream(event: Json) -> bool {
    event.get("type").is("init") && event.has("session_id") && event.has("model")
}

fn conversation() -> Conversation {
    let mut conversation = Conversation::of("gemini-cli");
    conversation.run.fresh_shell = true;
    conversation
}

fn read_session(log: Json, sink: &mut Sink) -> Result<()> {
    read_records(&[log], sink);
    Ok(())
}

fn read_records(records: &[Json], sink: &mut Sink) {
    // A message is written again, whole or in part, each time that it changes.
    let (mut versions, mut by_id) = (Vec::<Vec<Json>>::new(), FxHashMap::default());
    for &record in records {
        let listed = record.get("$set").or(record).get("messages").items();
        for message in listed.chain(record.has("type").then_some(record)) {
            let next = versions.len();
            let index = message.get("id").str().map_or(next, |id| *by_id.entry(id).or_insert(next));
            versions.resize_with(next.max(index + 1), Vec::new);
            versions[index].push(message);
        }
    }
    let mut conversation = conversation();
    for (index, message) in versions.iter().enumerate() {
        if is_kind(message, "user") {
            let text = message[0].get("content").text();
            let is_replayed = versions.get(index + 1).is_some_and(|next| is_made_up(next));
            if text.starts_with("<state_snapshot>") {
                conversation.event(ContextEvent::Summary);
            } else if is_replayed && !conversation.run.turns.is_empty() {
                continue;
            }
            conversation.user(&text);
        } else if is_kind(message, "gemini") && !is_made_up(message) {
            add_response(&mut conversation, message);
        }
    }
    let header =
        records.iter().copied().find(|record| record.has("sessionId")).unwrap_or(Json::NULL);
    // A subagent's file lies in a folder that is named for its parent's session.
    let folder =
        || Parent::Session(names::name(&names::absolute(&names::parent(&sink.path))).into());
    let parent = header.get("kind").is("subagent").then(folder);
    // A session of one object that is resumed goes on in a file of lines, which repeats it.
    if names::extension(&sink.path) == "jsonl" {
        sink.followed.extend(
            Some(sink.path.with_extension("json"))
                .filter(|older| names::name(older).starts_with("session-") && older.is_file()),
        );
    }
    sink.add(Log {
        run: conversation.run,
        session: header.get("sessionId").scalar(),
        parent,
        ..Log::default()
    });
}

fn is_kind(versions: &[Json], kind: &str) -> bool {
    versions.iter().any(|version| version.get("type").is(kind))
}

/// Whether no model wrote this reply here. When the program compresses or masks its history, it
/// records what is left again under new ids, as bare parts.
fn is_made_up(versions: &[Json]) -> bool {
    let is_bare = |version: &Json| version.any(&["model", "tokens", "toolCalls"]).is_null();
    is_kind(versions, "gemini")
        && versions[0].get("content").is_array()
        && versions.iter().all(is_bare)
}

fn add_response(conversation: &mut Conversation, versions: &[Json]) {
    let latest =
        |key| versions.iter().fold(Json::NULL, |found, version| version.get(key).or(found));
    conversation.model(latest("model"));
    let (turn, tokens) = (conversation.reply(), latest("tokens"));
    // Later versions can hold the history's parts in place of the text.
    let written = versions.iter().rev().find_map(|version| version.get("content").str());
    turn.thought = written.map_or_else(|| latest("content").text().into(), Into::into);
    for thought in latest("thoughts").items() {
        append(&mut turn.reasoning, &thought.get("subject").text());
        append(&mut turn.reasoning, &thought.get("description").text());
    }
    turn.usage = usage::whole(Usage {
        input: usage::plus(tokens.get("input").count(), tokens.get("tool").count()),
        cached: tokens.get("cached").count(),
        output: usage::plus(tokens.get("output").count(), tokens.get("thoughts").count()),
        reasoning: tokens.get("thoughts").count(),
        ..Usage::default()
    });
    for (index, call) in latest("toolCalls").items().enumerate() {
        messages::add_call(conversation, call);
        // The first result is what the model saw. A later one is masked, or holds the whole batch.
        let result = versions.iter().fold(Json::NULL, |found, version| {
            found.or(version.get("toolCalls").item(index).get("result"))
        });
        let is_own =
            |part: &Json| part.at(&["functionResponse", "id"]).str() == call.get("id").str();
        let response = result
            .items()
            .find(is_own)
            .unwrap_or(result.first().or(result))
            .get("functionResponse");
        let text = if response.is_null() { result.text() } else { messages::result_text(response) };
        if !result.is_null() {
            conversation.result(call.get("id").str(), &text, failed(call, &text));
        }
    }
}

/// The shell tool succeeds whatever its command's exit status.
fn failed(call: Json, output: &str) -> Option<bool> {
    call.get("status")
        .str()
        .map(|status| status != "success" || shows_failure(output) == Some(true))
}

fn read_stream(events: &[Json], sink: &mut Sink) {
    let mut conversation = conversation();
    for &event in events {
        let id = event.get("tool_id").str();
        match event.get("type").str().unwrap_or_default() {
            "init" => conversation.model(event.get("model")),
            "message" if event.get("role").is("user") => {
                conversation.user(&event.get("content").text())
            }
            "message" => conversation.piece().thought.push_str(&event.get("content").text()),
            "tool_use" => {
                conversation.piece();
                conversation
                    .call(id, action(&event.get("tool_name").text(), event.get("parameters")));
            }
            "tool_result" => {
                let text = event.get("output").or(event.at(&["error", "message"])).text();
                conversation.result(id, &text, failed(event, &text));
            }
            "result" => {
                let (run, stats) = (&mut conversation.run, event.get("stats"));
                run.info.usage = run.info.usage
                    + Usage { cached: stats.get("cached").count(), ..usage::read(stats) };
                match event.at(&["error", "message"]).str() {
                    Some(message) => stop::by_error(run, message),
                    None => run.info.outcome.exit_status = event.get("status").scalar(),
                }
            }
            _ => {}
        }
    }
    sink.add(conversation.run);
}
