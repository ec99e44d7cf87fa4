//! A share with the labeller's bias taken out: prediction-powered inference (Angelopoulos et al.,
//! 2023), for a ratio, with the run as the sampling unit and a stratified, weighted sample.

use crate::stats::inference::{Estimate, t_quantile};

/// With fewer checked runs than this, the interval falls short of its 95%.
pub const MIN_CHECKED: usize = 20;

/// A run whose labels people have checked.
#[derive(Debug, Clone, Copy)]
pub struct Checked {
    /// How many of its units the labeller put in the phase.
    pub part: f64,
    /// How many more than that the people did.
    pub error: f64,
    pub units: f64,
    /// How many runs it stands for. Only the ratios of the weights matter.
    pub weight: f64,
    pub stratum: usize,
}

/// The share of units that people would have put in a phase, had they labelled every run.
///
/// `all` gives, for every run, the labeller's count in the phase and the run's length. The interval
/// holds both how runs vary and how little of the bias a sample shows.
pub fn corrected_share(all: &[(f64, f64)], checked: &[Checked]) -> Option<Estimate> {
    let sum = |of: &dyn Fn(&Checked) -> f64| checked.iter().map(of).sum::<f64>();
    let units: f64 = all.iter().map(|(_, units)| units).sum();
    let weighted_units = sum(&|run| run.weight * run.units);
    if checked.len() < MIN_CHECKED || weighted_units == 0.0 {
        return None;
    }
    let share = all.iter().map(|(part, _)| part).sum::<f64>() / units;
    let bias = sum(&|run| run.weight * run.error) / weighted_units;

    // Both ratios are linearised: each run adds its residual, as a share of all units.
    let scale = units / weighted_units;
    let of_share = |part: f64, length: f64| (part - share * length) / units;
    let of_bias = |run: &Checked| (run.error - bias * run.units) / units;
    let labelled: f64 = all.iter().map(|&(part, length)| of_share(part, length).powi(2)).sum();
    let adjustment = sum(&|run| {
        scale * run.weight * of_bias(run) * (2.0 * of_share(run.part, run.units) + of_bias(run))
    });
    // As in the uncorrected interval, runs never count for more than their units would alone.
    let corrected = (share + bias).clamp(0.0, 1.0);
    let between_runs = (labelled + adjustment).max(corrected * (1.0 - corrected) / units);

    // A long run pulls the bias towards its own, and so hides part of its residual. This gives
    // that part back, as leaving the run out would.
    let term = |run: &Checked| {
        let pull = run.weight * run.units / weighted_units;
        let restored = (1.0 - 1.0 / checked.len() as f64) / (1.0 - pull);
        scale * run.weight * of_bias(run) * restored
    };
    let mut error = Moments::default();
    error.add(between_runs, 0.0, all.len() as f64 - 1.0);
    for stratum in strata(checked) {
        let stands_for: f64 = stratum.iter().map(|run| scale * run.weight).sum();
        error.add_stratum(&stratum.iter().map(term).collect::<Vec<_>>(), stands_for);
    }
    // A sample that shows no error does not show that there is none: allow for one more.
    let checked_units = sum(&|run| run.units);
    error.add((1.0 - checked_units / units).max(0.0) / checked_units.powi(2), 0.0, f64::INFINITY);

    let (below, above) = error.margins();
    let [value, low, high] = [0.0, -below, above].map(|by| (share + bias + by).clamp(0.0, 1.0));
    Some(Estimate { value, low, high })
}

/// The moments of an error that is a sum of independent parts.
#[derive(Default)]
struct Moments {
    variance: f64,
    third: f64,
    /// Each part's squared variance over its degrees of freedom, summed.
    unsureness: f64,
}

impl Moments {
    fn add(&mut self, variance: f64, third: f64, freedom: f64) {
        self.variance += variance;
        self.third += third;
        self.unsureness += variance * variance / freedom;
    }

    /// The error of a sum of terms that were drawn without replacement from `stands_for` runs.
    fn add_stratum(&mut self, terms: &[f64], stands_for: f64) {
        let n = terms.len() as f64;
        let (mean, unseen) = (terms.iter().sum::<f64>() / n, (1.0 - n / stands_for).max(0.0));
        let sum = |power| terms.iter().map(|term| (term - mean).powi(power)).sum::<f64>();
        let third = unseen * unseen * sum(3) * n * n / ((n - 1.0) * (n - 2.0).max(1.0));
        self.add(unseen * sum(2) * n / (n - 1.0), third, n - 1.0);
    }

    /// How far the 95% interval reaches below and above: Student's t at Satterthwaite's degrees of
    /// freedom. A labeller's errors crowd in a few runs, so the side of the long tail is widened by
    /// the first term of the Cornish–Fisher expansion.
    fn margins(&self) -> (f64, f64) {
        if self.variance == 0.0 {
            return (0.0, 0.0);
        }
        let freedom = (self.variance.powi(2) / self.unsureness).clamp(1.0, 1e4);
        let t = t_quantile(freedom).unwrap_or(f64::NAN);
        let margin = t * self.variance.sqrt();
        let skew = self.third / self.variance * (2.0 * 1.96_f64.powi(2) + 1.0) / 6.0;
        (margin - skew.min(0.0), margin + skew.max(0.0))
    }
}

