//! When runs make their first edit.

use crate::analysis::Record;

#[derive(Debug, Clone, PartialEq)]
pub struct FirstEdits {
    /// All runs, also those that end without an edit.
    pub runs: usize,
    /// In rising order, the step of the first edit of each run that makes one.
    pub steps: Vec<usize>,
}

impl FirstEdits {
    /// `edits` are the categories that count as an edit.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Record>, edits: &[u8]) -> Self {
        let first = |run: &Record| {
            let mut labels = run.units.iter().map(|unit| unit.label.as_ref());
            labels.position(|label| label.is_some_and(|label| edits.contains(&label.category)))
        };
        let firsts: Vec<Option<usize>> = runs.into_iter().map(first).collect();
        let mut steps: Vec<usize> = firsts.iter().flatten().map(|index| index + 1).collect();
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
    use super::super::runs_of;
    use super::*;
    use crate::label::Scheme;

    #[test]
    fn a_run_that_ends_without_an_edit_stays_in_the_denominator() {
        let taxonomy = Scheme::Swe.taxonomy();
        let runs = runs_of(&taxonomy, &["LFF", "L", "LLLF", "F"]);
        let edits = FirstEdits::of(&runs, &[taxonomy.find("F").unwrap()]);
        assert_eq!(
            [0, 1, 2, 3, 4, 9].map(|t| edits.share_by(t)),
            [0.0, 0.25, 0.5, 0.5, 0.75, 0.75]
        );
    }
}
