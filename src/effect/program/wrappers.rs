//! Programs that only run another command.

use std::borrow::Cow;

use super::{Command, Streams};
use crate::effect::Deed;
use crate::effect::session::Session;
use crate::effect::shell::assignment;
use crate::effect::workspace::Content;

/// Runs the words as a command of their own.
pub fn inner(session: &mut Session, words: &[Cow<str>], streams: Streams) -> Content {
    session.nested(words.len(), |session| super::run(session, words, streams))
}

pub fn unwrap(session: &mut Session, command: Command, valued: &'static str) -> Content {
    let is_setting = |word: &str| {
        assignment(word).is_some() || word.starts_with(|c: char| c.is_ascii_digit() || c == '$')
    };
    let asks_where = command.name == "command" && command.words().next() == Some("-v");
    let start = command
        .positions(valued)
        .find(|(_, word)| !is_setting(word) || word.contains('/') && !word.contains('='));
    let Some((start, _)) = start.filter(|_| !asks_where) else {
        let deed = if asks_where || command.name == "env" { Deed::Probe } else { Deed::Chore };
        session.note(deed, command.name);
        return Content::Output;
    };
    let words = &command.args[start..];
    match command.name {
        "xargs" | "parallel" => {
            let placeholder = command.value("-I").unwrap_or("{}");
            for_found_files(session, words, placeholder, "$found")
        }
        "watch" if words.len() == 1 => session.shell(&words[0]),
        _ => inner(session, words, command.streams),
    }
}

/// Runs the command of `xargs` or `find -exec` on files whose names are not known.
pub fn for_found_files(
    session: &mut Session,
    words: &[Cow<str>],
    placeholder: &str,
    files: &str,
) -> Content {
    let fill = |word: &Cow<str>| Cow::from(word.replacen(placeholder, files, 8));
    let mut filled: Vec<_> = words.iter().map(fill).collect();
    if filled == words {
        filled.push(files.into());
    }
    inner(session, &filled, Streams::default())
}

/// `ssh HOST COMMAND` and `su USER -c COMMAND`.
pub fn remote(session: &mut Session, command: &Command) -> Content {
    if command.name == "ssh" {
        let deed = if session.serving { Deed::Ping } else { Deed::Run };
        session.note(deed, "ssh").doubt(0.6);
    } else if let Some(text) = command.value("-c --command") {
        return session.subshell(|session| session.shell(text));
    } else {
        session.note(Deed::Chore, command.name);
    }
    Content::Output
}

/// `tmux` and `screen`, which run what they are sent.
pub fn multiplexer(session: &mut Session, command: &Command) {
    let first = session.events.len();
    let mut operands = command.operands("-t -s -n -c -x -y -S -L");
    match (operands.next().unwrap_or(""), operands.next()) {
        ("ls" | "list-sessions" | "list-panes" | "list-windows", _) => {
            session.note(Deed::Probe, command.name);
        }
        ("capture-pane", _) => _ = session.note(Deed::Wait, command.name),
        ("send-keys" | "send" | "new" | "new-session" | "new-window", Some(text))
            if !text.starts_with("C-") && text != "Enter" =>
        {
            session.subshell(|session| session.shell(text));
        }
        _ => _ = session.note(Deed::Chore, command.name),
    }
    session.doubt_since(first, 0.65);
}
