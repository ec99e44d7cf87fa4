//! A rollout holds the items that went to and from the Responses API, among the program's events.

use rustc_hash::FxHashSet;

use crate::read::formats::conversation::Conversation;
use crate::read::formats::messages::{self, Role};
use crate::read::formats::{EventFormat, Log, Parent, Sink, clock, usage};
use crate::read::json::Json;
use crate::read::{settings, stop};
use crate::run::{ContextEvent, Usage};

pub const FORMAT: EventFormat = EventFormat { name: "codex-rollout", is, read };

/// A fork writes its parent's history within this many seconds, sooner than a model can answer.
const COPYING: f64 = 1.0;

fn is(line: Json) -> bool {
    let kinds = ["session_meta", "response_item", "turn_context", "event_msg"];
    // The first rollouts had bare items, with no envelope.
    line.get("record_type").is("state")
        || (line.has("payload") && kinds.iter().any(|kind| line.get("type").is(kind)))
}

fn read(lines: &[Json], sink: &mut Sink) {
    let opening = lines
        .iter()
        .copied()
        .find(|line| line.get("type").is("session_meta"))
        .unwrap_or(Json::NULL);
    let meta = opening.get("payload");
    let spawned = meta.at(&["source", "subagent", "thread_spawn", "parent_thread_id"]);
    let parent = spawned.or(meta.get("parent_thread_id")).scalar();
    let is_fork = parent.is_some() || !meta.get("forked_from_id").is_null();
    let (copied, own) = lines.split_at(if is_fork { copied_lines(lines, opening) } else { 0 });
    let has_counts =
        lines.iter().any(|line| line.at(&["payload", "info", "total_token_usage"]).is_object());
    let mut history = Reader { has_counts, ..Reader::default() };
    copied.iter().for_each(|&line| history.add(line));
    sink.replayed(history.conversation.run.turns.len());

    let mut reader = Reader {
        conversation: super::conversation(),
        total: history.total,
        has_counts,
        ..Reader::default()
    };
    let instructions = meta.any(&["base_instructions", "instructions"]).text();
    reader.conversation.system(&instructions);
    reader.conversation.cwd(meta.get("cwd"));
    reader.conversation.user(&history.conversation.run.prompt);
    own.iter().for_each(|&line| reader.add(line));
    if let Some(model) = &history.conversation.run.info.setup.model {
        reader.conversation.setup().model.get_or_insert_with(|| model.clone());
    }
    let session = meta.get("id").scalar();
    sink.add(Log {
        run: reader.conversation.run,
        session,
        parent: parent.map(Parent::Session),
        ..Log::default()
    });
}

/// How many of a fork's first lines are its parent's. Only later versions say so. The lines are
/// stamped anew as they are copied, but the ids of requests start with the time at which they
/// were made.
fn copied_lines(lines: &[Json], opening: Json) -> usize {
    if let Some(start) = opening.at(&["payload", "subagent_history_start_ordinal"]).count()
        && opening.has("ordinal")
    {
        return lines.iter().take_while(|line| line.get("ordinal").count() < Some(start)).count();
    }
    fn made_at(id: Json<'_>) -> Option<&str> {
        id.str().filter(|id| id.get(13..15) == Some("-7"))?.get(..13)
    }
    let requested_at =
        |line: &'_ Json<'_>| made_at(line.at(&["payload", "turn_id"])).map(str::to_owned);
    let forked_at = made_at(opening.at(&["payload", "id"])).map(str::to_owned);
    let first_own = if forked_at.is_some() && lines.iter().any(|line| requested_at(line).is_some())
    {
        lines.iter().position(|line| requested_at(line) >= forked_at)
    } else {
        let Some(start) = clock::seconds(opening.get("timestamp")) else { return 0 };
        lines.iter().position(|line| {
            clock::seconds(line.get("timestamp")).is_some_and(|time| time > start + COPYING)
        })
    };
    first_own.unwrap_or(lines.len())
}

