//! How far a shared time axis should reach.

use crate::analysis::Record;

/// The end of an axis that a few very long runs do not stretch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Horizon {
    pub steps: usize,
    /// How many runs go on past it.
    pub beyond: usize,
    pub longest: usize,
}

impl Horizon {
    /// From each configuration's runs.
    pub fn of<'a, Runs: IntoIterator<Item = &'a Record>>(
        configs: impl Iterator<Item = Runs>,
    ) -> Self {
        let lengths = |runs: Runs| runs.into_iter().map(|run| run.units.len()).collect();
        Self::of_lengths(configs.map(lengths).collect())
    }

    pub fn of_lengths(mut configs: Vec<Vec<usize>>) -> Self {
        let mut all = configs.concat();
        configs.iter_mut().chain([&mut all]).for_each(|lengths| lengths.sort_unstable());
        // Ranks are rounded down, so that the longest run never sets its own limit.
        let quantile = |lengths: &[usize], percent: usize| {
            lengths.get(lengths.len().saturating_sub(1) * percent / 100).copied().unwrap_or(0)
        };
        let usual = quantile(&all, 97).min(4 * quantile(&all, 75));
        // A configuration whose runs are all long is no outlier, and its median must show.
        let medians =
            configs.iter().filter(|runs| runs.len() >= 3).map(|runs| runs[runs.len() / 2]);
        let wanted = usual.max(medians.max().unwrap_or(0) * 5 / 4).max(20);
        let longest = quantile(&all, 100);
        let steps = if longest <= wanted * 3 / 2 { longest } else { wanted.next_multiple_of(10) };
        Self { steps, beyond: all.len() - all.partition_point(|&length| length <= steps), longest }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_very_long_run_does_not_stretch_the_axis() {
        let horizon = Horizon::of_lengths(vec![vec![12, 30, 41], vec![25, 5000]]);
        assert_eq!(horizon, Horizon { steps: 50, beyond: 1, longest: 5000 });
    }

    #[test]
    fn a_configuration_of_long_runs_does() {
        let horizon = Horizon::of_lengths(vec![vec![10; 500], vec![200, 210, 220]]);
        assert_eq!(horizon, Horizon { steps: 220, beyond: 0, longest: 220 });
    }
}
