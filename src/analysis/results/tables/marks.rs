//! Stars and bold type.

use std::collections::BTreeSet;

use crate::analysis::results::contrast::ALL_PAIRS;
use crate::analysis::results::{Results, Summary, design};
use crate::study::{Factors, MODEL};
use crate::table::BOLD_NOTE;

/// The configurations whose success rate takes a star or bold type.
pub struct Marks<'r> {
    pub starred: BTreeSet<&'r str>,
    families: Vec<&'r str>,
    pub best: BTreeSet<&'r str>,
    per_model: bool,
}

impl<'r> Marks<'r> {
    pub fn new(
        results: &'r Results,
        configs: &[&'r Summary],
        shows_models: bool,
        rate: impl Fn(&Summary) -> Option<f64>,
    ) -> Self {
        let (mut starred, mut families) = (BTreeSet::new(), Vec::new());
        // Among all pairs, a star would not say from which other a configuration differs.
        for each in results.comparisons().iter().filter(|each| each.family != ALL_PAIRS) {
            if configs.iter().any(|summary| summary.name() == each.config.name()) {
                starred.extend(
                    each.success().filter(|t| t.is_significant()).map(|_| each.config.name()),
                );
                families.extend(Some(each.family).filter(|family| !families.contains(family)));
            }
        }
        let models = design::levels(configs, results.study, MODEL).len();
        let per_model = shows_models && 1 < models && models < configs.len();
        let is_best = |own: &&&Summary| {
            let rivals =
                configs.iter().filter(|other| !per_model || other.level(MODEL) == own.level(MODEL));
            let rates: Vec<f64> = rivals.filter_map(|other| rate(other)).collect();
            rate(own)
                .is_some_and(|own| rates.len() > 1 && rates.iter().all(|rate| *rate <= own + 1e-12))
        };
        let best = configs.iter().filter(is_best).map(|summary| summary.name()).collect();
        Self { starred, families, best, per_model }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let families = self.families.join("; ");
        let star = format!("* Differs from its baseline in a paired test, q < 0.05 ({families}).");
        let whose = if self.per_model { "each model's" } else { "the" };
        let bold = format!("{BOLD_NOTE} {whose} highest rate.");
        [(star, families.is_empty()), (bold, self.best.is_empty())]
            .into_iter()
            .filter_map(|(note, idle)| (!idle).then_some(note))
    }
}
