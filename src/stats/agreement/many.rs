//! Any number of raters: Fleiss' κ and Krippendorff's α for nominal labels.

use super::cohen::beyond_chance;

/// How often the labels of one unit match, summed over units.
#[derive(Debug, Clone, Default)]
pub struct Coincidences {
    pub units: usize,
    /// How often each label was given.
    uses: Vec<f64>,
    /// Ordered pairs of equal labels, each divided by one less than its unit's number of labels.
    matches: f64,
}

impl Coincidences {
    /// Counts one unit's labels. A unit with fewer than two has nothing to compare.
    pub fn add(&mut self, labels: &[usize]) {
        if labels.len() < 2 {
            return;
        }
        self.units += 1;
        let mut matches = 0;
        for &label in labels {
            self.uses.resize(self.uses.len().max(label + 1), 0.0);
            self.uses[label] += 1.0;
            matches += labels.iter().filter(|&&other| other == label).count() - 1;
        }
        self.matches += matches as f64 / (labels.len() - 1) as f64;
    }

    /// For units that all have the same number of labels.
    pub fn fleiss_kappa(&self) -> Option<f64> {
        self.coefficient(0.0)
    }

    pub fn krippendorff_alpha(&self) -> Option<f64> {
        self.coefficient(1.0)
    }

    /// The two differ only in chance agreement: α draws its second label without replacement.
    fn coefficient(&self, taken_out: f64) -> Option<f64> {
        let all: f64 = self.uses.iter().sum();
        let alike: f64 = self.uses.iter().map(|uses| uses * (uses - taken_out)).sum();
        beyond_chance(self.matches / all, alike / (all * (all - taken_out)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_worked_by_hand() {
        let mut counted = Coincidences::default();
        assert_eq!(counted.krippendorff_alpha(), None);
        counted.add(&[0, 0, 0]);
        assert_eq!(counted.fleiss_kappa(), None);
        counted.add(&[0, 1, 1]);
        counted.add(&[1]);
        assert!((counted.fleiss_kappa().unwrap() - 0.25).abs() < 1e-12);
        assert!((counted.krippendorff_alpha().unwrap() - 0.375).abs() < 1e-12);
    }
}
