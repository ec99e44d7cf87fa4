//! Running programs and scripts, and following the agent's own to what they change.

use super::{
    Command, Streams, looking, sed_script, snippet, subcommands, suites, table, tidying, wrappers,
};
use crate::effect::Deed;
use crate::effect::keys::Foreground;
use crate::effect::session::Session;
use crate::effect::words::{among, of_name};
use crate::effect::workspace::{Birth, Content, FileId, paths};

/// The words in the name of a script that a project or task supplies to test with.
const RUNNER_WORDS: &str = "test tests runtests runtest doctest unittest unittests testsuite";
const GRADER_NAMES: &str = "eval evaluate check verify validate grade grader checker";
const BUILDER_NAMES: &str = "build install setup bootstrap compile autogen get-pip";

/// A program that the tables do not know.
pub fn unlisted(session: &mut Session, command: &Command) -> Content {
    let name = command.name;
    // Broken quoting and garbled calls leave stray words where a program should stand.
    let is_name = name.starts_with(|c: char| c.is_alphanumeric() || "_.$".contains(c))
        && name.chars().all(|c| c.is_alphanumeric() || "_-.+${}".contains(c));
    let is_daemon = name.contains("server") || name.starts_with("qemu-system");
    let is_installed =
        ["/usr/bin/", "/usr/sbin/", "/usr/lib/"].iter().any(|top| command.path.starts_with(top));
    let is_file = (command.path.contains('/') && !is_installed) || paths::is_plausible(name);
    if session.functions.contains(name) {
        session.note(Deed::Chore, name);
    } else if command.path.starts_with("/etc/init.d/") {
        session.note(Deed::Serve, name);
    } else if !is_name {
        session.note(Deed::Unknown, name);
    } else if is_file {
        session.run_file(command.path, Some(command));
    } else if name.starts_with("setup-") {
        session.note(Deed::Install, name).doubt(0.65);
    } else if let Some(deed) = usual_deed(command) {
        session.note(deed, name).doubt(0.55);
    } else if is_daemon {
        session.note(Deed::Serve, name).doubt(0.75);
    } else {
        // Of a program that is not known, only its being given the agent's file says much.
        let is_given_own = command.operands("").take(20).any(|word| {
            let file = session.files.get(&paths::join(&session.cwd, word));
            file.is_some_and(|file| session.files[file].birth == Birth::Authored)
        });
        session.note(Deed::Run, name).doubt(if is_given_own { 0.9 } else { 0.68 });
        note_outputs(session, command);
    }
    Content::Output
}

/// What a program that is not known does, if it has a subcommand or option that many have.
fn usual_deed(command: &Command) -> Option<Deed> {
    // A program that is told to test a file of data does its own work, and runs no test suite.
    let has_data = || command.operands("").any(|w| paths::is_plausible(w) && !paths::is_test(w));
    suites::subcommand(command, subcommands::USUAL)
        .filter(|&deed| deed != Deed::Test || !has_data())
}

