//! Terminal-Bench 1's record of a trial, which lies in `RUN/TASK/TRIAL`.

use std::path::Path;
use std::sync::Arc;

use super::json::Json;
use super::trial::{Trial, with_json};
use super::{names, settings, stop};
use crate::run::{Outcome, RunInfo, Setup, Usage};

const FORMAT: &str = "terminal-bench";

/// `None` for a folder that is not a trial.
pub fn read(folder: &Path) -> Option<Trial> {
    let is_trial = |results: Json| results.has("trial_name") && results.has("task_id");
    with_json(&folder.join("results.json"), |results| {
        is_trial(results).then(|| trial(folder, results))
    })?
    .ok()?
}

fn trial(folder: &Path, results: Json) -> Trial {
    let (task, above) = (results.get("task_id").text().into_owned(), names::parent(folder));
    let job =
        if names::name(&names::absolute(&above)) == task { names::parent(&above) } else { above };
    let exit_status = results
        .get("failure_mode")
        .scalar()
        .filter(|mode| !matches!(mode.as_str(), "unset" | "none"));
    let has_ended = exit_status.is_some() || !results.get("trial_ended_at").is_null();
    let usage = Usage {
        input: results.get("total_input_tokens").count(),
        output: results.get("total_output_tokens").count(),
        ..Usage::default()
    };
    let info = RunInfo {
        source: folder.join("results.json").display().to_string(),
        format: FORMAT.into(),
        setup: Arc::new(
            with_json(&job.join("run_metadata.json"), setup)
                .and_then(Result::ok)
                .unwrap_or_default(),
        ),
        outcome: Outcome {
            verdict: results
                .get("is_resolved")
                .flag()
                .or(has_ended.then_some(false))
                .map(Into::into),
            stop: exit_status.as_deref().and_then(stop::of_status).unwrap_or_default(),
            exit_status,
        },
        usage: usage.without_placeholders(),
        job,
        task,
        ..RunInfo::default()
    };
    Trial {
        folder: folder.into(),
        info,
        instruction: results.get("instruction").text().into(),
        ..Trial::default()
    }
}

fn setup(metadata: Json) -> Setup {
    let mut setup = Setup {
        agent: metadata.get("agent_name").scalar(),
        model: metadata.get("model_name").scalar(),
        benchmark: metadata.get("dataset_name").scalar(),
        ..Setup::default()
    };
    settings::add_all(&mut setup, metadata.get("agent_kwargs"));
    setup
}

/// Whether this is a run's own `results.json`, beside the trials whose verdicts it gathers.
pub fn repeats_its_trials(path: &Path, results: Json) -> bool {
    let tasks = results.get("results").items().filter_map(|trial| trial.get("task_id").str());
    let mut folders = tasks.map(|task| names::parent(path).join(names::name(task.as_ref())));
    results.has("n_resolved") && folders.any(|folder| folder.is_dir())
}
