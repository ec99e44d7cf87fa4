//! How much of each part of a log a judge needs. Each field is masked before it is clipped.

use std::borrow::Cow;

use serde_json::Value;

use super::case::Detail;
use crate::label::failure::Evidence;
use crate::run::{Action, Run, Turn};
use crate::text::{clip_middle, mask, one_line};

// Limits, in characters.
const TASK: usize = 900;
const ISSUE: usize = 3000;
const PATCH: usize = 8000;
const THOUGHT: usize = 240;
const RESULT: usize = 120;
/// A command's purpose can lie anywhere in it. That of a file's text follows from its start.
const COMMAND: usize = 1200;
const FILE_TEXT: usize = 240;
/// Of a turn's calls, this many are shown at full length. More share that room.
const CALLS_IN_FULL: usize = 4;

/// Where harnesses start and end the task, among their own rules.
const TASK_MARKS: [(&str, &str); 7] = [
    ("<pr_description>", "</pr_description>"),
    ("<issue_description>", "</issue_description>"),
    ("<issue>", "</issue>"),
    ("Task Description:", "Current terminal state:"),
    ("\nISSUE:", "\nINSTRUCTIONS:"),
    ("solve this task:", "You can execute bash commands"),
    ("solve this issue:", "You can execute bash commands"),
];

/// A name of ours, and the log's text that it stands before.
pub struct Field {
    name: Cow<'static, str>,
    text: String,
}

impl Field {
    fn new(name: &'static str, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// A line that holds nothing from the log.
    pub fn remark(words: impl Into<Cow<'static, str>>) -> Self {
        Self { name: words.into(), text: String::new() }
    }

    pub fn bytes(&self) -> usize {
        self.name.len() + self.text.len()
    }

    /// Each line of the text gets a bar before it, so that none can pass for one of ours.
    pub fn write(&self, out: &mut String, detail: Detail) {
        let text = match detail {
            Detail::Full => self.text.as_str().into(),
            Detail::Brief => clip_middle(&self.text, (self.text.len() / 5).max(RESULT)),
        };
        out.push_str(&self.name);
        let lines = text.split(['\n', '\u{2028}', '\u{2029}']).map(str::trim_end);
        for (index, line) in lines.filter(|line| !line.is_empty()).enumerate() {
            out.push_str(if index == 0 { "| " } else { "\n| " });
            out.push_str(line);
        }
        out.push('\n');
    }
}

/// Taken from the log and never from `--tasks`, so that this option does not change the requests.
pub fn task(run: &Run) -> Field {
    Field::new("task", both_ends(task_text(run), TASK))
}

/// The run's prompt, less the harness's rules where they can be told from the task. Not masked.
pub fn task_text(run: &Run) -> &str {
    let marked = TASK_MARKS.iter().find_map(|(start, end)| {
        let (_, rest) = run.prompt.split_once(start)?;
        Some(rest.split_once(end)?.0).filter(|task| task.len() > 20)
    });
    marked.unwrap_or(&run.prompt)
}

pub fn issue(text: &str) -> Option<Field> {
    (!text.trim().is_empty()).then(|| Field::new("issue", both_ends(text, ISSUE)))
}

pub fn turn(turn: &Turn) -> Vec<Field> {
    let sharing = (turn.actions.len() + turn.rejected.len()).div_ceil(CALLS_IN_FULL);
    let mut fields: Vec<Field> = thought(turn).into_iter().collect();
    fields.extend(turn.actions.iter().flat_map(|call| action(call, sharing)));
    let rejected = |rejected| Field::new("call, rejected for its format", call(rejected, sharing));
    fields.extend(turn.rejected.iter().map(rejected));
    if sharing == 0 {
        fields.push(Field::remark("no tool call"));
    }
    fields
}

pub fn thought(turn: &Turn) -> Option<Field> {
    let text = [&turn.thought, &turn.reasoning].into_iter().find(|text| !text.trim().is_empty())?;
    Some(Field::new("thought", one_line(&both_ends(text, THOUGHT), usize::MAX)))
}

/// The call and its result, in one part in `sharing` of the usual room.
pub fn action(action: &Action, sharing: usize) -> impl Iterator<Item = Field> + use<> {
    let name = if action.failed == Some(true) { "result, failed" } else { "result" };
    let result = action.result.as_deref().map(|result| opening(result, RESULT / sharing));
    let result = result.filter(|text| !text.is_empty()).map(|text| Field::new(name, text));
    std::iter::once(Field::new("call", call(action, sharing))).chain(result)
}

fn call(action: &Action, sharing: usize) -> String {
    let mut text = opening(&action.tool, 60);
    for (name, value) in action.arguments.0.iter().filter(|(_, value)| !value.is_null()) {
        let is_file_text =
            ["old", "new", "file_text", "content"].iter().any(|n| name.starts_with(n));
        let limit = (if is_file_text { FILE_TEXT } else { COMMAND } / sharing).max(80);
        let value = match value {
            Value::String(text) => Cow::from(text),
            other => other.to_string().into(),
        };
        // The name goes through the mask with its value, since it may be `password`.
        let argument = match action.arguments.0.len() == 1 && name == "command" {
            true => value,
            false => format!("{name}: {value}").into(),
        };
        text.push(if text.contains('\n') { '\n' } else { ' ' });
        text.push_str(&both_ends(&argument, limit));
    }
    clip_middle(&text, 2 * COMMAND).into_owned()
}

pub fn patches(evidence: &Evidence) -> Vec<Field> {
    let mut fields = Vec::new();
    for (name, patch) in
        [("gold patch", &evidence.gold_patch), ("agent's patch", &evidence.agent_patch)]
    {
        if patch.trim().is_empty() {
            fields.push(Field::remark(format!("the {name} changes no source file")));
            continue;
        }
        fields.push(Field::new(name, both_ends(patch, PATCH)));
        // The first two stages turn on where a patch lies, which the cut may have taken away.
        if patch.len() > PATCH {
            let places =
                patch.lines().filter(|line| line.starts_with("+++ ") || line.starts_with("@@"));
            let places = places.collect::<Vec<_>>().join("\n");
            fields.push(Field::new("all its files and hunks", both_ends(&places, PATCH / 2)));
        }
    }
    fields
}

pub fn outcome(run: &Run) -> Vec<Field> {
    let outcome = &run.info.outcome;
    let tests = outcome.tests().map(|tests| {
        Field::remark(format!(
            "of the tests that the fix should turn green, {} pass and {} fail; of those that \
             passed before, {} fail",
            tests.fail_to_pass_passed, tests.fail_to_pass_failed, tests.pass_to_pass_failed
        ))
    });
    tests
        .into_iter()
        .chain([Field::remark(format!("stop reason: {}", outcome.stop.key()))])
        .collect()
}

fn both_ends(text: &str, limit: usize) -> String {
    clip_middle(&mask(text.trim()), limit).into_owned()
}

/// The text's start on one line. Results can be huge, so only the words shown are masked: whole,
/// since no credential has a space in it.
fn opening(text: &str, limit: usize) -> String {
    let mut words = String::new();
    let is_wrapping = |word: &str| {
        ["<returncode>0</returncode>", "<output>", "</output>", "OBSERVATION:"].contains(&word)
    };
    for word in text.split_whitespace().filter(|word| !is_wrapping(word)) {
        if words.len() > 4 * limit {
            break;
        }
        words.extend([word, " "]);
    }
    one_line(&mask(&words), limit)
}
