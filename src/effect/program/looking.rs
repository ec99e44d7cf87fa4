//! Programs that read, search and compare, and the filters that can also edit in place.

use std::borrow::Cow;

use super::{Command, sed_script, wrappers};
use crate::effect::keys::Foreground;
use crate::effect::session::Session;
use crate::effect::words::among;
use crate::effect::workspace::{Content, paths};
use crate::effect::{Change, Deed};

/// An `awk` program of this length computes more than it selects.
const LONG_AWK: usize = 250;
/// A longer listing may have been cut by the harness.
const LONGEST_FULL_LISTING: usize = 6000;

/// Looks at the files, and gives their content. With none, the command is glue on its input.
pub fn consume(session: &mut Session, command: &Command, deed: Deed, files: &[&str]) -> Content {
    let mut content = Content::Nothing;
    for &path in files {
        let part = if path == "-" || path == "$fifo" {
            command.streams.input.clone()
        } else {
            match path.strip_prefix("/proc/") {
                Some(entry) if entry.starts_with("net/") && session.serving => {
                    session.note(Deed::Ping, path).doubt(0.7);
                }
                Some(entry) if paths::is_definite(entry) => session.note(deed, path).doubt(0.6),
                Some(_) => session.note(Deed::Probe, path).doubt(0.6),
                None if path.starts_with("/var/log/") && session.serving => {
                    session.note(Deed::Ping, path).doubt(0.6);
                }
                // `cat a > b` only copies.
                None if command.streams.saved && command.name == "cat" => {}
                None => {
                    session.look(deed, path).doubt(if command.streams.saved { 0.6 } else { 1.0 })
                }
            }
            session.content_of(path)
        };
        content = content.followed_by(part);
    }
    if !files.is_empty() {
        return content;
    }
    match command.streams.input {
        Content::Copy { of, .. } if command.streams.from_file => _ = session.note_file(deed, of),
        // Trying an expression on a made-up line is an experiment.
        Content::Text(_)
            if among(command.name, "sed awk perl base64") && !command.streams.saved =>
        {
            session.note(Deed::Run, command.name).doubt(0.55)
        }
        _ => {}
    }
    command.streams.input.clone()
}

pub fn view(session: &mut Session, command: &Command) -> Content {
    if command.name == "cat" {
        let files: Vec<_> = command.operands("").collect();
        if files.is_empty() && !command.has_input() {
            session.terminal.start_typing();
            return Content::Text("".into());
        }
        return consume(session, command, Deed::Read, &files);
    }
    let files = command.files();
    if among(command.name, "file readelf objdump nm ldd size") {
        files.iter().for_each(|path| session.take_for_binary(path));
    }
    if command.name == "xxd" && command.has_letter('r') && !files.is_empty() {
        session.note(Deed::Analyse, command.name).doubt(0.65);
    }
    if let ("less" | "more", [path]) = (command.name, &files[..]) {
        session.terminal.foreground = Foreground::Pager { path: (*path).to_owned() };
    }
    consume(session, command, Deed::Read, &files).filtered()
}

pub fn convert(session: &mut Session, command: &Command) -> Content {
    let files = match command.name {
        "tr" => Vec::new(),
        "jq" | "yq" => command.operands("").skip(1).filter(|w| paths::is_plausible(w)).collect(),
        _ => command.files(),
    };
    if command.name == "yq" && command.has("-i --inplace") {
        return edit_in_place(session, &files, &[]);
    }
    let content = consume(session, command, Deed::Read, &files);
    let decodes = among(command.name, "base64 base32") && command.has("-d --decode");
    match content {
        // Agents encode a file's text to get it past the shell's quoting.
        Content::Text(_) if command.name == "base64" => {
            return Content::Text(paths::UNKNOWN.into());
        }
        Content::Copy { .. } if command.streams.saved || decodes => {
            session.note(Deed::Analyse, command.name).doubt(0.55);
        }
        _ => {}
    }
    content.filtered()
}

pub fn grep(session: &mut Session, command: &Command) -> Content {
    const VALUED: &str = "-e -f -A -B -C -m -g -t --include --exclude --exclude-dir --glob --type";
    let has_pattern = command.has("-e -f --regexp --files");
    let mut files: Vec<_> = command.operands(VALUED).skip(usize::from(!has_pattern)).collect();
    if files.is_empty() && !command.has_input() {
        files.push(".");
    }
    // Sifting a page is a search of the web.
    if let Some(fetch) =
        session.events.last_mut().filter(|event| event.deed == Deed::Browse && files.is_empty())
    {
        (fetch.deed, fetch.certainty) = (Deed::WebSearch, 0.55);
    }
    consume(session, command, Deed::Search, &files).filtered()
}

