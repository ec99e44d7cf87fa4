//! Telling the files that belong among logs from those that do not.

use std::path::Path;

use super::file::Content;
use super::json::Json;
use super::{formats, names};

pub const SIDE_FILES: &str = "side files of a harness";

/// Whether a file's name promises a log. Only such a file is at fault for not being one.
pub fn is_named_as_log(path: &Path) -> bool {
    let is_hidden = names::name(path).starts_with('.');
    !is_hidden
        && matches!(names::extension(path).as_str(), "json" | "jsonl" | "ndjson" | "traj" | "eval")
}

/// A file that is not JSON, from its name and its first bytes.
pub fn of_other_file(path: &Path, head: &[u8]) -> Content {
    let is_binary = head.contains(&0);
    match names::extension(path).as_str() {
        _ if names::name(path).starts_with('.') => Content::Other("hidden files"),
        _ if is_named_as_log(path) && head.trim_ascii().is_empty() => {
            Content::Foreign("it is empty")
        }
        _ if is_named_as_log(path) => Content::Foreign("it is named as a log, but is not JSON"),
        "yaml" | "yml" | "toml" | "lock" | "log" | "cast" | "sh" | "pid" | "pane" => {
            Content::Other(SIDE_FILES)
        }
        "patch" | "diff" => Content::Other("patches"),
        "csv" | "tsv" | "xlsx" | "parquet" => Content::Other("tables"),
        "png" | "jpg" | "jpeg" | "gif" | "svg" | "pdf" | "html" => {
            Content::Other("pictures and pages")
        }
        "db" | "db-shm" | "db-wal" | "sqlite" | "sqlite-shm" | "sqlite-wal" | "pkl" => {
            Content::Other(SIDE_FILES)
        }
        _ if is_binary => {
            Content::Foreign("it is a binary file of a kind that trajlab does not read")
        }
        _ => Content::Other("text files"),
    }
}

/// Keys that together mark a harness's own record of a job.
const SIDE_KEYS: [&[&str]; 16] = [
    &["job_name"],
    &["n_total_trials"],
    &["harbor", "trials"],
    &["trial_name"],
    &["n_resolved", "results"],
    &["run_id", "agent_name"],
    &["agent_class", "llm_config"],
    &["total_instances"],
    &["llm", "max_iterations"],
    &["eval_set_id", "tasks"],
    &["agentType"],
    &["originalPath", "entries"],
    &["display", "project"],
    &["session_id", "ts", "text"],
    &["sessionId", "messageId"],
    &["total_cost_usd", "num_turns"],
];

const SIDE_NAMES: [&str; 14] = [
    "args",
    "config",
    "cost_report",
    "listing",
    "lock",
    "logs",
    "manifest",
    "metadata",
    "metrics",
    "run_metadata",
    "settings",
    "timing",
    "tokens",
    "usage",
];

/// JSON that is neither a log nor a verdict. `value` is the document, or a JSONL file's first line.
pub fn of_json(path: &Path, value: Json) -> Content {
    let keyed = value.fields().next().map(|(_, row)| row).filter(|row| row.is_object());
    let any_row =
        |is: &dyn Fn(Json) -> bool| is(value) || is(value.first()) || keyed.is_some_and(is);
    let is_side =
        SIDE_KEYS.iter().any(|keys| keys.iter().all(|key| value.first().or(value).has(key)));
    if let Some(reason) = formats::unsupported(value) {
        Content::Foreign(reason)
    } else if any_row(&|row| row.has("model_patch"))
        || (names::stem(path).contains("pred") && keyed.is_none())
    {
        Content::Predictions
    } else if any_row(&|row| row.has("problem_statement")) {
        Content::Other("task files, which --tasks takes")
    } else if any_row(&|row| row.has("fix_patch")) {
        Content::Other("patches")
    } else if any_row(&|row| row.has("label") || row.has("annotations") || row.has("resolved")) {
        Content::Other("tables")
    } else if is_side || SIDE_NAMES.contains(&names::stem(path)) || !is_named_as_log(path) {
        Content::Other(SIDE_FILES)
    } else {
        Content::Foreign("it is JSON, but in no log format that trajlab reads")
    }
}