/// The runs by stratum. One run shows no spread, so those that are alone are taken together.
fn strata(checked: &[Checked]) -> Vec<Vec<Checked>> {
    let mut sorted = checked.to_vec();
    sorted.sort_by_key(|run| run.stratum);
    let groups = sorted.chunk_by(|a, b| a.stratum == b.stratum).map(<[_]>::to_vec);
    let (mut strata, alone): (Vec<_>, Vec<_>) = groups.partition(|stratum| stratum.len() > 1);
    match (alone.concat(), strata.last_mut()) {
        (alone, Some(last)) if alone.len() < 2 => last.extend(alone),
        (alone, _) => strata.push(alone),
    }
    strata
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::inference::clustered_share;

    const STUDIES: usize = 2_000;

    /// Two strata: three runs in four are short and mostly well labelled, and the rest are long
    /// and labelled worse. Runs differ in their share of the phase and in the labeller's errors.
    struct World {
        runs: usize,
        /// How many runs of each stratum people check.
        checked: [usize; 2],
        /// The phase's mean share in short runs. It is half as much again in long ones.
        share: f64,
    }

    impl World {
        fn truth(&self) -> f64 {
            let (short, long) = (0.75 * 9.5, 0.25 * 19.5);
            self.share * (short + 1.5 * long) / (short + long)
        }

        fn run(&self, stratum: usize, random: &mut fastrand::Rng) -> Checked {
            let units = random.usize([5..15, 10..30][stratum].clone());
            let share = self.share * [1.0, 1.5][stratum] * (0.4 + 1.2 * random.f64());
            let misses = [0.3, 0.7][stratum] * random.f64();
            let (mut truth, mut part) = (0.0, 0.0);
            for _ in 0..units {
                let is_in = random.f64() < share;
                truth += f64::from(is_in);
                part += f64::from(random.f64() < if is_in { 1.0 - misses } else { 0.01 });
            }
            Checked { part, error: truth - part, units: units as f64, weight: 0.0, stratum }
        }

        /// How often the corrected and the labeller's own intervals hold the truth.
        fn coverage(&self) -> (f64, f64) {
            let mut random = fastrand::Rng::with_seed(6);
            let covers = |e: Estimate| f64::from((e.low..=e.high).contains(&self.truth()));
            let (mut corrected, mut uncorrected) = (0.0, 0.0);
            for _ in 0..STUDIES {
                let run = |_| self.run(usize::from(random.f64() < 0.25), &mut random);
                let runs: Vec<_> = (0..self.runs).map(run).collect();
                let mut checked = Vec::new();
                for (stratum, drawn) in self.checked.into_iter().enumerate() {
                    let members = runs.iter().filter(|run| run.stratum == stratum);
                    let size = members.clone().count();
                    let weight = size as f64 / drawn.min(size) as f64;
                    checked.extend(members.take(drawn).map(|run| Checked { weight, ..*run }));
                }
                let all: Vec<_> = runs.iter().map(|run| (run.part, run.units)).collect();
                corrected += covers(corrected_share(&all, &checked).unwrap());
                uncorrected += covers(clustered_share(&all, f64::INFINITY).unwrap());
            }
            (corrected / STUDIES as f64, uncorrected / STUDIES as f64)
        }
    }

    fn check(world: World) {
        let (corrected, uncorrected) = world.coverage();
        let World { runs, checked, share } = world;
        println!("{runs} runs, {checked:?} checked, share {share}: {corrected} and {uncorrected}");
        assert!((0.93..=0.97).contains(&corrected), "corrected: {corrected}");
        assert!(uncorrected < 0.9, "uncorrected: {uncorrected}");
    }

    #[test]
    fn covers_the_truth_with_a_sample_that_favours_one_stratum() {
        check(World { runs: 400, checked: [30, 30], share: 0.3 });
    }

    #[test]
    fn covers_the_truth_with_the_smallest_sample() {
        check(World { runs: 300, checked: [15, 5], share: 0.3 });
    }

    #[test]
    fn covers_the_truth_for_a_rare_phase() {
        check(World { runs: 400, checked: [30, 10], share: 0.08 });
    }

    #[test]
    fn covers_the_truth_where_most_runs_were_checked() {
        check(World { runs: 60, checked: [35, 12], share: 0.3 });
    }

    #[test]
    fn gives_the_peoples_share_if_they_checked_all_and_none_if_too_few() {
        let run = |stratum| Checked { part: 2.0, error: 1.0, units: 10.0, weight: 7.0, stratum };
        let checked: Vec<_> = (0..MIN_CHECKED).map(run).collect();
        let all = [(2.0, 10.0); MIN_CHECKED];
        assert!((corrected_share(&all, &checked).unwrap().value - 0.3).abs() < 1e-12);
        assert_eq!(corrected_share(&all, &checked[1..]), None);
    }
}
