//! Claude Code: its session files, and what it prints with `--output-format stream-json`.

mod copies;
mod threads;

use super::conversation::Conversation;
use super::{EventFormat, Log, Parent, Sink, messages, usage};
use crate::read::json::Json;
use crate::read::stop;
use crate::run::{ContextEvent, Run, Turn, Usage};
use copies::{Copies, Origin};
use threads::Threads;

pub const SESSION: EventFormat = EventFormat { name: "claude-code-session", is: is_session, read };

pub const STREAM: EventFormat = EventFormat { name: "claude-code-stream", is: is_stream, read };

const AGENT: &str = "claude-code";

/// No tokenizer gets this many bytes of a reply into one token.
const BYTES_PER_TOKEN: u64 = 10;

fn kind(line: Json<'_>) -> &str {
    line.get("type").str().unwrap_or_default()
}

fn is_message(line: Json) -> bool {
    matches!(kind(line), "user" | "assistant") && line.get("message").has("content")
}

fn is_session(line: Json) -> bool {
    matches!(kind(line), "queue-operation" | "file-history-snapshot")
        || (kind(line) == "summary" && line.has("leafUuid"))
        || (is_message(line) && (line.has("sessionId") || line.has("parentUuid")))
}

fn is_stream(line: Json) -> bool {
    is_message(line) || (kind(line) == "system" && line.has("subtype") && line.has("session_id"))
}

fn read(lines: &[Json], sink: &mut Sink) {
    let (mut threads, mut copies) = (Threads::default(), Copies::new(lines, &sink.path));
    for &line in lines {
        if !matches!(kind(line), "user" | "assistant" | "system" | "result" | "stream_event") {
            continue;
        }
        match copies.origin(line) {
            Origin::Own => add(threads.of(line), line),
            Origin::OtherSession
                if kind(line) == "user" && threads.of(line).run.prompt.is_empty() =>
            {
                add(threads.of(line), line)
            }
            Origin::OtherSession | Origin::EarlierLine => {}
        }
    }
    sink.replayed(copies.responses());
    let session =
        lines.iter().rev().find_map(|line| line.any(&["sessionId", "session_id"]).scalar());
    let is_printed = !lines.iter().any(|line| is_session(*line));
    let finish = |mut conversation: Conversation| {
        if is_printed {
            drop_early_counts(&mut conversation.run);
        }
        conversation.run
    };
    let parent = match threads.main {
        Some(main) => {
            let mut run = finish(main);
            let results = lines.iter().filter(|line| kind(**line) == "result");
            run.info.usage = usage::of_running_totals(results.map(|result| totals(*result)));
            Some(Parent::Index(sink.add(Log { run, session, ..Log::default() })))
        }
        None => session.map(Parent::Session),
    };
    for subagent in threads.subagents {
        sink.add(Log { run: finish(subagent), parent: parent.clone(), ..Log::default() });
    }
}

fn add(conversation: &mut Conversation, line: Json) {
    conversation.cwd(line.get("cwd"));
    let message = line.get("message");
    let is_notice = message.get("model").is("<synthetic>");
    let is_error = line.get("isApiErrorMessage").is_true() || !line.get("error").is_null();
    match (kind(line), line.get("subtype").str().unwrap_or_default()) {
        ("user", _) => messages::add_input(conversation, message.get("content")),
        // The program writes its own errors and notices as if they were replies.
        ("assistant", _) if is_notice && is_error => {
            stop::by_error(&mut conversation.run, &message.get("content").text())
        }
        ("assistant", _) if is_notice => {}
        ("assistant", _) => {
            // Some gateways give every response the same id, but no two have the same prompt.
            let prompt = conversation.run.turns.last().and_then(|turn| turn.usage.input);
            if prompt
                .zip(usage::read(message.get("usage")).input)
                .is_some_and(|(last, own)| last != own)
            {
                conversation.forget_response();
            }
            conversation.respond(message.get("id").str());
            conversation.run.info.outcome = Default::default();
            messages::add_reply(conversation, message);
            // Early versions price each response.
            let used = &mut conversation.turn().usage;
            used.cost = line.get("costUSD").number().filter(|&cost| cost > 0.0).or(used.cost);
        }
        ("stream_event", _) if line.at(&["event", "type"]).is("message_delta") => {
            let output = line.at(&["event", "usage", "output_tokens"]).count();
            if let Some(turn) = conversation.run.turns.last_mut() {
                turn.usage.output = turn.usage.output.max(output);
            }
        }
        ("system", "init") => {
            conversation.model(line.get("model"));
            conversation.run.tools = messages::tool_names(line.get("tools"));
        }
        ("system", "compact_boundary") => conversation.event(ContextEvent::Summary),
        ("system", "microcompact_boundary") => conversation.event(ContextEvent::Elision),
        ("result", "success") if line.get("is_error").is_true() => {
            stop::by_error(&mut conversation.run, &line.get("result").text());
        }
        ("result", _) => {
            conversation.run.info.outcome = Default::default();
            conversation.run.info.outcome.exit_status = line.get("subtype").scalar();
        }
        _ => {}
    }
}

/// A result's totals, which take in the subagents and the program's own small calls.
fn totals(result: Json) -> Usage {
    let by_model = result.get("modelUsage").fields().map(|(_, used)| {
        usage::cache_apart(Usage {
            input: used.get("inputTokens").count(),
            cached: used.get("cacheReadInputTokens").count(),
            cache_written: used.get("cacheCreationInputTokens").count(),
            output: used.get("outputTokens").count(),
            ..Usage::default()
        })
    });
    let tokens = by_model.sum::<Usage>().or(usage::read(result.get("usage")));
    Usage { cost: result.any(&["total_cost_usd", "cost_usd"]).number(), ..tokens }
        .without_placeholders()
}

/// The stream can print a response's usage as it stood after the first few tokens. Where the
/// counts cannot be those of the text, the output is unknown.
fn drop_early_counts(run: &mut Run) {
    let bytes = |turn: &Turn| {
        let arguments = turn.actions.iter().flat_map(|action| &action.arguments.0);
        turn.thought.len()
            + arguments.filter_map(|(_, value)| value.as_str()).map(str::len).sum::<usize>()
    };
    let counted =
        run.turns.iter().filter_map(|turn| Some((bytes(turn) as u64, turn.usage.output?)));
    let (bytes, tokens) =
        counted.fold((0, 0u64), |sum, turn| (sum.0 + turn.0, sum.1.saturating_add(turn.1)));
    if bytes / BYTES_PER_TOKEN > tokens {
        run.turns.iter_mut().for_each(|turn| turn.usage.output = None);
    }
}
