//! Inspect's evaluation logs, in which each sample of each epoch is a run.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::conversation::Conversation;
use super::{DocumentFormat, Log, Sink, messages, usage};
use crate::read::json::Json;
use crate::read::{settings, stop};
use crate::run::{ContextEvent, Run, StopReason, Usage, Verdict};

pub const FORMAT: DocumentFormat = DocumentFormat { name: "inspect", is, read };

pub const NO_SAMPLES: &str = "this Inspect log holds no samples";

fn is(log: Json) -> bool {
    log.get("eval").has("task") && log.get("eval").has("model")
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    ensure!(log.get("samples").items().len() > 0, NO_SAMPLES);
    for (index, logged) in log.get("samples").items().enumerate() {
        sink.add(Log { run: sample(log, logged), number: Some(index + 1), ..Log::default() });
    }
    Ok(())
}

/// `header` is the log, or all of it but its samples.
pub fn sample(header: Json, sample: Json) -> Run {
    let eval = header.get("eval");
    let mut conversation = Conversation::default();
    conversation.model(eval.get("model"));
    let setup = conversation.setup();
    let solver =
        header.at(&["plan", "steps"]).items().last().map_or(Json::NULL, |step| step.get("solver"));
    setup.agent = eval.get("solver").or(solver).scalar();
    setup.benchmark = eval.get("task").scalar();
    settings::add_all(setup, eval.get("model_generate_config"));
    for limit in ["message_limit", "token_limit", "time_limit"] {
        settings::add(setup, limit, eval.at(&["config", limit]));
    }
    let mut replies = Vec::new();
    for message in sample.get("messages").items() {
        let is_reply = message.get("role").is("assistant");
        if is_reply && message.get("source").is("input") {
            conversation.user(&message.get("content").text());
        } else if is_reply {
            replies.push(message.get("id").str());
            conversation.reply();
            messages::add_reply(&mut conversation, message);
        } else {
            messages::add(&mut conversation, message);
        }
    }
    let mut run = conversation.run;
    run.fresh_shell = true;
    run.info.task = sample.get("id").scalar().unwrap_or_default();
    add_events(&mut run, sample, &replies);
    fill_in_attachments(&mut run, sample.get("attachments"));
    add_outcome(&mut run, sample, eval.get("scorers").items().len() > 0);
    run
}

/// Takes usage, tools and compactions from the events. `replies` has the id of each turn's message.
fn add_events(run: &mut Run, sample: Json, replies: &[Option<&str>]) {
    let events: Vec<Json> =
        sample.get("events").or(sample.at(&["transcript", "events"])).items().collect();
    let scoring = events
        .iter()
        .position(|event| matches!(event.get("type").str(), Some("scorer" | "scorers")));
    let (solving, scoring) = events.split_at(scoring.unwrap_or(events.len()));
    let is_call = |event: &Json| event.get("event").is("model") && event.get("error").is_null();
    let turn_of: FxHashMap<&str, usize> =
        replies.iter().enumerate().filter_map(|(turn, id)| Some(((*id)?, turn))).collect();
    let in_step = solving.iter().filter(|event| is_call(event)).count() == replies.len();
    let (mut calls, mut last, mut solved) = (0, None, Usage::default());
    for event in solving {
        if is_call(event) {
            let (output, position) = (event.get("output"), in_step.then_some(calls));
            let id = output.get("choices").first().at(&["message", "id"]).str();
            let used = usage_of(output.get("usage"));
            if let Some(turn) = id.and_then(|id| turn_of.get(id).copied()).or(position) {
                (run.turns[turn].usage, last) = (used, Some(turn));
                run.tools = run.tools.take().or_else(|| messages::tool_names(event.get("tools")));
            }
            (calls, solved) = (calls + 1, solved + used);
        } else if let Some(turn) = last.filter(|_| event.get("event").is("compaction")) {
            let is_summary = event.get("type").str().is_none_or(|kind| kind == "summary");
            run.turns[turn].context_events.push(if is_summary {
                ContextEvent::Summary
            } else {
                ContextEvent::Elision
            });
        }
    }
    // The sample's totals take in what a grader used, which is not the agent's.
    let logged: Usage = sample.get("model_usage").fields().map(|(_, used)| usage_of(used)).sum();
    let graded: Usage = scoring
        .iter()
        .filter(|event| is_call(event))
        .map(|call| usage_of(call.at(&["output", "usage"])))
        .sum();
    let includes_grader = graded.input.is_some() && logged.input >= (solved + graded).input;
    run.info.usage = if includes_grader { solved } else { logged.or(solved) };
}

/// Whether `input_tokens` takes in the cache depends on the version and provider. The total tells.
fn usage_of(logged: Json) -> Usage {
    let (used, total) = (usage::as_logged(logged), logged.get("total_tokens").count());
    let apart = usage::cache_apart(used);
    if total.is_none() || total >= usage::plus(apart.input, apart.output) {
        apart
    } else {
        usage::whole(used)
    }
}

/// Long texts can be kept once, and referred to by their hash.
fn fill_in_attachments(run: &mut Run, attachments: Json) {
    let attachments: FxHashMap<&str, Json> = attachments.fields().collect();
    let fill_in = |text: &mut String| {
        if let Some(full) =
            text.strip_prefix("attachment://").and_then(|hash| attachments.get(hash))
        {
            *text = full.text().into();
        }
    };
    [&mut run.system, &mut run.prompt].into_iter().for_each(fill_in);
    for turn in &mut run.turns {
        [&mut turn.thought, &mut turn.reasoning, &mut turn.feedback].into_iter().for_each(fill_in);
        for action in &mut turn.actions {
            action.result.iter_mut().for_each(fill_in);
            for (_, value) in &mut action.arguments.0 {
                if let serde_json::Value::String(text) = value {
                    fill_in(text);
                }
            }
        }
    }
}

fn add_outcome(run: &mut Run, sample: Json, is_scored: bool) {
    let error = sample.at(&["error", "message"]).str();
    if let Some(limit) = sample.at(&["limit", "type"]).str() {
        run.info.outcome.exit_status = Some(format!("{limit}_limit"));
        if limit == "working" {
            run.info.outcome.stop = StopReason::Timeout;
        }
    } else if let Some(message) = error {
        stop::by_error(run, message);
    }
    let score =
        sample.get("scores").fields().next().map_or(sample.get("score"), |(_, score)| score);
    let verdict = reward(score.get("value")).map(|reward| Verdict {
        resolved: reward >= 1.0,
        reward: Some(reward),
        ..Verdict::default()
    });
    run.info.outcome.verdict = verdict.or((is_scored && error.is_some()).then(|| false.into()));
}

/// A score as Inspect's own metrics take it. A table of scores is no verdict.
fn reward(value: Json) -> Option<f64> {
    match value.str() {
        Some("C" | "yes") => Some(1.0),
        Some("P") => Some(0.5),
        Some("I" | "N" | "no") => Some(0.0),
        _ => value.number().or(value.flag().map(f64::from)),
    }
}
