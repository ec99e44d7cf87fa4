//! Code in languages that are not parsed: JavaScript, R, SQL, and editors' and debuggers' commands.

use super::Command;
use crate::effect::Deed;
use crate::effect::keys::Foreground;
use crate::effect::session::Session;
use crate::effect::words::among;
use crate::effect::workspace::{Birth, paths};

/// Calls that give away what a snippet is for.
const TELLTALES: [(Deed, &str); 2] = [
    (Deed::Install, "install.packages( install_version( install_github( Pkg.add("),
    (
        Deed::Probe,
        "installed.packages( available.packages( packageVersion( requireNamespace( process.version",
    ),
];
const READERS: &str = "readFileSync( File.read( file_get_contents( .read_text( .read( .readlines(";
const WRITERS: &str =
    "writeFileSync( File.write( file_put_contents( .write_text( .write( .writelines(";

fn calls_any(code: &str, calls: &str) -> bool {
    calls.split(' ').any(|call| code.contains(call))
}

/// An inline program.
pub fn foreign(session: &mut Session, language: &str, code: &str) {
    let told = TELLTALES.iter().find(|(_, calls)| calls_any(code, calls));
    let name = format!("a {language} snippet");
    match told {
        Some(&(deed, _)) => session.note(deed, &name).doubt(0.9),
        None => session.note(Deed::Run, &name).doubt(0.8),
    }
    follow_rewrite(session, code);
}

/// Takes code that reads a file and writes one for an edit of the first file that it names.
pub fn follow_rewrite(session: &mut Session, code: &str) {
    let code = &code.replace("stdout.write(", "");
    if !session.spend(code.len()) || !calls_any(code, WRITERS) || !calls_any(code, READERS) {
        return;
    }
    let mut files = code.split(['\'', '"']).skip(1).map(|text| text.trim_end_matches('\\'));
    let is_file = |text: &&str| {
        let is_path =
            text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte));
        is_path && paths::is_plausible(text) && !paths::extension(text).is_empty()
    };
    if let Some(path) = files.find(is_file) {
        let first = session.events.len();
        session.modify(path, Vec::new());
        session.doubt_since(first, 0.7);
    }
}

/// Whether the statements only look at a database, or work on it.
pub fn query_deed(sql: &str) -> Deed {
    const WRITES: &str = "insert update delete create drop alter replace import set grant vacuum";
    let statements = sql.split([';', '\n']);
    let mut verbs = statements.filter_map(|text| text.split_whitespace().next());
    let writes = verbs.any(|verb| among(&verb.trim_start_matches('.').to_lowercase(), WRITES));
    if writes { Deed::Run } else { Deed::Read }
}

pub fn database(session: &mut Session, command: &Command) {
    let embedded = among(command.name, "sqlite duckdb");
    let mut operands = command.operands("-U -d -h -u -p -cmd -separator");
    let database = if embedded { operands.next() } else { None };
    let mut sql = operands.collect::<Vec<_>>().join("\n");
    sql.extend(session.text_of(&command.streams.input).as_deref());
    if sql.is_empty() && !command.has_input() {
        return session.enter(Foreground::Database, command.name);
    }
    let event = match (query_deed(&sql), database) {
        _ if command.streams.from_file || database == Some(":memory:") => {
            session.note(Deed::Run, command.name)
        }
        _ if session.serving && sql.eq_ignore_ascii_case("ping") => {
            session.note(Deed::Ping, command.name)
        }
        (Deed::Read, Some(path)) => session.look(Deed::Load, path),
        (Deed::Read, None) => session.note(Deed::Load, command.name),
        (deed, _) => session.note(deed, command.name),
    };
    event.doubt(0.8);
}

pub fn editor(session: &mut Session, command: &Command) {
    let mut operands = command.operands("-c -S -u -Nu").filter(|word| !word.starts_with('+'));
    let path = operands.next().unwrap_or(paths::UNNAMED);
    if command.has("-S") || (command.has_input() && matches!(path, "-" | paths::UNNAMED)) {
        session.note(Deed::Run, command.name).doubt(0.75);
    } else if command.has("-c") || command.has_input() {
        session.modify(path, Vec::new());
    } else {
        let file = session.find(path);
        if shows_loaded_file(session.result, path) {
            session.files.saw(file);
        }
        let is_new = session.files[file].birth == Birth::Unknown;
        session.note_file(if is_new { Deed::Create } else { Deed::Modify }, file).doubt(0.5);
        session.terminal.foreground = Foreground::Editor { path: path.to_owned(), is_new };
    }
}

/// Whether the screen has Vim's `"FILE" 3L` or nano's `[ Read 3 lines ]`.
fn shows_loaded_file(screen: &str, path: &str) -> bool {
    let status = screen.rsplit_once(&format!("{}\" ", paths::name(path)));
    status.is_some_and(|(_, size)| size.starts_with(|c: char| c.is_ascii_digit()))
        || screen.contains("[ Read ")
}

/// Whether a debugger's commands only look at the program, or make it go.
pub fn debugging_deed(commands: &str) -> Deed {
    const LOOKS: &str = "info i x disas disass disassemble print p list l backtrace bt where ptype \
        whatis show help";
    let mut verbs = commands.lines().filter_map(|line| line.trim().split([' ', '/']).next());
    if verbs.all(|verb| among(verb, LOOKS)) { Deed::Load } else { Deed::Run }
}

pub fn debugger(session: &mut Session, command: &Command) {
    let runs = command
        .values("-ex -o")
        .any(|text| among(text.split(' ').next().unwrap_or(""), "run r start"));
    if command.has("-batch --batch -c -qc") {
        session.note(if runs { Deed::Run } else { Deed::Load }, command.name).doubt(0.7);
    } else {
        session.enter(Foreground::Debugger, command.name);
    }
}
