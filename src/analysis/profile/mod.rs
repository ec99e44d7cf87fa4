//! What a configuration's runs do over time: the data of the survival, transition, ribbon and
//! first-edit figures.
//!
//! Time is counted in a taxonomy's units, from 1: turns for `swe`, actions for `terminal`.

mod bands;
mod first_edit;
mod horizon;
mod ribbon;
mod survival;
mod transitions;

pub use bands::{Band, Bands};
pub use first_edit::FirstEdits;
pub use horizon::Horizon;
pub use ribbon::{Stretch, ribbon_order, stretches};
pub use survival::Survival;
pub use transitions::Transitions;

/// Runs written as their symbols, with `?` for a unit that has no label.
#[cfg(test)]
fn runs_of(taxonomy: &crate::label::Taxonomy, runs: &[&str]) -> Vec<super::Record> {
    use crate::label::{Label, Unit};
    let unit = |symbol: char| {
        let label = |category| Label { category, confidence: None, by: None, reason: "".into() };
        Unit { turn: None, action: None, label: taxonomy.find(&symbol.to_string()).map(label) }
    };
    let record = |symbols: &&str| super::Record {
        info: Default::default(),
        units: symbols.chars().map(unit).collect(),
        stage: None,
        measures: Default::default(),
    };
    runs.iter().map(record).collect()
}
