//! The one model that every log format becomes.
//!
//! A [`Run`] holds a log's text and lives only while one worker handles it. Its [`RunInfo`] is
//! small, and is what the rest of a command keeps.

mod action;
mod info;
mod outcome;
mod usage;

pub use action::{Action, Arguments};
pub use info::{Origin, RunInfo, Setup};
pub use outcome::{Outcome, StopReason, TestReport, Verdict};
pub use usage::Usage;

/// One attempt at one task.
#[derive(Debug, Clone, Default)]
pub struct Run {
    pub info: RunInfo,
    /// The system prompt.
    pub system: String,
    /// All else that the model was told before its first turn: the task and the harness's rules.
    pub prompt: String,
    pub turns: Vec<Turn>,
    /// The agent's final patch. `None` is a patch that was not recorded, not an empty one.
    pub patch: Option<String>,
    /// The folder in which commands start.
    pub cwd: Option<String>,
    /// Whether each shell call starts afresh in `cwd`, so that a `cd` does not outlast it.
    pub fresh_shell: bool,
    /// The names of the tools that the harness offered.
    pub tools: Option<Vec<String>>,
}

impl Run {
    /// Every action in order, each with the index of its turn.
    pub fn actions(&self) -> impl Iterator<Item = (usize, &Action)> {
        self.turns
            .iter()
            .enumerate()
            .flat_map(|(index, turn)| turn.actions.iter().map(move |action| (index, action)))
    }
}

/// One response of the agent's model, with its tool calls and their results.
#[derive(Debug, Clone, Default)]
pub struct Turn {
    /// What the model wrote, less the calls that were taken out of it. It stays in the context.
    pub thought: String,
    /// Reasoning that the log keeps apart from the reply. It does not stay in the context.
    pub reasoning: String,
    pub actions: Vec<Action>,
    /// The calls in a reply that the harness rejected for its format. They are not actions, but
    /// they say what the turn tried.
    pub rejected: Vec<Action>,
    /// What the model was told after this turn that is no one call's result: a complaint about
    /// the format, or a user's next message.
    pub feedback: String,
    pub usage: Usage,
    /// What the harness did to the context between this turn and the next.
    pub context_events: Vec<ContextEvent>,
}

/// A change that the harness made to the model's context.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ContextEvent {
    /// Old tool results were dropped or replaced by stubs.
    Elision,
    /// Part of the history was replaced by a summary.
    Summary,
}
