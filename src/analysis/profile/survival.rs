//! How many runs are still going at each step, and what they are doing.

use super::Bands;
use crate::analysis::Record;
use crate::label::Unit;
use crate::stats::inference::median;

#[derive(Debug, Clone, PartialEq)]
pub struct Survival {
    pub runs: usize,
    /// For each step up to the end of the longest run, how many runs are in each band.
    pub counts: Vec<Vec<u32>>,
    /// `None` where there are no runs.
    pub median_length: Option<f64>,
}

impl Survival {
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Record>, bands: &Bands) -> Self {
        Self::of_units(runs.into_iter().map(|run| &run.units[..]), bands)
    }

    /// From each run's units.
    pub fn of_units<'a>(runs: impl IntoIterator<Item = &'a [Unit]>, bands: &Bands) -> Self {
        let (mut counts, mut lengths) = (Vec::new(), Vec::new());
        for units in runs {
            counts.resize(counts.len().max(units.len()), vec![0; bands.all().len()]);
            for (step, unit) in counts.iter_mut().zip(units) {
                step[bands.of_unit(unit)] += 1;
            }
            lengths.push(units.len() as f64);
        }
        Self { runs: lengths.len(), counts, median_length: median(&mut lengths) }
    }

    /// Some runs as a share of all, ended ones included.
    pub fn share(&self, counts: &[u32]) -> f64 {
        f64::from(counts.iter().sum::<u32>()) / self.runs as f64
    }
}

#[cfg(test)]
mod tests {
    use super::super::runs_of;
    use super::*;
    use crate::label::Scheme;

    #[test]
    fn a_band_is_a_share_of_all_runs() {
        let taxonomy = Scheme::Swe.taxonomy();
        let runs = runs_of(&taxonomy, &["LFV", "L?", "R", ""]);
        let survival = Survival::of(&runs, &Bands::of(&taxonomy));
        assert_eq!(survival.counts, [[2, 1, 0, 0, 0, 0], [0, 0, 1, 0, 0, 1], [0, 0, 0, 1, 0, 0]]);
        let going: Vec<f64> = survival.counts.iter().map(|step| survival.share(step)).collect();
        assert_eq!(going, [0.75, 0.5, 0.25]);
        assert_eq!(survival.median_length, Some(1.5));
    }

    #[test]
    fn terminal_actions_are_grouped_into_phases() {
        let taxonomy = Scheme::Terminal.taxonomy();
        let survival = Survival::of(&runs_of(&taxonomy, &["IE", "SN"]), &Bands::of(&taxonomy));
        assert_eq!(survival.counts, [[2, 0, 0, 0, 0], [0, 1, 0, 1, 0]]);
    }
}
