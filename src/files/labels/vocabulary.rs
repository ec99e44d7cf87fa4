//! Telling which labels are meant, however they were typed.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::label::{Scheme, Taxonomy, UnitKind};
use crate::sheet::cells;
use crate::text::natural_order;

/// The ways in which one rater wrote labels, each with how often.
pub type Tally<'a> = Vec<(&'a str, usize)>;

/// The text in the one form that `Fix`, `fix.` and `FIX` share, as `3` and `3.0` do, and the
/// two encodings of `é`.
pub fn fold(text: &str) -> String {
    let text = &text.nfkc().collect::<String>();
    let words = text.trim_end_matches('.').split(cells::is_space).filter(|word| !word.is_empty());
    cells::whole(text).map_or_else(
        || words.collect::<Vec<_>>().join(" ").to_lowercase(),
        |number| number.to_string(),
    )
}

/// The category that is named by symbol, by name, or by both as in `F - Fix` and `Fix (F)`.
pub fn category(taxonomy: &Taxonomy, text: &str) -> Option<u8> {
    taxonomy.find(text).or_else(|| {
        let text = fold(text);
        let parts = text.split(['-', '–', ':', '(', ')', '=']).filter(|p| !p.trim().is_empty());
        let mut named = parts.map(|part| taxonomy.find(part));
        taxonomy.find(&text).or(named.next()?.filter(|&first| named.all(|n| n == Some(first))))
    })
}

pub struct Vocabulary {
    pub taxonomy: Option<Arc<Taxonomy>>,
    /// The taxonomy's symbols, then the other labels.
    pub labels: Vec<String>,
    /// The other labels by their folded text, each with the number of raters who use it.
    others: FxHashMap<String, (u16, usize)>,
}

impl Vocabulary {
    /// The labels of `given`, or else of the built-in taxonomy that the raters seem to use.
    pub fn of(kind: UnitKind, given: Option<Arc<Taxonomy>>, tallies: &[Tally]) -> Self {
        if given.is_some() {
            return Self::under(given, tallies);
        }
        let schemes = [Scheme::Failure, Scheme::Terminal, Scheme::Swe];
        let tried = schemes.map(|scheme| Self::under(Some(scheme.taxonomy()), tallies));
        let fitting = tried.into_iter().filter_map(|one| Some((one.fit(kind, tallies)?, one)));
        fitting.max_by_key(|(fit, _)| *fit).map_or_else(|| Self::under(None, tallies), |(_, v)| v)
    }

    fn under(taxonomy: Option<Arc<Taxonomy>>, tallies: &[Tally]) -> Self {
        let is_other = |text: &str| taxonomy.as_ref().and_then(|t| category(t, text)).is_none();
        let mut found: FxHashMap<String, (&str, FxHashSet<usize>)> = FxHashMap::default();
        for (rater, tally) in tallies.iter().enumerate() {
            for (text, _) in tally.iter().filter(|(text, _)| is_other(text)) {
                let (spelling, raters) = found.entry(fold(text)).or_insert((text, <_>::default()));
                *spelling = (*spelling).min(text);
                raters.insert(rater);
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_by(|(a, _), (b, _)| natural_order(a, b));
        let categories = taxonomy.iter().flat_map(|taxonomy| &taxonomy.categories);
        let mut labels: Vec<_> = categories.map(|category| category.symbol.clone()).collect();
        let mut others = FxHashMap::default();
        for (folded, (spelling, raters)) in found {
            others.insert(folded, (labels.len() as u16, raters.len()));
            labels.push(spelling.to_owned());
        }
        Self { taxonomy, labels, others }
    }

    /// How many labels its taxonomy explains, if the raters seem to use it. That Y and N contain a
    /// symbol of `terminal` does not make them so.
    fn fit(&self, kind: UnitKind, tallies: &[Tally]) -> Option<(usize, bool)> {
        let taxonomy = self.taxonomy.as_ref()?;
        let (mut used, mut explained) = (FxHashSet::default(), 0);
        let (mut is_named, mut is_someones) = (false, false);
        for tally in tallies {
            let mut known = 0;
            for (text, times) in tally {
                let Some(category) = category(taxonomy, text) else { continue };
                used.insert(category);
                is_named |= text.len() > 2;
                known += times;
            }
            is_someones |= 2 * known > tally.iter().map(|(_, times)| times).sum();
            explained += known;
        }
        let shared = self.others.values().filter(|(_, raters)| *raters > 1).count();
        let suits_kind = taxonomy.unit == kind;
        let is_plain = shared == 0 && (used.len() > 2 || is_named);
        let fits = is_someones && if suits_kind { used.len() > shared } else { is_plain };
        fits.then_some((explained, suits_kind))
    }

    /// The label's index, and what speaks for it.
    pub fn read(&self, text: &str) -> (u16, Standing) {
        if let Some(category) = self.taxonomy.as_ref().and_then(|t| category(t, text)) {
            return (category.into(), Standing::InTaxonomy);
        }
        match self.others.get(&fold(text)) {
            Some(&(label, 2..)) => (label, Standing::Shared),
            other => (other.map_or(0, |(label, _)| *label), Standing::Alone),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    InTaxonomy,
    /// Several raters use it.
    Shared,
    Alone,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_known_by_symbol_or_name_but_not_by_two_that_differ() {
        let swe = Scheme::Swe.taxonomy();
        let spellings = ["F", "f", "FIX.", "F - Fix", "Fix (F)", "Ｆ"];
        assert_eq!(fold("Zoe\u{308}"), fold("zoë"));
        assert_eq!(spellings.map(|text| category(&swe, text)), [Some(2); 6]);
        assert_eq!(["F-V", "F?", "Fixed", "()"].map(|text| category(&swe, text)), [None; 4]);
    }

    #[test]
    fn a_taxonomy_is_assumed_only_where_the_labels_show_it() {
        let scheme = |kind, texts: &[&str]| {
            let tally: Tally = texts.iter().zip([90, 5, 5]).map(|(text, n)| (*text, n)).collect();
            Vocabulary::of(kind, None, &[tally.clone(), tally]).taxonomy.map(|t| t.name.clone())
        };
        assert_eq!(scheme(UnitKind::Turn, &["V"]).unwrap(), "swe");
        assert_eq!(scheme(UnitKind::Action, &["V"]).unwrap(), "terminal");
        assert_eq!(scheme(UnitKind::Run, &["I", "S", "X"]).unwrap(), "terminal");
        assert_eq!(scheme(UnitKind::Action, &["N", "Y"]), None);
        assert_eq!(scheme(UnitKind::Turn, &["C", "I"]), None);
    }
}
