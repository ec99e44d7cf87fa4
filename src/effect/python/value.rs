//! What a Python expression is known to hold.

use std::rc::Rc;
use std::sync::Arc;

use crate::effect::{Change, paths};

const MAX_TEXT: usize = 256 << 10;
const MAX_CHANGES: usize = 64;

#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Unknown,
    /// A string or a path. A part that is not known stands in it as `$name`.
    Text(Arc<str>),
    Number(u32),
    List(Rc<[Value]>),
    /// A file that is open for reading.
    Reader(Arc<str>),
    /// A file that is open for writing: the index of its step.
    Writer(usize),
    /// What was read from a file, with the changes made to it since.
    Content(Arc<str>, Rc<[Change]>),
    /// Where this text was found in a file's content.
    Position(Arc<str>),
    /// A file's content up to where this text was found.
    Before(Arc<str>, Rc<[Change]>, Arc<str>),
    /// A compiled regular expression.
    Pattern(Arc<str>),
}

impl Value {
    pub fn built(text: String) -> Self {
        if text.len() > MAX_TEXT { Self::Unknown } else { Self::Text(text.into()) }
    }

    pub fn text(&self) -> Option<&Arc<str>> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// As part of a path or a command.
    pub fn spelled(&self) -> String {
        match self {
            Self::Text(text) => text.to_string(),
            Self::Number(number) => number.to_string(),
            _ => paths::UNKNOWN.to_owned(),
        }
    }

    /// A string, or a list of lines, as one text.
    pub fn lines(&self) -> Option<Arc<str>> {
        match self {
            Self::List(items) => {
                let lines = items.iter().map(|item| Some(item.text()?.trim_end_matches('\n')));
                Self::built(lines.collect::<Option<Vec<_>>>()?.join("\n")).text().cloned()
            }
            other => other.text().cloned(),
        }
    }

    pub fn is_known(&self) -> bool {
        matches!(self, Self::Text(_) | Self::List(_) | Self::Content(..))
    }

    /// A file's content after one more change. Anything else is no longer known.
    pub fn changed(&self, change: Change) -> Self {
        match self {
            Self::Content(_, changes) if changes.len() == MAX_CHANGES => self.clone(),
            Self::Content(path, changes) => {
                Self::Content(path.clone(), changes.iter().cloned().chain([change]).collect())
            }
            _ => Self::Unknown,
        }
    }

    /// The value of `self + other`.
    pub fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Self::Number(a.saturating_add(*b)),
            (Self::Position(_), _) => self.clone(),
            (Self::Before(path, changes, old), _) => {
                let change = other
                    .lines()
                    .map_or(Change::Unknown, |new| Change::Replace { old: old.clone(), new });
                Self::Content(path.clone(), changes.clone()).changed(change)
            }
            (Self::Content(..), Self::Text(more)) => self.changed(Change::Append(more.clone())),
            (Self::Content(..), Self::Content(..)) => self.clone(),
            (Self::Content(..), _) => self.changed(Change::Unknown),
            (_, Self::Content(..)) => other.changed(Change::Unknown),
            (Self::Text(_), _) | (_, Self::Text(_)) => {
                Self::built(self.spelled() + &other.spelled())
            }
            _ => Self::Unknown,
        }
    }
}
