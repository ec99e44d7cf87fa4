//! Terminus's own folders, one for each call of the model: `episode-0`, `episode-1` and so on.

use std::path::{Path, PathBuf};

use super::conversation::{Conversation, say};
use super::{FolderFormat, Sink, text_calls, usage};
use crate::read::json::Json;
use crate::read::{names, open};
use crate::run::{ContextEvent, Usage};

pub const FORMAT: FolderFormat = FolderFormat { name: "terminus", folder_of, read };

const FILES: [&str; 4] = ["prompt.txt", "response.txt", "response.json", "debug.json"];

fn number(episode: &Path) -> Option<u64> {
    names::name(episode).strip_prefix("episode-")?.parse().ok()
}

fn folder_of(path: &Path, _: Json) -> Option<PathBuf> {
    let episode =
        path.parent().filter(|_| FILES.contains(&names::without_compression(names::name(path))))?;
    number(episode).map(|_| names::parent(episode))
}

fn read(folder: &Path, sink: &mut Sink) {
    let episodes = open::entries_by(folder, number);
    let mut conversation = Conversation::of("terminus");
    for episode in &episodes {
        let mut text = |name: &str| {
            Some(
                String::from_utf8_lossy(&sink.bytes(&open::existing(episode, name)?)?).into_owned(),
            )
        };
        let prompt = text("prompt.txt").unwrap_or_default();
        if prompt.starts_with("Here are the answers the other agent provided") {
            conversation.event(ContextEvent::Summary);
        }
        conversation.user(&prompt);
        if let Some(reply) = text("response.txt").or_else(|| text("response.json")) {
            let turn = conversation.reply();
            say(turn, &reply);
            let debug = open::existing(episode, "debug.json");
            turn.usage = debug
                .and_then(|path| sink.part(&path, |call, _| usage_of(call)))
                .unwrap_or_default();
        }
    }
    if !episodes.is_empty() {
        text_calls::take(&mut conversation.run);
        sink.add(conversation.run);
    }
}

/// From LiteLLM's record of the call.
fn usage_of(call: Json) -> Usage {
    usage::read(call.get("original_response").unpacked().root().get("usage"))
}
