//! What flows through a pipe or lies in a file, as far as the run shows.

use std::sync::Arc;

use super::FileId;
use crate::effect::Change;

/// Text that is built up piece by piece is forgotten past this size.
const MAX_BUILT: usize = 64 << 10;
const MAX_CHANGES: usize = 64;

#[derive(Debug, Clone, Default)]
pub enum Content {
    #[default]
    Nothing,
    /// The agent's own words.
    Text(Arc<str>),
    /// A file's content, and the changes that were made to it on the way.
    Copy {
        of: FileId,
        /// Whether the agent had yet to change that file.
        pristine: bool,
        changes: Vec<Change>,
    },
    /// The agent's changes, as a patch.
    Diff,
    /// From the web, an archive or a manual.
    Fetched,
    /// Whatever a program printed.
    Output,
}

impl Content {
    /// The content after it has gone through a filter that makes these changes.
    pub fn changed(self, more: &[Change]) -> Self {
        match self {
            Self::Copy { of, pristine, mut changes } => {
                changes.extend(more.iter().take(MAX_CHANGES - changes.len()).cloned());
                Self::Copy { of, pristine, changes }
            }
            Self::Text(text) => more
                .iter()
                .take(MAX_CHANGES)
                .try_fold(text, |text, change| apply(&text, change))
                .map_or(Self::Output, Self::Text),
            Self::Nothing => Self::Output,
            other => other,
        }
    }

    /// The content after a filter whose workings are not followed.
    pub fn filtered(self) -> Self {
        self.changed(&[Change::Unknown])
    }

    pub fn followed_by(self, next: Self) -> Self {
        match (self, next) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            (first @ Self::Text(_), Self::Text(next)) => first.changed(&[Change::Append(next)]),
            (copy @ Self::Copy { .. }, _) | (_, copy @ Self::Copy { .. }) => copy.filtered(),
            (Self::Diff, _) | (_, Self::Diff) => Self::Diff,
            _ => Self::Output,
        }
    }
}

/// Keeps the text of the agent's scripts current, so that running one later is understood.
fn apply(text: &Arc<str>, change: &Change) -> Option<Arc<str>> {
    if text.len() > MAX_BUILT {
        return None;
    }
    Some(match change {
        Change::Append(more) => [&**text, more].concat().into(),
        Change::Replace { old, new } => text.replacen(&**old, new, 1).into(),
        Change::Lines { first, removed, new } => {
            let mut lines = text.split_inclusive('\n');
            let before: String = lines.by_ref().take(first.saturating_sub(1) as usize).collect();
            let after: String = lines.skip(*removed as usize).collect();
            [&before, new.trim_end_matches('\n'), "\n", &after].concat().into()
        }
        _ => return None,
    })
}
