//! Finding the lines that a resumed or forked session has copied.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_message, kind};
use crate::read::formats::clock;
use crate::read::json::Json;
use crate::read::names;

pub enum Origin {
    Own,
    EarlierLine,
    OtherSession,
}

pub struct Copies<'a> {
    seen: FxHashSet<(&'a str, Option<&'a str>)>,
    /// The sessions that this one goes on from.
    ancestors: FxHashSet<&'a str>,
    /// When the session's first prompt was queued. Whatever is older came from another.
    start: Option<f64>,
    responses: FxHashSet<Option<&'a str>>,
}

impl<'a> Copies<'a> {
    pub fn new(lines: &[Json<'a>], file: &Path) -> Self {
        let (mut sessions, mut ancestors) = (FxHashMap::default(), FxHashSet::default());
        let mut last = None;
        for line in lines {
            let Some((id, session)) = line.get("uuid").str().zip(line.get("sessionId").str())
            else {
                continue;
            };
            let before =
                line.get("parentUuid").str().and_then(|parent| sessions.get(parent).copied());
            ancestors.extend(before.filter(|&before| before != session));
            sessions.insert(id, session);
            last = Some(session);
        }
        // A file is named for the session that began in it.
        ancestors.retain(|&session| session != names::stem(file) && Some(session) != last);
        let queued = lines.first().filter(|line| kind(**line) == "queue-operation");
        let start = queued.and_then(|line| clock::seconds(line.get("timestamp")));
        Self { seen: FxHashSet::default(), ancestors, start, responses: FxHashSet::default() }
    }

    pub fn origin(&mut self, line: Json<'a>) -> Origin {
        let response = line.at(&["message", "id"]).str();
        let id = line.get("uuid").str().filter(|_| line.has("sessionId"));
        if id.is_some_and(|id| !self.seen.insert((id, response))) {
            return Origin::EarlierLine;
        }
        let is_older =
            |start| clock::seconds(line.get("timestamp")).is_some_and(|time| time < start);
        let is_copied = line.get("forkedFrom").is_object()
            || line.get("sessionId").str().is_some_and(|session| self.ancestors.contains(session))
            || self.start.is_some_and(is_older);
        if !is_copied {
            return Origin::Own;
        }
        if is_message(line) && kind(line) == "assistant" {
            self.responses.insert(response);
        }
        Origin::OtherSession
    }

    /// How many responses were another session's.
    pub fn responses(&self) -> usize {
        self.responses.len()
    }
}
