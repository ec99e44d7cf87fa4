//! The compact view of a run that a judge is shown.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Prompt;
use super::excerpt::{self, Field};
use crate::effect::{FileRole, Trace};
use crate::label::UnitKind;
use crate::label::failure::Evidence;
use crate::run::Run;
use crate::text::{mask, one_line, printable};

/// A window is closed at about this size, however few units it has.
const WINDOW_BYTES: usize = 48_000;
/// The most notes on other units that a window carries, besides that of the first source edit.
const NOTES: usize = 20;
/// How many of its last turns show how a run ended, beside its patch and without one.
const END_TURNS: usize = 3;
const END_TURNS_ALONE: usize = 30;

/// All of its text has been masked.
pub struct Case {
    unit: UnitKind,
    task: Field,
    /// The units to label, by rising number.
    units: Vec<(u32, Vec<Field>)>,
    notes: Vec<Note>,
}

/// The first change to a file. Later labels rest on these: on whether a fix has been made, and on
/// which files are the agent's own. They are taken from the calls and not from earlier labels, so
/// that no window has to wait for another.
struct Note {
    number: u32,
    role: FileRole,
    path: String,
}

/// A window of a case: the units that one request asks for, if all goes well.
pub struct Question<'a> {
    pub numbers: Vec<u32>,
    pub(super) prompt: &'a Prompt,
    pub(super) case: Arc<Case>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Full,
    /// For a single unit that has proved too long.
    Brief,
}

impl Case {
    /// For the turns or actions with these numbers, which rise from 1.
    pub fn of_units(run: &Run, trace: &Trace, unit: UnitKind, numbers: &[u32]) -> Self {
        let wanted = |number: &u32| numbers.binary_search(number).is_ok();
        let units = if unit == UnitKind::Turn {
            let turns = (1..).zip(&run.turns).filter(|(number, _)| wanted(number));
            turns.map(|(number, turn)| (number, excerpt::turn(turn))).collect()
        } else {
            let mut last_turn = None;
            let actions = (1..).zip(run.actions()).filter(|(number, _)| wanted(number));
            let fields = actions.map(|(number, (turn, action))| {
                let opens_turn = last_turn.replace(turn) != Some(turn);
                let thought = excerpt::thought(&run.turns[turn]).filter(|_| opens_turn);
                (number, thought.into_iter().chain(excerpt::action(action, 1)).collect())
            });
            fields.collect()
        };
        Self { unit, task: excerpt::task(run), units, notes: notes(trace, unit) }
    }

    /// For a label of the whole run, whose number is 1.
    pub fn of_run(run: &Run, evidence: Option<&Evidence>) -> Self {
        let mut fields = evidence.map(excerpt::patches).unwrap_or_default();
        fields.extend(excerpt::outcome(run));
        let shown = if evidence.is_some() { END_TURNS } else { END_TURNS_ALONE };
        for (number, turn) in (1..).zip(&run.turns).skip(run.turns.len().saturating_sub(shown)) {
            fields.push(Field::remark(format!("turn {number} of {}", run.turns.len())));
            fields.extend(excerpt::turn(turn));
        }
        let issue = evidence.and_then(|evidence| excerpt::issue(&evidence.issue));
        let task = issue.unwrap_or_else(|| excerpt::task(run));
        Self { unit: UnitKind::Run, task, units: vec![(1, fields)], notes: Vec::new() }
    }

    pub fn units(&self) -> usize {
        self.units.len()
    }

    /// Splits the units into windows of at most `window`, and of like length.
    pub fn questions(self, prompt: &Prompt, window: usize) -> Vec<Question<'_>> {
        let fields = self.units.iter().flat_map(|(_, fields)| fields);
        let bytes: usize = fields.map(Field::bytes).sum();
        let windows = self.units.len().div_ceil(window).max(bytes.div_ceil(WINDOW_BYTES)).max(1);
        let numbers: Vec<u32> = self.units.iter().map(|(number, _)| *number).collect();
        let case = Arc::new(self);
        let question =
            |part: &[u32]| Question { numbers: part.to_vec(), prompt, case: case.clone() };
        numbers.chunks(numbers.len().div_ceil(windows).max(1)).map(question).collect()
    }

    /// The user's message that asks for these units.
    pub(super) fn message(&self, numbers: &[u32], detail: Detail) -> String {
        let noun = self.unit.noun();
        let mut log = String::new();
        self.task.write(&mut log, detail);
        let mut notes = self.notes_for(numbers).into_iter().peekable();
        for (number, fields) in self.units.iter().filter(|(number, _)| numbers.contains(number)) {
            while let Some(note) = notes.next_if(|note| note.number < *number) {
                let role = match note.role {
                    FileRole::Source => "source file",
                    FileRole::Test => "test file",
                    FileRole::Scratch => "scratch file",
                };
                let Note { number, path, .. } = note;
                let _ = writeln!(log, "NOTE {noun} {number} first wrote to the {role}| {path}");
            }
            let _ = writeln!(log, "\n{} {number}", noun.to_uppercase());
            fields.iter().for_each(|field| field.write(&mut log, detail));
        }
        // Self-hosted servers would read a chat template's own tokens, such as <|im_end|>, as such.
        let log = printable(&log).replace("<|", "<¦");
        // No log can hold its own hash, so none can close the fence.
        let tag = &blake3::hash(log.as_bytes()).to_hex()[..8];
        let list: Vec<String> = numbers.iter().map(u32::to_string).collect();
        format!("<log-{tag}>\n{log}</log-{tag}>\n\nLabel these {noun}s: {}", list.join(", "))
    }

    /// The notes on units that come before the last of these and are not among them.
    fn notes_for(&self, numbers: &[u32]) -> Vec<&Note> {
        let unseen =
            |note: &&Note| Some(&note.number) < numbers.last() && !numbers.contains(&note.number);
        let mut notes: Vec<&Note> = self.notes.iter().filter(unseen).collect();
        let older: Vec<&Note> = notes.drain(..notes.len().saturating_sub(NOTES)).collect();
        older
            .into_iter()
            .find(|note| note.role == FileRole::Source)
            .into_iter()
            .chain(notes)
            .collect()
    }
}

fn notes(trace: &Trace, unit: UnitKind) -> Vec<Note> {
    let turns = (1..).zip(&trace.turns);
    let actions = turns.flat_map(|(turn, effects)| effects.actions.iter().map(move |a| (turn, a)));
    let (mut seen, mut notes) = (FxHashSet::default(), Vec::new());
    for (action, (turn, effects)) in (1..).zip(actions) {
        for edit in effects.edits.iter().filter(|edit| seen.insert(&edit.path)) {
            let number = if unit == UnitKind::Turn { turn } else { action };
            notes.push(Note { number, role: edit.role, path: one_line(&mask(&edit.path), 120) });
        }
    }
    notes
}
