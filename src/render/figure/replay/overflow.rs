//! The share of runs that would overflow with everything kept, at every size of window.

use super::{basis, frame};
use crate::analysis::replay::Replay;
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Key, Look, Marker, Plot, Point, Stroke, palette};
use crate::render::figure::kinds::data_table;
use crate::row;

const ALL: Stroke = Stroke::solid(palette::VERMILION, 1.1);
const RESOLVED: Stroke = Stroke::solid(palette::BLUE, 0.8);

pub fn figure(replay: &Replay, look: Look) -> Figure {
    let peaks = replay.configs.iter().map(|c| [false, true].map(|only| replay.peaks(c, only)));
    let peaks: Vec<[Vec<u64>; 2]> = peaks.collect();
    let windows: Vec<u64> = replay.windows.iter().filter_map(|window| window.tokens()).collect();
    // The axis ends at the first window that holds every run, if that is near: the rest is flat.
    let largest = peaks.iter().filter_map(|[all, _]| all.last().copied()).max().unwrap_or(0);
    let next = windows.iter().copied().find(|window| (largest..=2 * largest).contains(window));
    let end = next.unwrap_or(largest);
    let x = Axis::tokens("Window (tokens)", end as f64 * 1.03);
    let y = Axis::percent("Runs that overflow under T0 (%)", [1.0]);

    let mut legend = vec![Key::line("Of all runs", ALL, None)];
    if peaks.iter().any(|[_, resolved]| !resolved.is_empty()) {
        legend.push(Key::line("Of resolved runs", RESOLVED, None));
    }
    let played = windows.first().filter(|&&window| window <= end);
    legend.extend(played.map(|_| Key::marker("Windows played", Marker::Dot, ALL.colour)));
    let plots = replay.configs.iter().map(|config| Plot::new(&config.config.name, &x, &y));
    let pages =
        Grid::new(plots.collect()).pages(&frame(look, legend, &basis(replay), ""), |panel, at| {
            let [all, resolved] = &peaks[at];
            if !resolved.is_empty() {
                panel.line(steps(resolved, end), RESOLVED);
            }
            panel.line(steps(all, end), ALL);
            for &window in windows.iter().filter(|&&window| window <= end) {
                panel.marker((window as f64, above(all, window)), Marker::Dot, ALL.colour);
            }
        });

    let mut data = data_table(&["config"], &["window", "overflow", "resolved_overflow"]);
    for (config, [all, resolved]) in replay.configs.iter().zip(&peaks) {
        let mut sizes = [&all[..], &windows].concat();
        sizes.sort_unstable();
        sizes.dedup();
        let name = &config.config.name;
        let row = |size| row![name.clone(), size, above(all, size), above(resolved, size)];
        data.rows.extend(sizes.into_iter().map(row));
    }
    let caption = "The share of runs that have a prompt larger than the window, if nothing is \
                   taken out of their context.";
    Figure { caption: caption.to_owned(), pages, data }
}

/// The share of the sorted `peaks` that a window does not hold.
fn above(peaks: &[u64], window: u64) -> f64 {
    (peaks.len() - peaks.partition_point(|&peak| peak <= window)) as f64 / peaks.len() as f64
}

fn steps(peaks: &[u64], end: u64) -> impl Iterator<Item = Point> {
    let left = |held: usize| 1.0 - held as f64 / peaks.len() as f64;
    let falls = peaks.iter().enumerate();
    let falls = falls.flat_map(move |(held, &at)| [held, held + 1].map(|n| (at as f64, left(n))));
    [(0.0, 1.0)].into_iter().chain(falls).chain([(end as f64, 0.0)])
}
