//! Giving the runs of a batch their source, job, task and totals.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::file::Batch;
use super::formats::Log;
use super::{names, stop};
use crate::run::{Origin, StopReason, Usage};

/// `trial_job` is the job of the trial that the batch came from, if it did.
pub fn logs(batch: &mut Batch, trial_job: Option<&Path>) -> Vec<Log> {
    let mut logs = std::mem::take(&mut batch.sink.logs);
    let path = &batch.sink.path;
    let named = || names::named_place(path);
    for (index, log) in logs.iter_mut().enumerate() {
        let number = batch.row.map(|row| row.number).or(log.number);
        let suffix = match (number, log.number.is_none() && log.file.is_none() && index > 0) {
            (Some(number), true) => format!("#{number}.{}", index + 1),
            (Some(number), false) => format!("#{number}"),
            (None, true) => format!("#{}", index + 1),
            (None, false) => String::new(),
        };
        let (file, info) = (log.file.as_ref().unwrap_or(path), &mut log.run.info);
        if info.task.is_empty() {
            let row = number.map(|number| format!("#{number}")).unwrap_or_default();
            info.task = format!("{}{row}", names::stem(&names::absolute(&named())));
        }
        info.job = match trial_job {
            Some(job) => job.into(),
            None if number.is_some() => path.clone(),
            None => job_of(&named(), &info.task),
        };
        info.source = format!("{}{suffix}", file.display());
        info.id = id(&info.job, file, &suffix, batch.digest);
        info.format = batch.format.into();
        info.origin = Origin {
            path: path.clone(),
            row: batch.row.map(|row| row.position),
            index: index as u32,
        };
        let summed: Usage = log.run.turns.iter().map(|turn| turn.usage).sum();
        info.usage = info.usage.without_placeholders().or(summed);
        if info.outcome.stop == StopReason::Unknown {
            log.run.info.outcome.stop = stop::reason(&log.run);
        }
    }
    logs
}

/// The folder above the log, or above the folder that the task has to itself.
fn job_of(log: &Path, task: &str) -> PathBuf {
    let folder = names::parent(log);
    let absolute = names::absolute(&folder);
    let digits = |part: &Path| {
        Some(names::name(part))
            .filter(|name| name.bytes().all(|byte| byte.is_ascii_digit()))
            .map(str::len)
    };
    // Codex files its sessions by year, month and day.
    let is_dated = absolute.ancestors().take(3).map(digits).eq([Some(2), Some(2), Some(4)]);
    let levels = if is_dated { 3 } else { usize::from(names::name(&absolute) == task) };
    (0..levels).fold(folder, |folder, _| names::parent(&folder))
}

/// A run's id comes from its log's content and its path within the job. So it does not depend on
/// where the job lies, what the job's folder is called, or which other jobs are read with it.
pub fn id(job: &Path, file: &Path, suffix: &str, digest: u64) -> String {
    let (job, file) = (names::absolute(job), names::absolute(file));
    let within = file.strip_prefix(&job).unwrap_or(&file).iter().map(|part| part.to_string_lossy());
    let within = within.collect::<Vec<_>>().join("/");
    spelled(xxh3_64_with_seed(
        format!("{}{suffix}", names::without_compression(&within)).as_bytes(),
        digest,
    ))
}

/// The letter keeps a spreadsheet from taking the id for a number.
pub fn spelled(hash: u64) -> String {
    format!("r{:014x}", hash >> 8)
}
