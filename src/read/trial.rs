//! A harness's folder for one run: its record of the run, and which of its files is the log.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::file::{self, Batch, Content};
use super::formats::{self, Parent};
use super::json::{Document, Json};
use super::walk::files_below;
use super::{harbor, names, open, terminal_bench};
use crate::run::{Run, RunInfo, StopReason, Turn, Usage};
use crate::text::natural_order;

/// A folder is looked at as a trial only if it has a file of one of these names.
pub const MARKS: [&str; 3] = ["result.json", "config.json", "results.json"];

/// The folders of a trial that can hold its log, in the order in which they are searched.
const LOG_FOLDERS: [&str; 5] = ["agent", "steps", "artifacts", "agent-logs", "sessions"];

#[derive(Debug, Default)]
pub struct Trial {
    pub folder: PathBuf,
    /// What the harness recorded: job, task, setup, outcome and totals. Its source is that record.
    pub info: RunInfo,
    /// The task's text, where the record has it.
    pub instruction: String,
    /// The names of a task's several steps, in the order in which they were run.
    pub steps: Vec<String>,
    /// The files of the trial that could not be read, each with the reason.
    pub failures: Vec<(PathBuf, String)>,
}

/// The folder above `path` that would be its trial, if `path` lies where a trial keeps logs.
pub fn around(path: &Path) -> Option<PathBuf> {
    let upwards = std::iter::successors(Some(path.to_owned()), |place| Some(names::parent(place)));
    let log_folders =
        upwards.take(7).filter(|place| LOG_FOLDERS.contains(&names::name(&names::absolute(place))));
    log_folders
        .map(|place| names::parent(&place))
        .find(|folder| MARKS.iter().any(|mark| folder.join(mark).is_file()))
}

/// Reads one of a harness's records. `None` where there is no such file.
pub fn with_json<T>(path: &Path, read: impl FnOnce(Json) -> T) -> Option<Result<T>> {
    path.is_file().then(|| Ok(read(Document::parse(&open::bytes(path)?)?.root())))
}

impl Trial {
    pub fn read(folder: &Path) -> Option<Self> {
        harbor::read(folder).or_else(|| terminal_bench::read(folder))
    }

    /// The trial's run, and after it those of its subagents. Empty if it has no log.
    pub fn batches(&mut self, only: &[PathBuf]) -> Vec<Batch> {
        let mut batches = if only.is_empty() {
            self.search()
        } else {
            choose(self.read_files(only.iter().flat_map(|path| files_below(path, 5)).collect()))
        };
        let Some((main, subagents)) = batches.split_first_mut() else { return batches };
        let log = &mut main.sink.logs[0];
        let session = log.session.get_or_insert_with(|| self.folder.display().to_string());
        for batch in subagents {
            batch.sink.logs[0].parent = Some(Parent::Session(session.clone()));
        }
        log.parent = None;
        self.describe(&mut log.run);
        batches
    }

    fn search(&mut self) -> Vec<Batch> {
        let mut found = self.read_agent(&self.folder.join("agent"));
        if found.is_empty() {
            found = self.read_steps();
        }
        for name in &LOG_FOLDERS[2..] {
            if found.is_empty() {
                found = choose(self.read_files(files_below(&self.folder.join(name), 3)));
            }
        }
        found
    }

    /// An agent's folder can hold its whole home, so the usual places come first.
    fn read_agent(&mut self, folder: &Path) -> Vec<Batch> {
        let usual = [files_below(folder, 0), files_below(&folder.join("sessions"), 5)].concat();
        let found = choose(self.read_files(usual));
        if found.is_empty() { choose(self.read_files(files_below(folder, 3))) } else { found }
    }

    /// The logs of a task with several steps, as one run whose source is their folder.
    fn read_steps(&mut self) -> Vec<Batch> {
        let folder = self.folder.join("steps");
        let mut steps = open::entries_by(&folder, |_| Some(0));
        steps.sort_by(|a, b| natural_order(names::name(a), names::name(b)));
        steps.sort_by_key(|step| {
            self.steps.iter().position(|name| name == names::name(step)).unwrap_or(usize::MAX)
        });
        let mut found: Vec<Batch> = Vec::new();
        for step in steps {
            let mut batches = self.read_agent(&step.join("agent")).into_iter();
            match (batches.next(), found.first_mut()) {
                (Some(next), Some(joined)) => join(joined, next),
                (first, _) => found.extend(first),
            }
            found.extend(batches);
        }
        if let Some(joined) = found.first_mut() {
            joined.sink.path = folder;
        }
        found
    }

    fn read_files(&mut self, files: Vec<PathBuf>) -> Vec<Batch> {
        let found = Mutex::new(Vec::new());
        // An agent may leave any file in its trial, a data set too. Only its log can be at fault.
        let is_named = |path: &Path| names::name(path).contains("traj");
        let keep = |batch: Result<Batch, _>| {
            let batch =
                batch.ok().filter(|batch| batch.row.is_none() || is_named(&batch.sink.path));
            found.lock().expect("no holder panics").extend(batch);
        };
        let mut parts = Vec::new();
        for path in
            files.into_iter().filter(|path| !matches!(names::stem(path), "timing" | "usage"))
        {
            let failure = match file::read(&path, &keep) {
                Ok(Content::Part(folder)) if !parts.contains(&folder) => {
                    parts.push(folder);
                    continue;
                }
                Ok(Content::Foreign(reason)) => reason.to_owned(),
                Err(error) => format!("{error:#}"),
                Ok(_) => continue,
            };
            if is_named(&path) && !self.failures.iter().any(|(seen, _)| *seen == path) {
                self.failures.push((path, failure));
            }
        }
        for folder in parts {
            match file::read_folder(&folder) {
                Ok(batch) => batch.into_iter().for_each(|batch| keep(Ok(batch))),
                Err(error) => self.failures.push((folder, format!("{error:#}"))),
            }
        }
        let mut found = found.into_inner().expect("no holder panics");
        found.sort_by_key(|batch| batch.row.map(|row| row.number));
        found
    }

