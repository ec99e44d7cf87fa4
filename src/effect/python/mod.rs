//! What Python code does: an inline snippet, a script that the agent wrote, or a whole reply.

mod calls;
mod value;
mod vocabulary;
mod walk;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use ruff_python_ast::PySourceType;
use rustc_hash::FxHashSet;

use value::Value;
use walk::Walk;

use super::session::Session;
use super::workspace::{Birth, Content, FileId, paths};
use super::{Change, Deed, Owner};

const MAX_SIZE: usize = 256 << 10;
const MAX_BRACKETS: usize = 100;
/// Up to this much work, a snippet is taken for what its reads and writes say.
const LIGHT_WORK: u32 = 2;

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
            Value::Text(text) if !text.starts_with("$unknown") => Self::Text(text.clone()),
            Value::Content(path, changes) => Self::Edited(path.clone(), changes.clone()),
            _ => Self::Computed,
        }
    }
}

/// What a script's text shows of its purpose.
#[derive(Debug, Clone, Default)]
struct Traits {
    /// Calls that do more than pick or show a value.
    calls: u32,
    /// Calls that do not.
    shows: u32,
    attributes: u32,
    definitions: u32,
    loops: u32,
    arithmetic: u32,
    /// The first imported module that is more than plumbing.
    library: Option<Arc<str>>,
    introspects: bool,
    probes: bool,
    /// Whether it asks where a module lies.
    locates: bool,
    /// Whether it was too large or too deep to read in full.
    unread: bool,
}

impl Traits {
    fn work(&self) -> u32 {
        self.calls + 2 * self.definitions + self.arithmetic / 2 + self.loops / 2
    }
}

impl Script {
    fn parse(code: &str) -> Self {
        let unread = || Self {
            traits: Traits { unread: true, calls: 99, ..Traits::default() },
            ..Self::default()
        };
        if code.len() > MAX_SIZE || nests_too_deeply(code) {
            return unread();
        }
        let parsed = ruff_python_parser::parse_unchecked_source(code, PySourceType::Python);
        let Walk { script, cut, .. } = Walk::through(parsed.suite());
        if cut {
            // Dropping a tree recurses as deep as the tree is, and this one's depth is not known.
            std::mem::forget(parsed);
            return unread();
        }
        script
    }
}

fn nests_too_deeply(code: &str) -> bool {
    let mut depth = 0_usize;
    code.len() > 4096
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
        self.nested(script.steps.len(), |session| session.take_steps(&script));
    }

    /// Follows inline code. `is_filter` says that another command's output is piped into it.
    pub fn python_snippet(&mut self, code: &str, is_filter: bool) {
        self.nested(code.len(), |session| {
            let script = Script::parse(code);
            let first = session.events.len();
            session.subshell(|session| session.take_steps(&script));
            session.judge_snippet(&script.traits, first, is_filter);
        });
    }

    fn take_steps(&mut self, script: &Script) {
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
                Step::ChangeFolder(path) if paths::is_definite(path) => self.change_folder(path),
                Step::ChangeFolder(_) => self.change_folder("/tmp/elsewhere"),
                Step::Shell(command) => _ = self.subshell(|session| session.shell(command)),
                Step::RunFile(path) => self.run_file(path, None),
                Step::Fetch(url) => self.note(self.request_deed(url), "Python").doubt(0.7),
                Step::Do(deed, name) => _ = self.note(*deed, name),
            }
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

    /// Says what the snippet as a whole was for, given the events from `first` that it caused.
    fn judge_snippet(&mut self, traits: &Traits, first: usize, is_filter: bool) {
        const NAME: &str = "a Python snippet";
        let events = &self.events[first..];
        let did = |deeds: &[Deed]| events.iter().any(|event| deeds.contains(&event.deed));
        let (reads, writes) = (did(&[Deed::Read, Deed::List]), did(&[Deed::Fill, Deed::Create]));
        let is_output = |owner| matches!(owner, Owner::Output | Owner::Appeared | Owner::Authored);
        let reads_output = events.iter().any(|e| e.deed == Deed::Read && is_output(e.owner));
        let edits = events.iter().any(|e| e.deed == Deed::Modify && !e.indirect);
        let work = traits.work();
        let is_light = work <= LIGHT_WORK;
        let library = traits.library.as_deref();
        let (deed, certainty) = match () {
            () if traits.unread => (Deed::Run, 0.5),
            () if edits && !is_output(events[0].owner) => return,
            () if reads_output && !writes && traits.definitions < 2 => {
                (Deed::Check, if work < 12 { 0.8 } else { 0.55 })
            }
            () if is_light && traits.introspects => (Deed::Introspect, 0.8),
            () if is_light && reads && library.is_some() && !writes => {
                let loads = self.events[first..].iter_mut().filter(|e| e.deed == Deed::Read);
                return loads.for_each(|event| (event.deed, event.certainty) = (Deed::Load, 0.8));
            }
            () if is_light && !events.is_empty() && !did(&[Deed::Fill]) => {
                return self.doubt_since(first, if work == 0 { 0.95 } else { 0.7 });
            }
            () if work == 0 && traits.probes => (Deed::Probe, 0.95),
            () if work == 0 && traits.locates => (Deed::Probe, 0.7),
            () if is_light && is_filter => (Deed::Chore, 0.6),
            () if work == 0 && traits.attributes == 0 && traits.shows < 3 && library.is_some() => {
                let is_tooling = library.is_some_and(vocabulary::is_tooling);
                (if is_tooling { Deed::Probe } else { Deed::Import }, 0.85)
            }
            () if work == 0 && traits.attributes > 0 && traits.shows == 0 => {
                (Deed::Introspect, 0.55)
            }
            () if reads && library.is_none() && !writes => {
                (Deed::Analyse, if work > 8 { 0.9 } else { 0.65 })
            }
            () => (Deed::Run, if work > 8 { 1.0 } else { 0.75 }),
        };
        self.enclose_since(first, None);
        let name = library.filter(|_| deed == Deed::Import).unwrap_or(NAME);
        let is_own = deed == Deed::Import && self.is_own_module(name);
        self.note(if is_own { Deed::Check } else { deed }, name).doubt(certainty);
    }

    /// Whether the agent wrote or fetched the source of this module.
    fn is_own_module(&mut self, module: &str) -> bool {
        let (file, folder) = (self.find(&format!("{module}.py")), self.file(module));
        self.files[file].birth == Birth::Authored
            || (paths::name(&self.cwd) == module || self.files[folder].birth == Birth::Fetched)
                && self.files.last_run.is_some()
    }
}
