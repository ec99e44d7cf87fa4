//! From PATHs to labelled, measured runs: the one path that every command takes.

mod arrange;
pub mod extracting;
mod group;
pub mod judging;
mod logs;
mod naming;
mod piped;
pub mod relabel;
mod revise;
mod setups;
mod shelf;
mod supply;
mod texts;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

pub use shelf::Shelf;
pub use texts::Texts;

use crate::analysis::Dataset;
use crate::analysis::results::read_outcome_tables;
use crate::effect::ToolMap;
use crate::files::extract::{self, Shard};
use crate::label::{Taxonomy, UnitKind};
use crate::read::Tasks;
use crate::study::Study;

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    /// The taxonomy that the user named. One of whole runs is used for the failure stages.
    pub taxonomy: Option<Arc<Taxonomy>>,
    /// Whether to find the failure stages of unresolved runs.
    pub stages: bool,
    pub shard: Option<Shard>,
    pub tasks: Vec<PathBuf>,
    pub outcomes: Vec<PathBuf>,
    pub patches: Vec<PathBuf>,
    pub study: Study,
    pub tools: ToolMap,
    pub keep: Keep,
    /// Whether the labels are only to be written out, and so may wait on the shelf.
    pub shelves: bool,
}

/// What is kept of each run. A command that only lists runs or labels needs less memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    Everything,
    /// All but what it is compared by with other attempts.
    Measures,
    Labels,
}

pub struct Loaded {
    pub dataset: Dataset,
    pub texts: Texts,
    pub shelf: Shelf,
    pub study: Study,
    /// For a shard, a hash of the whole study, which every other shard of it has too.
    pub whole: Option<String>,
}

/// What the PATHs hold, before the user's own files have had their say.
struct Found {
    dataset: Dataset,
    predictions: Vec<PathBuf>,
    /// The ids of the runs whose labels are not in their configuration's taxonomy.
    misfits: FxHashSet<String>,
}

/// Reads every run under the request's paths, and labels it with the built-in labeller.
pub fn load(mut request: Request) -> Result<Loaded> {
    let tasks = Tasks::read(&request.tasks)?;
    let piped = piped::Piped::spool(&request.paths)?;
    let shelf = Shelf::default();
    let is_stored = request.paths.iter().any(|path| extract::is_at(path));
    let found =
        if is_stored { from_extracts(&mut request) } else { logs::read(&request, &piped, &shelf) };
    let has_logs = found.as_ref().is_ok_and(|found| found.dataset.records().next().is_some());
    let table =
        if has_logs { None } else { read_outcome_tables(&piped.paths, &mut request.study)? };
    let (mut dataset, predictions, misfits) = if let Some(dataset) = table {
        (dataset, Vec::new(), FxHashSet::default())
    } else {
        let Found { mut dataset, predictions, mut misfits } = found?;
        arrange::by_study(&request.study, &request.paths, &mut dataset, &mut misfits)?;
        (dataset, predictions, misfits)
    };
    supply::outcomes(&request.outcomes, &request.paths, &mut dataset)?;
    let patches = supply::Patches::new(&request.patches, predictions, &mut dataset)?;
    let whole = request.shard.map(|shard| shard.cut(&mut dataset));

    let texts = Texts::new(tasks, request.tools, patches, piped);
    revise::units(&mut dataset, &texts, &misfits);
    let named = request
        .taxonomy
        .filter(|taxonomy| taxonomy.unit == UnitKind::Run && *taxonomy != dataset.stage_taxonomy);
    let keeps_stages = is_stored && texts.tasks.is_empty() && named.is_none();
    dataset.stage_taxonomy = named.unwrap_or(dataset.stage_taxonomy);
    if request.stages && !keeps_stages {
        revise::stages(&mut dataset, &texts);
    }
    Ok(Loaded { dataset, texts, shelf, study: request.study, whole })
}

/// The request goes on as if it had named the extracts' own PATHs and factors.
fn from_extracts(request: &mut Request) -> Result<Found> {
    for path in &request.paths {
        ensure!(
            extract::is_at(path),
            "{} is no extract, and logs cannot be read together with one",
            path.display()
        );
    }
    let ((mut dataset, design), mut misfits) =
        (extract::read(&request.paths)?, FxHashSet::default());
    request.paths = design.paths;
    if !request.study.places_jobs() {
        design.declared.iter().for_each(|factor| request.study.declare(factor));
    }
    if let Some(named) = request.taxonomy.as_ref().filter(|taxonomy| taxonomy.unit != UnitKind::Run)
    {
        for config in dataset.configs.iter_mut().filter(|config| config.taxonomy != *named) {
            config.taxonomy = named.clone();
            misfits.extend(config.records().map(|record| record.info.id.clone()));
        }
    }
    Ok(Found { dataset, predictions: Vec::new(), misfits })
}
