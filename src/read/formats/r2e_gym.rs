//! R2E-Gym's trajectories.

use anyhow::Result;

use super::conversation::{Conversation, say};
use super::text_calls::tags;
use super::{DocumentFormat, Sink};
use crate::read::json::Json;
use crate::read::settings;
use crate::run::{StopReason, Usage};

pub const FORMAT: DocumentFormat = DocumentFormat { name: "r2e-gym", is, read };

fn is(log: Json) -> bool {
    log.get("trajectory_steps").is_array()
}

fn read(log: Json, sink: &mut Sink) -> Result<()> {
    let (mut conversation, agent) = (Conversation::of(FORMAT.name), log.get("agent_args"));
    conversation.model(agent.get("llm_name"));
    settings::add(conversation.setup(), "max_steps", log.get("max_steps"));
    conversation.system(&agent.get("system_prompt").text());
    conversation.user(&log.get("problem_statement").text());
    for step in log.get("trajectory_steps").items() {
        let turn = conversation.reply();
        say(turn, &step.get("thought").text());
        let (input, output) =
            (step.get("token_usage_prompt").count(), step.get("token_usage_completion").count());
        turn.usage = Usage { input, output, ..Usage::default() }.without_placeholders();
        for call in
            tags::functions(&step.get("action").text()).into_iter().flat_map(|reply| reply.calls)
        {
            conversation.call(None, call);
        }
        conversation.result(None, &step.get("observation").text(), None);
    }
    let (mut run, task) = (conversation.run, log.get("ds").or(log.at(&["env_args", "ds"])));
    run.info.task =
        task.get("instance_id").or(log.get("docker_image")).scalar().unwrap_or_default();
    run.info.outcome.exit_status = log.get("exit_reason").scalar();
    run.info.outcome.stop = match log.get("exit_reason").str() {
        // The second is an agent that finished after it had been told to.
        Some("agent" | "agent_max_step_limit") => StopReason::Submitted,
        Some("token_limit") => StopReason::ContextOverflow,
        _ => StopReason::Unknown,
    };
    run.patch = log.get("output_patch").str().map(Into::into);
    (run.cwd, run.fresh_shell) = (Some("/testbed".into()), true);
    sink.add(run);
    Ok(())
}
