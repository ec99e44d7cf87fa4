//! The readers against the corpus's own counts, and against the totals that its logs record.

use std::collections::{BTreeMap, HashMap};
use std::fs;

use serde_json::Value;

use crate::support::{CsvRow, corpus, csv_rows, in_corpus};

const UNSUPPORTED: &str = "its format is named as not supported";
const COPY: &str = "a trial's run is read from its native log, not the converted copy";
const NO_REWARD: &str = "a trial that ended with no reward is unresolved";
const IN_TEXT: &str = "a command written in the reply's text is a tool call";
const NO_MODEL: &str = "a step that no model wrote is no turn";
const MALFORMED: &str = "a malformed reply is a turn, as the log's own count has it";
const NO_TASK: &str = "the log holds no task id, and takes its folder's name";

fn by_source(rows: Vec<CsvRow>) -> HashMap<String, CsvRow> {
    rows.into_iter().map(|row| (row["source"].clone(), row)).collect()
}

/// The rows of a part's `expected.csv`, with their paths from the corpus's root.
fn expected(part: &str) -> Vec<(String, CsvRow)> {
    let rows = csv_rows(&fs::read_to_string(corpus().join(part).join("expected.csv")).unwrap());
    rows.into_iter().map(|row| (format!("{part}/{}", row["path"]), row)).collect()
}

