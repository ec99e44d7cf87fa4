//! Each run as one row of coloured stretches.

use super::Made;
use super::subject::{Subject, band_keys, data_table};
use crate::analysis::Record;
use crate::analysis::profile::{Bands, ribbon_order, stretches};
use crate::label::{Colour, Unit};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Area, Axis, Grid, Key, Panel, Plot, Stroke, palette};
use crate::row;
use crate::table::Table;

const VERDICTS: [(bool, &str, Colour); 2] =
    [(true, "Resolved", palette::INK), (false, "Unresolved", palette::PURPLE)];

pub(super) fn figure(subject: &Subject) -> Made {
    let subject = subject.with_logs()?;
    let bands = Bands::of(subject.taxonomy());
    let rows: Vec<_> = subject.configs.iter().map(|each| ribbon_order(each.runs())).collect();
    let mut legend = band_keys(subject.shown_bands(&bands));
    for (resolved, name, colour) in VERDICTS {
        let occurs = subject.runs().any(|run| run.info.outcome.resolved() == Some(resolved));
        legend.extend(occurs.then(|| Key::line(name, Stroke::solid(colour, 2.0), None)));
    }

    let (x, horizon, cut) = subject.time_axis();
    let most = rows.iter().map(Vec::len).max().unwrap_or(0) as f64;
    let tallest = if rows.len() <= 3 { 400.0 } else { 165.0 };
    let like = Grid {
        height: Box::new(move |width| (most * width / 70.0).min(most * 8.0).clamp(50.0, tallest)),
        ..Grid::new(vec![Plot::new("", &x, &Axis::blank("Runs"))])
    };
    let frame = subject.frame(legend, subject.runs().count(), &[&subject.labellers(), &cut]);
    let pages = subject
        .grid(like)
        .pages(&frame, |panel, at| paint(panel, &rows[at], &bands, horizon.steps));
    let caption = "Each row is one run. The bar at the left gives its verdict, and runs with the \
                   same verdict go from short to long.";
    Ok(Figure { caption: caption.to_owned(), pages, data: data(&subject, &rows) })
}

fn paint(panel: &Panel, runs: &[&Record], bands: &Bands, steps: usize) {
    let top = |row: usize| row as f64 / runs.len() as f64;
    // Rows that are tall enough are set apart, so that they can be counted.
    let gap = if panel.area.height() / runs.len() as f64 >= 3.5 { top(1) * 0.07 } else { 0.0 };
    for (row, run) in runs.iter().enumerate() {
        for stretch in stretches(run, bands).take_while(|stretch| stretch.units.start < steps) {
            let (from, to) = (stretch.units.start as f64, stretch.units.end as f64);
            let colour = bands.all()[stretch.band].colour;
            panel.rect((from, top(row) + gap), (to, top(row + 1) - gap), colour);
        }
    }
    for (resolved, _, colour) in VERDICTS {
        let has = |run: &&Record| run.info.outcome.resolved() == Some(resolved);
        if let Some((first, last)) = runs.iter().position(has).zip(runs.iter().rposition(has)) {
            let rows = panel.between((0.0, top(first)), (0.0, top(last + 1)));
            let bar = Area { left: rows.left - 3.6, right: rows.left - 1.4, ..rows };
            panel.canvas.rect(bar, colour);
        }
    }
}

fn data(subject: &Subject, rows: &[Vec<&Record>]) -> Table {
    let symbol = |unit: &Unit| match &unit.label {
        Some(label) => subject.taxonomy().category(label.category).symbol.as_str(),
        None => "?",
    };
    let mut table = data_table(&["config", "run", "task", "resolved", "labels"], &["length"]);
    for (summary, runs) in subject.configs.iter().zip(rows) {
        for Record { info, units, .. } in runs {
            let labels = units.iter().map(symbol).collect::<Vec<_>>().join(" ");
            let (name, id, task) = (summary.name().to_owned(), info.id.clone(), info.task.clone());
            table.rows.push(row![name, id, task, info.outcome.resolved(), labels, units.len()]);
        }
    }
    table
}
