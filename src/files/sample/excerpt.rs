//! As much of a unit's text as a person needs to label it. Nothing leaves here unmasked.

use crate::effect::{self, ToolMap};
use crate::judge::task_text;
use crate::label::{Unit, UnitKind, failure, units};
use crate::read::Task;
use crate::run::{Action, Run, Turn};
use crate::text::{clip_middle, mask, one_line};

// Limits, in characters.
const PROMPT: usize = 1_500;
/// After a run's first row, the prompt is only a reminder.
const REMINDER: usize = 200;
const THOUGHT: usize = 700;
const CALL: usize = 2_400;
const RESULT: usize = 600;
const ISSUE: usize = 4_000;
const PATCH: usize = 12_000;
const ENDING_TURNS: usize = 3;

/// One unit's text.
#[derive(Debug, Clone, Default)]
pub struct Excerpt {
    pub turn: Option<u32>,
    pub action: Option<u32>,
    /// One for each of [`Excerpt::columns`].
    pub texts: Vec<String>,
}

impl Excerpt {
    pub fn columns(kind: UnitKind) -> [&'static str; 4] {
        match kind {
            UnitKind::Turn | UnitKind::Action => ["prompt", "thought", "call", "result"],
            UnitKind::Run => ["issue", "gold_patch", "agent_patch", "ending"],
        }
    }
}

/// The text of each of a run's units, in order.
pub fn excerpts(run: &Run, kind: UnitKind, task: Option<&Task>, tools: &ToolMap) -> Vec<Excerpt> {
    let issue = task.and_then(|task| task.issue.as_deref()).unwrap_or_else(|| task_text(run));
    let (prompt, reminder) = (shown(issue, PROMPT), one_line(&mask(issue), REMINDER));
    let actions: Vec<_> = run.actions().map(|(_, action)| action).collect();
    let excerpt = |(index, unit): (usize, Unit)| {
        let prompt = if index == 0 { &prompt } else { &reminder }.clone();
        let texts = match unit.turn.map(|turn| &run.turns[turn as usize - 1]) {
            None => whole_run(run, issue, task, tools),
            Some(turn) if kind == UnitKind::Turn => {
                vec![prompt, thought(turn), calls(turn, CALL), results(turn)]
            }
            Some(turn) => {
                let action = actions[index];
                vec![prompt, thought(turn), call(action, CALL), result(action, RESULT)]
            }
        };
        Excerpt { turn: unit.turn, action: unit.action, texts }
    };
    units(run, kind).into_iter().enumerate().map(excerpt).collect()
}

fn whole_run(run: &Run, issue: &str, task: Option<&Task>, tools: &ToolMap) -> Vec<String> {
    let evidence =
        task.and_then(|task| failure::evidence(run, &effect::trace(run, tools), task).ok());
    let patch = |text: &str| match text.trim() {
        "" => "(no source file is changed)".to_owned(),
        text => shown(text, PATCH),
    };
    let (gold, agent) = match evidence {
        Some(evidence) => (patch(&evidence.gold_patch), patch(&evidence.agent_patch)),
        None => (String::new(), run.patch.as_deref().map(patch).unwrap_or_default()),
    };
    vec![shown(issue, ISSUE), gold, agent, ending(run)]
}

fn ending(run: &Run) -> String {
    let outcome = &run.info.outcome;
    let mut lines = vec![format!("Stop reason: {}", outcome.stop.key())];
    lines.extend(outcome.tests().map(|tests| {
        format!(
            "Tests that the fix should turn green: {} pass, {} fail. Tests that passed before: {} fail.",
            tests.fail_to_pass_passed, tests.fail_to_pass_failed, tests.pass_to_pass_failed
        )
    }));
    for (number, turn) in (1..).zip(&run.turns).skip(run.turns.len().saturating_sub(ENDING_TURNS)) {
        lines.push(format!("\nTurn {number}: {}\n→ {}", calls(turn, RESULT), results(turn)));
    }
    lines.join("\n")
}

fn thought(turn: &Turn) -> String {
    shown(if turn.thought.trim().is_empty() { &turn.reasoning } else { &turn.thought }, THOUGHT)
}

fn calls(turn: &Turn, room: usize) -> String {
    let limit = share(room, turn.actions.len() + turn.rejected.len());
    let rejected =
        turn.rejected.iter().map(|a| format!("(rejected for its format) {}", call(a, limit)));
    let all: Vec<_> = turn.actions.iter().map(|a| call(a, limit)).chain(rejected).collect();
    if all.is_empty() { "(no tool call)".to_owned() } else { numbered(&all) }
}

fn results(turn: &Turn) -> String {
    let limit = share(RESULT, turn.actions.len());
    let all: Vec<_> = turn.actions.iter().map(|action| result(action, limit)).collect();
    if all.iter().all(String::is_empty) { shown(&turn.feedback, RESULT) } else { numbered(&all) }
}

fn call(action: &Action, limit: usize) -> String {
    let gap = if action.arguments.0.len() > 1 { '\n' } else { ' ' };
    shown(&format!("{}:{gap}{}", action.tool, action.arguments), limit)
}

fn result(action: &Action, limit: usize) -> String {
    let text = shown(action.result.as_deref().unwrap_or_default(), limit);
    if action.failed == Some(true) { format!("(failed) {text}") } else { text }
}

/// A turn's calls share their room, down to a length that still says what each is.
fn share(room: usize, calls: usize) -> usize {
    (room / calls.max(1)).max(room / 4)
}

fn numbered(texts: &[String]) -> String {
    match texts {
        [only] => only.clone(),
        _ => {
            let parts = (1..).zip(texts).map(|(number, text)| format!("[{number}] {text}"));
            clip_middle(&parts.collect::<Vec<_>>().join("\n"), PATCH).into_owned()
        }
    }
}

fn shown(text: &str, limit: usize) -> String {
    clip_middle(&mask(text.trim()), limit).into_owned()
}
