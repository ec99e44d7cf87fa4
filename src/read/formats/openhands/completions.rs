//! A folder with a file for each call of the model. Each holds the whole prompt, and the response.

use std::path::{Path, PathBuf};

use super::NAME;
use crate::read::formats::conversation::Conversation;
use crate::read::formats::messages::{self, Role};
use crate::read::formats::{FolderFormat, Sink, text_calls, usage};
use crate::read::json::Json;
use crate::read::{names, open};
use crate::run::{ContextEvent, Usage};

pub const FORMAT: FolderFormat = FolderFormat { name: "openhands-completions", folder_of, read };

/// The microseconds in `MODEL-1733340868.071629.json`, after which later versions add a few letters.
fn time(path: &Path) -> Option<u64> {
    let parts = names::stem(path).rsplit('-').take(2);
    let seconds = parts
        .filter_map(|part| part.parse::<f64>().ok())
        .find(|seconds| (1e9..1e10).contains(seconds))?;
    Some((seconds * 1e6) as u64)
}

fn requested_model(path: &Path) -> Option<String> {
    let (model, _) = names::stem(path).rsplit_once(&format!("-{}", time(path)? / 1_000_000))?;
    Some(model.replace("__", "/"))
}

/// Where calls were written as text, the log also has them as function calls.
fn prompt(call: Json) -> Json {
    call.any(&["fncall_messages", "raw_messages", "messages", "input"])
}

fn is_call(call: Json) -> bool {
    call.get("response").is_object() && prompt(call).is_array()
}

fn folder_of(path: &Path, call: Json) -> Option<PathBuf> {
    (is_call(call) && time(path).is_some()).then(|| names::parent(path))
}

fn read(folder: &Path, sink: &mut Sink) {
    let (mut reader, files) = (Reader::new(), open::entries_by(folder, time));
    for file in &files {
        let is_editor = names::name(file).starts_with("draft_editor");
        sink.part(file, |call, sink| is_call(call).then(|| reader.add(call, is_editor, sink)));
    }
    // A response names the deployment that a gateway chose, which differs from run to run.
    reader.conversation.setup().model = files.first().and_then(|file| requested_model(file));
    let mut run = reader.conversation.run;
    if !run.turns.is_empty() {
        run.info.usage = reader.total;
        text_calls::take(&mut run);
        sink.add(run);
    }
}

struct Reader {
    conversation: Conversation,
    /// How many messages the agent's first and latest prompts had.
    first: usize,
    latest: usize,
    total: Usage,
}

impl Reader {
    fn new() -> Self {
        Self { conversation: Conversation::of(NAME), first: 0, latest: 0, total: Usage::default() }
    }

    fn add(&mut self, call: Json, is_editor: bool, sink: &mut Sink) {
        let prompt: Vec<Json> = prompt(call).items().collect();
        let response = call.any(&["fncall_response", "response"]);
        let tokens = usage::read(call.at(&["response", "usage"]));
        let used = Usage { cost: call.get("cost").number(), ..tokens }.without_placeholders();
        let is_models =
            |message: &Json| matches!(messages::role(*message), Some(Role::Model | Role::Call));
        let after_reply = prompt.iter().rposition(is_models).map_or(0, |last| last + 1);
        let has_system = call.has("instructions")
            || prompt.first().is_some_and(|first| first.get("role").is("system"));
        // The condenser and the draft editor log here too, without the agent's system prompt.
        if is_editor || (!has_system && !self.conversation.run.system.is_empty()) {
            self.total = self.total + used;
            if !is_editor {
                self.conversation.event(ContextEvent::Summary);
            }
            return;
        }
        if after_reply == 0 && prompt.len() == self.first && self.latest > self.first {
            sink.warnings
                .push("the run was started again, and only its last attempt is read".into());
            *self = Self::new();
        }
        let conversation = &mut self.conversation;
        let mut new = after_reply;
        if conversation.run.turns.is_empty() {
            (self.first, new) = (prompt.len(), 0);
            conversation.system(&call.get("instructions").text());
            conversation.run.tools =
                messages::tool_names(call.get("tools").or(call.at(&["kwargs", "tools"])));
        } else if after_reply <= self.latest
            && prompt.len() == self.latest + 1
            && prompt[self.latest].get("role").is("user")
        {
            // The last reply was malformed: the history has only the complaint about it.
            conversation.reject("");
            new = self.latest;
        }
        prompt[new..].iter().for_each(|&message| messages::add(conversation, message));

        conversation.reply().usage = used;
        messages::add_response(conversation, response);
        (self.latest, self.total) = (prompt.len(), self.total + used);
    }
}
