//! A harness's folder for one run: its record of the run, and which of its files is the log.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::file::{self, Batch, Content};
use super::formats::{self, Parent};
use super::walk::files_below;
use super::{harbor, names};
use crate::run::{Run, RunInfo, StopReason};

/// A folder is looked at as a trial only if it has a file of one of these names.
pub const MARKS: [&str; 2] = ["result.json", "config.json"];

/// The folders of a trial that can hold its log, in the order in which they are searched.
const LOG_FOLDERS: [&str; 3] = ["agent", "steps", "artifacts"];

#[derive(Debug, Default)]
pub struct Trial {
    pub folder: PathBuf,
    /// What the harness recorded: job, task, setup, outcome and totals. Its source is that record.
    pub info: RunInfo,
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

impl Trial {
    pub fn read(folder: &Path) -> Option<Self> {
        harbor::read(folder)
    }

    /// The trial's run, and after it those of its subagents. Empty if it has no log.
    pub fn batches(&mut self, only: &[PathBuf]) -> Vec<Batch> {
        let agent = self.folder.join("agent");
        let mut found = if only.is_empty() {
            self.read_files(
                [files_below(&agent, 0), files_below(&agent.join("sessions"), 5)].concat(),
            )
        } else {
            self.read_files(only.iter().flat_map(|path| files_below(path, 5)).collect())
        };
        for name in LOG_FOLDERS {
            if found.is_empty() && only.is_empty() {
                found = self.read_files(files_below(&self.folder.join(name), 3));
            }
        }
        let followed: Vec<PathBuf> =
            found.iter().flat_map(|batch| batch.sink.followed.clone()).collect();
        found.retain(|batch| !batch.sink.logs.is_empty() && !followed.contains(&batch.sink.path));
        let best = found.iter().map(|batch| formats::rank(batch.format)).min();
        let length = |batch: &Batch| batch.sink.logs[0].run.turns.len();
        let is_main = |batch: &Batch| batch.sink.logs[0].parent.is_none();
        let main = (0..found.len()).rev().max_by_key(|&index| {
            let batch = &found[index];
            (
                is_main(batch),
                length(batch) > 0,
                Some(formats::rank(batch.format)) == best,
                length(batch),
            )
        });
        let Some(main) = main else { return found };
        let mut main = found.remove(main);
        // The rest are copies of the run in other formats, its subagents, or its other steps.
        found.retain(|batch| batch.format == main.format);
        let steps = self.folder.join("steps");
        if main.sink.path.starts_with(&steps) && only.is_empty() {
            found.push(main);
            main = join_steps(found, steps);
            found = Vec::new();
        }
        let session = main.sink.logs[0]
            .session
            .get_or_insert_with(|| self.folder.display().to_string())
            .clone();
        for batch in &mut found {
            batch.sink.logs[0].parent.get_or_insert(Parent::Session(session.clone()));
        }
        main.sink.logs[0].parent = None;
        self.describe(&mut main.sink.logs[0].run);
        found.insert(0, main);
        found
    }

    fn read_files(&mut self, files: Vec<PathBuf>) -> Vec<Batch> {
        let found = Mutex::new(Vec::new());
        let keep =
            |batch: Result<Batch, _>| found.lock().expect("no holder panics").extend(batch.ok());
        let mut parts = Vec::new();
        for path in
            files.into_iter().filter(|path| !matches!(names::stem(path), "timing" | "usage"))
        {
            // An agent may leave any file in its trial. Only the one named as its log can be at fault.
            let failure = match file::read(&path, &keep) {
                Ok(Content::Part(folder)) if !parts.contains(&folder) => {
                    parts.push(folder);
                    continue;
                }
                Ok(Content::Foreign(reason)) => reason.to_owned(),
                Err(error) => format!("{error:#}"),
                Ok(_) => continue,
            };
            if names::name(&path).contains("traj")
                && !self.failures.iter().any(|(seen, _)| *seen == path)
            {
                self.failures.push((path, failure));
            }
        }
        for folder in parts {
            match file::read_folder(&folder) {
                Ok(batch) => batch.into_iter().for_each(|batch| keep(Ok(batch))),
                Err(error) => self.failures.push((folder, format!("{error:#}"))),
            }
        }
        found.into_inner().expect("no holder panics")
    }

    /// Gives a run what the harness recorded. The log's own usage and exit status come first,
    /// unless the harness cut the agent off.
    fn describe(&self, run: &mut Run) {
        let (own, recorded) = (&mut run.info, &self.info);
        own.task.clone_from(&recorded.task);
        own.task_revision.clone_from(&recorded.task_revision);
        own.summaries = recorded.summaries;
        own.outcome.verdict.clone_from(&recorded.outcome.verdict);
        let cut_off =
            !matches!(recorded.outcome.stop, StopReason::Unknown | StopReason::Infrastructure);
        if cut_off || own.outcome.exit_status.is_none() {
            own.outcome.exit_status.clone_from(&recorded.outcome.exit_status);
        }
        own.usage = own.usage.without_placeholders().or(recorded.usage);
        let mut setup = (*recorded.setup).clone();
        setup.agent = setup.agent.or_else(|| own.setup.agent.clone());
        setup.model = setup.model.or_else(|| own.setup.model.clone());
        own.setup = Arc::new(setup);
    }
}

/// The logs of a task with several steps, as one run whose source is their folder.
fn join_steps(mut steps: Vec<Batch>, folder: PathBuf) -> Batch {
    steps.sort_by(|a, b| {
        crate::text::natural_order(&a.sink.path.to_string_lossy(), &b.sink.path.to_string_lossy())
    });
    let mut joined = steps.remove(0);
    joined.sink.path = folder;
    for mut step in steps {
        let (run, next) = (&mut joined.sink.logs[0].run, step.sink.logs.swap_remove(0).run);
        run.info.usage = run.info.usage + next.info.usage;
        if let Some(last) = run.turns.last_mut() {
            last.feedback.push_str(&next.prompt);
        }
        run.turns.extend(next.turns);
        joined.digest ^= step.digest;
    }
    joined
}
