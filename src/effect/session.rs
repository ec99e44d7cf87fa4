//! The state of a run as its actions are followed, and the record of what they did.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::Terminal;
use super::workspace::{FileId, Files, paths};
use super::{Change, Deed, Owner};
use crate::run::Action;

/// How deeply scripts, snippets and `bash -c` may call one another.
const MAX_DEPTH: usize = 8;
/// How much work one action may cause beyond its own text, in bytes of script.
const BUDGET: usize = 2 << 20;

/// An effect, before the end of the run has shown what its file was.
#[derive(Debug, Clone)]
pub struct Event {
    /// The index of the call, rejected ones included.
    pub call: usize,
    pub deed: Deed,
    pub subject: Subject,
    pub owner: Owner,
    pub changes: Vec<Change>,
    pub indirect: bool,
    /// The agent's script through which it happened.
    pub script: Option<FileId>,
    pub certainty: f32,
}

#[derive(Debug, Clone)]
pub enum Subject {
    File(FileId),
    Name(Arc<str>),
}

impl Event {
    pub fn doubt(&mut self, factor: f32) {
        self.certainty *= factor;
    }
}

#[derive(Default)]
pub struct Session<'run> {
    pub files: Files<'run>,
    pub events: Vec<Event>,
    pub cwd: String,
    /// Where `cd -` and `popd` lead.
    pub previous_cwd: String,
    pub variables: FxHashMap<String, String>,
    pub functions: FxHashSet<String>,
    pub terminal: Terminal,
    /// The file that SWE-agent's `edit` and `scroll_down` work on.
    pub open_file: String,
    /// Whether the agent has started a server.
    pub serving: bool,
    /// Whether the agent has made a commit, so that `HEAD` is its own.
    pub committed: bool,
    /// The call being followed, and what it showed the model.
    pub call: usize,
    pub result: &'run str,
    pub failed: bool,
    /// The call's main program, and whether that is mere glue such as `cd`.
    pub program: Option<(String, bool)>,
    depth: usize,
    budget: usize,
}

impl<'run> Session<'run> {
    /// What following one word costs, against a byte of script.
    pub const WORD_COST: usize = 16;

    pub fn new(cwd: &str, task: &'run str) -> Self {
        let mut session = Self { cwd: cwd.to_owned(), ..Self::default() };
        session.files.task = task;
        session
    }

    pub fn begin(&mut self, call: usize, action: &'run Action) {
        (self.call, self.files.now) = (call, call);
        self.result = action.result.as_deref().unwrap_or("");
        self.failed = action.failed == Some(true);
        self.program = None;
        self.budget = BUDGET;
    }

    /// Takes from the call's budget. Once that is spent, the rest of the call goes unread.
    pub fn spend(&mut self, cost: usize) -> bool {
        if self.budget > 0 && cost >= self.budget {
            self.note(Deed::Unknown, "a command too large to follow");
        }
        self.budget = self.budget.saturating_sub(cost);
        self.budget > 0
    }

    /// Follows a script of `size` bytes, within the limits on depth and work.
    pub fn nested<T: Default>(&mut self, size: usize, follow: impl FnOnce(&mut Self) -> T) -> T {
        let cost = if self.depth == MAX_DEPTH { usize::MAX } else { size };
        if self.depth > 0 && !self.spend(cost) {
            return T::default();
        }
        self.depth += 1;
        let result = follow(self);
        self.depth -= 1;
        result
    }

    fn push(&mut self, deed: Deed, subject: Subject, owner: Owner) -> &mut Event {
        if matches!(deed, Deed::Run | Deed::Analyse | Deed::Build | Deed::Test | Deed::Serve) {
            self.files.last_run = Some(self.call);
            self.files.first_run.get_or_insert(self.call);
        }
        if deed == Deed::Build {
            self.files.first_build.get_or_insert(self.call);
        }
        self.serving |= deed == Deed::Serve;
        self.events.push(Event {
            call: self.call,
            deed,
            subject,
            owner,
            changes: Vec::new(),
            indirect: false,
            script: None,
            certainty: 1.0,
        });
        self.events.last_mut().expect("it was just pushed")
    }

    /// Records a deed of a program or tool.
    pub fn note(&mut self, deed: Deed, name: &str) -> &mut Event {
        self.push(deed, Subject::Name(name.into()), Owner::Given)
    }

    /// Records a deed on a file.
    pub fn note_file(&mut self, deed: Deed, file: FileId) -> &mut Event {
        let owner = self.files.owner(file);
        self.push(deed, Subject::File(file), owner)
    }

    /// Records a look at a file or folder, which shows that it exists unless the look failed.
    pub fn look(&mut self, deed: Deed, path: &str) -> &mut Event {
        let file = self.find(path);
        let missing = self.result.len() < 400
            && ["No such file", "not exist", "not found"].iter().any(|s| self.result.contains(s));
        if !missing {
            self.files.saw(file);
        }
        self.note_file(deed, file)
    }

    /// The file at a path from the working directory.
    pub fn file(&mut self, path: &str) -> FileId {
        self.files.at(&paths::join(&self.cwd, path))
    }

    /// As [`Self::file`], but a bare name that is otherwise unknown is the agent's file of that
    /// name: the working directory is not always known.
    pub fn find(&mut self, path: &str) -> FileId {
        let file = self.file(path);
        self.files.namesake(file, path.trim_start_matches("./")).unwrap_or(file)
    }

    pub fn change_folder(&mut self, path: &str) {
        let target = if path == "-" { &self.previous_cwd } else { path };
        let target = paths::join(&self.cwd, target);
        if paths::is_definite(&target) {
            let folder = self.files.at(&target);
            self.files[folder].visits += 1;
            self.previous_cwd = std::mem::replace(&mut self.cwd, target);
        }
    }

    pub fn doubt_since(&mut self, first: usize, factor: f32) {
        self.events[first..].iter_mut().for_each(|event| event.doubt(factor));
    }

    /// Marks the events from `first` on as the inner workings of a script.
    pub fn enclose_since(&mut self, first: usize, script: Option<FileId>) {
        for event in &mut self.events[first..] {
            event.indirect = true;
            event.script = event.script.or(script);
        }
    }
}