/// Why a column differs from what is expected. `None` where there is no good reason.
fn reason(column: &str, expected: &CsvRow, found: &CsvRow) -> Option<&'static str> {
    let agrees_with = |other: &str| expected.get(other) == Some(&found[column]);
    let format = expected["format"].as_str();
    match column {
        "resolved"
            if expected[column].is_empty()
                && found[column] == "false"
                && !expected.contains_key("recorded_turns") =>
        {
            Some(NO_REWARD)
        }
        "tool_calls" if format.starts_with("atif") && expected[column] == "0" => Some(IN_TEXT),
        "turns" if format.starts_with("atif") && agrees_with("metered_turns") => Some(NO_MODEL),
        "turns" if format == "openhands-legacy" && agrees_with("recorded_turns") => Some(MALFORMED),
        "task" if format == "openhands-sdk" => Some(NO_TASK),
        _ => None,
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_expected_row_matches_or_differs_for_a_reason() {
    let finished = in_corpus(&["runs", "swe", "terminal"]).exits(1);
    let found = by_source(finished.rows());
    let errors: Vec<_> = finished.stderr.lines().filter(|line| line.starts_with("error")).collect();
    assert!(errors.iter().all(|error| error.contains("not supported")), "{errors:?}");
    let mut differences = BTreeMap::new();
    let mut note = |reason| *differences.entry(reason).or_insert(0) += 1;
    for (path, expected) in ["swe", "terminal"].into_iter().flat_map(expected) {
        let Some(found) = found.get(&path) else {
            let is_copy = found.contains_key(&path.replace("trajectory.json", "claude-code.txt"));
            assert!(is_copy || errors.iter().any(|error| error.contains(&path)), "{path} is lost");
            note(if is_copy { COPY } else { UNSUPPORTED });
            continue;
        };
        for (theirs, ours) in [
            ("task_id", "task"),
            ("turns", "turns"),
            ("tool_calls", "tool_calls"),
            ("resolved", "resolved"),
        ] {
            let is_stated = !expected[theirs].is_empty() || ours == "resolved";
            if is_stated && expected[theirs] != found[ours] {
                note(
                    reason(ours, &expected, found)
                        .unwrap_or_else(|| panic!("{path}: {ours} is {}", found[ours])),
                );
            }
        }
    }
    let counts = [
        (UNSUPPORTED, 129),
        (COPY, 47),
        (NO_REWARD, 8),
        (IN_TEXT, 3),
        (NO_MODEL, 1),
        (MALFORMED, 2),
        (NO_TASK, 5),
    ];
    assert_eq!(differences, counts.into());
}

#[test]
#[ignore = "needs the corpus"]
fn a_converted_copy_has_a_turn_for_each_response() {
    let copies: Vec<_> =
        expected("terminal").into_iter().filter(|(_, row)| row["format"] == "atif-v1.2").collect();
    let paths = copies.iter().map(|(path, _)| path.as_str());
    let found = by_source(
        in_corpus(&["runs"].into_iter().chain(paths).collect::<Vec<_>>()).exits(0).rows(),
    );
    assert_eq!(copies.len(), 47);
    for (path, expected) in &copies {
        assert_eq!(
            [&found[path]["turns"], &found[path]["tool_calls"]],
            [&expected["metered_turns"], &expected["tool_calls"]],
            "{path}"
        );
    }
}

/// The input tokens, output tokens and cost that a log states for its whole run.
fn logged_totals(row: &CsvRow) -> [Option<f64>; 3] {
    let (file, number) = row["source"]
        .split_once('#')
        .map_or((row["source"].as_str(), 1), |(file, n)| (file, n.parse().unwrap()));
    let text = fs::read_to_string(corpus().join(file)).unwrap_or_default();
    let parse =
        |text: Option<&str>| serde_json::from_str::<Value>(text.unwrap_or("")).unwrap_or_default();
    let last = |mark| parse(text.lines().rfind(|line| line.contains(mark)));
    let at = |log: Value, prefix: &str, keys: [&str; 3]| {
        keys.map(|key| log.pointer(&format!("{prefix}/{key}"))?.as_f64())
    };
    let (whole, tokens) = (|| parse(Some(&text)), ["input_tokens", "output_tokens", "-"]);
    match row["format"].as_str() {
        "atif" => at(
            whole(),
            "/final_metrics",
            ["total_prompt_tokens", "total_completion_tokens", "total_cost_usd"],
        ),
        "swe-agent" | "mini-swe-agent" => {
            at(whole(), "/info/model_stats", ["tokens_sent", "tokens_received", "instance_cost"])
        }
        "harbor" => at(whole(), "/agent_result", ["n_input_tokens", "n_output_tokens", "cost_usd"]),
        "codex-rollout" => at(last("total_token_usage"), "/payload/info/total_token_usage", tokens),
        "codex-exec" => at(last("turn.completed"), "/usage", tokens),
        "openhands" => {
            let keys = [
                "accumulated_token_usage/prompt_tokens",
                "accumulated_token_usage/completion_tokens",
                "accumulated_cost",
            ];
            at(parse(text.lines().nth(number - 1)), "/metrics", keys)
        }
        "openhands-sdk" => {
            let state = fs::read_to_string(corpus().join(file).join("base_state.json"));
            let state = parse(state.ok().as_deref());
            let by_service =
                state["stats"].as_object().into_iter().flat_map(|stats| stats.values());
            let services: Vec<_> =
                by_service.filter_map(Value::as_object).flat_map(|all| all.values()).collect();
            let sum = |key: &str| -> Option<f64> {
                services.iter().map(|used| used.pointer(key)?.as_f64()).sum()
            };
            let count = |key| sum(&format!("/accumulated_token_usage/{key}_tokens"));
            // These runs' LiteLLM left out of the prompt what it wrote to the cache.
            let input =
                count("prompt").zip(count("cache_write")).map(|(sent, written)| sent + written);
            [input, count("completion"), sum("/accumulated_cost")]
        }
        "inspect" => {
            let log = whole();
            let by_model = log["samples"][number - 1]["model_usage"].as_object();
            tokens.map(|key| by_model?.values().map(|used| used[key].as_f64()).sum())
        }
        "chat" => {
            let result = fs::read_to_string(corpus().join(file).with_file_name("../result.json"));
            at(
                parse(result.ok().as_deref()),
                "/agent_result",
                ["n_input_tokens", "n_output_tokens", "cost_usd"],
            )
        }
        "claude-code-stream" => {
            let result = last("\"modelUsage\"");
            let sum = |keys: &[&str]| {
                result["modelUsage"]
                    .as_object()?
                    .values()
                    .flat_map(|used| keys.iter().map(|key| used[key].as_f64()))
                    .sum()
            };
            [
                sum(&["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]),
                sum(&["outputTokens"]),
                result["total_cost_usd"].as_f64(),
            ]
        }
        _ => [None; 3],
    }
}

#[test]
#[ignore = "needs the corpus"]
fn logged_totals_are_reproduced() {
    let mut compared = 0;
    for row in
        in_corpus(&["runs", "swe", "terminal"]).rows().iter().filter(|row| row["parent"].is_empty())
    {
        for (column, logged) in
            ["input_tokens", "output_tokens", "cost"].into_iter().zip(logged_totals(row))
        {
            // Harnesses write 0 for what they did not measure.
            if let Some(logged) = logged.filter(|&logged| logged > 0.0) {
                let found: f64 = row[column].parse().unwrap_or(f64::NAN);
                assert!(
                    (found - logged).abs() < 1e-9,
                    "{}: {column} is {found}, not {logged}",
                    row["source"]
                );
                compared += 1;
            }
        }
    }
    println!("{compared} totals");
    assert!(compared > 1_500, "{compared}");
}
