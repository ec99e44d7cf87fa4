//! Where two raters differ.

use super::draw::{Frame, Look};
use super::{Figure, matrix};
use crate::row;
use crate::table::{Column, Style, Table};
use crate::text::{count, thousands};

/// The units that two raters both labelled.
pub struct Confusion {
    /// The rater of the rows, and that of the columns.
    pub raters: (String, String),
    /// The names of the categories.
    pub categories: Vec<String>,
    /// `counts[a][b]`: the units that the first rater put in `a` and the second in `b`.
    pub counts: Vec<Vec<u64>>,
    pub kappa: Option<f64>,
}

pub fn figure(confusion: &Confusion, look: Look) -> Figure {
    let Confusion { raters: (a, b), categories, counts, kappa } = confusion;
    let units = count(counts.iter().flatten().sum::<u64>() as usize, "unit");
    let kappa = kappa.map_or("undefined".to_owned(), |kappa| format!("{kappa:.3}"));
    let footer = format!("{units} labelled by both. Cohen’s κ is {kappa}.");
    let look = look.at_most((120.0 + 28.0 * categories.len() as f64).max(234.0));
    let grid = matrix::grid([String::new()], (a, categories), (b, categories));
    let pages = grid.pages(&Frame { look, legend: Vec::new(), footer }, |panel, _| {
        for (row, counts) in counts.iter().enumerate() {
            let all = counts.iter().sum::<u64>().max(1) as f64;
            for (column, &units) in counts.iter().enumerate() {
                let text = if units == 0 { String::new() } else { thousands(units) };
                matrix::cell(panel, row, column, units as f64 / all, &text);
            }
        }
    });

    let text = ["a", "b", "label_a", "label_b"].map(|key| Column::new(key, Style::Text));
    let columns = text.into_iter().chain([Column::new("units", Style::Count)]);
    let mut data = Table::new(format!("Labels of {a} against those of {b}"), columns);
    for (label_a, counts) in categories.iter().zip(counts) {
        for (label_b, &units) in categories.iter().zip(counts) {
            data.rows.push(row![a.clone(), b.clone(), label_a.clone(), label_b.clone(), units]);
        }
    }
    let caption = "Each cell counts the units that the two raters labelled so, and is shaded by \
                   its share of the row. They agree on the diagonal.";
    Figure { caption: caption.to_owned(), pages, data }
}
