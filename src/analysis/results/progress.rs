//! The measures of one run that follow from its labels.

use crate::label::{Scheme, Taxonomy, Unit};

/// How far a run got. Each is `None` where the taxonomy leaves it open, or too few units have a label.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Progress {
    /// The number of the first unit that edits, from 1.
    pub first_edit: Option<usize>,
    pub edited: Option<bool>,
    /// It ended without an edit, and did nothing but look around and keep books.
    pub stalled: Option<bool>,
    /// The actions that write a whole file, and all those that write code.
    pub creates: Option<(u32, u32)>,
}

/// The categories of a taxonomy that tell how far a run got.
#[derive(Debug, Clone, Default)]
pub struct Milestones {
    edits: Option<Vec<u8>>,
    looking: Option<Vec<u8>>,
    creates: Option<Vec<u8>>,
}

impl Milestones {
    pub fn of(taxonomy: &Taxonomy) -> Self {
        let (edits, looking, rest) = match taxonomy.builtin {
            Some(Scheme::Swe | Scheme::SweLiteral) => ("F", "LO", "RV"),
            Some(Scheme::Terminal) => ("CM", "ISNG", "EXTV"),
            Some(Scheme::Failure) | None => return Self::default(),
        };
        let taking = |symbol: char| taxonomy.taking(&symbol.to_string());
        // A category that also takes other symbols does not tell these from them.
        let apart = |symbols: &str| {
            let own: Vec<u8> = symbols.chars().filter_map(taking).collect();
            let all = [edits, looking, rest].concat();
            let mut others = all.chars().filter(|&symbol| !symbols.contains(symbol));
            let mixed = others.any(|symbol| taking(symbol).is_some_and(|c| own.contains(&c)));
            (!own.is_empty() && !mixed).then_some(own)
        };
        Self { edits: apart(edits), looking: apart(looking), creates: apart("C") }
    }

    /// The categories that count as an edit, if the taxonomy tells them from the others.
    pub fn edits(&self) -> Option<&[u8]> {
        self.edits.as_deref()
    }

    pub fn progress(&self, units: &[Unit]) -> Progress {
        let edits = self.edits.as_ref().filter(|_| is_well_labelled(units));
        let Some(edits) = edits else { return Progress::default() };
        let labels = || units.iter().map(|unit| unit.label.as_ref().map(|label| label.category));
        let count = |among: &[u8]| labels().flatten().filter(|c| among.contains(c)).count() as u32;
        let first = labels().position(|label| label.is_some_and(|c| edits.contains(&c)));
        let only = |among: &Vec<u8>| labels().flatten().all(|category| among.contains(&category));
        Progress {
            first_edit: first.map(|index| index + 1),
            edited: Some(first.is_some()),
            stalled: self.looking.as_ref().map(only),
            creates: self.creates.as_ref().map(|creates| (count(creates), count(edits))),
        }
    }
}

/// Whether at most a tenth of a run's units lack a label, so that the rest may speak for it.
///
/// This asks nothing of what the labels are. Gaps never hide that a run made an edit, but always
/// leave it open that it made none, so keeping only the certain runs would skew every share.
pub fn is_well_labelled(units: &[Unit]) -> bool {
    units.iter().filter(|unit| unit.label.is_none()).count() * 10 <= units.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::label::Label;

    /// `?` is a unit with no label.
    fn progress(taxonomy: &Taxonomy, symbols: &str) -> Progress {
        let label = |category| Label { category, confidence: None, by: None, reason: "".into() };
        let unit = |symbol: char| Unit {
            turn: None,
            action: None,
            label: taxonomy.find(&symbol.to_string()).map(label),
        };
        Milestones::of(taxonomy).progress(&symbols.chars().map(unit).collect::<Vec<_>>())
    }

    #[test]
    fn a_run_stalls_if_it_only_looks() {
        let ending = |symbols| {
            let progress = progress(&Scheme::Swe.taxonomy(), symbols);
            (progress.first_edit, progress.edited, progress.stalled)
        };
        assert_eq!(ending("LLO"), (None, Some(false), Some(true)));
        assert_eq!(ending("LRO"), (None, Some(false), Some(false)));
        assert_eq!(ending("L?FFVVVVVO"), (Some(3), Some(true), Some(false)));
        assert_eq!(ending("L?LLLLLLLO"), (None, Some(false), Some(true)));
        assert_eq!(ending("L?FF"), (None, None, None));
        assert_eq!(ending("L?O"), (None, None, None));
    }

    #[test]
    fn terminal_runs_edit_by_creating_or_modifying() {
        let terminal = Scheme::Terminal.taxonomy();
        assert_eq!(progress(&terminal, "SMCMX").creates, Some((1, 3)));
        assert_eq!(progress(&terminal, "ISNG").stalled, Some(true));
        assert_eq!(progress(&terminal, "SE").edited, Some(false));
        assert_eq!(progress(&Scheme::Swe.taxonomy(), "F").creates, None);
    }

    #[test]
    fn a_taxonomy_that_merges_fixing_with_verifying_does_not_show_edits() {
        let mut merged = (*Scheme::Swe.taxonomy()).clone();
        merged.categories[2].from = vec!["F".into(), "V".into()];
        assert_eq!(progress(&merged, "LF"), Progress::default());
    }
}
