//! Each run as a row of stretches.

use std::ops::Range;

use super::Bands;
use crate::analysis::Record;

/// Consecutive units of one band.
#[derive(Debug, Clone, PartialEq)]
pub struct Stretch {
    pub band: usize,
    /// The indices of its units in the run.
    pub units: Range<usize>,
}

pub fn stretches<'a>(run: &'a Record, bands: &'a Bands) -> impl Iterator<Item = Stretch> + 'a {
    let alike = run.units.chunk_by(|a, b| bands.of_unit(a) == bands.of_unit(b));
    alike.scan(0, |end, units| {
        *end += units.len();
        Some(Stretch { band: bands.of_unit(&units[0]), units: *end - units.len()..*end })
    })
}

/// Resolved runs, then unresolved ones, then those with no verdict; each from short to long.
pub fn ribbon_order<'a>(runs: impl Iterator<Item = &'a Record>) -> Vec<&'a Record> {
    let mut runs: Vec<&Record> = runs.collect();
    runs.sort_by_key(|run| (std::cmp::Reverse(run.info.outcome.resolved()), run.units.len()));
    runs
}

#[cfg(test)]
mod tests {
    use super::super::runs_of;
    use super::*;
    use crate::label::Scheme;

    #[test]
    fn neighbours_in_one_phase_make_one_stretch() {
        let taxonomy = Scheme::Terminal.taxonomy();
        let (runs, bands) = (runs_of(&taxonomy, &["ISC??I"]), Bands::of(&taxonomy));
        let found: Vec<_> = stretches(&runs[0], &bands).map(|s| (s.band, s.units)).collect();
        assert_eq!(found, [(0, 0..2), (1, 2..3), (4, 3..5), (0, 5..6)]);
    }
}
