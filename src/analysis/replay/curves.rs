//! What the figures of a replay draw.

use super::{Calls, Policy, Recordings, Replay, Window};
use crate::analysis::profile::Survival;

/// A mean over fewer than one run in this many says more about those runs than about the policy.
const FEWEST_GOING: usize = 10;

impl Replay<'_> {
    /// Each run's largest prompt with everything kept, from the smallest up. It is the least
    /// window in which T0 does not overflow.
    pub fn peaks(&self, config: &Recordings, only_resolved: bool) -> Vec<u64> {
        let runs = config.runs.iter().filter(|run| !only_resolved || run.resolved() == Some(true));
        let mut peaks: Vec<u64> =
            runs.filter_map(|run| self.play(run, Policy::T0, Window::UNLIMITED).peak).collect();
        peaks.sort_unstable();
        peaks
    }

    /// The runs up to where T0 would end them.
    pub fn survival(&self, config: &Recordings, window: Window) -> Survival {
        let runs = config.runs.iter().map(|run| {
            let (units, played) = (&run.record.units, self.play(run, Policy::T0, window));
            &units[..played.overflow_turn.map_or(units.len(), |turn| run.units_before(turn))]
        });
        Survival::of_units(runs, &config.bands)
    }

    /// The input tokens up to each turn, from each turn's mean over the runs that reach it.
    ///
    /// No run is ended at an overflow, so that every policy's curve rests on the same runs.
    pub fn growth(&self, config: &Recordings, policy: Policy, window: Window) -> Vec<f64> {
        let mut turns: Vec<(u64, usize)> = Vec::new();
        for run in &config.runs {
            turns.resize(turns.len().max(run.history.turns.len()), (0, 0));
            let calls = Calls::new(&run.history, policy, window, &self.rules);
            for ((tokens, going), call) in turns.iter_mut().zip(calls) {
                (*tokens, *going) = (*tokens + call.input(), *going + 1);
            }
        }
        let usual = turns.iter().take_while(|(_, going)| going * FEWEST_GOING >= config.runs.len());
        let add = |sum: &mut f64, &(tokens, going): &(u64, usize)| {
            *sum += tokens as f64 / going as f64;
            Some(*sum)
        };
        usual.scan(0.0, add).collect()
    }
}
