//! What Python code does: an inline snippet, a script that the agent wrote, or a whole reply.

mod calls;
mod harness;
mod purpose;
mod statements;
mod value;
mod vocabulary;
mod walk;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use ruff_python_ast::PySourceType;
use rustc_hash::FxHashSet;

use purpose::Traits;
use value::Value;
use walk::Walk;

use super::session::Session;
use super::workspace::{Content, FileId, paths};
use super::{Change, Deed, program};

const MAX_SIZE: usize = 256 << 10;
const MAX_BRACKETS: usize = 100;
/// A snippet this long that writes no file and starts no process can only be computing.
const LONG_SNIPPET: usize = 3000;

/// What a script does, apart from any run.
#[derive(Debug, Default)]
pub struct Script {
    steps: Vec<Step>,
    traits: Traits,
}

#[derive(Debug)]
enum Step {
    Read(Arc<str>),
    Write { path: Arc<str>, body: Body, appends: bool },
    Copy { from: Arc<str>, to: Arc<str>, moves: bool },
    Delete(Arc<str>),
    MakeFolder(Arc<str>),
    ChangeFolder(Arc<str>),
    Shell(Arc<str>),
    RunFile(Arc<str>),
    Fetch(Arc<str>),
    Do(Deed, &'static str),
}

/// What a script writes to a file.
#[derive(Debug)]
enum Body {
    Text(Arc<str>),
    /// The content of this file, with changes.
    Edited(Arc<str>, Rc<[Change]>),
    Computed,
}

impl Body {
    fn of(value: &Value) -> Self {
        match value {
            // A short text with holes in it is a format for computed values.
            Value::Text(text) if text.len() > 200 || !text.contains(paths::UNKNOWN) => {
                Self::Text(text.clone())
            }
            Value::Content(path, changes) => Self::Edited(path.clone(), changes.clone()),
            _ => Self::Computed,
        }
    }
}

impl Script {
    fn parse(code: &str) -> Self {
        if code.len() > MAX_SIZE || nests_too_deeply(code) {
            return Self::unread();
        }
        let parsed = ruff_python_parser::parse_unchecked_source(code, PySourceType::Python);
        let Walk { mut script, cut, .. } = Walk::through(parsed.suite());
        if cut {
            // Dropping a tree recurses as deep as the tree is, and this one's depth is not known.
            std::mem::forget(parsed);
            return Self::unread();
        }
        script.traits.broken = parsed.has_invalid_syntax();
        script
    }

    fn unread() -> Self {
        Self { traits: Traits { unread: true, ..Traits::default() }, ..Self::default() }
    }
}

fn nests_too_deeply(code: &str) -> bool {
    let mut depth = 0_usize;
    let opened = memchr::memchr3_iter(b'(', b'[', b'{', code.as_bytes()).count();
    opened > 4 * MAX_BRACKETS
        && code.bytes().any(|byte| {
            depth += usize::from(matches!(byte, b'(' | b'[' | b'{'));
            depth = depth.saturating_sub(usize::from(matches!(byte, b')' | b']' | b'}')));
            depth > MAX_BRACKETS
        })
}

/// Most scripts only compute and print. This spares parsing them.
fn may_have_effects(code: &str) -> bool {
    static SIGNS: LazyLock<Vec<Finder>> =
        LazyLock::new(|| vocabulary::SIGNS_OF_EFFECT.iter().map(Finder::new).collect());
    SIGNS.iter().any(|sign| sign.find(code.as_bytes()).is_some())
}

impl Session<'_> {
    /// Follows one of the agent's scripts to the files that it changes.
    pub fn python_file(&mut self, file: FileId, code: &str) {
        let parse = || {
            Rc::new(if may_have_effects(code) { Script::parse(code) } else { Script::default() })
        };
        let script = self.files[file].script.get_or_insert_with(parse).clone();
        self.nested(script.steps.len(), |session| session.take_steps(&script, code));
    }

    /// Follows inline code. `is_filter` says that another command's output is piped into it.
    pub fn python_snippet(&mut self, code: &str, is_filter: bool) {
        self.nested(code.len(), |session| {
            let only_computes = code.len() > LONG_SNIPPET && !may_have_effects(code);
            let script = if only_computes { Script::unread() } else { Script::parse(code) };
            let first = session.events.len();
            session.subshell(|session| session.take_steps(&script, code));
            session.judge_snippet(&script.traits, first, is_filter);
        });
    }

    fn take_steps(&mut self, script: &Script, code: &str) {
        let first = self.events.len();
        let mut read = FxHashSet::default();
        let mut written = FxHashSet::default();
        for step in &script.steps {
            match step {
                Step::Read(path) if written.contains(path) => {}
                Step::Read(path) => {
                    read.insert(path);
                    self.look(Deed::Read, path);
                }
                Step::Write { path, body, appends } => {
                    written.insert(path);
                    self.python_write(path, body, *appends, read.contains(path));
                }
                Step::Copy { from, to, moves } => self.copy(from, to, *moves),
                Step::Delete(path) => self.delete(path),
                Step::MakeFolder(path) => self.make_folder(path),
                Step::ChangeFolder(path) if paths::is_definite(path) => self.change_folder(path),
                Step::ChangeFolder(_) => self.change_folder("/tmp/elsewhere"),
                Step::Shell(command) => _ = self.subshell(|session| session.shell(command)),
                Step::RunFile(path) => self.run_file(path, None),
                Step::Fetch(url) => self.note(self.request_deed(url), "Python").doubt(0.7),
                Step::Do(deed, name) => _ = self.note(*deed, name),
            }
        }
        // A stray quote hides the write at the end of a script that was meant to edit a file.
        if script.traits.broken
            && self.events[first..].iter().all(|event| event.deed != Deed::Modify)
        {
            program::follow_rewrite(self, code);
        }
    }

    fn python_write(&mut self, path: &str, body: &Body, appends: bool, was_read: bool) {
        let content = match body {
            Body::Edited(source, changes) if **source == *path => {
                return self.modify(path, changes.to_vec());
            }
            Body::Text(text) if appends || !was_read => Content::Text(text.clone()),
            _ if was_read && paths::is_definite(path) => return self.modify(path, Vec::new()),
            Body::Edited(source, changes) => self.content_of(source).changed(changes),
            _ => Content::Output,
        };
        if appends { self.append(path, content) } else { self.write(path, content) }
    }
}
