//! Package managers, build tools, compilers, test runners and linters.

use super::{Command, running, subcommands, wrappers};
use crate::effect::session::Session;
use crate::effect::words::among;
use crate::effect::workspace::{Birth, Content, paths};
use crate::effect::{Deed, Owner};

/// Suites whose `run` or `exec` takes a whole command.
const RUNNERS: &str = "uv poetry pipenv pdm hatch pipx conda mamba micromamba bundle coverage opam";
const SCRIPT_RUNNERS: &str = "npm yarn pnpm bun deno";
const VALUED: &str = "-n -p -C -f -w -pl --name --prefix --with --python --project --directory \
    --filter --cwd --source --extra --group";

pub fn run(session: &mut Session, command: Command) -> Content {
    let mut operands = command.positions(VALUED);
    let (first, second) = (operands.next(), operands.next());
    let runs = first.is_some_and(|(_, word)| among(word, "run exec dlx run-script"));
    let deeds = subcommands::of(command.name);
    let named = subcommand(&command, deeds);
    let wrapped = match (first, second) {
        (_, Some((at, _))) if runs && among(command.name, RUNNERS) => Some(at),
        (_, Some((at, word))) if runs && named.is_none() && is_program(&command, word) => Some(at),
        (Some((at, word)), _) if named.is_none() && is_program(&command, word) => Some(at),
        _ => None,
    };
    if let Some(at) = wrapped {
        return wrappers::inner(session, &command.args[at..], command.streams);
    }
    let default = deeds.iter().find(|(_, words)| among("*", words)).map(|&(deed, _)| deed);
    let deed = named.or(runs.then_some(Deed::Run)).or(default).unwrap_or(Deed::Run);
    let sure = named.is_some() || matches!(deed, Deed::Install | Deed::Build | Deed::Serve);
    match deed {
        Deed::Test | Deed::Run => on_files(session, &command, deed),
        Deed::Read => _ = session.look(deed, command.value("-in").unwrap_or(command.name)),
        _ => session.note(deed, command.name).doubt(if sure { 1.0 } else { 0.7 }),
    }
    if deed == Deed::Run {
        running::note_outputs(session, &command);
    }
    Content::Output
}

/// Whether a JavaScript package manager is being asked to run a program or a file.
fn is_program(command: &Command, word: &str) -> bool {
    among(command.name, SCRIPT_RUNNERS) && (super::is_known(word) || paths::is_plausible(word))
}

/// The deed of the first word that is a known subcommand, as `test` is in `mvn clean test`,
/// `npm run test:unit`, `make test-fast` and `gradle :core:test`.
pub fn subcommand(command: &Command, deeds: &[(Deed, &str)]) -> Option<Deed> {
    let deed_of = |word: &str| deeds.iter().find(|(_, list)| among(word, list)).map(|row| row.0);
    let mut words = command.words().take(12).filter(|word| (1..60).contains(&word.len()));
    let takes_packages = deeds.first().is_some_and(|&(deed, _)| deed == Deed::Install);
    words.find_map(|word| {
        let pieces = word
            .split([':', '-', '_'])
            .filter(|_| !word.starts_with('-') && !word.contains(['/', '=', '.']));
        let by_piece = || pieces.filter_map(deed_of).find(|_| !word.contains("compile"));
        let installs = among(word, "install add remove create").then_some(Deed::Install);
        deed_of(word)
            .filter(|_| word != "*")
            .or(installs.filter(|_| takes_packages))
            .or_else(by_piece)
    })
}

/// Records the deed on each file that the command names, or on the program if it names none.
fn on_files(session: &mut Session, command: &Command, deed: Deed) {
    let first = session.events.len();
    for word in command.operands("-k -m -o -c -p --settings") {
        let path = word.split("::").next().unwrap_or(word);
        if !paths::is_plausible(path) || path.contains("...") {
            continue;
        }
        // Python's runners also take `package.module.Class`.
        let mut file = session.find(path);
        if session.files[file].birth == Birth::Unknown && !path.contains('/') {
            let modules = path.split('.').take(8).map(|module| format!("{module}.py"));
            file = modules
                .filter_map(|name| session.files.namesake(file, &name))
                .last()
                .unwrap_or(file);
        }
        if session.files[file].birth != Birth::Unknown || paths::has_test_name(path) {
            session.files[file].ran |= deed != Deed::Lint;
            session.note_file(deed, file);
        } else {
            session.note(deed, command.name);
        }
    }
    if session.events.len() == first {
        let module = command.operands("").last().map(|module| format!("{module}.py"));
        let unknown = session.file("$unnamed");
        // A runner that is started in a project of the agent's making runs the agent's tests.
        let here = session.file(".");
        let is_own = deed == Deed::Test && session.files.owner(here) == Owner::Appeared;
        let named = module.and_then(|name| session.files.namesake(unknown, &name));
        match named.or(is_own.then_some(here)) {
            Some(file) => session.note_file(deed, file),
            None => session.note(deed, command.name),
        };
    }
}

pub fn test(session: &mut Session, command: &Command) {
    on_files(session, command, Deed::Test);
}

pub fn lint(session: &mut Session, command: &Command) {
    if command.has("--fix --write") {
        return reformat(session, command);
    }
    on_files(session, command, Deed::Lint);
}

/// A formatter is a linter unless it writes.
pub fn format(session: &mut Session, command: &Command) {
    let writes_unasked = among(command.name, "black isort rustfmt") || command.has("format");
    let only_checks = command.has("--check --check-only --diff -c");
    if command.has("-w -i --in-place") || (writes_unasked && !only_checks) {
        return reformat(session, command);
    }
    lint(session, command);
}

/// Edits that leave the code's meaning as it was, and so carry no change.
pub fn reformat(session: &mut Session, command: &Command) {
    session.note(Deed::Lint, command.name).doubt(0.55);
    for path in command.files().into_iter().filter(|path| paths::is_plausible(path)) {
        session.look(Deed::Modify, path).doubt(0.65);
    }
}

pub fn compile(session: &mut Session, command: &Command) {
    if command.has("-fsyntax-only --noEmit") {
        return lint(session, command);
    }
    if command.has("-E -dM") {
        return session.note(Deed::Read, command.name).doubt(0.6);
    }
    // Source text that is piped in is an experiment.
    let deed =
        if matches!(command.streams.input, Content::Text(_)) { Deed::Run } else { Deed::Build };
    on_files(session, command, deed);
    let source = command.operands("").last().filter(|_| among(command.name, "rustc ghc"));
    let output = command.value("-o").or(source.map(paths::stem));
    session.produce(output.unwrap_or("a.out"), Birth::Generated);
}
