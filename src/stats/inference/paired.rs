//! The difference between two configurations on the same tasks.

use super::interval::paired_shares;
use super::{Estimate, mean, resample, sign_test};

/// Smaller differences are rounding, and count as ties.
const TIE: f64 = 1e-12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Test {
    McNemar,
    SignFlip,
    Sign,
}

impl Test {
    pub fn name(self) -> &'static str {
        match self {
            Self::McNemar => "mcnemar",
            Self::SignFlip => "sign_flip",
            Self::Sign => "sign",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Paired {
    pub pairs: usize,
    /// The tasks on which the first is higher.
    pub ahead: usize,
    pub behind: usize,
    /// The mean of each side, over the paired tasks.
    pub means: (f64, f64),
    /// The first less the second.
    pub difference: Estimate,
    pub test: Test,
    /// Two-sided.
    pub p: f64,
}

impl Paired {
    /// Tests the mean difference of each task's two values by flipping signs, and takes its
    /// interval by resampling tasks. `None` with no tasks.
    pub fn means(tasks: &[(f64, f64)]) -> Option<Self> {
        Self::new(tasks, Test::SignFlip)
    }

    /// As [`Self::means`], for shares of each task's attempts. Where they are all 0 or 1, flipping
    /// signs is McNemar's test.
    pub fn shares(tasks: &[(f64, f64)]) -> Option<Self> {
        let binary = tasks.iter().flat_map(|&(a, b)| [a, b]).all(|x| x == 0.0 || x == 1.0);
        Self::new(tasks, if binary { Test::McNemar } else { Test::SignFlip })
    }

    /// As [`Self::means`], but the test asks only which side is higher, and sets ties aside.
    pub fn signs(tasks: &[(f64, f64)]) -> Option<Self> {
        Self::new(tasks, Test::Sign)
    }

    fn new(tasks: &[(f64, f64)], test: Test) -> Option<Self> {
        let (first, second): (Vec<f64>, Vec<f64>) = tasks.iter().copied().unzip();
        let means = (mean(&first)?, mean(&second)?);
        let gaps = tasks.iter().map(|(a, b)| a - b);
        let mut gaps: Vec<f64> = gaps.map(|gap| if gap.abs() < TIE { 0.0 } else { gap }).collect();
        // The draws then do not depend on what the tasks are called.
        gaps.sort_unstable_by(f64::total_cmp);
        let ahead = gaps.iter().filter(|&&gap| gap > 0.0).count();
        let behind = gaps.iter().filter(|&&gap| gap < 0.0).count();
        let difference = match test {
            Test::McNemar => paired_shares(ahead, behind, gaps.len()),
            Test::SignFlip | Test::Sign => resample::mean_interval(&gaps)?,
        };
        let p = match test {
            Test::McNemar | Test::Sign => sign_test(ahead, behind),
            Test::SignFlip => resample::sign_flip(&gaps),
        };
        Some(Self { pairs: gaps.len(), ahead, behind, means, difference, test, p })
    }

    /// The difference as a share of the second side.
    pub fn relative(&self) -> Option<f64> {
        (self.means.1 != 0.0).then(|| self.difference.value / self.means.1)
    }
}
