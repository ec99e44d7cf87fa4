//! Input tokens against turns: quadratic with everything kept, and linear with a bounded prompt.

use super::{basis, frame, legend, named, style};
use crate::analysis::replay::Replay;
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Look, Plot};
use crate::render::figure::kinds::data_table;
use crate::row;

pub fn figure(replay: &Replay, look: Look) -> Figure {
    // Policies differ most in the smallest window.
    let (window, policies) = (replay.windows[0], named(&replay.policies));
    let mut data = data_table(&["config", "policy"], &["window", "turn", "input_tokens"]);
    let mut panels = Vec::new();
    for config in &replay.configs {
        let name = &config.config.name;
        let mut curves = Vec::new();
        for &policy in &replay.policies {
            let curve = replay.growth(config, policy, window);
            let row = |(turn, &sum): (u32, &f64)| {
                row![name.clone(), policy.name(), window.tokens(), turn, sum]
            };
            data.rows.extend((1..).zip(&curve).map(row));
            curves.extend(
                policies.iter().any(|(drawn, _)| *drawn == policy).then_some((policy, curve)),
            );
        }
        panels.push(curves);
    }
    let turns = shared(panels.iter().map(|curves| curves[0].1.len() as f64).collect());
    let tokens = panels.iter().map(|curves| {
        curves.iter().flat_map(|(_, curve)| curve.last().copied()).fold(0.0, f64::max)
    });
    let tokens = shared(tokens.collect());
    let plots = replay.configs.iter().zip(turns).zip(tokens).map(|((config, turns), tokens)| {
        let y = Axis::linear("Input tokens so far", [tokens]);
        Plot::new(&config.config.name, &Axis::count("Turn", turns), &y)
    });

    let note = format!(
        "Window: {window}, with no run ended at an overflow. Each turn adds its mean over the runs \
         that reach it, as far as a tenth of them do. T0 covers a policy that equals it."
    );
    let frame = frame(look, legend(&policies), &basis(replay), &note);
    let pages = Grid::new(plots.collect()).pages(&frame, |panel, at| {
        // T0 is drawn last, and so shows where another policy has not yet left it.
        for (policy, curve) in panels[at].iter().rev() {
            let (stroke, marker) = style(*policy);
            let points = || (0..).map(f64::from).zip([0.0].iter().chain(curve).copied());
            panel.line(points(), stroke);
            points().last().inspect(|&end| panel.marker(end, marker, stroke.colour));
        }
    });
    let caption = "The input tokens that a run has used by each turn, the summarizer’s included. \
                   They grow with the square of the turns while the whole history is kept.";
    Figure { caption: caption.to_owned(), pages, data }
}

/// The ends of the panels' axes: all the same, unless that would shrink one to under a third.
fn shared(mut ends: Vec<f64>) -> Vec<f64> {
    let largest = ends.iter().copied().fold(0.0, f64::max);
    if ends.iter().all(|end| 3.0 * end >= largest) {
        ends.fill(largest);
    }
    ends
}