pub fn sed(session: &mut Session, command: &Command) -> Content {
    let mut scripts: Vec<_> = command.values("-e --expression -ne -Ee").collect();
    let mut operands = command.operands("-e -f --expression -ne -Ee").filter(|w| !w.is_empty());
    if scripts.is_empty() && !command.has("-f") {
        scripts.extend(operands.next());
    }
    let mut changes = sed_script::changes(&scripts.join("\n"));
    let files: Vec<_> = operands.collect();
    if command.has_letter('i') || command.has("--in-place") {
        return edit_in_place(session, &files, &changes);
    }
    if changes.is_empty() || command.has_letter('n') {
        changes = vec![Change::Unknown];
    }
    consume(session, command, Deed::Read, &files).changed(&changes)
}

pub fn edit_in_place(session: &mut Session, files: &[&str], changes: &[Change]) -> Content {
    // Broken quoting spills words of the script among the files.
    let mut paths: Vec<_> =
        files.iter().copied().filter(|word| !word.contains(char::is_whitespace)).collect();
    if paths.len() != files.len() {
        paths.retain(|word| paths::is_plausible(word));
    }
    if paths.is_empty() {
        paths.push(paths::UNNAMED);
    }
    for path in paths {
        if session.spend(changes.len() * Session::WORD_COST) {
            session.modify(path, changes.to_vec());
        }
    }
    Content::Nothing
}

pub fn awk(session: &mut Session, command: &Command) -> Content {
    let mut operands = command.operands("-F -v -f -i");
    let program = if command.has("-f") { None } else { operands.next() };
    let files: Vec<_> = operands.filter(|word| !word.contains('=')).collect();
    if command.value("-i") == Some("inplace") {
        return edit_in_place(session, &files, &[]);
    }
    let has_data = command.has_input() || !files.is_empty();
    if program.is_none_or(|text| text.len() > LONG_AWK || text.contains("+=")) || !has_data {
        session.note(Deed::Analyse, "awk").doubt(0.6);
    }
    consume(session, command, Deed::Read, &files).filtered()
}

pub fn list(session: &mut Session, command: &Command) {
    let mut folders: Vec<_> = command.operands("-L -I -d").collect();
    if folders.is_empty() {
        folders.push(command.value("-d").unwrap_or("."));
    }
    let is_full = command.name == "ls"
        && !(command.streams.piped || command.streams.saved || command.has_letter('d'));
    // A terminal's screen may be taken before the listing is there, or after its top has gone.
    let is_full = is_full && (!command.has_letter('l') || session.result.contains("total "));
    for path in folders {
        session.list(path, is_full);
    }
}

impl Session<'_> {
    /// Lists a file or folder. `is_full` says that the call's result names all that it holds.
    pub fn list(&mut self, path: &str, is_full: bool) {
        let folder = self.find(path);
        self.note_file(Deed::List, folder);
        self.files[folder].visits += 1;
        if is_full && !self.failed && (1..LONGEST_FULL_LISTING).contains(&self.result.len()) {
            self.files[folder].listing.get_or_insert((self.call, self.result));
        }
    }
}

pub fn find(session: &mut Session, command: &Command) -> Content {
    let is_folder = |word: &&str| command.name == "find" && !word.starts_with(['-', '(', '!']);
    let folder = command.words().next().filter(is_folder).unwrap_or(".");
    let found = format!("{folder}/$found");
    let ends = |word: &Cow<str>| word == ";" || word == "+";
    let mut clauses =
        command.args.split(|word| word == "-exec" || word == "-execdir").skip(1).peekable();
    if command.has("-delete") {
        session.delete(&found);
    } else if clauses.peek().is_none() {
        session.list(folder, false);
    }
    for words in clauses.filter_map(|clause| clause.split(ends).next()) {
        wrappers::for_found_files(session, words, "{}", &found);
    }
    Content::Output
}

/// `test -f FILE`
pub fn condition(session: &mut Session, command: &Command) {
    match command.value("-e -f -d -x -s") {
        Some(path) => {
            let file = session.find(path);
            session.note_file(Deed::List, file).doubt(0.6);
        }
        None => _ = session.note(Deed::Chore, "test"),
    }
}

pub fn compare(session: &mut Session, command: &Command) -> Content {
    let files = command.files();
    if files.is_empty() {
        session.note(Deed::Compare, command.name);
    }
    for path in files {
        session.look(Deed::Compare, path);
    }
    if command.name == "diff" { Content::Diff } else { Content::Output }
}
