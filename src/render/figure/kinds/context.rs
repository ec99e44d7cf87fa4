//! How full the window gets, how often it is managed and what runs cost, against the budget.

use super::Made;
use super::subject::{Subject, data_table};
use super::success::{COST, cost};
use super::sweep::{Sweep, SweepPanel, mean_line};
use crate::analysis::results::Summary;
use crate::analysis::results::tables::Unsupported;
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Key, Marker, Plot, Stroke, palette};
use crate::row;
use crate::text::count;

/// One measure's equal-weight mean over models, by tier and then budget.
struct Means {
    key: &'static str,
    lines: Vec<Vec<Option<f64>>>,
    /// How many of the sweep's panels it is the mean of.
    panels: usize,
}

impl Means {
    /// Every point is the mean of the same panels, or the lines would show which models were run
    /// where. Those are the panels with the most values.
    fn of(sweep: &Sweep, key: &'static str, value: fn(&Summary) -> Option<f64>) -> Self {
        let tiers = 0..sweep.tiers.len();
        let known = |panel: &SweepPanel| {
            tiers.clone().flat_map(|tier| panel.line(tier, value)).flatten().count()
        };
        let most = sweep.panels.iter().map(known).max();
        let full: Vec<_> = sweep.panels.iter().filter(|panel| Some(known(panel)) == most).collect();
        let mean = |tier| mean_line(&full.iter().map(|p| p.line(tier, value)).collect::<Vec<_>>());
        Self { key, lines: tiers.clone().map(mean).collect(), panels: full.len() }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.lines.iter().flatten().flatten().copied()
    }
}

pub(super) fn figure(subject: &Subject) -> Made {
    let sweep = Sweep::of(subject)?;
    let peak = Means::of(&sweep, "peak_share", |each| Some(each.peak_share()?.value));
    let elisions = Means::of(&sweep, "elisions", |each| Some(each.elisions()?.value));
    let summaries = Means::of(&sweep, "summaries", |each| Some(each.summaries()?.value));
    let costs = Means::of(&sweep, "cost", cost);
    let events = elisions.values().chain(summaries.values());
    let mut plots = vec![
        ("Peak context", Axis::percent("Share of the budget (%)", peak.values()), vec![&peak]),
        (
            "Management",
            Axis::log("Events per run (log scale)", events),
            vec![&elisions, &summaries],
        ),
        ("Cost", Axis::linear(COST, costs.values()), vec![&costs]),
    ];
    plots.retain(|(_, _, all)| all.iter().any(|means| means.values().any(|value| value > 0.0)));
    if plots.is_empty() {
        let remedy = "Give logs that count each turn's tokens.";
        return Err(Unsupported::new("no run has prompt sizes, context events or a cost", remedy));
    }

    let mut legend = sweep.tier_keys();
    let shown = || plots.iter().flat_map(|(_, _, all)| all);
    let managed = shown().any(|means| means.key == elisions.key);
    if managed {
        legend.push(Key::line("Elisions", Stroke::solid(palette::MUTED, 0.9), None));
        legend.push(Key::line(
            "Summaries",
            Stroke::dashed(palette::MUTED, 0.9),
            Some(Marker::Ring),
        ));
    }
    let names: Vec<&str> = sweep.panels.iter().map(|panel| panel.name.as_str()).collect();
    let mut note = match names.len() {
        1 => String::new(),
        2..=4 => format!("Equal-weight means over {}.", names.join("; ")),
        panels => format!("Equal-weight means over {}.", count(panels, "setting")),
    };
    for means in shown().filter(|means| means.panels < names.len()) {
        note += &format!(" For {}, over {} of them.", means.key.replace('_', " "), means.panels);
    }
    let runs = sweep.subject.configs.iter().map(|summary| summary.measured().count()).sum();
    let zeros = if managed { "The log scale leaves out zeros." } else { "" };
    let frame = sweep.subject.frame(legend, runs, &[&note, zeros]);
    let lettered = plots.iter().zip('a'..).map(|((heading, y, _), letter)| {
        Plot::new(format!("({letter}) {heading}"), &sweep.budget_axis(), y)
    });
    let pages = Grid::tall(lettered.collect()).pages(&frame, |panel, at| {
        let logarithmic = plots[at].2.len() > 1;
        for (index, means) in plots[at].2.iter().enumerate() {
            for (tier, line) in means.lines.iter().enumerate() {
                let drawable = |y: &Option<f64>| y.filter(|&y| y > 0.0 || !logarithmic);
                let line: Vec<_> = line.iter().map(drawable).collect();
                let stroke = Stroke { dashed: index > 0, ..sweep.stroke(tier) };
                panel.series(
                    &line,
                    stroke,
                    Some(if index > 0 { Marker::Ring } else { sweep.style(tier).1 }),
                );
            }
        }
    });

    let mut data = data_table(&["measure", "tier", "budget"], &["mean", "settings"]);
    for means in [&peak, &elisions, &summaries, &costs] {
        for (&tier, line) in sweep.tiers.iter().zip(&means.lines) {
            for (&budget, &mean) in sweep.budgets.iter().zip(line) {
                let settings = mean.map(|_| means.panels);
                data.rows.push(row![means.key, tier.to_owned(), budget.to_owned(), mean, settings]);
            }
        }
    }
    let caption = "For each tier: a run’s largest prompt as a share of the budget, how often old \
                   results were elided or summarized, and the cost.";
    Ok(Figure { caption: caption.to_owned(), pages, data })
}
