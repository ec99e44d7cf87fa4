//! What runs do next, after each kind of step.

use super::Bands;
use crate::analysis::Record;

#[derive(Debug, Clone, PartialEq)]
pub struct Transitions {
    /// `next[a][b]`: how often a unit in band `a` is followed, in its run, by one in band `b`.
    pub next: Vec<Vec<u64>>,
    /// How many runs end in each band.
    pub last: Vec<u64>,
}

impl Transitions {
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Record>, bands: &Bands) -> Self {
        let mut last = vec![0; bands.all().len()];
        let mut next = vec![last.clone(); last.len()];
        for run in runs {
            for [from, to] in run.units.array_windows() {
                next[bands.of_unit(from)][bands.of_unit(to)] += 1;
            }
            run.units.last().inspect(|unit| last[bands.of_unit(unit)] += 1);
        }
        Self { next, last }
    }

    /// How many units are in a band. Each is followed by another, or by the end.
    pub fn units(&self, band: usize) -> u64 {
        self.next[band].iter().sum::<u64>() + self.last[band]
    }
}

#[cfg(test)]
mod tests {
    use super::super::runs_of;
    use super::*;
    use crate::label::Scheme;

    #[test]
    fn no_transition_crosses_from_one_run_to_the_next() {
        let taxonomy = Scheme::Swe.taxonomy();
        let found = Transitions::of(&runs_of(&taxonomy, &["LLF", "", "L"]), &Bands::of(&taxonomy));
        assert_eq!(found.next[0], [1, 0, 1, 0, 0, 0]);
        assert_eq!(found.next[2], [0; 6]);
        assert_eq!(found.last, [1, 0, 1, 0, 0, 0]);
        assert_eq!(found.units(0), 3);
    }
}
