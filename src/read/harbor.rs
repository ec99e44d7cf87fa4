//! Harbor's record of a trial.

use std::path::Path;
use std::sync::Arc;

use super::json::Json;
use super::trial::{Trial, with_json};
use super::{names, settings, stop, verdicts};
use crate::run::{Outcome, RunInfo, Setup, StopReason, Usage, Verdict};

pub const FORMAT: &str = "harbor";

/// `None` for a folder that is not a trial. One that is still running has only its `config.json`.
pub fn read(folder: &Path) -> Option<Trial> {
    let result_file = folder.join("result.json");
    let (mut failures, mut steps) = (Vec::new(), Vec::new());
    let mut info = match with_json(&result_file, |result| {
        steps.extend(
            result.get("step_results").items().filter_map(|step| step.get("step_name").scalar()),
        );
        result.has("task_name").then(|| finished(folder, result))
    }) {
        Some(Ok(info)) => info?,
        unread => {
            let running = |config: Json| config.has("trial_name").then(|| started(folder, config));
            failures.extend(
                unread
                    .and_then(Result::err)
                    .map(|error| (result_file.clone(), format!("{error:#}"))),
            );
            with_json(&folder.join("config.json"), running)?.ok()??
        }
    };
    with_json(&folder.join("agent/usage.json"), |usage| {
        settings::add(Arc::make_mut(&mut info.setup), "max_steps", usage.get("max_steps"));
    });
    info.source = result_file.display().to_string();
    Some(Trial { folder: folder.into(), info, failures, steps, ..Trial::default() })
}

fn started(folder: &Path, config: Json) -> RunInfo {
    let (agent, task) = (config.get("agent"), config.get("task"));
    let mut setup = Setup {
        agent: agent.any(&["name", "import_path"]).scalar(),
        model: agent.get("model_name").scalar(),
        benchmark: task.get("source").scalar(),
        ..Setup::default()
    };
    settings::add_all(&mut setup, agent.get("kwargs"));
    settings::add_all(&mut setup, agent.get("env"));
    settings::add(&mut setup, "timeout_sec", agent.get("override_timeout_sec"));
    for multiplier in ["timeout_multiplier", "agent_timeout_multiplier"] {
        if config.get(multiplier).number().is_some_and(|times| times != 1.0) {
            settings::add(&mut setup, multiplier, config.get(multiplier));
        }
    }
    RunInfo {
        format: FORMAT.into(),
        job: names::parent(folder),
        task: without_owner(task.any(&["name", "path"])),
        setup: Arc::new(setup),
        ..RunInfo::default()
    }
}

fn finished(folder: &Path, result: Json) -> RunInfo {
    let mut info = started(folder, result.get("config"));
    let (setup, agent) = (Arc::make_mut(&mut info.setup), result.get("agent_info"));
    setup.agent = agent.get("name").scalar().or(setup.agent.take());
    setup.model = setup.model.take().or(agent.at(&["model_info", "name"]).scalar());
    setup.benchmark = result.get("source").scalar().or(setup.benchmark.take());
    let used = result.get("agent_result");
    let usage = Usage {
        input: used.get("n_input_tokens").count(),
        cached: used.get("n_cache_tokens").count(),
        output: used.get("n_output_tokens").count(),
        cost: used.get("cost_usd").number(),
        ..Usage::default()
    };
    let exit_status = result.at(&["exception_info", "exception_type"]).scalar();
    let stop = exit_status.as_deref().and_then(stop::of_status).unwrap_or(StopReason::Unknown);
    RunInfo {
        task: without_owner(result.get("task_name")),
        task_revision: result.get("task_checksum").scalar(),
        outcome: Outcome { verdict: verdict(folder, result), stop, exit_status },
        usage: usage.without_placeholders(),
        summaries: used.at(&["metadata", "summarization_count"]).count().map(|count| count as u32),
        ..info
    }
}

/// Newer registries put an owner before a task's name, and the same task must pair across them.
fn without_owner(name: Json) -> String {
    name.text().trim_end_matches('/').rsplit('/').next().unwrap_or_default().into()
}

fn verdict(folder: &Path, result: Json) -> Option<Verdict> {
    let rewards = result.at(&["verifier_result", "rewards"]);
    let scores: Vec<f64> = rewards.fields().filter_map(|(_, score)| score.number()).collect();
    let reward = match (rewards.get("reward").number(), scores.as_slice()) {
        (Some(reward), _) | (None, &[reward]) => reward,
        (None, []) => {
            let ended = !result.any(&["finished_at", "exception_info"]).is_null();
            let judged = !result.at(&["config", "verifier", "disable"]).is_true();
            return (ended && judged).then(|| false.into());
        }
        // Several scores with none named as the reward leave the verdict open.
        _ => return None,
    };
    let report = folder.join("verifier/report.json");
    let tests = with_json(&report, verdicts::test_report).and_then(Result::ok).flatten();
    Some(Verdict { resolved: reward >= 1.0, reward: Some(reward), tests, f2pf: None })
}
