//! The raters of each scheme taken all at once.

use std::collections::BTreeMap;

use super::tables::{SCORE, columns};
use super::{Panel, Seat};
use crate::row;
use crate::stats::agreement::Coincidences;
use crate::table::{Row, Style, Table};

/// Fleiss' κ and Krippendorff's α, for the schemes in which `overlap` raters share a unit: of all
/// raters and, where there is a judge, of the people alone.
pub fn groups_table(panels: &[Panel], overlap: usize) -> Table {
    let mut table = Table::new(
        "Agreement among all raters",
        columns([
            ("scheme", "Scheme", Style::Text),
            ("among", "Among", Style::Text),
            ("raters", "Raters", Style::Count),
            ("alpha_units", "Units", Style::Count),
            ("krippendorff_alpha", "Krippendorff’s α", SCORE),
            ("fleiss_labels", "Labels each", Style::Count),
            ("fleiss_units", "Units", Style::Count),
            ("fleiss_kappa", "Fleiss’ κ", SCORE),
        ]),
    );
    for panel in panels.iter().filter(|panel| panel.raters.len() >= overlap) {
        let has_judge = panel.raters.iter().any(|rater| rater.seat == Seat::Judge);
        for panel in [panel].into_iter().chain(&panel.by_phase()) {
            table.rows.extend(group(panel, "all raters", &[Seat::Judge, Seat::Person], overlap));
            if has_judge {
                table.rows.extend(group(panel, "annotators", &[Seat::Person], overlap));
            }
        }
    }
    table.layout.notes.push(
        "α rests on every unit with two or more labels, and Fleiss’ κ on those with the number of \
         labels shown. Both are undefined where only one label was used."
            .to_owned(),
    );
    table
}

fn group(
    panel: &Panel,
    name: &'static str,
    seats: &[Seat],
    overlap: usize,
) -> Option<Row<'static>> {
    let belongs = |rater: &usize| seats.contains(&panel.raters[*rater].seat);
    let mut all = Coincidences::default();
    let mut by_size: BTreeMap<usize, Coincidences> = BTreeMap::new();
    let mut labels = Vec::new();
    panel.for_each_unit(|ratings| {
        let theirs = ratings.iter().filter(|(rater, _)| belongs(rater));
        labels.clear();
        labels.extend(theirs.map(|(_, rating)| usize::from(rating.label)));
        all.add(&labels);
        if labels.len() >= overlap {
            by_size.entry(labels.len()).or_default().add(&labels);
        }
    });
    // Fleiss' κ needs the same number of labels on each unit: the commonest, above two if it can be.
    let (each, even) = by_size.into_iter().max_by_key(|(each, even)| (*each > 2, even.units))?;
    let raters = (0..panel.raters.len()).filter(belongs).count();
    let mut row = row![panel.scheme.clone(), name, raters, all.units, all.krippendorff_alpha()];
    row.extend(row![each, even.units, even.fleiss_kappa()]);
    Some(row)
}
