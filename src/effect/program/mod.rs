//! What a program does, told from its name and arguments.

mod command;
mod filing;
mod git;
mod looking;
mod network;
mod running;
mod sed_script;
mod snippet;
mod subcommands;
mod suites;
mod table;
mod tidying;
mod wrappers;

use std::borrow::Cow;

pub use command::{Command, Streams};
pub use snippet::{debugging_deed, follow_rewrite, query_deed};
use table::Program;

use super::session::Session;
use super::workspace::{Birth, Content, paths};
use super::{Deed, tool};

/// Follows one simple command, and gives what it prints.
pub fn run(session: &mut Session, words: &[Cow<str>], streams: Streams) -> Content {
    let Some((path, args)) = words.split_first() else { return Content::Nothing };
    if let Some(meant) = without_debris(words) {
        let first = session.events.len();
        let output = wrappers::inner(session, &meant, streams);
        session.doubt_since(first, 0.65);
        return output;
    }
    let command = Command { path, name: table::canonical(paths::name(path)), args, streams };
    let is_own = path.contains('/') && {
        let file = session.find(path);
        session.files[file].birth == Birth::Authored && command.name != "manage.py"
    };
    let program = table::program(command.name).filter(|&program| {
        // `bin/test` and `./convert` are the project's programs, not the system's.
        let is_local = path.contains('/') && !path.starts_with('/') && !path.contains("env/");
        use Program::{Awk, Condition, Converter, Copy, Does, Find, Grep, Lister, Sed, Viewer};
        let is_namesake = match program {
            Does(Deed::Chore) | Copy | Condition => is_local,
            Awk | Converter | Find | Grep | Lister | Sed | Viewer => {
                (is_local && !path.contains("bin/")) || path.contains("/target/")
            }
            _ => false,
        };
        !is_own && !is_namesake
    });
    name_program(session, command.name, program);
    if let Some(deed) = question(&command, program) {
        session.note(deed, command.name).doubt(if deed == Deed::Manual { 0.9 } else { 1.0 });
        return Content::Fetched;
    }
    match program {
        Some(program) => dispatch(session, program, command),
        None => running::unlisted(session, &command),
    }
}

/// The command that was meant, where a garbled call has stray punctuation before a known program.
fn without_debris<'a>(words: &'a [Cow<str>]) -> Option<Vec<Cow<'a, str>>> {
    let rest = words[0].trim_start_matches([':', ',', '}', ']']);
    if rest.len() == words[0].len() {
        return None;
    }
    let meant = Some(rest).filter(|rest| !rest.is_empty()).into_iter();
    let meant: Vec<_> = meant.chain(words[1..].iter().map(AsRef::as_ref)).map(Cow::from).collect();
    let program = meant.first()?;
    (is_known(program) || program.starts_with("./")).then_some(meant)
}

/// Whether a program with this name is known.
pub fn is_known(name: &str) -> bool {
    table::program(table::canonical(name)).is_some()
}

/// The call's program is the first that is more than glue.
fn name_program(session: &mut Session, name: &str, program: Option<Program>) {
    use Program::{Cd, Condition, Does, Echo, Export, Mkdir, Wraps};
    let is_glue = matches!(name, "source" | ".")
        || matches!(program, Some(Cd | Condition | Echo | Export | Mkdir | Wraps(_)))
        || matches!(program, Some(Does(Deed::Chore | Deed::Wait)));
    if session.program.as_ref().is_none_or(|(_, was_glue)| *was_glue && !is_glue) {
        session.program = Some((crate::text::clip(name, 40).into_owned(), is_glue));
    }
}

/// A request for the program's help or version.
fn question(command: &Command, program: Option<Program>) -> Option<Deed> {
    use Program::{
        AgentCommand, Cd, Converter, Does, Echo, Grep, Lister, Monitor, Tester, Viewer, Wraps,
    };
    if matches!(program, Some(Echo | AgentCommand | Wraps(_))) {
        return None;
    }
    let abbreviates = !matches!(
        program,
        Some(Cd | Converter | Does(Deed::Probe) | Grep | Lister | Viewer | Monitor)
    );
    let lone = if let [only] = command.args { only } else { "" };
    match lone {
        "-h" | "-help" | "help" if abbreviates => Some(Deed::Manual),
        "-V" | "-version" | "version" if abbreviates => Some(Deed::Probe),
        "-v" if abbreviates && program.is_some_and(|known| known != Tester) => Some(Deed::Probe),
        _ if command.words().any(|word| word == "--help") => Some(Deed::Manual),
        _ if command.words().last() == Some("--version") => Some(Deed::Probe),
        _ => None,
    }
}

fn dispatch(session: &mut Session, program: Program, command: Command) -> Content {
    let silent = match program {
        Program::Wraps(valued) => return wrappers::unwrap(session, command, valued),
        Program::Suite => return suites::run(session, command),
        Program::Remote => return wrappers::remote(session, &command),
        Program::Shell => return running::shell(session, &command),
        Program::Python => return running::python(session, command),
        Program::Interpreter => return running::interpreter(session, command),
        Program::Viewer => return looking::view(session, &command),
        Program::Converter => return looking::convert(session, &command),
        Program::Grep => return looking::grep(session, &command),
        Program::Sed => return looking::sed(session, &command),
        Program::Awk => return looking::awk(session, &command),
        Program::Find => return looking::find(session, &command),
        Program::Comparer => return looking::compare(session, &command),
        Program::Echo => return filing::echo(session, &command),
        Program::Git => return git::run(session, &command),
        Program::Fetcher => return network::fetch(session, &command),
        Program::Cd if command.name == "pwd" => {
            session.note(Deed::Navigate, "pwd");
            return Content::Text(session.cwd.as_str().into());
        }
        Program::Does(deed) => {
            session.note(deed, command.name);
            if deed == Deed::Run {
                running::note_outputs(session, &command);
            }
            return if deed == Deed::Chore { Content::Nothing } else { Content::Output };
        }
        Program::Cd => filing::cd,
        Program::Export => |session: &mut Session, command: &Command| session.assign(command.args),
        Program::Lister => looking::list,
        Program::Condition => looking::condition,
        Program::Tee => filing::tee,
        Program::Touch => filing::touch,
        Program::Copy => filing::copy,
        Program::Remove => filing::remove,
        Program::Mkdir => filing::mkdir,
        Program::Dd => filing::dd,
        Program::Archiver => filing::archive,
        Program::Patcher => filing::patch,
        Program::Monitor => network::monitor,
        Program::Database => snippet::database,
        Program::Compiler => suites::compile,
        Program::Tester => suites::test,
        Program::Linter => tidying::lint,
        Program::Formatter => tidying::format,
        Program::Rewriter => tidying::reformat,
        Program::Multiplexer => wrappers::multiplexer,
        Program::Editor => snippet::editor,
        Program::Debugger => snippet::debugger,
        Program::AgentCommand => tool::agent_command,
    };
    silent(session, &command);
    Content::Output
}
