//! When runs make their first edit.

#[derive(Debug, Clone, PartialEq)]
pub struct FirstEdits {
    /// All runs, also those that end without an edit.
    pub runs: usize,
    /// In rising order, the step of the first edit of each run that makes one.
    pub steps: Vec<usize>,
}

impl FirstEdits {
    /// From the step of each run's first edit, if it makes one.
    pub fn of(firsts: impl IntoIterator<Item = Option<usize>>) -> Self {
        let firsts: Vec<Option<usize>> = firsts.into_iter().collect();
        let mut steps: Vec<usize> = firsts.iter().flatten().copied().collect();
        steps.sort_unstable();
        Self { runs: firsts.len(), steps }
    }

    /// How many runs have edited by the end of a step.
    pub fn edited_by(&self, step: usize) -> usize {
        self.steps.partition_point(|&first| first <= step)
    }

    pub fn share_by(&self, step: usize) -> f64 {
        self.edited_by(step) as f64 / self.runs as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_ends_without_an_edit_stays_in_the_denominator() {
        let edits = FirstEdits::of([Some(2), None, Some(4), Some(1)]);
        assert_eq!(
            [0, 1, 2, 3, 4, 9].map(|t| edits.share_by(t)),
            [0.0, 0.25, 0.5, 0.5, 0.75, 0.75]
        );
    }
}
