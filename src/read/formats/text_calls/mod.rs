//! Calls that a model writes in its reply, for a harness that offers it no function calling.

pub mod fences;
pub mod tags;
mod terminus;

use super::conversation::shows_failure;
use crate::run::{Action, Run, Turn};

/// A reply, split into its calls and the rest.
pub struct Reply {
    pub thought: String,
    pub calls: Vec<Action>,
}

/// One way of writing calls. `None` for a reply that is not written so.
type Dialect = fn(&str) -> Option<Reply>;

const MARKED: [Dialect; 6] = [
    terminus::json,
    terminus::xml,
    tags::functions,
    tags::invocations,
    tags::tool_calls,
    tags::commands,
];

/// How harnesses start to tell a model that its reply was not run.
const COMPLAINTS: [&str; 9] = [
    "Previous response had parsing errors",
    "ERROR!! NONE of the actions",
    "Please always provide EXACTLY ONE",
    "Your output was not formatted correctly",
    "You forgot to use a function call",
    "Your previous response reached the output token limit",
    "Format error",
    "Tool call error",
    "No tool calls found",
];

/// Makes actions of the calls in the replies, and results of what was answered. In a run with
/// native calls, a call in the text is one that the harness never took.
pub fn take(run: &mut Run) {
    if run.actions().next().is_none()
        && let Some(dialect) = dialect(run)
    {
        run.turns.iter_mut().for_each(|turn| take_turn(turn, dialect));
    }
    terminus::settle(run);
}

/// The calls in a reply that its harness rejected.
pub fn tried(reply: &str) -> Vec<Action> {
    let found =
        MARKED.into_iter().chain([last_shell_block as Dialect]).find_map(|read| read(reply));
    found.map(|reply| reply.calls).unwrap_or_default()
}

/// The dialect of most of the run's replies.
fn dialect(run: &Run) -> Option<Dialect> {
    let written_in =
        |read: Dialect| run.turns.iter().filter(move |turn| read(&turn.thought).is_some());
    // Any answer can hold a code block. Blocks are calls where they are what gets answered.
    let answered = run.turns.iter().filter(|turn| !turn.feedback.is_empty()).count();
    let is_run = |read: &Dialect| match answered {
        0 => run.system.contains("```"),
        _ => 2 * written_in(*read).filter(|turn| !turn.feedback.is_empty()).count() >= answered,
    };
    let asks_for_python = [&run.system, &run.prompt].iter().any(|text| text.contains("```py"));
    let fenced = asks_for_python.then_some(last_python_block as Dialect).into_iter();
    let fenced = fenced.chain([last_shell_block as Dialect]).filter(is_run);
    let counted =
        fenced.chain(MARKED.into_iter().rev()).map(|read| (written_in(read).count(), read));
    counted.filter(|(turns, _)| *turns > 0).max_by_key(|(turns, _)| *turns).map(|(_, read)| read)
}

fn take_turn(turn: &mut Turn, dialect: Dialect) {
    let Some(Reply { thought, mut calls }) = dialect(&turn.thought) else { return };
    if is_complaint(&turn.feedback) {
        turn.rejected = calls;
        return;
    }
    if !calls.is_empty() && !turn.feedback.is_empty() {
        let answer = std::mem::take(&mut turn.feedback);
        let apart: Vec<_> =
            tags::elements(&answer, "tool_response").map(|found| found.body.trim()).collect();
        let results = if apart.len() == calls.len() { apart } else { vec![answer.as_str()] };
        for (call, result) in calls.iter_mut().zip(results) {
            (call.failed, call.result) = (shows_failure(result), Some(result.into()));
        }
    }
    (turn.thought, turn.actions) = (thought, calls);
}

fn is_complaint(feedback: &str) -> bool {
    let text = feedback.trim_start().trim_start_matches("OBSERVATION:").trim_start();
    COMPLAINTS.iter().any(|opening| text.starts_with(opening))
}

fn last_shell_block(reply: &str) -> Option<Reply> {
    let is_shell =
        |language: &str| matches!(language, "" | "sh" | "shell") || language.contains("bash");
    last_block(reply, is_shell, |code| Action::shell(code))
}

fn last_python_block(reply: &str) -> Option<Reply> {
    last_block(reply, |language| matches!(language, "py" | "python"), |code| Action::python(code))
}

/// Harnesses that take one block from a reply with several take the last.
fn last_block(reply: &str, is_call: fn(&str) -> bool, call: fn(&str) -> Action) -> Option<Reply> {
    let block = fences::find(reply).into_iter().rfind(|block| is_call(block.language))?;
    Some(Reply { thought: fences::without(reply, &block), calls: vec![call(block.code)] })
}
