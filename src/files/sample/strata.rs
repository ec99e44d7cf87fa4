//! The strata of a study's runs, and the weights of those that people checked.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Sample;
use crate::analysis::agreement::{Shares, Weight, Weights};
use crate::analysis::{Config, Record};

/// The factor that stands for the whole configuration.
pub const CONFIG: &str = "config";

/// How finely runs are divided. Runs under different taxonomies are never in one stratum.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grain<'a> {
    /// By these factors, and by outcome.
    Factors(&'a [String]),
    Outcome,
    Whole,
}

impl<'a> Grain<'a> {
    /// From the finest to the coarsest, for when the sample is too small for the first.
    pub fn down_from(factors: &'a [String]) -> [Self; 3] {
        [Self::Factors(factors), Self::Outcome, Self::Whole]
    }

    /// The indices of the runs in each stratum, by its name.
    pub fn divide<'r>(
        self,
        runs: impl Iterator<Item = (&'r Config, &'r Record)>,
    ) -> BTreeMap<String, Vec<usize>> {
        let mut strata: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, (config, record)) in runs.enumerate() {
            let mut parts = vec![config.taxonomy.name.as_str()];
            if let Self::Factors(factors) = self {
                parts.extend(factors.iter().map(|factor| match factor.as_str() {
                    CONFIG => &config.name,
                    factor => config.factor(factor).unwrap_or("none"),
                }));
            }
            parts.extend((self != Self::Whole).then_some(match record.info.outcome.resolved() {
                Some(true) => "resolved",
                Some(false) => "unresolved",
                None => "no verdict",
            }));
            strata.entry(parts.join(", ")).or_default().push(index);
        }
        strata
    }
}

/// The weight of each checked run, and a sentence that says where the weights come from.
pub fn weights<'a>(shares: &Shares<'a>, samples: &[Sample]) -> (Weights<'a>, String) {
    let checked = shares.runs().filter(|(.., is_checked)| *is_checked);
    let checked: Vec<_> = checked.map(|(_, record, _)| record.info.id.as_str()).collect();
    let recorded =
        samples.iter().find_map(|sample| Some((recorded(sample, &checked)?, sample.seed)));
    match recorded {
        Some((weights, seed)) => {
            (weights, format!("The weights are the sample’s own (seed {seed})."))
        }
        None => {
            let note = "No one sample’s record covers the checked runs, so they are taken to have \
                        been drawn at random. If they were picked, the correction does not hold.";
            (after_the_fact(shares), note.to_owned())
        }
    }
}

/// `None` unless the sample has all the checked runs.
fn recorded<'a>(sample: &Sample, checked: &[&'a str]) -> Option<Weights<'a>> {
    let drawn: FxHashMap<_, _> = sample.runs.iter().map(|run| (run.run.as_str(), run)).collect();
    let runs: Vec<_> = checked.iter().map(|id| drawn.get(id)).collect::<Option<_>>()?;
    let mut back = vec![0.0; sample.strata.len()];
    runs.iter().for_each(|run| back[run.stratum] += 1.0);
    // The runs that came back stand in for those of their stratum that did not. Where a stratum
    // of their taxonomy has none, they are a subsample with the weights that it was drawn with.
    let taxonomy = |stratum: usize| sample.strata[stratum].name.split(',').next();
    let own = taxonomy(runs.first()?.stratum);
    let is_whole = (0..back.len()).all(|stratum| back[stratum] > 0.0 || taxonomy(stratum) != own);
    let weights = runs.iter().map(|run| match is_whole {
        true => {
            let share = back[run.stratum] / sample.strata[run.stratum].drawn.max(1) as f64;
            Weight { weight: run.weight / share, stratum: run.stratum }
        }
        false => Weight { weight: run.weight, stratum: 0 },
    });
    Some(checked.iter().copied().zip(weights).collect())
}

/// Weights by the finest strata that all have a checked run. For a sample that was drawn by
/// configuration and has lost its record, those are the weights that it had.
fn after_the_fact<'a>(shares: &Shares<'a>) -> Weights<'a> {
    let runs: Vec<_> = shares.runs().collect();
    let by_config = [CONFIG.to_owned()];
    let weights = Grain::down_from(&by_config).into_iter().find_map(|grain| {
        let mut weights = Weights::default();
        let strata = grain.divide(runs.iter().map(|&(config, record, _)| (config, record)));
        for (stratum, members) in strata.values().enumerate() {
            let checked: Vec<_> =
                members.iter().map(|&run| runs[run]).filter(|run| run.2).collect();
            checked.first()?;
            let weight = Weight { weight: members.len() as f64 / checked.len() as f64, stratum };
            weights.extend(checked.iter().map(|(_, record, _)| (record.info.id.as_str(), weight)));
        }
        Some(weights)
    });
    weights.unwrap_or_default()
}
