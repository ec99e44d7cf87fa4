//! Success against cost, and the configurations that no cheaper one matches.

use std::cell::Cell;

use super::Made;
use super::subject::Subject;
use super::success::{self, SUCCESS, cost, success};
use crate::analysis::results::tables::Unsupported;
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Key, Panel, Plot, Point, Stroke, palette};
use crate::study::{Factors, MODEL};
use crate::text::count;

const FRONTIER: Stroke = Stroke::solid(palette::GREY, 0.5);
/// Among more points than this, only those on the frontier are named.
const MOST_NAMED: usize = 16;
const MOST_MODELS: usize = 12;

pub(super) fn figure(subject: &Subject) -> Made {
    let priced = subject.with_verdicts()?.having(|each| cost(each).is_some_and(|cost| cost > 0.0));
    let subject = priced.filter(|subject| subject.configs.len() > 1).ok_or_else(|| {
        let remedy = "Where the logs count tokens, give the models' prices in a study file.";
        Unsupported::new("fewer than two configurations have a cost", remedy)
    })?;
    let configs = &subject.configs;
    let points: Vec<Point> = configs.iter().filter_map(|s| cost(s).zip(success(s))).collect();
    let frontier = frontier(&points);

    let mut models = subject.results.levels(configs, MODEL);
    if !(2..=MOST_MODELS.min(configs.len() - 1)).contains(&models.len()) {
        models.clear();
    }
    let style = |model| match models.iter().position(|&known| Some(known) == model) {
        Some(index) => palette::series(index),
        None if models.is_empty() => palette::series(0),
        None => (palette::GREY, palette::series(0).1),
    };
    let key = |&model: &_| Key::marker(model, style(Some(model)).1, style(Some(model)).0);
    let frontier_key = Key::line("Best success at each cost", FRONTIER, None);
    let legend: Vec<Key> = models.iter().map(key).chain([frontier_key]).collect();

    let x = Axis::log("Mean cost per run ($, log scale)", points.iter().map(|point| point.0));
    let margins = points.iter().flat_map(|point| [point.1 - 0.03, point.1 + 0.03]);
    let y = Axis::percent_around(SUCCESS, margins.map(|rate| rate.clamp(0.0, 1.0)));
    let grid = Grid {
        height: Box::new(|width| (width * 0.55).clamp(210.0, 300.0)),
        ..Grid::new(vec![Plot::new("", &x, &y)])
    };
    let few = points.len() <= MOST_NAMED;
    let frame = |note: &str| {
        let runs = subject.verdicts();
        let frame = subject.frame(legend.clone(), runs, &[&subject.bases(runs), note]);
        frame.at_most(260.0 + 20.0 * points.len() as f64)
    };
    let mut names = subject.names();
    for (index, name) in names.iter_mut().enumerate() {
        if !few && !frontier.contains(&index) {
            name.clear();
        }
    }
    let unnamed = Cell::new(0);
    let draw = |panel: &Panel, _| {
        let steps = frontier
            .array_windows()
            .flat_map(|&[a, b]| [points[a], (points[b].0, points[a].1), points[b]]);
        let steps: Vec<Point> = steps.collect();
        panel.line(steps.iter().copied(), FRONTIER);
        unnamed.set(panel.name_points(&points, &names, &steps));
        for (summary, &point) in configs.iter().zip(&points) {
            let (colour, marker) = style(summary.level(MODEL));
            panel.marker(point, marker, colour);
        }
    };
    let mut pages =
        grid.pages(&frame(if few { "" } else { "Only the best at each cost are named." }), draw);
    if few && unnamed.get() > 0 {
        let note = format!("There is no room to name {}.", count(unnamed.get(), "point"));
        pages = grid.pages(&frame(&note), draw);
    }
    let caption =
        "Each point is a configuration. The line joins those that no cheaper one matches.";
    Ok(Figure { caption: caption.to_owned(), pages, data: success::data(configs) })
}

/// From cheap to dear, the points that are higher than every cheaper one.
fn frontier(points: &[Point]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| {
        points[a].0.total_cmp(&points[b].0).then(points[b].1.total_cmp(&points[a].1))
    });
    let mut best = f64::MIN;
    order.retain(|&index| {
        let higher = points[index].1 > best;
        best = best.max(points[index].1);
        higher
    });
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_frontier_leaves_out_what_is_dearer_and_no_better() {
        let points = [(3.0, 0.5), (1.0, 0.2), (2.0, 0.5), (1.0, 0.3), (4.0, 0.6)];
        assert_eq!(super::frontier(&points), [3, 2, 4]);
    }
}
