//! Where two raters differ.

use super::draw::{Font, Frame, Look, Width};
use super::{Figure, matrix};
use crate::analysis::agreement::Matrix;
use crate::row;
use crate::table::{Column, Style, Table};
use crate::text::{count, thousands};

/// Past this many points for all of them, columns are headed by initials.
const WIDEST_HEADINGS: f64 = 180.0;

pub fn figure(confusion: &Matrix, look: Look) -> Figure {
    let Matrix { scheme, raters: (a, b), categories, names, counts, kappa } = confusion;
    let labels = count(counts.iter().flatten().sum::<u64>() as usize, "label");
    let kappa = kappa.map_or("undefined".to_owned(), |kappa| format!("{kappa:.3}"));
    let footer = format!("{labels} compared. Cohen’s κ is {kappa}.");
    let across = categories.len() as f64;
    let (symbol, number) = (
        Font::SMALL.widest(categories),
        Font::SMALL.widest(counts.iter().flatten().map(|&units| thousands(units))),
    );
    let (grid, heading) = if symbol * across > WIDEST_HEADINGS {
        (matrix::grid((a, categories), (b, categories)), 0.0)
    } else {
        // A symbol that is a word needs no name, and in one column there is no room for many.
        let is_word = categories.iter().any(|symbol| symbol.chars().count() > 2);
        let is_crowded = look.width == Width::ONE_COLUMN && categories.len() > 5;
        let names = if is_word || is_crowded { categories } else { names };
        (matrix::keyed_grid((a, names), (b, names), categories), symbol)
    };
    let frame = Frame { look, legend: Vec::new(), footer };
    let frame = frame.at_most(100.0 + (number.max(heading) + 6.0).max(24.0) * across);
    let pages = grid.pages(&frame, |panel, _| {
        let room = panel.between((0.0, 0.0), (1.0, 0.0)).width() * 0.96 - 2.0;
        for (row, counts) in counts.iter().enumerate() {
            let all = counts.iter().sum::<u64>().max(1) as f64;
            for (column, &units) in counts.iter().enumerate() {
                let text = if units == 0 { String::new() } else { fitted(units, room) };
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

/// The number in full, or in thousands where its cell is too narrow for that.
fn fitted(units: u64, room: f64) -> String {
    let rounded = [1, 0].map(|digits| format!("{:.digits$}k", units as f64 / 1000.0));
    let mut forms =
        [thousands(units)].into_iter().chain(rounded.into_iter().filter(|_| units >= 1000));
    forms.find(|text| Font::SMALL.width(text) <= room).unwrap_or_default()
}
