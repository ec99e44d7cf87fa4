//! The first pass: from logs to default configurations.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashSet;

use super::piped::Piped;
use super::{Found, Keep, Request, Shelf, group};
use crate::analysis::Dataset;
use crate::analysis::measures::Measures;
use crate::analysis::repeatability::Signature;
use crate::effect;
use crate::label::{Scheme, Taxonomy, Unit, UnitKind, builtin, domain};
use crate::read::{self, Ledger};
use crate::run::Run;

/// What is kept of a run's text.
pub struct Reduced {
    /// The scheme that suits the run by itself. Its configuration's may differ.
    pub scheme: Scheme,
    pub units: Vec<Unit>,
    pub measures: Box<Measures>,
}

pub fn read(request: &Request, piped: &Piped, shelf: &Shelf) -> Result<Found> {
    let named = request.taxonomy.as_ref().filter(|taxonomy| taxonomy.unit != UnitKind::Run);
    let taxonomy_of =
        |scheme: Scheme| -> Arc<Taxonomy> { named.cloned().unwrap_or_else(|| scheme.taxonomy()) };
    let progress = progress_bar();
    let mut reading = read::read(&piped.paths, &|run: &Run| {
        progress.inc(1);
        let scheme = domain::of_run(run);
        // Every worker looks at every log, so that all agree on ids, verdicts and configurations.
        if request.shard.is_some_and(|shard| !shard.holds(&run.info)) {
            return Reduced { scheme, units: Vec::new(), measures: Box::default() };
        }
        let (trace, taxonomy) = (effect::trace(run, &request.tools), taxonomy_of(scheme));
        let mut units = builtin::label(run, &trace, &taxonomy);
        if request.shelves {
            units = shelf.put(&run.info, &taxonomy, units);
        }
        let measures = match request.keep {
            Keep::Labels => Measures::lengths(run),
            Keep::Measures => Measures::of(run, &trace),
            Keep::Everything => {
                Measures { signature: Signature::of(run, &trace), ..Measures::of(run, &trace) }
            }
        };
        Reduced { scheme, units, measures: measures.into() }
    });
    progress.finish_and_clear();
    piped.rename(&mut reading);
    let (ledger, predictions) =
        (std::mem::take(&mut reading.ledger), std::mem::take(&mut reading.predictions));
    if reading.runs.is_empty() && reading.unlogged.is_empty() {
        bail!(nothing_found(&request.paths, &ledger));
    }
    let mut misfits = FxHashSet::default();
    let configs = group::configurations(reading, &taxonomy_of, &mut misfits);
    let dataset = Dataset {
        configs,
        stage_taxonomy: Scheme::Failure.taxonomy(),
        ledger,
        provenance: Vec::new(),
    };
    Ok(Found { dataset, predictions, misfits })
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
