//! SWE-agent's `.traj` files, in the 0.x and 1.x layouts.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::conversation::{Conversation, action};
use super::{DocumentFormat, Sink, messages, text_calls};
use crate::read::json::Json;
use crate::read::settings;
use crate::run::{Action, Setup, Usage};

pub const FORMAT: DocumentFormat = DocumentFormat { name: "swe-agent", is, read };

/// How the step starts that the harness adds when it ends a run. No model wrote it.
pub const FORCED_EXIT: &str = "Exit due to";

fn is(log: Json) -> bool {
    let steps = log.get("trajectory");
    let stepped = steps.first().has("action") && steps.first().has("observation");
    stepped || (steps.is_array() && log.has("history") && log.has("info"))
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    let mut conversation = Conversation::default();
    let history = log.get("history").items().filter(|message| !message.get("is_demo").is_true());
    for message in history.clone().take_while(|message| !message.get("role").is("assistant")) {
        messages::add(&mut conversation, message);
    }
    // A step has its action as flat text. Where it was a function call, the history has that too.
    let mut calls: FxHashMap<&str, VecDeque<Json>> = FxHashMap::default();
    for message in history.filter(|message| message.get("tool_calls").is_array()) {
        let flat = message.get("action").str().unwrap_or_default().trim();
        calls.entry(flat).or_default().push_back(message.get("tool_calls").first().get("function"));
    }
    for step in log.get("trajectory").items().filter(|step| !is_forced_exit(*step)) {
        conversation.reply().thought = step.any(&["thought", "response"]).text().trim().into();
        let (flat, observation) = (step.get("action").text(), step.get("observation").text());
        match calls.get_mut(flat.trim()).and_then(VecDeque::pop_front) {
            _ if flat.trim().is_empty() => {
                let turn = conversation.turn();
                turn.thought = step.get("response").text().into();
                turn.rejected = text_calls::tried(&turn.thought);
            }
            Some(call) if call.has("name") => {
                conversation.call(None, action(&call.get("name").text(), call.get("arguments")))
            }
            _ => conversation.call(None, Action::shell(flat.trim())),
        }
        conversation.result(None, &observation, None);
    }
    let (mut run, info) = (conversation.run, log.get("info"));
    let stats = info.get("model_stats");
    run.info.usage = Usage {
        input: stats.get("tokens_sent").count(),
        output: stats.get("tokens_received").count(),
        cost: stats.get("instance_cost").number(),
        ..Usage::default()
    };
    run.info.outcome.exit_status = info.get("exit_status").scalar();
    run.patch = info.get("submission").str().map(Into::into);
    let state = log.get("trajectory").first().get("state").unpacked();
    run.cwd = state.root().get("working_dir").scalar();
    run.info.setup = Arc::new(setup(log.get("replay_config").unpacked().root()));
    sink.add(run);
    Ok(())
}

fn is_forced_exit(step: Json) -> bool {
    let action = step.get("action").text();
    let no_action = action.trim().is_empty() || action.starts_with("exit_");
    no_action && step.any(&["thought", "response"]).text().starts_with(FORCED_EXIT)
}

fn setup(config: Json) -> Setup {
    let model = config.at(&["agent", "model"]);
    let mut setup = Setup {
        agent: Some(FORMAT.name.into()),
        model: model.get("name").scalar(),
        ..Setup::default()
    };
    settings::add(&mut setup, "step_limit", model.get("per_instance_call_limit"));
    settings::add(&mut setup, "cost_limit", model.get("per_instance_cost_limit"));
    settings::add(&mut setup, "temperature", model.get("temperature"));
    settings::add_all(&mut setup, model.get("completion_kwargs"));
    setup
}
