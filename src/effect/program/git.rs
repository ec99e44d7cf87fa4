//! Git's subcommands.

use super::{Command, filing};
use crate::effect::Deed;
use crate::effect::session::Session;
use crate::effect::workspace::{Birth, Content, paths};

pub fn run(session: &mut Session, git: &Command) -> Content {
    let Some((at, name)) = git.positions("-C -c --git-dir --work-tree").next() else {
        session.note(Deed::Chore, "git");
        return Content::Output;
    };
    let command =
        Command { path: name, name, args: &git.args[at + 1..], streams: git.streams.clone() };
    session.subshell(|session| {
        if git.args[0] == "-C" {
            session.change_folder(&git.args[1]);
        }
        subcommand(session, &command)
    })
}

fn subcommand(session: &mut Session, command: &Command) -> Content {
    let label = format!("git {}", command.name);
    session.committed |= command.name == "commit";
    let is_own_commit = session.committed && command.words().any(|word| word.contains("HEAD"));
    let mut note = |deed, certainty| session.note(deed, &label).doubt(certainty);
    match command.name {
        "diff" if compares_commits(command) && !is_own_commit => note(Deed::ShowCommit, 0.8),
        "diff" => {
            note(if command.streams.saved { Deed::Chore } else { Deed::Review }, 1.0);
            return Content::Diff;
        }
        "show" | "cat-file" => {
            note(Deed::ShowCommit, 1.0);
            if let Some((_, path)) = command.operands("").find_map(|word| word.split_once(':')) {
                return Content::Copy {
                    of: session.file(path),
                    pristine: true,
                    changes: Vec::new(),
                };
            }
        }
        "log" if command.has("-p --patch") => note(Deed::ShowCommit, 0.6),
        "log" | "reflog" | "shortlog" | "rev-list" => note(Deed::History, 1.0),
        "blame" | "annotate" => note(Deed::ShowCommit, 0.9),
        "grep" => note(Deed::Search, 1.0),
        "ls-files" | "ls-tree" | "ls-remote" => note(Deed::List, 0.8),
        "clone" => {
            note(Deed::Install, 1.0);
            let last = command.operands("-b --branch --depth").last().unwrap_or("");
            let folder = if last.contains(':') { paths::stem(last) } else { last };
            session.produce(folder, Birth::Fetched);
        }
        "submodule" => note(Deed::Install, 0.7),
        "init" => note(if command.has("--bare") { Deed::Install } else { Deed::Chore }, 0.6),
        "stash" if command.has("list show drop clear") => note(Deed::Chore, 0.8),
        "stash" => note(Deed::Stash, 1.0),
        "apply" | "am" => filing::patch(session, command),
        "checkout" | "restore" | "reset" => revert(session, command),
        "rm" if !command.has("--cached") => {
            for path in command.operands("") {
                let file = session.file(path);
                session.files.saw(file);
                session.delete(path);
            }
        }
        "mv" => {
            if let Some(path) = command.operands("").next() {
                let file = session.file(path);
                session.files.saw(file);
            }
            filing::copy(session, command);
        }
        _ => note(Deed::Chore, 1.0),
    }
    Content::Output
}

fn compares_commits(command: &Command) -> bool {
    let is_commit = |word: &str| {
        let is_hash = word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash || word.contains(['~', '^', '@'])
    };
    let revisions = command.words().take_while(|&word| word != "--");
    let mut revisions =
        revisions.filter(|word| !word.starts_with('-') && !paths::is_plausible(word));
    command.words().any(|word| word.contains("..") && !word.contains("../"))
        || revisions.clone().count() > 1
        || revisions.any(is_commit)
}

fn revert(session: &mut Session, command: &Command) {
    session.note(Deed::Chore, &format!("git {}", command.name));
    let only_unstages = command.has("--staged") && !command.has("--worktree");
    match command.name {
        "reset" if command.has("--hard") => session.revert("/"),
        "reset" => {}
        _ if only_unstages || command.has("-b -B") => {}
        _ => {
            let after_dashes = command.words().position(|word| word == "--");
            for (at, path) in command.positions("-s --source") {
                let is_path = after_dashes.is_none_or(|dashes| at > dashes);
                let names_no_file = !paths::is_plausible(path) && path.contains(char::is_numeric);
                if is_path && !names_no_file {
                    session.revert(path);
                }
            }
        }
    }
}
