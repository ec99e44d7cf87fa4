//! Each comparison's paired differences, with their intervals.

use super::Made;
use super::subject::{Family, data_table};
use super::success::INTERVALS;
use crate::analysis::results::tables::Unsupported;
use crate::analysis::results::{Comparison, Measure, Tested};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Key, Marker, Rows, Track, palette};
use crate::row;
use crate::stats::inference::Estimate;

/// A measure's key in the data, its axis, and each comparison's test.
type Column = (&'static str, Axis, Vec<Option<Tested>>);

pub(super) fn figure(family: &Family) -> Made {
    let column = |key, axis: &dyn Fn(Vec<f64>) -> Axis, test: fn(&Comparison) -> Option<Tested>| {
        let tests: Vec<_> = family.members.iter().map(test).collect();
        let estimates = tests.iter().flatten().map(|tested| tested.paired.difference);
        let ends: Vec<f64> = estimates.flat_map(|e| [e.low, e.value, e.high]).collect();
        (!ends.is_empty()).then(|| (key, axis(ends), tests))
    };
    let length = format!("Δ {}s per run", family.sides.unit());
    let columns: Vec<Column> = [
        column("success", &|ends| Axis::percent("Δ success (points)", ends), |c| c.success()),
        column("length", &|ends| Axis::linear(&length, ends), |c| c.length()),
        column("cost", &|ends| Axis::linear("Δ cost per run ($)", ends), |c| {
            c.difference(&Measure::Cost)
        }),
    ]
    .into_iter()
    .flatten()
    .collect();
    if columns.is_empty() {
        let remedy = "Give runs of the same tasks, with their verdicts.";
        return Err(Unsupported::new("no task has a result on both sides of a comparison", remedy));
    }

    let mark = |significant| match significant {
        true => (Marker::Dot, palette::BLUE),
        false => (Marker::Ring, palette::MUTED),
    };
    let legend = [("q < 0.05", mark(true)), ("No difference shown", mark(false))];
    let legend = legend.map(|(name, (marker, colour))| Key::marker(name, marker, colour));
    let tracks = columns.iter().map(|(_, axis, _)| Track::new(axis.clone())).collect();
    let rows = Rows { names: family.names(), tracks, height: 11.5 };
    let pages = rows.pages(&family.frame(legend.into(), &[INTERVALS]), |panel, track, row| {
        panel.zero_line();
        if let Some(tested) = columns[track].2[row] {
            let Estimate { value, low, high } = tested.paired.difference;
            let (marker, colour) = mark(tested.is_significant());
            panel.interval((low, high), 0.5, colour);
            panel.marker((value, 0.5), marker, colour);
        }
    });

    let numbers = ["pairs", "difference", "difference_low", "difference_high", "q"];
    let mut data = data_table(&["config", "baseline", "measure"], &numbers);
    for (row, each) in family.members.iter().enumerate() {
        for (key, _, tests) in &columns {
            let Some(Tested { paired, q }) = tests[row] else { continue };
            let Estimate { value, low, high } = paired.difference;
            let [config, baseline] = [each.config, each.baseline].map(|s| s.name().to_owned());
            data.rows.push(row![config, baseline, *key, paired.pairs, value, low, high, q]);
        }
    }
    let caption = "Each configuration less its baseline, over the tasks that both ran. A filled dot \
                   passes its test after correction within the family; the intervals are not \
                   corrected.";
    Ok(Figure { caption: caption.to_owned(), pages, data })
}
