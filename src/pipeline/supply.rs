//! Giving runs the verdicts and patches that lie in other files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::repeatability::Signature;
use crate::analysis::{Config, Dataset};
use crate::read::supplied::{self, Supplied};
use crate::read::{self, names};
use crate::run::{Run, RunInfo, Verdict};
use crate::text::count;

/// A configuration's index, and a run's among its logged and then its unlogged runs.
type Place = (usize, usize);

/// The run that each row is for, or `None` where no run that was read fits it.
fn places<T>(rows: &[Supplied<T>], file: &Path, configs: &[Config]) -> Result<Vec<Option<Place>>> {
    let mut index: FxHashMap<String, Vec<(Place, &RunInfo)>> = FxHashMap::default();
    let path_key = |source: &str| names::absolute(source.as_ref()).display().to_string();
    for (at, config) in configs.iter().enumerate() {
        for (run, info) in config.attempts().enumerate() {
            for key in [info.id.clone(), path_key(&info.source), info.task.to_lowercase()] {
                index.entry(key).or_default().push(((at, run), info));
            }
        }
    }
    let file = names::absolute(file);
    let place = |row: &Supplied<T>| {
        let key = row.run.clone().or_else(|| row.source.as_deref().map(path_key));
        let key = key.or_else(|| row.task.as_deref().map(str::to_lowercase)).unwrap_or_default();
        let mut fitting = index.get(&key).cloned().unwrap_or_default();
        if row.run.is_none() && row.source.is_none() {
            fitting.retain(|((at, _), _)| {
                row.config.as_ref().is_none_or(|name| *name == configs[*at].name)
            });
            fitting.retain(|(_, info)| {
                row.attempt.as_ref().is_none_or(|n| n.parse() == Ok(f64::from(info.attempt)))
            });
        }
        let is_own_job = |_: &Config, info: &RunInfo| file.starts_with(names::absolute(&info.job));
        let is_own_model = |config: &Config, info: &RunInfo| {
            let model = row.model.as_ref().map(|name| name.replace("__", "/"));
            model.is_some() && (model == info.setup.model || model.as_ref() == Some(&config.name))
        };
        for hint in [&is_own_job as &dyn Fn(&Config, &RunInfo) -> bool, &is_own_model] {
            if fitting.len() > 1 && fitting.iter().any(|((at, _), info)| hint(&configs[*at], info))
            {
                fitting.retain(|((at, _), info)| hint(&configs[*at], info));
            }
        }
        if let [(_, one), (_, other), ..] = fitting[..] {
            let (place, one, other) = (&row.place, &one.source, &other.source);
            bail!(
                "{place}: it fits both {one} and {other}; add a run, source, config or attempt column"
            );
        }
        Ok(fitting.first().map(|(place, _)| *place))
    };
    rows.iter().map(place).collect()
}

/// Replaces verdicts with those of `--outcomes`. One for a task with no log joins its
/// configuration, if all of that was read.
pub fn outcomes(files: &[PathBuf], paths: &[PathBuf], dataset: &mut Dataset) -> Result<()> {
    let roots: Vec<PathBuf> = paths.iter().map(|path| names::absolute(path)).collect();
    let is_whole =
        |info: &RunInfo| roots.iter().any(|root| names::absolute(&info.job).starts_with(root));
    let mut given: FxHashMap<Place, bool> = FxHashMap::default();
    for file in files {
        let rows = supplied::outcomes(file)?;
        let places = places(&rows, file, &dataset.configs)?;
        let matched: FxHashSet<usize> =
            places.iter().flatten().map(|(config, _)| *config).collect();
        ensure!(
            !matched.is_empty(),
            "{}: none of its rows is for a run that was read",
            file.display()
        );
        let mut unmatched = 0;
        for (row, place) in rows.into_iter().zip(places) {
            if let Some((config, run)) = place {
                let earlier = given.insert((config, run), row.value.resolved);
                ensure!(
                    earlier != Some(!row.value.resolved),
                    "{}: an earlier row gives this run the other verdict",
                    row.place
                );
                let Config { runs, unlogged, .. } = &mut dataset.configs[config];
                let logged = runs.len();
                let info = runs
                    .get_mut(run)
                    .map_or_else(|| &mut unlogged[run - logged], |record| &mut record.info);
                let tests = info
                    .outcome
                    .tests()
                    .copied()
                    .filter(|_| info.outcome.resolved() == Some(row.value.resolved));
                info.outcome.verdict =
                    Some(Verdict { tests: row.value.tests.or(tests), ..row.value });
                continue;
            }
            let named =
                dataset.configs.iter().position(|config| Some(&config.name) == row.config.as_ref());
            let only = matched
                .iter()
                .next()
                .copied()
                .filter(|_| matched.len() == 1 && row.config.is_none());
            let config = named.or(only).map(|config| &mut dataset.configs[config]);
            let example = config
                .as_ref()
                .and_then(|config| config.attempts().next())
                .filter(|info| is_whole(info))
                .cloned();
            match (config, example, row.task.filter(|_| row.run.is_none() && row.source.is_none()))
            {
                (Some(config), Some(example), Some(task)) => {
                    config.unlogged.push(read::without_log(&example, file, task, row.value));
                }
                _ => unmatched += 1,
            }
        }
        if unmatched > 0 {
            dataset.ledger.warn(
                file.display(),
                format!("no run that was read fits {}", count(unmatched, "row")),
            );
        }
    }
    Ok(())
}

