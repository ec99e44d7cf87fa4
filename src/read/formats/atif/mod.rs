//! The Agent Trajectory Interchange Format, version 1.

mod responses;
mod steps;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::conversation::Conversation;
use super::{DocumentFormat, Log, Parent, Sink, messages, text_calls, usage};
use crate::read::json::Json;
use crate::run::Usage;

pub const FORMAT: DocumentFormat = DocumentFormat { name: "atif", is, read };

/// How deep subagents in other files may start further ones.
const DEPTH: usize = 32;

fn is(log: Json) -> bool {
    match log.get("schema_version").str() {
        Some(version) if version.starts_with("ATIF") => {
            version.split('.').next() == Some("ATIF-v1")
        }
        // The field has a default, which some writers leave out.
        _ => log.get("agent").is_object() && log.get("steps").first().has("source"),
    }
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    ensure!(log.get("steps").is_array(), "this ATIF log has no list of steps");
    let parent = log.at(&["agent", "extra", "parent_session_id"]).scalar().map(Parent::Session);
    add(log, Log { parent, ..Log::default() }, 0, sink);
    Ok(())
}

/// Adds a trajectory at `place`, joined with its continuations, and after it its subagents.
fn add(log: Json, place: Log, depth: usize, sink: &mut Sink) {
    let index = sink.add(Log { session: log.get("session_id").scalar(), ..place });
    let mut conversation = Conversation::default();
    let agent = log.get("agent");
    conversation.setup().agent = agent.get("name").scalar();
    conversation.model(agent.get("model_name"));
    conversation.cwd(agent.at(&["extra", "cwds"]).first().or(agent.at(&["extra", "cwd"])));
    conversation.run.tools = messages::tool_names(agent.get("tool_definitions"));
    conversation.run.fresh_shell = matches!(
        agent.get("name").str(),
        Some("codex" | "gemini-cli" | "mini-swe-agent" | "opencode")
    );
    let mut part = |log: Json, sink: &mut Sink| {
        add_part(&mut conversation, log);
        add_subagents(log, index, depth, sink);
        log.get("continued_trajectory_ref").scalar()
    };
    let mut next = part(log, sink);
    while let Some(path) = next.and_then(|reference| sink.follow(&reference)) {
        next = sink.part(&path, &mut part).flatten();
    }
    text_calls::take(&mut conversation.run);
    sink.logs[index].run = conversation.run;
}

/// Adds the steps and totals of one file.
fn add_part(conversation: &mut Conversation, log: Json) {
    let steps: Vec<Json> =
        log.get("steps").items().filter(|step| sidechain(*step).is_none()).collect();
    let before = conversation.run.turns.len();
    let repeats = steps::add(conversation, &steps, log.get("agent"));
    let run = &mut conversation.run;
    let own: Usage = run.turns[before..].iter().map(|turn| turn.usage).sum();
    // A converter that gave each piece of a response its usage has added them all up, too.
    let logged = if repeats { Usage { cost: totals(log).cost, ..own } } else { totals(log) };
    let so_far = run.info.usage;
    // Terminus's totals run on through its continuations, and other writers' start again.
    let runs_on = logged.input.is_some() && logged.input >= (so_far + own).input;
    run.info.usage = if runs_on { logged.or(so_far + own) } else { so_far + logged.or(own) };
}

fn totals(log: Json) -> Usage {
    let totals = log.get("final_metrics");
    let written = ["total_cache_creation_input_tokens", "total_cache_write_input_tokens"];
    usage::whole(Usage {
        input: totals.get("total_prompt_tokens").count(),
        cached: totals.get("total_cached_tokens").count(),
        cache_written: totals.get("extra").any(&written).count(),
        output: totals.get("total_completion_tokens").count(),
        cost: totals.get("total_cost_usd").number(),
        reasoning: None,
    })
}

/// For a step that Claude Code's converter took from a subagent, that subagent's id.
fn sidechain(step: Json<'_>) -> Option<&str> {
    let extra = step.get("extra");
    extra.get("is_sidechain").is_true().then(|| extra.get("agent_id").str().unwrap_or_default())
}

fn add_subagents(log: Json, parent: usize, depth: usize, sink: &mut Sink) {
    let below =
        |file: Option<PathBuf>| Log { file, parent: Some(Parent::Index(parent)), ..Log::default() };
    let mut inline: Vec<Json> =
        log.get("steps").items().filter(|step| sidechain(*step).is_some()).collect();
    inline.sort_by_key(|step| sidechain(*step));
    for steps in inline.chunk_by(|a, b| sidechain(*a) == sidechain(*b)) {
        let mut conversation = Conversation::default();
        steps::add(&mut conversation, steps, log.get("agent"));
        sink.add(Log { run: conversation.run, ..below(None) });
    }
    let embedded = log.get("subagent_trajectories").items();
    embedded.clone().for_each(|child| add(child, below(None), depth + 1, sink));
    let results =
        log.get("steps").items().flat_map(|step| step.at(&["observation", "results"]).items());
    for reference in results.flat_map(|result| result.get("subagent_trajectory_ref").items()) {
        let is_embedded = |id| embedded.clone().any(|child| child.get("trajectory_id").is(id));
        let elsewhere =
            depth < DEPTH && !reference.get("trajectory_id").str().is_some_and(is_embedded);
        let named = reference.get("trajectory_path").str().filter(|_| elsewhere);
        if let Some(path) = named.and_then(|name| sink.follow(name)) {
            sink.part(&path, |child, sink| {
                is(child).then(|| add(child, below(Some(path.clone())), depth + 1, sink))
            });
        }
    }
}
