//! A run reduced to the hashes by which it is compared with other attempts.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::effect::{Channel, Trace};
use crate::run::{Action, Run};

/// What an output has beyond this many lines or words is compared as one piece.
const LONGEST_OUTPUT: usize = 2000;

/// The names under which planning tools give the text of a step.
const STEP_TEXT: [&str; 7] = ["step", "content", "title", "subject", "task", "description", "text"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signature {
    /// The steps of the first plan, for a run that made one.
    pub plan: Option<Vec<u32>>,
    /// Each action's tool, which for a shell call is its program.
    pub tools: Vec<u32>,
    /// For each turn, its tools together.
    pub turn_tools: Vec<u32>,
    /// For each turn, its calls with their arguments.
    pub turn_calls: Vec<u32>,
    /// The lines of the patch, else the words of the final message.
    pub output: Option<Vec<u32>>,
}

impl Signature {
    pub fn of(run: &Run, trace: &Trace) -> Self {
        let mut signature = Self::default();
        let mut final_message = Vec::new();
        for (turn, effects) in run.turns.iter().zip(&trace.turns) {
            let (mut tools, mut calls) = (0, 0);
            // Some models say all that they have to say in their reasoning.
            if let Some(said) = [&turn.thought, &turn.reasoning].into_iter().find(|t| !t.is_empty())
            {
                final_message = vec![said.as_str()];
            }
            for (action, effects) in turn.actions.iter().zip(&effects.actions) {
                let tool = if effects.program.is_empty() { &action.tool } else { &effects.program };
                signature.tools.push(hash(tool));
                tools = chain(tools, tool);
                calls = chain_call(calls, action);
                if effects.channel == Channel::Planning && signature.plan.is_none() {
                    signature.plan = plan(action);
                } else if effects.channel == Channel::Submit {
                    final_message.extend(values(action).filter_map(Value::as_str));
                }
            }
            signature.turn_tools.push(tools as u32);
            signature.turn_calls.push(calls as u32);
        }
        let words = || bounded(final_message.iter().flat_map(|text| text.split_whitespace()));
        signature.output = match &run.patch {
            Some(patch) => Some(Self::of_patch(patch)),
            None => Some(words()).filter(|words| !words.is_empty()),
        };
        signature
    }

    /// Context lines are left out, or any two changes to one place would look alike.
    pub fn of_patch(patch: &str) -> Vec<u32> {
        bounded(patch.lines().filter(|line| line.starts_with(['+', '-', '@'])).map(str::trim_end))
    }
}

fn hash(text: &str) -> u32 {
    chain(0, text) as u32
}

fn chain(before: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), before)
}

fn chain_call(before: u64, action: &Action) -> u64 {
    values(action).fold(chain(before, &action.tool), |before, value| match value {
        Value::String(text) => chain(before, text),
        other => chain(before, &other.to_string()),
    })
}

fn values(action: &Action) -> impl Iterator<Item = &Value> {
    action.arguments.0.iter().map(|(_, value)| value)
}

fn bounded<'a>(mut pieces: impl Iterator<Item = &'a str>) -> Vec<u32> {
    let mut hashes: Vec<u32> = pieces.by_ref().take(LONGEST_OUTPUT).map(hash).collect();
    hashes.extend(pieces.next().map(|next| pieces.fold(chain(0, next), chain) as u32));
    hashes
}

/// A list of steps, or a text with one on each line. A tool that only thinks aloud has neither.
fn plan(action: &Action) -> Option<Vec<u32>> {
    fn text(step: &Value) -> Option<&str> {
        step.as_str().or_else(|| STEP_TEXT.iter().find_map(|name| step.get(name)?.as_str()))
    }
    let steps: Vec<&str> = match values(action).find_map(Value::as_array) {
        Some(list) => list.iter().filter_map(text).collect(),
        None => action.arguments.text(&["plan", "steps", "todos"])?.lines().collect(),
    };
    let steps = steps.into_iter().map(str::trim).filter(|step| !step.is_empty());
    Some(steps.map(|step| hash(&step.to_lowercase())).collect::<Vec<_>>())
        .filter(|steps| !steps.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::run::Arguments;

    #[test]
    fn a_plan_is_its_steps_whatever_their_status() {
        let steps =
            |name: &str, value| plan(&Action::new("p", Arguments(vec![(name.into(), value)])));
        let expected = Some(vec![hash("read"), hash("fix")]);
        let todos = json!([{"content": "Read", "status": "done"}, {"content": "Fix"}]);
        assert_eq!(steps("todos", todos), expected);
        assert_eq!(steps("plan", json!("Read\n\n  Fix\n")), expected);
        assert_eq!(steps("thought", json!("Read\nFix")), None);
    }

    #[test]
    fn a_long_output_stays_short_and_still_tells_its_end_apart() {
        let patch = |end| Signature::of_patch(&format!("{}{end}", "+x\n".repeat(5000)));
        assert_eq!(patch("+a").len(), LONGEST_OUTPUT + 1);
        assert_ne!(patch("+a"), patch("+b"));
        assert_eq!(patch(" context"), patch("index 3f2a..9c1d"));
    }
}
