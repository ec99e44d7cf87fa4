//! One configuration's runs under one policy and window.

use rayon::prelude::*;

use super::{Played, Policy, Recording, Recordings, Replay, Window};
use crate::stats::inference::{mean, median};

/// Means over runs, unless said otherwise.
pub struct Totals<'r> {
    pub config: &'r Recordings<'r>,
    pub policy: Policy,
    pub window: Window,
    /// The share of runs that overflow.
    pub overflow: f64,
    /// Among those, the median turn and the most common band.
    pub overflow_turn: Option<f64>,
    pub overflow_band: Option<usize>,
    /// How many of them had been resolved. `None` where no run has a verdict.
    pub resolved_overflows: Option<usize>,
    pub peak: Option<f64>,
    pub elisions: f64,
    pub summaries: f64,
    pub input: f64,
    /// The part of the input that no cache holds.
    pub fresh_input: f64,
    pub cost: Option<f64>,
    pub cost_uncached: Option<f64>,
}

impl Replay<'_> {
    /// By configuration, then policy, then window.
    pub fn totals(&self) -> Vec<Totals<'_>> {
        let with_settings = |config| self.settings().map(move |setting| (config, setting));
        let all: Vec<_> = self.configs.iter().flat_map(with_settings).collect();
        all.into_par_iter().map(|(config, setting)| Totals::of(self, config, setting)).collect()
    }
}

impl<'r> Totals<'r> {
    fn of(replay: &Replay, config: &'r Recordings, (policy, window): (Policy, Window)) -> Self {
        let runs: Vec<_> =
            config.runs.iter().map(|run| (run, replay.play(run, policy, window))).collect();
        let mean_of = |value: fn(&Recording, &Played) -> Option<f64>| {
            mean(&Vec::from_iter(runs.iter().filter_map(|(run, played)| value(run, played))))
        };
        let per_run = |count: fn(&Played) -> u64| {
            runs.iter().map(|(_, played)| count(played) as f64).sum::<f64>() / runs.len() as f64
        };
        let overflows =
            || runs.iter().filter_map(|(run, played)| Some((*run, played.overflow_turn?)));
        let mut in_band = vec![0; config.bands.all().len()];
        for band in overflows().filter_map(|(run, turn)| config.band_at(run, turn)) {
            in_band[band] += 1;
        }
        let bands = (0..in_band.len()).rev().filter(|&band| in_band[band] > 0);
        let has_verdicts = config.runs.iter().any(|run| run.resolved().is_some());
        Self {
            config,
            policy,
            window,
            overflow: per_run(|played| played.overflow_turn.is_some().into()),
            overflow_turn: median(&mut Vec::from_iter(overflows().map(|(_, turn)| turn.into()))),
            overflow_band: bands.max_by_key(|&band| in_band[band]),
            resolved_overflows: has_verdicts
                .then(|| overflows().filter(|(run, _)| run.resolved() == Some(true)).count()),
            peak: mean_of(|_, played| Some(played.peak? as f64)),
            elisions: per_run(|played| played.elisions.into()),
            summaries: per_run(|played| played.summaries.into()),
            input: per_run(|played| played.input),
            fresh_input: per_run(|played| played.input - played.cached),
            cost: mean_of(|run, played| played.cost(run.price?)),
            cost_uncached: mean_of(|run, played| played.cost_uncached(run.price?)),
        }
    }
}
