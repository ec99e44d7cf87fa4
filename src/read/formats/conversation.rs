//! Turning a sequence of messages into turns, whatever the format.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::read::json::{Document, Json};
use crate::run::{Action, Arguments, ContextEvent, Run, Setup, Turn};

#[derive(Default)]
pub struct Conversation {
    pub run: Run,
    /// By call id, the turn and index of each call that still waits for its result. Ids repeat.
    waiting: FxHashMap<String, VecDeque<(usize, usize)>>,
    /// No call of the current turn before this index waits for a result.
    answered: usize,
    /// The provider's id for the current response.
    response: Option<String>,
    /// Whether the model has been told nothing since its current response.
    open: bool,
    /// Whether the current response came as separate items.
    in_pieces: bool,
}

impl Conversation {
    pub fn of(agent: &str) -> Self {
        let mut conversation = Self::default();
        conversation.setup().agent = Some(agent.into());
        conversation
    }

    pub fn setup(&mut self) -> &mut Setup {
        Arc::make_mut(&mut self.run.info.setup)
    }

    /// Records the run's model, which is the first that the log names.
    pub fn model(&mut self, name: Json) {
        if self.run.info.setup.model.is_none() {
            self.setup().model = name.scalar();
        }
    }

    /// Records the folder in which commands start, which is the first that the log names.
    pub fn cwd(&mut self, folder: Json) {
        if self.run.cwd.is_none() {
            self.run.cwd = folder.scalar();
        }
    }

    pub fn system(&mut self, text: &str) {
        if self.run.turns.is_empty() { append(&mut self.run.system, text) } else { self.user(text) }
    }

    /// A message to the model that is no call's result: the task, or feedback on the last turn.
    pub fn user(&mut self, text: &str) {
        self.open = false;
        match self.run.turns.last_mut() {
            Some(turn) => append(&mut turn.feedback, text),
            None => append(&mut self.run.prompt, text),
        }
    }

    /// Starts the next response.
    pub fn reply(&mut self) -> &mut Turn {
        (self.answered, self.response, self.open, self.in_pieces) = (0, None, true, false);
        self.run.turns.push_mut(Turn::default())
    }

    /// The response with this id: the current one, or else the next.
    pub fn respond(&mut self, id: Option<&str>) -> &mut Turn {
        if id.is_none_or(str::is_empty) || id != self.response.as_deref() {
            self.reply();
            self.response = id.map(Into::into);
        }
        self.turn()
    }

    /// Makes the next response a new one, whatever its id.
    pub fn forget_response(&mut self) {
        self.response = None;
    }

    /// The response for one more item of the model's. An unbroken run of items is one response.
    pub fn piece(&mut self) -> &mut Turn {
        if !self.open {
            self.reply();
        }
        self.in_pieces = true;
        self.turn()
    }

    /// The response for a whole message. It joins the last only as more of the same response.
    pub fn message(&mut self, id: Option<&str>) -> &mut Turn {
        if !self.open {
            self.forget_response();
        }
        if self.open && self.in_pieces { self.turn() } else { self.respond(id) }
    }

    /// Whether the model has only spoken since it was last told something.
    pub fn has_only_spoken(&self) -> bool {
        self.open && self.run.turns.last().is_some_and(|turn| turn.actions.is_empty())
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
        self.open = false;
        let by_id = id.and_then(|id| self.waiting.get_mut(id)?.pop_front());
        let Some((turn, index)) = by_id.or_else(|| self.first_waiting()) else {
            return self.user(text);
        };
        let action = &mut self.run.turns[turn].actions[index];
        append(action.result.get_or_insert_default(), text);
        action.failed = failed.or_else(|| shows_failure(text));
    }

    /// Whether the call with this id waits for its result, or with no id, any of this turn's.
    pub fn awaits(&mut self, id: Option<&str>) -> bool {
        match id {
            Some(id) => self.waiting.get(id).is_some_and(|calls| !calls.is_empty()),
            None => self.first_waiting().is_some(),
        }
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

/// Adds what the model wrote, with any reasoning in it set apart.
pub fn say(turn: &mut Turn, text: &str) {
    // Models that open their reasoning in the chat template log only its closing tag.
    const CLOSING: &str = "</think>";
    let closing = memchr::memmem::find(text.as_bytes(), CLOSING.as_bytes());
    let (reasoning, thought) =
        closing.map_or(("", text), |at| (&text[..at], &text[at + CLOSING.len()..]));
    append(&mut turn.thought, thought.trim());
    if turn.reasoning.is_empty() {
        turn.reasoning = reasoning.trim().trim_start_matches("<think>").trim_start().into();
    }
}

/// A call from its tool's name and its arguments: an object, JSON in a string, or free text.
pub fn action(tool: &str, arguments: Json) -> Action {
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
    Action::new(tool, arguments)
}

/// Whether the exit status that harnesses print at the start or the end of an output is not 0.
pub fn shows_failure(output: &str) -> Option<bool> {
    const OPENING: [&str; 3] = ["<returncode>", "Exit code ", "Exit code: "];
    const CLOSING: [&str; 3] = [
        "[Command finished with exit code ",
        "[The command completed with exit code ",
        "Exit Code: ",
    ];
    let in_last_lines = || {
        let mut lines = output.trim_end().rsplit('\n').take(4);
        lines.find_map(|line| CLOSING.iter().find_map(|mark| line.strip_prefix(mark)))
    };
    let in_header = || {
        let mut header = output.strip_prefix("Chunk ID: ")?.lines().take(4);
        header.find_map(|line| line.strip_prefix("Process exited with code "))
    };
    // This one is only ever a harness's, while a command can print "Exit code: 1" itself.
    let last_line = output.trim_end().rsplit('\n').next()?.strip_prefix("(exit_code=");
    let rest = last_line.or_else(|| OPENING.iter().find_map(|mark| output.strip_prefix(mark)));
    let rest = rest.or_else(in_header).or_else(in_last_lines)?;
    let digits = rest.split(|c: char| !c.is_ascii_digit() && c != '-').next()?;
    digits.parse::<i64>().ok().map(|status| status != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_that_the_command_printed_gives_way_to_the_harnesss() {
        assert_eq!(shows_failure("Exit code: 1\n(exit_code=0)"), Some(false));
        assert_eq!(shows_failure("Exit code: 0\n\n(exit_code=2)\n"), Some(true));
        assert_eq!(shows_failure("Exit code 1\nExit Code: 0"), Some(true));
    }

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
