//! Sorting a log's lines into the main agent's and each subagent's.

use rustc_hash::FxHashMap;

use super::{AGENT, kind};
use crate::read::formats::conversation::Conversation;
use crate::read::formats::messages;
use crate::read::json::Json;

#[derive(Default)]
pub struct Threads<'a> {
    pub main: Option<Conversation>,
    pub subagents: Vec<Conversation>,
    /// The subagent that goes by an id: its own, that of the call that started it, or a line's.
    by_id: FxHashMap<&'a str, usize>,
}

impl<'a> Threads<'a> {
    pub fn of(&mut self, line: Json<'a>) -> &mut Conversation {
        let call = line.get("parent_tool_use_id").str();
        if call.is_none() && !line.get("isSidechain").is_true() {
            return self.main.get_or_insert_with(|| Conversation::of(AGENT));
        }
        let next = self.subagents.len();
        let index = match call.or(line.get("agentId").str()) {
            Some(id) => *self.by_id.entry(id).or_insert(next),
            None => self.by_chain(line),
        };
        if index == next {
            self.subagents.push(Conversation::of(AGENT));
        }
        &mut self.subagents[index]
    }

    /// Early versions name no subagent, but each line names the one before it.
    fn by_chain(&mut self, line: Json<'a>) -> usize {
        let known = |key| self.by_id.get(line.get(key).str()?).copied();
        let is_task = kind(line) == "user"
            && !line.at(&["message", "content"]).items().any(messages::is_result);
        let unlinked =
            if is_task { self.subagents.len() } else { self.subagents.len().saturating_sub(1) };
        let index = ["uuid", "parentUuid", "logicalParentUuid"]
            .into_iter()
            .find_map(known)
            .unwrap_or(unlinked);
        self.by_id.extend(line.get("uuid").str().map(|id| (id, index)));
        index
    }
}
