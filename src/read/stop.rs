//! Why a run ended, from its harness's exit status and limits.

use crate::run::{Action, Run, StopReason};
use crate::text::{mask, one_line};

/// Words of exit statuses and exceptions, in lower case and without separators. The first match
/// counts, since a status can be compound: `submitted (exit_format)`.
const WORDS: [(StopReason, &[&str]); 8] = [
    (
        StopReason::Infrastructure,
        &["setuptimeout", "starttimeout", "buildtimeout", "apitimeout", "ratelimit"],
    ),
    (StopReason::ContextOverflow, &["context", "overflow", "prompttoolong"]),
    (StopReason::FormatErrors, &["format", "parseerror", "outputlength"]),
    (StopReason::Stuck, &["stuck", "loop"]),
    (StopReason::CostLimit, &["cost", "budget", "tokenlimit"]),
    (
        StopReason::StepLimit,
        &["step", "iteration", "maxturns", "turnlimit", "maxepisodes", "messagelimit", "calllimit"],
    ),
    (StopReason::Timeout, &["timeout", "timelimit", "timeexceeded", "executiontime"]),
    (StopReason::Submitted, &["submit", "success", "finish", "complete", "forfeit", "exitcommand"]),
];

/// Phrases of error messages, in which single words would mislead.
const PHRASES: [(StopReason, &[&str]); 4] = [
    (
        StopReason::ContextOverflow,
        &[
            "context window",
            "contextwindow",
            "context length",
            "context_length",
            "contextoverflow",
            "is too long",
        ],
    ),
    (
        StopReason::StepLimit,
        &["maximum iteration", "maxiteration", "maximum steps", "max session turns"],
    ),
    (StopReason::CostLimit, &["maximum budget", "max budget", "maxbudget"]),
    (StopReason::Stuck, &["stuck in", "stuckin", "loop detected"]),
];

/// Records that a run ended with this error message.
pub fn by_error(run: &mut Run, message: &str) {
    let lower = message.to_ascii_lowercase();
    let found =
        PHRASES.iter().find(|(_, phrases)| phrases.iter().any(|phrase| lower.contains(phrase)));
    run.info.outcome.stop = found.map_or(StopReason::Infrastructure, |(reason, _)| *reason);
    run.info.outcome.exit_status = Some(one_line(&mask(message), 100));
}

pub fn reason(run: &Run) -> StopReason {
    let limit = |name: &str| {
        run.info.setup.settings.get(name)?.parse::<f64>().ok().filter(|&limit| limit > 0.0)
    };
    let step_limit = ["step_limit", "max_steps", "max_turns", "max_episodes", "max_iterations"]
        .into_iter()
        .find_map(limit);
    let out_of_steps = step_limit.is_some_and(|limit| run.turns.len() as f64 >= limit);
    let out_of_money =
        limit("cost_limit").zip(run.info.usage.cost).is_some_and(|(limit, cost)| cost >= limit);
    let status = run.info.outcome.exit_status.as_deref().unwrap_or_default();
    match of_status(status) {
        // SWE-agent calls both of its limits `exit_cost`.
        Some(StopReason::CostLimit) if out_of_steps && !out_of_money => StopReason::StepLimit,
        Some(reason) => reason,
        None if status != "LimitsExceeded" && ends_by_choice(run) => StopReason::Submitted,
        None if out_of_steps => StopReason::StepLimit,
        None if out_of_money => StopReason::CostLimit,
        None => StopReason::Unknown,
    }
}

/// `None` for a status that does not say how the agent ended, such as a verifier's failure.
pub fn of_status(status: &str) -> Option<StopReason> {
    let words: String =
        status.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    // Terminal-Bench 1's `parse_error` is a failure to parse the tests' output.
    if ["verifier", "rewardfile", "testtimeout", "parseerror"]
        .iter()
        .any(|start| words.starts_with(start))
    {
        return None;
    }
    let is_error = ["error", "exception", "exitapi", "exitenvironment", "cancel", "failed"]
        .iter()
        .any(|w| words.contains(w));
    match WORDS.iter().find(|(_, marks)| marks.iter().any(|mark| words.contains(mark))) {
        Some((StopReason::Submitted, _)) | None if is_error => Some(StopReason::Infrastructure),
        found => found.map(|(reason, _)| *reason),
    }
}

/// Whether the last turn submits, or is a closing message to which nothing was answered.
fn ends_by_choice(run: &Run) -> bool {
    let Some(last) = run.turns.last() else { return false };
    let closing = last.actions.is_empty() && last.rejected.is_empty() && last.feedback.is_empty();
    last.actions.iter().any(submits) || (closing && !last.thought.is_empty())
}

fn submits(action: &Action) -> bool {
    let command = action.arguments.text(&["command"]).unwrap_or_default();
    matches!(
        action.tool.as_str(),
        "submit" | "finish" | "mark_task_complete" | "task_done" | "task_complete"
    ) || command.trim() == "submit"
        || command.contains("COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statuses_of_several_harnesses() {
        for (status, reason) in [
            ("Submitted", Some(StopReason::Submitted)),
            ("submitted (exit_format)", Some(StopReason::FormatErrors)),
            ("submitted (exit_error)", Some(StopReason::Infrastructure)),
            ("AgentTimeoutError", Some(StopReason::Timeout)),
            ("EnvironmentStartTimeoutError", Some(StopReason::Infrastructure)),
            ("ContextWindowExceededError", Some(StopReason::ContextOverflow)),
            ("error_max_turns", Some(StopReason::StepLimit)),
            ("VerifierTimeoutError", None),
            ("LimitsExceeded", None),
        ] {
            assert_eq!(of_status(status), reason, "{status}");
        }
    }
}