impl Session<'_> {
    /// Runs a file as a program.
    pub fn run_file(&mut self, path: &str, command: Option<&Command>) {
        let file = self.find(path);
        let is_own = matches!(self.files[file].birth, Birth::Authored | Birth::Generated);
        let (deed, certainty) = if is_own { (Deed::Run, 1.0) } else { supplied_program(path) };
        self.files[file].ran = true;
        self.note_file(deed, file).doubt(certainty);
        if deed == Deed::Run {
            self.take_for_binary(path);
        }
        if let Some(command) = command {
            note_outputs(self, command);
            if deed == Deed::Test && !paths::has_test_name(path) {
                suites::note_selection(self, command, |word| word.contains(char::is_alphabetic));
            }
            // Programs take their output last.
            if let Some(last) = command.operands("").skip(1).last().filter(|_| is_own) {
                let last = self.file(last);
                self.files[last].handed |= self.files[last].named == self.call;
            }
        }
        self.look_into(file);
    }

    /// A binary that nobody had named before a build came from that build.
    pub fn take_for_binary(&mut self, path: &str) {
        let file = self.find(path);
        if self.files.follows_build(file) && paths::extension(path).is_empty() {
            self.files.made(file, Birth::Generated);
        }
    }

    /// Follows the scripts that were never run: writing one that would edit source is a step too.
    pub fn follow_unrun_scripts(&mut self) {
        let unrun =
            self.files.iter().filter(|(_, file)| file.birth == Birth::Authored && !file.ran);
        for file in unrun.map(|(id, _)| id).collect::<Vec<_>>() {
            self.look_into(file);
        }
    }

    fn look_into(&mut self, file: FileId) {
        let first = self.events.len();
        self.subshell(|session| session.follow_script(file));
        self.enclose_since(first, Some(file));
    }

    fn follow_script(&mut self, file: FileId) {
        let Content::Text(text) = self.files[file].content.clone() else { return };
        let interpreter =
            text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or("");
        match paths::extension(&self.files[file].path) {
            "py" => self.python_file(file, &text),
            "sh" | "bash" => _ = self.nested(0, |session| session.shell(&text)),
            "js" | "mjs" | "cjs" | "ts" | "rb" | "php" => snippet::follow_rewrite(self, &text),
            "patch" | "diff" => _ = self.spend(text.len()) && self.apply_patch(&text),
            _ if interpreter.contains("python") => self.python_file(file, &text),
            _ if interpreter.ends_with("sh") => _ = self.nested(0, |session| session.shell(&text)),
            _ => {}
        }
    }
}

/// What running a file that the agent did not write is for, by its name.
fn supplied_program(path: &str) -> (Deed, f32) {
    let stem = paths::stem(path);
    let words = of_name(stem);
    let is_script = among(paths::extension(path), "sh py");
    if words.iter().any(|word| among(word, RUNNER_WORDS))
        || paths::is_test(path.trim_start_matches("./"))
    {
        (Deed::Test, if is_script || path.contains("bin/") { 0.95 } else { 0.6 })
    } else if is_script && among(stem, GRADER_NAMES) {
        (Deed::Test, 0.65)
    } else if is_script && words.iter().any(|word| among(word, BUILDER_NAMES)) {
        (Deed::Build, 0.75)
    } else {
        (Deed::Run, 0.9)
    }
}

/// Notes what a program leaves behind: the files that its arguments name as output, or a server.
pub fn note_outputs(session: &mut Session, command: &Command) {
    const OPTIONS: &str = "-o -out -keyout -output --out --output --output_path --output-dir";
    session.serving |= command.streams.background;
    let converts = among(command.name, "ffmpeg convert magick sox");
    let last = command.operands("").last().filter(|_| converts);
    let named = command.operands("").filter(|word| {
        paths::is_plausible(word)
            && word.split('/').any(|part| paths::is_named(part, "out output result results"))
    });
    for path in command.values(OPTIONS).chain(named).chain(last) {
        session.produce(path, Birth::Generated);
    }
    if command.name.contains("latex") {
        for document in command.operands("").filter(|path| path.ends_with(".tex")) {
            for extension in ["pdf", "log"] {
                let path = format!("{}.{extension}", paths::stem(document));
                session.produce(&path, Birth::Generated);
            }
        }
    }
}

/// Runs the script that is the command's operand at `at`, with the arguments after it.
fn script_operand(session: &mut Session, command: Command, at: usize) -> Content {
    let path = &*command.args[at];
    if table::program(paths::name(path)) == Some(table::Program::Suite) {
        return wrappers::inner(session, &command.args[at..], command.streams);
    }
    session.run_file(path, Some(&Command { args: &command.args[at + 1..], ..command }));
    Content::Output
}

