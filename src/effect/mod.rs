//! What each action did, told from its tool or its parsed shell command.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::run::Run;

/// What a run did, in step with its turns.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub turns: Vec<TurnEffects>,
}

#[derive(Debug, Clone, Default)]
pub struct TurnEffects {
    /// In step with the turn's actions.
    pub actions: Vec<ActionEffects>,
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

/// What an edit did to its file, as far as the call shows.
#[derive(Debug, Clone)]
pub enum Change {
    /// The file was made or replaced, with this text if it is known.
    Whole(Option<Arc<str>>),
    Append(Arc<str>),
    /// Text, or for `sed` and its kin a pattern, was replaced.
    Replace {
        old: Arc<str>,
        new: Arc<str>,
    },
    /// The `removed` lines from line `first` on were replaced. An insertion removes none.
    Lines {
        first: u32,
        removed: u32,
        new: Arc<str>,
    },
    /// This file's hunks of a patch were applied.
    Hunks(Arc<str>),
    /// The last edit was taken back.
    Undo,
    /// The file was put back as it was before the run.
    Restore,
    Delete,
    /// Part of the file changed, in a way that the call does not show.
    Unknown,
}

/// A user's word on what their harness's own tools do.
#[derive(Debug, Clone, Default)]
pub struct ToolMap {}

impl ToolMap {
    pub fn load(_path: &Path) -> Result<Self> {
        Ok(Self {})
    }
}

pub fn trace(run: &Run, _tools: &ToolMap) -> Trace {
    let turn = |turn: &crate::run::Turn| TurnEffects {
        actions: vec![ActionEffects::default(); turn.actions.len()],
    };
    Trace { turns: run.turns.iter().map(turn).collect() }
}