#[derive(Default)]
struct Reader<'a> {
    conversation: Conversation,
    /// The last running total. It is sent again whenever the rate limits are.
    total: Usage,
    /// Usage that came before its response did, as it does in early versions.
    early: Option<Usage>,
    /// Whether this log is of such a version.
    leads: bool,
    /// Whether there are running totals, beside which the records of single responses are copies.
    has_counts: bool,
    recorded: FxHashSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, line: Json<'a>) {
        let payload = line.get("payload");
        let conversation = &mut self.conversation;
        match (
            line.get("type").str().unwrap_or_default(),
            payload.get("type").str().unwrap_or_default(),
        ) {
            ("response_item", _) => self.add_item(payload),
            _ if payload.is_null() => self.add_item(line),
            ("turn_context", _) if conversation.run.turns.is_empty() => {
                conversation.model(payload.get("model"));
                conversation.cwd(payload.get("cwd"));
                settings::add(conversation.setup(), "reasoning_effort", payload.get("effort"));
            }
            ("compacted", _) => {
                conversation.event(ContextEvent::Summary);
                conversation.user(&payload.get("message").text());
            }
            ("event_msg", "token_count") => self.add_count(payload.get("info")),
            ("event_msg", "error") => {
                stop::by_error(&mut conversation.run, &payload.get("message").text())
            }
            ("token_usage_record", _) if !self.has_counts => {
                let is_new =
                    payload.get("response_id").str().is_none_or(|id| self.recorded.insert(id));
                self.add_usage(usage::read(if is_new { payload.get("usage") } else { Json::NULL }));
            }
            _ => {}
        }
    }

    fn add_item(&mut self, item: Json) {
        let conversation = &mut self.conversation;
        match messages::role(item) {
            Some(Role::Model | Role::Call | Role::Reasoning) => {
                let turn = conversation.piece();
                turn.usage = turn.usage.or(self.early.take().unwrap_or_default());
                conversation.run.info.outcome = Default::default();
            }
            // Earlier versions wrap a command's output in JSON, with its exit code.
            Some(Role::Tool)
                if item.get("output").str().is_some_and(|text| text.starts_with("{\"output\"")) =>
            {
                let wrapped = item.get("output").unpacked();
                let status = wrapped.root().at(&["metadata", "exit_code"]).number();
                let text = wrapped.root().get("output").or(item.get("output")).text();
                return conversation.result(
                    item.get("call_id").str(),
                    &text,
                    status.map(|status| status != 0.0),
                );
            }
            _ => {}
        }
        messages::add(conversation, item);
    }

    fn add_count(&mut self, info: Json) {
        let total = usage::read(info.get("total_token_usage"));
        if total.input.is_some() && total == self.total || !info.is_object() {
            return;
        }
        let before = std::mem::replace(&mut self.total, total);
        let since = |of: fn(&Usage) -> Option<u64>| {
            let now = of(&total)?;
            Some(now.checked_sub(of(&before).unwrap_or(0)).unwrap_or(now))
        };
        let grown = Usage {
            input: since(|usage| usage.input),
            cached: since(|usage| usage.cached),
            output: since(|usage| usage.output),
            reasoning: since(|usage| usage.reasoning),
            ..Usage::default()
        };
        self.add_usage(usage::read(info.get("last_token_usage")).or(grown));
    }

    fn add_usage(&mut self, used: Usage) {
        let run = &mut self.conversation.run;
        run.info.usage = run.info.usage + used;
        let comes_early = run.turns.is_empty() || self.leads;
        match run.turns.last_mut() {
            Some(turn) if turn.usage.input.is_none() => turn.usage = used,
            // Otherwise it is that of a call that left no response, such as a summary's.
            _ if comes_early && used.input.is_some() => {
                (self.early, self.leads) = (Some(used), true)
            }
            _ => {}
        }
    }
}
