//! A run's calls, each with what it did.

use serde_json::Value;

use crate::effect::{ActionEffects, Channel, Trace};
use crate::run::{Action, Run};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub action: &'a Action,
    pub effects: &'a ActionEffects,
}

impl<'a> Call<'a> {
    pub fn all(run: &'a Run, trace: &'a Trace) -> Vec<Self> {
        let effects = trace.turns.iter().flat_map(|turn| &turn.actions);
        run.actions().zip(effects).map(|((_, action), effects)| Self { action, effects }).collect()
    }

    pub fn result(&self) -> &'a str {
        self.action.result.as_deref().unwrap_or("")
    }

    /// The arguments that are text.
    pub fn texts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.action.arguments.0.iter().map(|(_, value)| value).filter_map(Value::as_str)
    }

    /// Whether it is a tool whose arguments say exactly what it does, unlike a shell or an interpreter.
    pub fn is_literal(&self) -> bool {
        self.effects.channel == Channel::Tool && self.action.arguments.get("code").is_none()
    }

    pub fn edits(&self, path: &str) -> bool {
        self.effects.edits.iter().any(|edit| same_file(&edit.path, path))
    }
}

/// Whether a path from a log or a patch names the repository's file `relative`. It may start above
/// the repository, but an installed copy of the file is another file.
pub fn same_file(path: &str, relative: &str) -> bool {
    path.strip_suffix(relative).is_some_and(|above| {
        let is_installed = ["-packages/", "/node_modules/"].iter().any(|part| above.contains(part));
        let is_checkout = above.starts_with('/') && above.ends_with('/') && !is_installed;
        above.is_empty() || above == "./" || (is_checkout && !above.starts_with("/tmp/"))
    })
}
