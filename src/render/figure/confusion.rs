//! Where two raters differ.

use super::draw::{Font, Frame, Look, Width};
use super::{Figure, matrix};
use crate::analysis::agreement::Matrix;
use crate::row;
use crate::table::{Column, Style, Table};
use crate::text::{count, thousands};

pub fn figure(confusion: &Matrix, look: Look) -> Figure {
    let Matrix { scheme, raters: (a, b), categories, names, counts, kappa } = confusion;
    let labels = count(counts.iter().flatten().sum::<u64>() as usize, "label");
    let kappa = kappa.map_or("undefined".to_owned(), |kappa| format!("{kappa:.3}"));
    let footer = format!("{labels} compared. Cohen’s κ is {kappa}.");
    // A cell that is too narrow for its number shows none.
    let widest = Font::SMALL.widest(counts.iter().flatten().map(|&units| thousands(units)));
    let frame = Frame { look, legend: Vec::new(), footer };
    let frame = frame.at_most(120.0 + (widest + 6.0).max(24.0) * categories.len() as f64);
    let grid = if categories.iter().any(|symbol| symbol.chars().count() > 2) {
        matrix::grid((a, names), (b, names))
    } else {
        let is_crowded = look.width == Width::ONE_COLUMN && categories.len() > 5;
        let names = if is_crowded { categories } else { names };
        matrix::keyed_grid((a, names), (b, names), categories)
    };
    let pages = grid.pages(&frame, |panel, _| {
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
    let mut data = Table::new(format!("Confusion matrix ({scheme}): {a} against {b}"), columns);
    for (label_a, counts) in categories.iter().zip(counts) {
        for (label_b, &units) in categories.iter().zip(counts) {
            data.rows.push(row![a.clone(), b.clone(), label_a.clone(), label_b.clone(), units]);
        }
    }
    let caption = "Each cell counts the units that the two raters labelled so, and is shaded by \
                   its share of the row. They agree on the diagonal.";
    Figure { caption: caption.to_owned(), pages, data }
}
