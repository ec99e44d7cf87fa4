//! One run as the results see it.

use super::progress::{Progress, is_well_labelled};
use crate::analysis::Record;
use crate::analysis::measures::Measures;
use crate::analysis::profile::Bands;
use crate::label::Label;
use crate::run::{RunInfo, StopReason};

/// A run that has a log, a verdict or both.
#[derive(Debug, Clone, Copy)]
pub struct Attempt<'a> {
    pub info: &'a RunInfo,
    /// `None` for a verdict that has no log.
    pub record: Option<&'a Record>,
    pub progress: Progress,
}

impl<'a> Attempt<'a> {
    pub fn measures(&self) -> Option<&Measures> {
        self.record.map(|record| &*record.measures)
    }

    pub fn resolved(&self) -> Option<bool> {
        self.info.outcome.resolved()
    }

    /// The share of the fail-to-pass tests that pass: 0 for a task that has none.
    pub fn f2pf(&self) -> Option<f64> {
        let verdict = self.info.outcome.verdict.as_ref()?;
        let Some(tests) = verdict.tests else { return verdict.f2pf };
        let passed = f64::from(tests.fail_to_pass_passed);
        Some(passed / (passed + f64::from(tests.fail_to_pass_failed)).max(1.0))
    }

    /// `None` where the log does not say how the run ended.
    pub fn overflow(&self) -> Option<bool> {
        let stop = self.info.outcome.stop;
        (stop != StopReason::Unknown).then_some(stop == StopReason::ContextOverflow)
    }

    pub fn is_infrastructure_failure(&self) -> bool {
        self.info.outcome.stop == StopReason::Infrastructure
    }

    /// Its turns or actions, whichever its taxonomy labels.
    pub fn length(&self) -> Option<f64> {
        self.record.map(|record| record.units.len() as f64)
    }

    /// How many of its units are in one phase. A few with no label are shared out as the rest are.
    pub fn units_in(&self, bands: &Bands, band: usize) -> Option<f64> {
        let units = Some(&self.record?.units).filter(|units| is_well_labelled(units))?;
        let labelled = || units.iter().filter(|unit| unit.label.is_some());
        let own = labelled().filter(|unit| bands.of_unit(unit) == band).count();
        Some((own * units.len()) as f64 / labelled().count().max(1) as f64)
    }

    /// Its failure stage, if it is unresolved and was given one.
    pub fn stage(&self) -> Option<&'a Label> {
        self.record?.stage.as_ref()?.as_ref().ok().filter(|_| self.resolved() == Some(false))
    }

    pub fn no_edit(&self) -> Option<bool> {
        self.progress.edited.map(|edited| !edited)
    }

    pub fn edited_unresolved(&self) -> Option<bool> {
        Some(self.progress.edited? & !self.resolved()?)
    }
}
