//! Two raters: the confusion matrix, Cohen's κ, and precision and recall.

use statrs::distribution::{ContinuousCDF, Normal};

/// The units that two raters both labelled, with the first rater in rows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Confusion {
    labels: usize,
    counts: Vec<u64>,
}

/// Cohen's κ, unweighted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Kappa {
    pub value: f64,
    /// The large-sample standard error of Fleiss, Cohen and Everitt (1969).
    pub se: f64,
    /// The standard error if κ were 0.
    pub se_null: f64,
}

impl Kappa {
    /// The textbook 95% interval, which takes units as independent. It is not clipped to ±1.
    pub fn interval(self) -> (f64, f64) {
        let margin = Normal::standard().inverse_cdf(0.975) * self.se;
        (self.value - margin, self.value + margin)
    }
}

/// How well the second rater finds one label, taking the first rater as right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scores {
    /// How often the first rater gave the label.
    pub support: u64,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
}

impl Confusion {
    pub fn of(labels: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![0; labels * labels];
        pairs.into_iter().for_each(|(a, b)| counts[a * labels + b] += 1);
        Self { labels, counts }
    }

    pub fn count(&self, a: usize, b: usize) -> u64 {
        self.counts[a * self.labels + b]
    }

    pub fn units(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// How often the first and the second rater gave a label.
    pub fn uses(&self, label: usize) -> (u64, u64) {
        let add = |(a, b), other| (a + self.count(label, other), b + self.count(other, label));
        (0..self.labels).fold((0, 0), add)
    }

    /// The share of units on which the raters agree.
    pub fn observed(&self) -> Option<f64> {
        ratio((0..self.labels).map(|label| self.count(label, label)).sum(), self.units())
    }

    /// The share on which they would agree by chance.
    pub fn chance(&self) -> Option<f64> {
        let products = (0..self.labels).map(|label| self.uses(label)).map(|(a, b)| a * b);
        ratio(products.sum(), self.units().pow(2))
    }

    /// Undefined where both raters gave every unit one and the same label.
    pub fn kappa(&self) -> Option<Kappa> {
        let (observed, chance, n) = (self.observed()?, self.chance()?, self.units() as f64);
        let value = beyond_chance(observed, chance)?;
        let (first, second): (Vec<f64>, Vec<f64>) = (0..self.labels)
            .map(|label| self.uses(label))
            .map(|(a, b)| (a as f64 / n, b as f64 / n))
            .unzip();
        // The published variances, as sums of squared deviations: their usual form subtracts
        // nearly equal numbers, and leaves noise where the error is exactly 0.
        let error = |kappa: f64, share: &dyn Fn(usize, usize) -> f64| {
            let mean = kappa - chance * (1.0 - kappa);
            let cells = (0..self.labels).flat_map(|a| (0..self.labels).map(move |b| (a, b)));
            let squares = cells.map(|(a, b)| {
                let influence = f64::from(a == b) - (second[a] + first[b]) * (1.0 - kappa);
                share(a, b) * (influence - mean).powi(2)
            });
            (squares.sum::<f64>() / n).sqrt() / (1.0 - chance)
        };
        let se = error(value, &|a, b| self.count(a, b) as f64 / n);
        Some(Kappa { value, se, se_null: error(0.0, &|a, b| first[a] * second[b]) })
    }

    pub fn scores(&self, label: usize) -> Scores {
        let (hits, (support, given)) = (self.count(label, label), self.uses(label));
        Scores {
            support,
            precision: ratio(hits, given),
            recall: ratio(hits, support),
            f1: ratio(2 * hits, support + given),
        }
    }

    /// The mean F1 of the labels that either rater gave: plain, and weighted by support.
    pub fn mean_f1(&self) -> Option<(f64, f64)> {
        let scores = (0..self.labels).map(|label| self.scores(label));
        let used: Vec<_> = scores.filter_map(|s| Some((s.f1?, s.support as f64))).collect();
        let plain = used.iter().map(|(f1, _)| f1).sum::<f64>() / used.len() as f64;
        let weighted = used.iter().map(|(f1, support)| f1 * support).sum::<f64>();
        (!used.is_empty()).then(|| (plain, weighted / self.units() as f64))
    }
}

/// The share of the possible agreement beyond chance that was reached.
pub(super) fn beyond_chance(observed: f64, chance: f64) -> Option<f64> {
    (chance < 1.0).then(|| (observed - chance) / (1.0 - chance))
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_worked_by_hand() {
        let cells = [((0, 0), 4), ((0, 1), 1), ((1, 0), 2), ((1, 1), 3)];
        let table = Confusion::of(3, cells.into_iter().flat_map(|(cell, n)| vec![cell; n]));
        assert_eq!((table.observed(), table.chance()), (Some(0.7), Some(0.5)));
        assert!((table.kappa().unwrap().value - 0.4).abs() < 1e-12);
        assert_eq!((table.scores(1).precision, table.scores(1).recall), (Some(0.75), Some(0.6)));
        assert_eq!(table.scores(2).f1, None);
        assert_eq!(Confusion::of(2, [(1, 1); 5]).kappa(), None);
    }

    #[test]
    fn kappa_is_the_same_whoever_comes_first_and_however_labels_are_numbered() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let pairs: Vec<_> = (0..20).map(|_| (random.usize(..4), random.usize(..4))).collect();
            let turned = pairs.iter().map(|&(a, b)| (3 - b, 3 - a));
            let other = Confusion::of(4, turned).kappa().unwrap();
            let kappa = Confusion::of(4, pairs).kappa().unwrap();
            assert!((-1.0..=1.0).contains(&kappa.value));
            assert!((kappa.value - other.value).abs() + (kappa.se - other.se).abs() < 1e-12);
        }
    }
}
