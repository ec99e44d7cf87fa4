//! What a row of a data set says beside its log: its task, verdict, patch and model.

use std::sync::Arc;

use super::json::Json;
use crate::run::{Run, Verdict};

const PATCHES: [&str; 5] =
    ["model_patch", "generated_patch", "output_patch", "git_patch", "rollout_patch"];

/// Fills in what the log itself did not say.
pub fn describe(row: Json, run: &mut Run) {
    let places = ["metadata", "extra_info", "instance"].map(|place| row.get(place).unpacked());
    let field = |keys: &[&str]| {
        places.iter().fold(row.any(keys), |found, place| found.or(place.root().any(keys)))
    };
    if run.info.task.is_empty() {
        // `task` is as often the task's text as its id.
        let short = || row.get("task").scalar().filter(|task| !task.contains(char::is_whitespace));
        let id = field(&["instance_id", "task_id", "task_name", "problem_id"]).scalar();
        run.info.task = id.or_else(short).unwrap_or_default();
    }
    // Harbor's export has a trial's reward, or else the name of its exception.
    let result = if row.has("trial_name") { row.get("result") } else { Json::NULL };
    let reward = field(&["reward"]).or(result).number();
    let report = row.get("report").or(row.at(&["test_result", "report"]));
    let flags = [field(&["resolved", "is_resolved"]), report.get("resolved"), row.get("target")];
    let resolved = flags.into_iter().find_map(Json::flag).or(reward.map(|reward| reward >= 1.0));
    let outcome = &mut run.info.outcome;
    outcome.verdict = outcome.verdict.take().or(resolved.map(|resolved| Verdict {
        resolved,
        reward,
        ..Verdict::default()
    }));
    outcome.exit_status = outcome.exit_status.take().or_else(|| row.get("exit_status").scalar());
    if let (None, Some(exception)) = (reward, result.str()) {
        outcome.exit_status.get_or_insert_with(|| exception.into());
    }
    if run.patch.is_none() {
        let named = row.any(&PATCHES).or(row.at(&["test_result", "git_patch"])).str();
        run.patch = named.or_else(|| own_patch(row, run)).map(Into::into);
    }
    if let (None, Some(model)) = (&run.info.setup.model, field(&["model_name", "model"]).scalar()) {
        Arc::make_mut(&mut run.info.setup).model = Some(model);
    }
    if let (None, Some(agent)) = (&run.info.setup.agent, row.get("agent").scalar()) {
        Arc::make_mut(&mut run.info.setup).agent = Some(agent);
    }
}

/// Takes a row's `id` for its task, where nothing else names one. In a log that has a file to
/// itself, that would be a session's id.
pub fn name_by_id(row: Json, run: &mut Run) {
    if run.info.task.is_empty() {
        run.info.task = row.get("id").scalar().unwrap_or_default();
    }
}

/// A column called `patch`, where that is the agent's.
fn own_patch<'a>(row: Json<'a>, run: &Run) -> Option<&'a str> {
    let patch = row.get("patch").str()?;
    // Beside a task's other columns, it is the gold patch.
    if ["test_patch", "FAIL_TO_PASS", "problem_statement"].iter().any(|key| row.has(key)) {
        return None;
    }
    if !row.has("traj_id") {
        return Some(patch);
    }
    // SWE-smith's rows often have none, or that of another run, whose files this one never names.
    let arguments = || {
        run.actions()
            .flat_map(|(_, action)| &action.arguments.0)
            .filter_map(|(_, value)| value.as_str())
    };
    let files: Vec<_> = patch.lines().filter_map(|line| line.strip_prefix("+++ b/")).collect();
    let named = files
        .iter()
        .take(100)
        .filter(|file| arguments().any(|text| text.contains(file.trim_end())));
    (2 * named.count() > files.len().min(100)).then_some(patch)
}
