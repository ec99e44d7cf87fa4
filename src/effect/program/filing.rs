//! Programs that write, move and unpack files.

use super::Command;
use crate::effect::Deed;
use crate::effect::session::Session;
use crate::effect::words::among;
use crate::effect::workspace::{Birth, Content, paths};

/// What mini-swe-agent and its kin have the model print when it is done.
const SUBMIT_MARKERS: [&str; 2] =
    ["COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT", "MINI_SWE_AGENT_FINAL_OUTPUT"];

pub fn echo(session: &mut Session, command: &Command) -> Content {
    let is_option = |word: &&str| among(word, "-e -n -ne -en -E --");
    let words: Vec<_> = command.words().skip_while(is_option).collect();
    let submits = words.first().is_some_and(|word| SUBMIT_MARKERS.contains(&word.trim()));
    session.note(if submits { Deed::Submit } else { Deed::Chore }, command.name);
    let mut text = match words[..] {
        // A value that is not known is a program's output, until the agent makes a file of it.
        [only] if only.starts_with('$') && !only.contains('\n') => {
            if !command.streams.saved || among(only, "$! $$ $?") {
                return Content::Output;
            }
            paths::UNKNOWN.to_owned()
        }
        [format, ref values @ ..] if command.name == "printf" && format.starts_with("%s") => {
            values.join("\n")
        }
        _ => words.join(" "),
    };
    if text.contains('\\') && (command.name == "printf" || command.has("-e -ne -en")) {
        text = text.replace("\\n", "\n").replace("\\t", "\t");
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Content::Text(text.into())
}

pub fn cd(session: &mut Session, command: &Command) {
    session.note(Deed::Navigate, command.name);
    let default = if command.name == "popd" { "-" } else { "~" };
    session.change_folder(command.operands("").next().unwrap_or(default));
}

pub fn tee(session: &mut Session, command: &Command) {
    for path in command.operands("") {
        let content = command.streams.input.clone();
        if command.has("-a --append") {
            session.append(path, content);
        } else {
            session.write(path, content);
        }
    }
}

pub fn touch(session: &mut Session, command: &Command) {
    for path in command.operands("-d -t -r") {
        let file = session.file(path);
        if session.files[file].birth == Birth::Unknown {
            session.write(path, Content::Text("".into()));
        } else {
            session.note(Deed::Chore, "touch").doubt(0.6);
        }
    }
}

pub fn copy(session: &mut Session, command: &Command) {
    session.note(Deed::Chore, command.name);
    let operands: Vec<_> = command.operands("-m -o -g --exclude").collect();
    let Some((&target, sources)) = operands.split_last() else { return };
    let id = session.file(target);
    let folder = &session.files[id];
    let is_folder = folder.birth == Birth::Folder || folder.holds_given || folder.visits > 0;
    let into = is_folder || sources.len() > 1 || target.ends_with(['/', '.']) || target == "/tmp";
    // A folder of copies is no product of the agent's, unless the originals are.
    if into && command.name != "mv" && session.files[id].birth == Birth::Folder {
        let is_own = sources.iter().all(|source| {
            let source = session.find(source);
            matches!(session.files[source].birth, Birth::Authored | Birth::Generated)
        });
        session.files[id].birth = if is_own { Birth::Generated } else { Birth::Copied };
    }
    for source in sources {
        let inside = format!("{target}/{}", paths::name(source));
        session.copy(source, if into { &inside } else { target }, command.name == "mv");
    }
}

pub fn remove(session: &mut Session, command: &Command) {
    command.operands("").for_each(|path| session.delete(path));
}

pub fn mkdir(session: &mut Session, command: &Command) {
    command.operands("-m").for_each(|path| session.make_folder(path));
}

pub fn dd(session: &mut Session, command: &Command) {
    let operand = |name| command.words().find_map(|word| word.strip_prefix(name));
    match (operand("if="), operand("of=")) {
        (source, Some(target)) => {
            let only_fills = source.is_some_and(|from| among(from, "/dev/zero /dev/urandom"));
            session.note(if only_fills { Deed::Chore } else { Deed::Run }, "dd").doubt(0.55);
            session.write(target, Content::Output);
        }
        (Some(source), None) => _ = session.look(Deed::Read, source),
        (None, None) => _ = session.note(Deed::Chore, "dd"),
    }
}

pub fn archive(session: &mut Session, command: &Command) {
    let mode = command.words().next().unwrap_or("");
    let letters = if mode.starts_with("--") { "" } else { mode };
    let (lists, unpacks) = match command.name {
        "tar" | "bsdtar" | "cpio" | "jar" => (
            letters.contains('t') || command.has("--list"),
            letters.contains(['x', 'i']) || command.has("--extract -x"),
        ),
        "7z" | "7za" | "7zr" | "unrar" => (among(mode, "l t"), among(mode, "x e")),
        "zip" => (false, false),
        name => (command.has("-l -t"), name.contains("un") || command.has_letter('d')),
    };
    let archive = command.files().first().copied().unwrap_or(command.name);
    let prints = match command.name {
        "tar" | "bsdtar" | "jar" => letters.contains('O') || command.has("-O"),
        "unzip" | "zip" | "7z" | "7za" | "7zr" | "unrar" | "cpio" => command.has("-p -so"),
        _ => command.has_letter('c') || command.has_input(),
    };
    if lists && command.has_input() {
        session.note(Deed::List, command.name).doubt(0.6);
    } else if lists {
        session.look(Deed::List, archive).doubt(0.6);
    } else if prints && !command.streams.saved {
        if !command.has_input() {
            session.look(Deed::Read, archive).doubt(0.6);
        }
    } else if !unpacks {
        session.note(Deed::Run, command.name).doubt(0.5);
        if among(command.name, "tar bsdtar jar zip 7z 7za") {
            session.produce(archive, Birth::Generated);
        }
    } else {
        session.note(Deed::Install, command.name).doubt(0.68);
        let target = if command.name == "unzip" { "-d" } else { "-C" };
        session.produce(command.value(target).unwrap_or("."), Birth::Fetched);
    }
}

/// `patch`, `git apply` and `apply_patch`.
pub fn patch(session: &mut Session, command: &Command) {
    if command.has("--check --dry-run --stat") {
        return session.note(Deed::Lint, "a patch").doubt(0.5);
    }
    let mut operands: Vec<_> = command.operands("-p -i -d -o -F").filter(|&w| w != "-").collect();
    let target = (command.name == "patch" && !operands.is_empty()).then(|| operands.remove(0));
    let content = match command.value("-i").or(operands.first().copied()) {
        Some(text) if text.contains('\n') => Content::Text(text.into()),
        Some(path) => session.content_of(path),
        None => command.streams.input.clone(),
    };
    let text = session.text_of(&content);
    let first = session.events.len();
    if let Some(target) = target {
        session.modify(target, text.map(crate::effect::Change::Hunks).into_iter().collect());
    } else if !text.is_some_and(|text| session.spend(text.len()) && session.apply_patch(&text)) {
        session.modify(paths::UNNAMED, Vec::new());
    }
    // Writing a patch file prepares its changes, as writing a script does.
    if let Content::Copy { of, .. } = content {
        session.events[first..].iter_mut().for_each(|event| event.script = Some(of));
    }
}
