//! Turning a sequence of messages into turns, whatever the format.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::read::json::{Document, Json};
use crate::run::{Action, Arguments, ContextEvent, Run, Turn};

#[derive(Default)]
pub struct Conversation {
    pub run: Run,
    /// By call id, the turn and index of each call that still waits for its result. Ids repeat.
    waiting: FxHashMap<String, VecDeque<(usize, usize)>>,
    /// No call of the current turn before this index waits for a result.
    answered: usize,
}

impl Conversation {
    pub fn system(&mut self, text: &str) {
        if self.run.turns.is_empty() { append(&mut self.run.system, text) } else { self.user(text) }
    }

    /// A message to the model that is no call's result: the task, or feedback on the last turn.
    pub fn user(&mut self, text: &str) {
        match self.run.turns.last_mut() {
            Some(turn) => append(&mut turn.feedback, text),
            None => append(&mut self.run.prompt, text),
        }
    }

    /// Starts the next response.
    pub fn reply(&mut self) -> &mut Turn {
        self.answered = 0;
        self.run.turns.push_mut(Turn::default())
    }

    /// The current response, which is started if there is none yet.
    pub fn turn(&mut self) -> &mut Turn {
        if self.run.turns.is_empty() {
            self.reply();
        }
        self.run.turns.last_mut().expect("a turn was just started")
    }

    pub fn call(&mut self, id: Option<&str>, action: Action) {
        self.turn().actions.push(action);
        let place = (self.run.turns.len() - 1, self.turn().actions.len() - 1);
        if let Some(id) = id {
            let calls = self.waiting.entry(id.to_owned()).or_default();
            // An id that comes again in a later turn means the new call, not one left unanswered.
            if calls.front().is_some_and(|(turn, _)| *turn < place.0) {
                calls.clear();
            }
            calls.push_back(place);
        }
    }

    /// Gives a result to the call with this id, else to the turn's first call that has none.
    pub fn result(&mut self, id: Option<&str>, text: &str, failed: Option<bool>) {
        let by_id = id.and_then(|id| self.waiting.get_mut(id)?.pop_front());
        let Some((turn, index)) = by_id.or_else(|| self.first_waiting()) else {
            return self.user(text);
        };
        let action = &mut self.run.turns[turn].actions[index];
        append(action.result.get_or_insert_default(), text);
        action.failed = failed.or_else(|| exit_status(text).map(|status| status != 0));
    }

    fn first_waiting(&mut self) -> Option<(usize, usize)> {
        let actions = &self.run.turns.last()?.actions;
        self.answered += actions[self.answered..].iter().take_while(|a| a.result.is_some()).count();
        (self.answered < actions.len()).then(|| (self.run.turns.len() - 1, self.answered))
    }

    /// Records that the harness refused the current reply, so that its calls are no actions.
    pub fn reject(&mut self, complaint: &str) {
        let turn = self.turn();
        turn.rejected.append(&mut turn.actions);
        self.waiting.clear();
        self.answered = 0;
        self.user(complaint);
    }

    pub fn event(&mut self, event: ContextEvent) {
        if let Some(turn) = self.run.turns.last_mut() {
            turn.context_events.push(event);
        }
    }
}

/// Adds a paragraph.
pub fn append(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(more);
}

/// A call from its tool's name and its arguments: an object, JSON in a string, or free text.
pub fn action(tool: Json, arguments: Json) -> Action {
    let named = |object: Json| {
        Arguments(
            object.fields().map(|(name, value)| (name.to_owned(), value.to_value())).collect(),
        )
    };
    let arguments = match arguments.str() {
        None if arguments.is_object() || arguments.is_null() => named(arguments),
        None => Arguments(vec![("input".into(), arguments.to_value())]),
        Some("") => Arguments::default(),
        Some(text) => match Document::parse(text.as_bytes()) {
            Ok(parsed) if parsed.root().is_object() => named(parsed.root()),
            _ => Arguments::single("input", text),
        },
    };
    Action::new(tool.text(), arguments)
}

/// The exit status that harnesses print at the start or the end of a command's output.
fn exit_status(output: &str) -> Option<i64> {
    const OPENING: [&str; 3] = ["<returncode>", "Exit code ", "Exit code: "];
    const CLOSING: [&str; 3] = [
        "(exit_code=",
        "[Command finished with exit code ",
        "[The command completed with exit code ",
    ];
    let last_lines = || output.trim_end().rsplit('\n').take(4);
    let rest = OPENING.iter().find_map(|mark| output.strip_prefix(mark));
    let rest = rest.or_else(|| {
        last_lines().find_map(|line| CLOSING.iter().find_map(|m| line.strip_prefix(m)))
    })?;
    rest[..rest.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(rest.len())].parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_find_their_calls_by_id_then_by_order() {
        let mut conversation = Conversation::default();
        for id in ["a", "b", "b", "c"] {
            conversation.call(Some(id), Action::shell(id));
        }
        conversation.result(Some("b"), "first b\n(exit_code=2)", None);
        conversation.result(None, "no id", None);
        conversation.result(Some("b"), "<returncode>0</returncode>", None);
        let actions = &conversation.run.turns[0].actions;
        let failed: Vec<_> = actions.iter().map(|action| action.failed).collect();
        assert_eq!(failed, [None, Some(true), Some(false), None]);
        assert_eq!((actions[0].result.as_deref(), &actions[3].result), (Some("no id"), &None));
    }
}
