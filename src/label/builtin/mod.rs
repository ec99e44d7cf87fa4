//! The built-in labeller of turns and actions.

use super::{Taxonomy, Unit};
use crate::effect::Trace;
use crate::run::Run;

/// The run's units under `taxonomy`, labelled if it names a built-in labeller.
pub fn label(run: &Run, _trace: &Trace, taxonomy: &Taxonomy) -> Vec<Unit> {
    super::units(run, taxonomy.unit)
}
