//! An interval for κ that resamples whole runs, since the units of a run are not independent.

use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, Normal};

use super::cohen::beyond_chance;
use crate::stats::inference::t_quantile;

pub const RESAMPLES: usize = 2_000;

/// Fewer runs than this say too little of how runs vary.
pub const MIN_RUNS: usize = 5;

/// More runs than this are first dealt at random into this many bundles. Bundles of independent
/// runs are independent too, so the interval is as valid, and its cost no longer grows.
const MAX_BUNDLES: usize = 1_000;

/// One unit's run, and the labels that two raters gave it.
#[derive(Debug, Clone, Copy)]
pub struct Judged {
    pub run: u32,
    pub a: u16,
    pub b: u16,
}

/// The number of runs, and the 95% bootstrap interval of κ.
///
/// The percentiles are widened as Student's t widens a normal interval (Hesterberg, 2015), without
/// which a few dozen runs give too narrow an interval.
pub fn kappa_interval(units: &[Judged], labels: usize) -> (usize, Option<(f64, f64)>) {
    let order = shuffled_runs(units);
    let runs = order.len();
    if runs < MIN_RUNS {
        return (runs, None);
    }
    let bundles = Bundles::deal(units, labels, &order);
    let draws = (0..RESAMPLES as u64).into_par_iter();
    let mut kappas: Vec<f64> = draws.filter_map(|seed| bundles.resampled_kappa(seed)).collect();
    kappas.sort_by(f64::total_cmp);

    let n = bundles.len() as f64;
    let t = t_quantile(n - 1.0).expect("several runs");
    let tail = Normal::standard().cdf(-t * (n / (n - 1.0)).sqrt());
    let outside = (tail * kappas.len() as f64) as usize;
    let ends = kappas.get(outside).zip(kappas.iter().nth_back(outside));
    (runs, ends.map(|(&low, &high)| (low, high)))
}

/// The runs in a random order that depends only on their labels, so that the interval is the same
/// however the files were sorted.
fn shuffled_runs(units: &[Judged]) -> Vec<u32> {
    let end = units.iter().map(|unit| unit.run as usize + 1).max().unwrap_or(0);
    let mut contents: Vec<Option<u64>> = vec![None; end];
    for unit in units {
        let hash = fastrand::Rng::with_seed(u64::from(unit.a) << 16 | u64::from(unit.b)).u64(..);
        let content = contents[unit.run as usize].get_or_insert(0);
        *content = content.wrapping_add(hash);
    }
    let mut runs: Vec<(u64, u32)> =
        contents.into_iter().zip(0..).filter_map(|(content, run)| Some((content?, run))).collect();
    runs.sort_unstable_by_key(|(content, _)| *content);
    fastrand::Rng::with_seed(0).shuffle(&mut runs);
    runs.into_iter().map(|(_, run)| run).collect()
}

/// For each bundle, all that κ needs: its agreements, then each rater's uses of each label.
struct Bundles {
    labels: usize,
    counts: Vec<u32>,
}

impl Bundles {
    fn deal(units: &[Judged], labels: usize, order: &[u32]) -> Self {
        let width = 1 + 2 * labels;
        let mut bundle_of = vec![0; order.iter().max().map_or(0, |&run| run as usize + 1)];
        for (place, &run) in order.iter().enumerate() {
            bundle_of[run as usize] = place % MAX_BUNDLES;
        }
        let mut counts = vec![0; order.len().min(MAX_BUNDLES) * width];
        for unit in units {
            let bundle = &mut counts[bundle_of[unit.run as usize] * width..];
            bundle[0] += u32::from(unit.a == unit.b);
            bundle[1 + usize::from(unit.a)] += 1;
            bundle[1 + labels + usize::from(unit.b)] += 1;
        }
        Self { labels, counts }
    }

    fn width(&self) -> usize {
        1 + 2 * self.labels
    }

    fn len(&self) -> usize {
        self.counts.len() / self.width()
    }

    fn resampled_kappa(&self, seed: u64) -> Option<f64> {
        let mut random = fastrand::Rng::with_seed(seed);
        let (bundles, width) = (self.len(), self.width());
        let mut sums = vec![0_u64; width];
        for _ in 0..bundles {
            let drawn = &self.counts[random.usize(..bundles) * width..][..width];
            sums.iter_mut().zip(drawn).for_each(|(sum, &count)| *sum += u64::from(count));
        }
        let (first, second) = sums[1..].split_at(self.labels);
        let units = first.iter().sum::<u64>() as f64;
        let alike: f64 = first.iter().zip(second).map(|(&a, &b)| a as f64 * b as f64).sum();
        beyond_chance(sums[0] as f64 / units, alike / (units * units))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::agreement::Confusion;

    /// Two even labels. The second rater's chance of a slip is the run's own, 20% on average, so
    /// the true κ is 0.6.
    fn study(runs: u32, length: usize, random: &mut fastrand::Rng) -> Vec<Judged> {
        let mut units = Vec::new();
        for run in 0..runs {
            let slips = 0.6 * random.f64().powi(2);
            for _ in 0..length {
                let a = random.u16(..2);
                units.push(Judged { run, a, b: a ^ u16::from(random.f64() < slips) });
            }
        }
        units
    }

    fn textbook(units: &[Judged]) -> (f64, f64) {
        let pairs = units.iter().map(|unit| (unit.a.into(), unit.b.into()));
        Confusion::of(2, pairs).kappa().unwrap().interval()
    }

    #[test]
    fn covers_the_truth_where_the_textbook_interval_does_not() {
        let mut random = fastrand::Rng::with_seed(3);
        let covers = |(low, high): (f64, f64)| usize::from((low..=high).contains(&0.6));
        let (mut by_runs, mut by_units) = (0, 0);
        for _ in 0..100 {
            let units = study(15, 40, &mut random);
            by_runs += covers(kappa_interval(&units, 2).1.unwrap());
            by_units += covers(textbook(&units));
        }
        assert!(by_runs >= 90 && by_units < 70, "{by_runs} and {by_units} of 100");
    }

    #[test]
    fn bundled_runs_of_one_unit_give_the_textbook_interval() {
        let units = study(5_000, 1, &mut fastrand::Rng::with_seed(4));
        let ((low, high), expected) = (kappa_interval(&units, 2).1.unwrap(), textbook(&units));
        assert!((low - expected.0).abs() < 0.003 && (high - expected.1).abs() < 0.003);
    }

    #[test]
    fn does_not_depend_on_the_order_or_numbers_of_runs() {
        let mut random = fastrand::Rng::with_seed(5);
        let units = study(12, 9, &mut random);
        let mut other: Vec<_> = units.iter().map(|u| Judged { run: 40 - u.run, ..*u }).collect();
        random.shuffle(&mut other);
        assert_eq!(kappa_interval(&units, 2), kappa_interval(&other, 2));
        assert_eq!(kappa_interval(&units[..36], 2), (4, None));
    }
}
