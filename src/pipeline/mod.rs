//! From PATHs to labelled, measured runs: the one path that every command takes.

mod group;
pub mod judging;
mod naming;
mod piped;
pub mod relabel;
mod setups;
mod supply;
mod texts;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};

pub use texts::Texts;

use crate::analysis::measures::Measures;
use crate::analysis::{Dataset, Record};
use crate::effect::{self, ToolMap};
use crate::label::failure::{self, NoStage};
use crate::label::{Scheme, Taxonomy, Unit, UnitKind, builtin, domain};
use crate::read::{self, Ledger, Tasks};
use crate::run::{Run, RunInfo};
use crate::study::Study;

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    /// The taxonomy that the user named. One of whole runs is used for the failure stages.
    pub taxonomy: Option<Arc<Taxonomy>>,
    /// Whether to find the failure stages of unresolved runs.
    pub stages: bool,
    pub tasks: Vec<PathBuf>,
    pub outcomes: Vec<PathBuf>,
    pub patches: Vec<PathBuf>,
    pub study: Study,
    pub tools: ToolMap,
}

pub struct Loaded {
    pub dataset: Dataset,
    pub texts: Texts,
    pub study: Study,
}

/// What is kept of a run's text.
struct Reduced {
    /// The scheme that suits the run by itself. Its configuration's may differ.
    scheme: Scheme,
    units: Vec<Unit>,
    measures: Measures,
}

/// Reads every run under the request's paths, and labels it with the built-in labeller.
pub fn load(request: Request) -> Result<Loaded> {
    let named = |whole_runs| {
        request.taxonomy.clone().filter(|taxonomy| (taxonomy.unit == UnitKind::Run) == whole_runs)
    };
    let (unit_taxonomy, stage_taxonomy) = (named(false), named(true));
    let taxonomy_of = |scheme: Scheme| unit_taxonomy.clone().unwrap_or_else(|| scheme.taxonomy());
    let tasks = Tasks::read(&request.tasks)?;
    let piped = piped::Piped::spool(&request.paths)?;

    let progress = progress_bar();
    let mut reading = read::read(&piped.paths, &|run: &Run| {
        let (scheme, trace) = (domain::of_run(run), effect::trace(run, &request.tools));
        progress.inc(1);
        Reduced {
            scheme,
            units: builtin::label(run, &trace, &taxonomy_of(scheme)),
            measures: Measures::of(run, &trace),
        }
    });
    progress.finish_and_clear();
    piped.rename(&mut reading);
    if reading.runs.is_empty() && reading.unlogged.is_empty() {
        bail!(nothing_found(&request.paths, &reading.ledger));
    }

    let (ledger, predictions) =
        (std::mem::take(&mut reading.ledger), std::mem::take(&mut reading.predictions));
    let (configs, misfits) = group::configurations(reading, &request.study, &taxonomy_of)?;
    let stage_taxonomy = stage_taxonomy.unwrap_or_else(|| Scheme::Failure.taxonomy());
    let mut dataset = Dataset { configs, stage_taxonomy, ledger, provenance: Vec::new() };
    supply::outcomes(&request.outcomes, &request.paths, &mut dataset)?;
    let patches = supply::Patches::new(&request.patches, predictions, &mut dataset)?;
    let texts = Texts::new(tasks, request.tools, patches, piped);

    revise(
        &mut dataset,
        &texts,
        |record| misfits.contains(&record.info.id),
        |run, taxonomy| {
            let units = builtin::label(run, &effect::trace(run, &texts.tools), taxonomy);
            move |record| record.units = units
        },
    );
    if request.stages {
        add_stages(&mut dataset, &texts);
    }
    Ok(Loaded { dataset, texts, study: request.study })
}

/// Stages take a second reading, since only the first shows which runs are unresolved.
fn add_stages(dataset: &mut Dataset, texts: &Texts) {
    let task_of =
        |info: &RunInfo| texts.tasks.get(&info.task).filter(|task| task.gold_patch.is_some());
    let is_unresolved = |record: &Record| record.info.outcome.resolved() == Some(false);
    for record in dataset
        .configs
        .iter_mut()
        .flat_map(|config| &mut config.runs)
        .filter(|run| is_unresolved(run))
    {
        record.stage = Some(Err(
            task_of(&record.info).map_or(NoStage::NoGoldPatch, |_| NoStage::ChangesUnknown)
        ));
    }
    let taxonomy = dataset.stage_taxonomy.clone();
    revise(
        dataset,
        texts,
        |record| is_unresolved(record) && task_of(&record.info).is_some(),
        |run, _| {
            let trace = effect::trace(run, &texts.tools);
            let stage = task_of(&run.info).map(|task| failure::stage(run, &trace, task, &taxonomy));
            move |record| record.stage = stage
        },
    );
}

/// Rereads the chosen runs, and changes each one's record as `examine` says.
fn revise<Change: FnOnce(&mut Record) + Send>(
    dataset: &mut Dataset,
    texts: &Texts,
    chosen: impl Fn(&Record) -> bool,
    examine: impl Fn(&Run, &Taxonomy) -> Change + Sync,
) {
    let wanted = dataset.records().filter(|(_, record)| chosen(record));
    let (taxonomies, infos): (Vec<_>, Vec<_>) =
        wanted.map(|(config, record)| (&config.taxonomy, &record.info)).unzip();
    let changes = texts.map(&infos, |index, run| examine(&run, taxonomies[index]));
    let records = dataset.configs.iter_mut().flat_map(|config| config.records_mut());
    for (record, change) in records.filter(|record| chosen(record)).zip(changes) {
        match change {
            Ok(change) => change(record),
            Err(error) => dataset.ledger.fail(&record.info.source, error.root_cause()),
        }
    }
}

/// It shows only on a terminal, and only once the work has taken long enough to wonder about.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} Reading: {human_pos} runs in {elapsed}");
    let bar = ProgressBar::new_spinner().with_style(style.expect("a valid template"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

fn nothing_found(paths: &[PathBuf], ledger: &Ledger) -> String {
    let paths: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    let mut message = format!("no log could be read in {}", paths.join(", "));
    for remark in ledger.failures.iter().chain(&ledger.warnings) {
        message += &format!("\n  {}: {}", remark.source, remark.message);
    }
    for (kind, number) in &ledger.other_files {
        message += &format!("\n  not logs: {kind} ({number})");
    }
    let formats = read::format_names().join(", ");
    message
        + &format!(
            "\nLooked through every folder below for Harbor trials, and for logs in these formats: {formats}."
        )
}
