//! Package managers, build tools, compilers and test runners.

use super::{Command, running, subcommands, tidying, wrappers};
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
    let task = command.operands(VALUED).find(|&word| word != "run" && !word.starts_with('+'));
    let has_tasks = deeds.iter().any(|&(deed, _)| deed == Deed::Build);
    if has_tasks
        && matches!(named, None | Some(Deed::Lint))
        && task.is_some_and(|task| tidying::is_rewriting(&command, task))
    {
        tidying::reformat(session, &command);
        return Content::Output;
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
    note_generated(session, &command);
    Content::Output
}

/// Notes the code that a framework writes: a new project to try things in, or a migration.
fn note_generated(session: &mut Session, command: &Command) {
    let mut operands = command.operands(VALUED);
    match (operands.next(), operands.next(), operands.next()) {
        (Some("startproject"), _, Some(folder)) => {
            session.produce(&format!("{folder}/manage.py"), Birth::Generated);
            session.make_folder(folder);
        }
        (Some("startproject"), Some(name), _) => session.make_folder(name),
        // A crate that is put inside another folder joins the repository's workspace.
        (Some("new"), Some(name), _) if command.name == "cargo" && !name.contains('/') => {
            session.make_folder(name);
        }
        (Some("makemigrations"), ..) if !command.has("--check --dry-run") => {
            let script = session.find(command.path);
            let is_given =
                command.name == "manage.py" && session.files.owner(script) == Owner::Given;
            // There is nothing to migrate until a model has changed.
            if is_given && !session.files.dirty.is_empty() {
                let first = session.events.len();
                session.modify(&format!("{}/../$migration", command.path), Vec::new());
                session.enclose_since(first, None);
            }
        }
        _ => {}
    }
}

/// Whether a JavaScript package manager is being asked to run a program or a file.
fn is_program(command: &Command, word: &str) -> bool {
    among(command.name, SCRIPT_RUNNERS) && (super::is_known(word) || paths::is_plausible(word))
}

/// The deed of the first word that is a known subcommand, as `test` is in `mvn clean test`,
/// `npm run test:unit`, `make test-fast` and `gradle :core:test`.
pub fn subcommand(command: &Command, deeds: &[(Deed, &str)]) -> Option<Deed> {
    let deed_of = |word: &str| deeds.iter().find(|(_, list)| among(word, list)).map(|row| row.0);
    // Gradle's `-x` leaves a task out.
    let is_left_out = |word: &&str| command.values("-x --exclude-task").any(|task| task == *word);
    let words = command.words().take(12).filter(|word| (1..60).contains(&word.len()));
    let mut words = words.filter(|word| !command.name.starts_with("gradle") || !is_left_out(word));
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
pub fn on_files(session: &mut Session, command: &Command, deed: Deed) {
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
        let unknown = session.file(paths::UNNAMED);
        // A runner that is started in a project of the agent's making runs the agent's tests.
        let here = session.file(".");
        let is_own = deed == Deed::Test && session.files.owner(here) == Owner::Appeared;
        let named = module.and_then(|name| session.files.namesake(unknown, &name));
        match named.or(is_own.then_some(here)) {
            Some(file) => session.note_file(deed, file),
            None => session.note(deed, command.name),
        };
    }
    if deed == Deed::Test && session.events[first..].iter().all(|e| e.owner == Owner::Given) {
        note_selection(session, command, |word| word.contains('/'));
    }
}

/// Notes the folders, modules or classes to which a test runner is confined.
pub fn note_selection(session: &mut Session, command: &Command, is_place: fn(&str) -> bool) {
    // What follows a long option may be its value.
    let stands_alone = |at: usize| at == 0 || !command.args[at - 1].starts_with("--");
    let places = command.positions("-k -m -o -c -p -f -r -t -C -pl -run");
    let places = places.filter(|&(at, word)| stands_alone(at) && is_place(word));
    for place in places.map(|(_, word)| word).chain(command.values("-Dtest --test --tests")) {
        if paths::is_definite(place) {
            session.note(Deed::Select, place);
        }
    }
}

pub fn test(session: &mut Session, command: &Command) {
    on_files(session, command, Deed::Test);
}

pub fn compile(session: &mut Session, command: &Command) {
    if command.has("-fsyntax-only --noEmit") {
        return tidying::lint(session, command);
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
