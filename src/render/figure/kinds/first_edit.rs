//! The share of runs that have made their first edit by each step.

use super::Made;
use super::subject::{Subject, data_table};
use crate::analysis::profile::{FirstEdits, Horizon};
use crate::analysis::results::tables::Unsupported;
use crate::analysis::results::{Milestones, Summary};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Key, Plot, Point, Stroke, palette};
use crate::row;
use crate::text::count;

/// More curves than this get a panel each.
const MOST_IN_ONE_PANEL: usize = 4;
const OWN: Stroke = Stroke::solid(palette::VERMILION, 1.2);
const POOLED: Stroke = Stroke::solid(palette::GREY, 0.7);

pub(super) fn figure(subject: &Subject) -> Made {
    let subject = subject.with_logs()?;
    if Milestones::of(subject.taxonomy()).edits().is_none() {
        let reason = "the taxonomy does not tell edits from other steps";
        return Err(Unsupported::new(reason, "Leave out --taxonomy to use a built-in one."));
    }
    let subject = subject.having(|summary| firsts(summary).next().is_some()).ok_or_else(|| {
        Unsupported::new("no run is labelled throughout", "Leave out --labels and --judge.")
    })?;
    let curves: Vec<_> = subject.configs.iter().map(|each| FirstEdits::of(firsts(each))).collect();
    let pooled = FirstEdits::of(subject.configs.iter().flat_map(|summary| firsts(summary)));

    // One step more, so that the last rise is not lost in the panel's edge.
    let reach = |curve: &FirstEdits| curve.steps.iter().map(|step| step + 1).collect();
    let horizon = Horizon::of_lengths(curves.iter().map(reach).collect());
    let cut = match pooled.steps.len() - pooled.edited_by(horizon.steps) {
        0 => String::new(),
        runs => format!("First edits past the axis: {runs}."),
    };
    let x = subject.axis_to(horizon);
    let one = Grid::new(vec![Plot::new("", &x, &Axis::percent("Have edited (%)", [1.0]))]);
    let unknown = match subject.runs().count() - pooled.runs {
        0 => String::new(),
        runs => format!("Left out: {} not labelled throughout.", count(runs, "run")),
    };
    let frame =
        |legend| subject.frame(legend, pooled.runs, &[&subject.labellers(), &unknown, &cut]);
    let steps = |curve| staircase(curve, horizon.steps);
    let pages = if curves.len() <= MOST_IN_ONE_PANEL {
        let stroke = |index| Stroke::solid(palette::series(index).0, 1.2);
        let key = |(index, name)| Key::line(name, stroke(index), Some(palette::series(index).1));
        let legend = subject.names().into_iter().enumerate().map(key).collect();
        one.pages(&frame(legend).at_most(340.0), |panel, _| {
            for (index, curve) in curves.iter().enumerate() {
                panel.line(steps(curve), stroke(index));
                // Staggered markers tell curves apart where they coincide, and in grey.
                let (colour, marker) = palette::series(index);
                for place in (index + 1..16).step_by(4) {
                    let x = (horizon.steps * place) as f64 / 16.5;
                    panel.marker((x, curve.share_by(x as usize)), marker, colour);
                }
            }
        })
    } else {
        let legend = [("This configuration", OWN), ("All configurations", POOLED)];
        let legend = legend.map(|(name, stroke)| Key::line(name, stroke, None)).into();
        subject.grid(one).pages(&frame(legend), |panel, at| {
            panel.line(steps(&pooled), POOLED);
            panel.line(steps(&curves[at]), OWN);
        })
    };

    let mut data = data_table(&["config"], &[subject.unit(), "runs", "edited", "share"]);
    for (summary, curve) in subject.configs.iter().zip(&curves) {
        for step in 1..=summary.runs().map(|run| run.units.len()).max().unwrap_or(0) {
            let name = summary.name().to_owned();
            data.rows.push(row![
                name,
                step,
                curve.runs,
                curve.edited_by(step),
                curve.share_by(step)
            ]);
        }
    }
    let caption = format!(
        "The share of runs that have edited by each {}. A run that ends without an edit stays in \
         the denominator, so a curve levels off at the share that ever edit.",
        subject.unit()
    );
    Ok(Figure { caption, pages, data })
}

/// A unit with no label may have been an edit, so its run is left out, whether or not another was.
fn firsts(summary: &Summary) -> impl Iterator<Item = Option<usize>> {
    let known = summary.attempts.iter().filter(|attempt| {
        attempt.record.is_some_and(|run| run.units.iter().all(|unit| unit.label.is_some()))
    });
    known.map(|attempt| attempt.progress.first_edit)
}

fn staircase(curve: &FirstEdits, steps: usize) -> impl Iterator<Item = Point> {
    let riser =
        |step: usize| [step.saturating_sub(1), step].map(|s| (step as f64, curve.share_by(s)));
    (0..=steps).flat_map(riser)
}