    /// Gives a run what the harness recorded. The log's own usage and exit status come first,
    /// unless the harness cut the agent off.
    fn describe(&self, run: &mut Run) {
        if run.prompt.is_empty() {
            run.prompt.clone_from(&self.instruction);
        }
        add_totals(run, self.info.usage);
        let (own, recorded) = (&mut run.info, &self.info);
        own.task.clone_from(&recorded.task);
        own.task_revision.clone_from(&recorded.task_revision);
        own.summaries = recorded.summaries;
        let cut_off =
            !matches!(recorded.outcome.stop, StopReason::Unknown | StopReason::Infrastructure);
        if cut_off || own.outcome.exit_status.is_none() {
            own.outcome.clone_from(&recorded.outcome);
            own.outcome.stop = StopReason::Unknown;
        }
        own.outcome.verdict.clone_from(&recorded.outcome.verdict);
        let mut setup = (*recorded.setup).clone();
        setup.agent = setup.agent.or_else(|| own.setup.agent.clone());
        setup.model = setup.model.or_else(|| own.setup.model.clone());
        own.setup = Arc::new(setup);
    }
}

/// Of the logs of one run, the best first and then its subagents. The rest are copies.
fn choose(mut found: Vec<Batch>) -> Vec<Batch> {
    let followed: Vec<PathBuf> =
        found.iter().flat_map(|batch| batch.sink.followed.clone()).collect();
    found.retain(|batch| !batch.sink.logs.is_empty() && !followed.contains(&batch.sink.path));
    found.sort_by_key(|batch| {
        let (log, turns) = (&batch.sink.logs[0], batch.sink.logs[0].run.turns.len());
        // Other agents print streams like the ones that are read, but with their calls elsewhere.
        let is_idle = log.run.actions().next().is_none();
        (log.parent.is_some(), turns == 0, is_idle, formats::rank(batch.format), Reverse(turns))
    });
    let mut others = found.split_off(found.len().min(1));
    if let Some(main) = found.first_mut() {
        let (format, run) = (main.format, &mut main.sink.logs[0].run);
        others.retain(|other| {
            let log = &other.sink.logs[0];
            let is_copy = log.parent.is_none()
                && (other.format != format || repeats(&run.turns, &log.run.turns));
            if is_copy {
                complete(run, &log.run);
            }
            other.format == format && !is_copy
        });
    }
    found.extend(others);
    found
}

/// Whether `turns` starts with all of `earlier`.
fn repeats(turns: &[Turn], earlier: &[Turn]) -> bool {
    let is_same = |(a, b): (&Turn, &Turn)| a.thought == b.thought && a.actions == b.actions;
    turns.len() >= earlier.len() && turns.iter().zip(earlier).all(is_same)
}

/// Takes from a copy of the run what its own log lacks: a printed stream has no prompt, and a
/// session file has no cost.
fn complete(run: &mut Run, copy: &Run) {
    if run.prompt.is_empty() {
        run.prompt.clone_from(&copy.prompt);
    }
    run.tools = run.tools.take().or_else(|| copy.tools.clone());
    run.cwd = run.cwd.take().or_else(|| copy.cwd.clone());
    if run.info.outcome.exit_status.is_none() {
        run.info.outcome.clone_from(&copy.info.outcome);
    }
    add_totals(run, copy.info.usage);
}

/// Fills in totals from outside the log. Tokens that fall short of the turns' are not the whole run's.
fn add_totals(run: &mut Run, totals: Usage) {
    let summed: Usage = run.turns.iter().map(|turn| turn.usage).sum();
    let whole =
        |of: fn(&Usage) -> Option<u64>| of(&totals).filter(|&total| Some(total) >= of(&summed));
    let totals =
        Usage { input: whole(|usage| usage.input), output: whole(|usage| usage.output), ..totals };
    run.info.usage = run.info.usage.without_placeholders().or(totals);
}

/// Adds the next step's log to the run.
fn join(joined: &mut Batch, mut step: Batch) {
    let mut next = step.sink.logs.remove(0).run;
    let run = &mut joined.sink.logs[0].run;
    let total =
        |run: &Run| run.info.usage.or(run.turns.iter().map(|turn| turn.usage).sum::<Usage>());
    // A step that resumes the agent's session logs all of it again.
    if next.turns.len() > run.turns.len() && repeats(&next.turns, &run.turns) {
        *run = next;
    } else {
        (run.info.usage, run.info.outcome) = (total(run) + total(&next), next.info.outcome.clone());
        if let Some(last) = run.turns.last_mut() {
            last.feedback.push_str(&next.prompt);
        }
        run.turns.append(&mut next.turns);
    }
    for subagent in &mut step.sink.logs {
        subagent.parent = Some(Parent::Index(0));
    }
    joined.sink.logs.append(&mut step.sink.logs);
    joined.sink.warnings.append(&mut step.sink.warnings);
    joined.digest = joined.digest.rotate_left(1) ^ step.digest;
}
