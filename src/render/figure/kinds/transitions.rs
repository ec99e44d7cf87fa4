//! Which phase follows which.

use super::Made;
use super::subject::{Subject, data_table};
use crate::analysis::profile::{Bands, Transitions};
use crate::render::figure::{Figure, matrix};
use crate::row;

/// A dark cell that stands for one or two steps would draw the eye for nothing.
const FEWEST_SHADED: u64 = 10;

pub(super) fn figure(subject: &Subject) -> Made {
    let subject = subject.with_logs()?;
    let (bands, unit) = (Bands::of(subject.taxonomy()), subject.unit());
    let from: Vec<_> = subject.shown_bands(&bands).iter().map(|band| band.name.clone()).collect();
    let to = [&from[..], &["End".to_owned()]].concat();
    let all: Vec<_> = subject.configs.iter().map(|s| Transitions::of(s.runs(), &bands)).collect();
    // Each cell's row, column, count and share of its row. A phase that no run entered has none.
    let cells = |found: &Transitions| -> Vec<(usize, usize, u64, Option<f64>)> {
        let row = |row: usize| {
            let counts = found.next[row][..from.len()].iter().chain([&found.last[row]]);
            let all = found.units(row);
            let share = move |units: u64| (all > 0).then(|| units as f64 / all as f64);
            counts.enumerate().map(move |(column, &units)| (row, column, units, share(units)))
        };
        (0..from.len()).flat_map(row).collect()
    };

    let like = matrix::grid((&format!("This {unit}"), &from), (&format!("Next {unit}"), &to));
    let is_thin = |found: &Transitions| {
        (0..from.len()).any(|row| (1..FEWEST_SHADED).contains(&found.units(row)))
    };
    let thin = format!("Rows of fewer than {FEWEST_SHADED} {unit}s are not shaded.");
    let thin = if all.iter().any(is_thin) { &thin } else { "" };
    let notes = [&subject.labellers(), "Each row sums to 100%.", thin];
    let frame = subject.frame(Vec::new(), subject.runs().count(), &notes);
    let frame = frame.at_most(110.0 + (30 * to.len() * all.len()) as f64);
    let pages = subject.grid(like).pages(&frame, |panel, at| {
        for (row, column, units, share) in cells(&all[at]) {
            let text = match share {
                Some(..0.005) if units > 0 => "<1".to_owned(),
                Some(share) if units > 0 => format!("{:.0}", share * 100.0),
                _ => String::new(),
            };
            let shade = share.filter(|_| all[at].units(row) >= FEWEST_SHADED);
            matrix::cell(panel, row, column, shade.unwrap_or(0.0), &text);
        }
    });

    let mut data = data_table(&["config", "from", "to"], &["count", "share"]);
    for (summary, found) in subject.configs.iter().zip(&all) {
        for (row, column, units, share) in cells(found) {
            let name = summary.name().to_owned();
            data.rows.push(row![name, from[row].clone(), to[column].clone(), units, share]);
        }
    }
    let caption = format!(
        "Of the {unit}s in a row’s phase, the percentage that are followed by one in each column’s \
         phase, or that end their run. A blank cell never occurs."
    );
    Ok(Figure { caption, pages, data })
}
