//! What each action did, told from its tool or its parsed shell command.
//!
//! A run is followed call by call, with its working directory and its files. What each file was
//! (source, test or scratch) is settled afterwards, since later calls often show it.

mod assemble;
mod change;
mod deed;
mod keys;
pub mod patch;
mod program;
mod python;
mod session;
mod shell;
#[cfg(test)]
mod tests;
mod tool;
pub mod words;
mod workspace;

pub use change::Change;
pub use deed::{Deed, Effect, Nature, Owner};
pub use tool::ToolMap;
pub use workspace::paths;

use session::Session;
use workspace::Roles;

use crate::run::{Action, Run};

/// What a run did, in step with its turns.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub turns: Vec<TurnEffects>,
}

#[derive(Debug, Clone, Default)]
pub struct TurnEffects {
    /// In step with the turn's actions.
    pub actions: Vec<ActionEffects>,
    /// What the turn's rejected calls would have done.
    pub attempts: Vec<Effect>,
}

#[derive(Debug, Clone, Default)]
pub struct ActionEffects {
    pub channel: Channel,
    /// For a shell call the main program that it runs, else the tool's name.
    pub program: String,
    /// The files whose content it looked at.
    pub reads: Vec<String>,
    /// The changes that it made to files, directly or through a script that it ran.
    pub edits: Vec<Edit>,
    /// Whether it also changed source files whose names the call does not show.
    pub edits_unnamed: bool,
    pub effects: Vec<Effect>,
}

/// The kind of tool that an action went through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Channel {
    Shell,
    /// Any other tool that works on the workspace.
    #[default]
    Tool,
    Planning,
    Recall,
    /// A tool that only declares the task done.
    Submit,
}

#[derive(Debug, Clone)]
pub struct Edit {
    /// Relative to the repository where it lies inside it, else absolute.
    pub path: String,
    pub role: FileRole,
    pub change: Change,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    /// The repository's source, configuration or docs, or a new file of the solution.
    Source,
    Test,
    /// A file that the agent made for its own use.
    Scratch,
}

pub fn trace(run: &Run, tools: &ToolMap) -> Trace {
    let start = workspace::start_folder(run);
    let nothing = Action::default();
    let mut session = Session::new(&start, &run.prompt);
    let mut calls = Vec::new();
    for turn in &run.turns {
        for (index, action) in turn.actions.iter().chain(&turn.rejected).enumerate() {
            session.begin(calls.len(), action);
            let channel = if run.fresh_shell || index >= turn.actions.len() {
                session.subshell(|session| session.use_tool(action, tools))
            } else {
                session.use_tool(action, tools)
            };
            let program = session.program.take().filter(|_| channel == Channel::Shell);
            let program = program.map_or_else(|| action.tool.clone(), |(name, _)| name);
            calls.push(ActionEffects { channel, program, ..ActionEffects::default() });
        }
    }
    session.run_pending();
    // A call past the run's end, which no turn takes.
    session.begin(calls.len(), &nothing);
    session.follow_unrun_scripts();
    calls.push(ActionEffects::default());
    let roles = Roles::new(run, &session.files, &session.events, &start);
    assemble::assemble(&session, &roles, &mut calls);

    let mut calls = calls.into_iter();
    let turns = run.turns.iter().map(|turn| TurnEffects {
        actions: calls.by_ref().take(turn.actions.len()).collect(),
        attempts: calls.by_ref().take(turn.rejected.len()).flat_map(|call| call.effects).collect(),
    });
    Trace { turns: turns.collect() }
}