type ByTask = FxHashMap<String, String>;

/// The patches of `--patches`, and of the prediction files in the jobs' folders.
pub struct Patches {
    by_run: FxHashMap<String, String>,
    /// By job. A file is read only once a run of that job turns out to have no patch of its own.
    beside: FxHashMap<PathBuf, Vec<(PathBuf, OnceLock<ByTask>)>>,
    /// The jobs and tasks with several runs, of which a prediction could be any one's.
    repeated: FxHashSet<(PathBuf, String)>,
}

impl Patches {
    pub fn new(
        files: &[PathBuf],
        predictions: Vec<PathBuf>,
        dataset: &mut Dataset,
    ) -> Result<Self> {
        let mut by_run = FxHashMap::default();
        for file in files {
            let rows = supplied::patches(file)?;
            let places = places(&rows, file, &dataset.configs)?;
            ensure!(
                places.iter().any(Option::is_some),
                "{}: none of its rows is for a run that was read",
                file.display()
            );
            for (row, (config, run)) in
                rows.into_iter().zip(places).filter_map(|(row, place)| Some((row, place?)))
            {
                if let Some(record) = dataset.configs[config].runs.get_mut(run) {
                    record.measures.signature.output = Some(Signature::of_patch(&row.value));
                    by_run.insert(record.info.id.clone(), row.value);
                }
            }
        }
        let mut patches =
            Self { by_run, beside: FxHashMap::default(), repeated: FxHashSet::default() };
        if predictions.is_empty() {
            return Ok(patches);
        }
        let mut seen = FxHashSet::default();
        for info in
            dataset.configs.iter().flat_map(|config| &config.runs).map(|record| &record.info)
        {
            if !seen.insert((&info.job, &info.task)) {
                patches.repeated.insert((info.job.clone(), info.task.clone()));
            }
        }
        for file in predictions {
            patches.beside.entry(names::parent(&file)).or_default().push((file, OnceLock::new()));
        }
        Ok(patches)
    }

    pub fn give(&self, run: &mut Run) {
        if let Some(patch) = self.by_run.get(&run.info.id) {
            run.patch = Some(patch.clone());
        } else if run.patch.is_none() && run.info.parent.is_none() {
            run.patch = self.beside(&run.info).filter(|patch| patch.contains("\n+++ ")).cloned();
        }
    }

    fn beside(&self, info: &RunInfo) -> Option<&String> {
        if self.repeated.contains(&(info.job.clone(), info.task.clone())) {
            return None;
        }
        let files = [info.job.clone(), names::named_place(&info.job)]
            .into_iter()
            .filter_map(|job| self.beside.get(&job));
        files.flatten().find_map(|(file, patches)| {
            let rows = || supplied::patches(file).unwrap_or_default().into_iter();
            patches
                .get_or_init(|| rows().filter_map(|row| Some((row.task?, row.value))).collect())
                .get(&info.task)
        })
    }
}