pub fn shell(session: &mut Session, command: &Command) -> Content {
    let script = command.operands("-o").next();
    let options = || command.words().take_while(|word| word.starts_with('-'));
    let has = |letter| options().any(|word| !word.starts_with("--") && word.contains(letter));
    let piped = session.text_of(&command.streams.input);
    match (script, piped) {
        (Some(_), _) if command.name == "eval" => return session.shell(&command.args.join(" ")),
        (Some(text), _) if has('c') => return session.subshell(|session| session.shell(text)),
        (Some(path), _) if has('n') => _ = session.look(Deed::Lint, path),
        (Some(path), _) if among(command.name, "source .") => {
            session.note(Deed::Chore, paths::name(path)).doubt(0.9);
        }
        (Some(path), _) if path != "-" && !has('s') => session.run_file(path, Some(command)),
        (_, Some(text)) => return session.subshell(|session| session.shell(&text)),
        _ if command.has_input() => _ = session.note(Deed::Install, "a downloaded script"),
        _ => _ = session.note(Deed::Chore, command.name),
    }
    Content::Output
}

pub fn python(session: &mut Session, command: Command) -> Content {
    let Some((at, operand)) = command.positions("-W -X").next().filter(|&(_, word)| word != "-")
    else {
        match session.text_of(&command.streams.input) {
            Some(code) => session.python_snippet(&code, false),
            None if command.has_input() => _ = session.note(Deed::Run, "python"),
            None => session.enter(Foreground::Python, "python"),
        }
        return Content::Output;
    };
    let option = command.args[..at].last().filter(|word| !word.starts_with("--"));
    match option.and_then(|word| word.chars().last()) {
        Some('c') => session.python_snippet(operand, command.has_input()),
        Some('m') if operand == "json.tool" => {
            return looking::view(session, &Command { args: &command.args[at + 1..], ..command });
        }
        Some('m') if super::is_known(operand) => {
            return wrappers::inner(session, &command.args[at..], command.streams);
        }
        Some('m') => {
            let path = format!("{}.py", operand.replace('.', "/"));
            let file = session.find(&path);
            if session.files[file].birth == Birth::Authored || paths::is_test(&path) {
                session.run_file(&path, Some(&command));
            } else {
                let name = operand.split('.').next().unwrap_or(operand);
                unlisted(
                    session,
                    &Command { path: name, name, args: &command.args[at + 1..], ..command },
                );
            }
        }
        _ => return script_operand(session, command, at),
    }
    Content::Output
}

pub fn interpreter(session: &mut Session, command: Command) -> Content {
    let name = command.name;
    let is_code_option = |word: &str| match name {
        "perl" | "ruby" => {
            word.starts_with('-') && word.ends_with(['e', 'E']) && !word.starts_with("--")
        }
        "php" => word == "-r",
        _ => among(word, "-e -p --eval --print") || (word == "-c" && name == "expect"),
    };
    let code_at = command.words().position(is_code_option).map(|at| at + 1);
    let code = code_at.and_then(|at| command.args.get(at));
    let script = command.positions("-cp -classpath -r -I --require --loader").next();
    if let (Some(code), Some(at)) = (code, code_at) {
        let is_filter =
            among(name, "perl ruby") && (command.has_letter('p') || command.has_letter('n'));
        let rest =
            Command { args: &command.args[at + 1..], streams: Streams::default(), ..command };
        let files: Vec<_> = rest.operands("-e").collect();
        if among(name, "perl ruby") && command.has_letter('i') {
            return looking::edit_in_place(session, &files, &sed_script::changes(code));
        } else if is_filter {
            return looking::consume(session, &command, Deed::Read, &files)
                .changed(&sed_script::changes(code));
        }
        snippet::foreign(session, name, code);
    } else if command.has("--test") || command.words().any(|word| word.contains("org.junit")) {
        suites::test(session, &command);
    } else if command.words().next().is_some_and(|word| among(word, "--check -c -l")) {
        tidying::lint(session, &command);
    } else if script.is_some_and(|(_, word)| word == "CMD") {
        session.note(Deed::Install, "R CMD");
    } else if let Some((at, _)) = script.filter(|&(_, word)| word != "-") {
        return script_operand(session, command, at);
    } else if let Some(code) = session.text_of(&command.streams.input) {
        snippet::foreign(session, name, &code);
    } else {
        session.enter(Foreground::Interpreter, name);
    }
    Content::Output
}
