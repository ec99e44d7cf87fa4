//! Telling which taxonomy suits a run.

use super::Scheme;
use crate::effect::words::{among, of_name};
use crate::run::{Run, RunInfo};

const SWE_BENCHMARKS: &str = "swe swebench swesmith swegym swelancer multiswe rebench defects";
const TERMINAL_BENCHMARKS: &str = "terminal terminalbench tb tbench";
/// Harnesses that exist to work on repositories.
const SWE_HARNESSES: [&str; 6] =
    ["sweagent", "moatless", "regym", "trae", "autocoderover", "agentless"];

/// How the prompts of repository tasks speak, in lower case. Each of these settles it.
const SURE_PHRASES: [&str; 6] = [
    "<pr_description>",
    "<issue_description>",
    "<github_issue>",
    "<issue>",
    "following issue",
    "/testbed",
];
/// It takes one phrase from each of these.
const PLACE_PHRASES: [&str; 4] = ["repository", " repo ", "codebase", "code base"];
const PURPOSE_PHRASES: [&str; 6] =
    ["github issue", "pull request", "bug report", "the issue", "this issue", "the bug"];
/// The task stands at the start of a prompt.
const PROMPT_START: usize = 6000;

/// `Swe` for a run that fixes an issue in a repository, else `Terminal`.
pub fn of_run(run: &Run) -> Scheme {
    of_info(&run.info)
        .unwrap_or_else(|| if fixes_an_issue(run) { Scheme::Swe } else { Scheme::Terminal })
}

/// The scheme, where the benchmark or the task's id settles it.
pub fn of_info(info: &RunInfo) -> Option<Scheme> {
    let benchmark = of_name(info.setup.benchmark.as_deref().unwrap_or(""));
    let is_among = |list| benchmark.iter().any(|word| among(word, list));
    if is_among(TERMINAL_BENCHMARKS) {
        Some(Scheme::Terminal)
    } else {
        (is_among(SWE_BENCHMARKS) || is_instance_id(&info.task)).then_some(Scheme::Swe)
    }
}

/// `owner__repo-1234` and its kin. Harbor's `task__Ab3dE9x` is not one.
fn is_instance_id(task: &str) -> bool {
    task.split_once("__")
        .is_some_and(|(_, rest)| rest.contains(['-', '.']) && rest.contains(char::is_numeric))
}

fn fixes_an_issue(run: &Run) -> bool {
    let prompt = crate::text::clip(&run.prompt, PROMPT_START).to_ascii_lowercase();
    // What follows is mini-swe-agent's advice, which speaks of issues whatever the task.
    let task = prompt.split("## recommended workflow").next().unwrap_or("");
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| task.contains(phrase));
    let format = of_name(&run.info.format).concat();
    let arguments = run.actions().take(10).flat_map(|(_, action)| &action.arguments.0);
    let mut texts = arguments.filter_map(|(_, value)| value.as_str());
    SWE_HARNESSES.contains(&&*format)
        || run.cwd.as_deref() == Some("/testbed")
        || run.patch.as_ref().is_some_and(|patch| patch.trim_start().starts_with("diff --git"))
        || says(&SURE_PHRASES)
        || (says(&PLACE_PHRASES) && says(&PURPOSE_PHRASES))
        || texts.any(names_a_checkout)
}

/// SWE-bench's images keep the repository at `/testbed`, and OpenHands at `/workspace/owner__repo`.
fn names_a_checkout(text: &str) -> bool {
    let in_workspace =
        text.split_once("/workspace/").and_then(|(_, rest)| rest.split(['/', ' ']).next());
    text.contains("/testbed")
        || in_workspace.is_some_and(|folder| folder.trim_matches('_').contains("__"))
}
