//! Success against the context budget, and how often unmanaged runs overflow.

use super::Made;
use super::subject::{Subject, data_table};
use super::success::{SUCCESS, success};
use super::sweep::{Sweep, SweepPanel, mean_line};
use crate::analysis::results::Summary;
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Key, Marker, Plot, Stroke, palette};
use crate::row;

const MEAN: Stroke = Stroke::solid(palette::BLUE, 1.9);
const OVERFLOW: Stroke = Stroke::dashed(palette::VERMILION, 1.0);

pub(super) fn figure(subject: &Subject) -> Made {
    let sweep = Sweep::of(&subject.with_verdicts()?)?;
    let (subject, tiers) = (&sweep.subject, 0..sweep.tiers.len());
    let managed: Vec<usize> = tiers.clone().filter(|&tier| Some(tier) != sweep.unmanaged).collect();
    let mean = |panel: &SweepPanel| match managed.len() {
        0 | 1 => Vec::new(),
        _ => mean_line(&managed.iter().map(|&tier| panel.line(tier, success)).collect::<Vec<_>>()),
    };
    let lost = |panel: &SweepPanel| sweep.unmanaged.map_or(Vec::new(), |t| panel.line(t, overflow));

    let mut legend = sweep.tier_keys();
    if managed.len() > 1 {
        let names: Vec<&str> = managed.iter().map(|&tier| sweep.tiers[tier]).collect();
        legend.push(Key::line(format!("Mean of {}", names.join(", ")), MEAN, None));
    }
    let overflows = sweep.panels.iter().flat_map(lost).any(|rate| rate.is_some());
    let second = sweep.unmanaged.filter(|_| overflows).map(|tier| {
        let name = format!("{} overflow", sweep.tiers[tier]);
        legend.push(Key::line(format!("{name} (right axis)"), OVERFLOW, Some(Marker::Ring)));
        Axis::percent("Overflow rate (%)", [1.0]).coloured(OVERFLOW.colour)
    });
    let y = Axis::percent(SUCCESS, subject.configs.iter().filter_map(|summary| success(summary)));
    let plot = |panel: &SweepPanel| Plot {
        second: second.clone(),
        ..Plot::new(&panel.name, &sweep.budget_axis(), &y)
    };
    let frame = subject.frame(legend, subject.verdicts(), &[]);
    let frame = frame.at_most(100.0 + 200.0 * sweep.panels.len() as f64);
    let pages = Grid::tall(sweep.panels.iter().map(plot).collect()).pages(&frame, |panel, at| {
        let own = &sweep.panels[at];
        panel.on_second_axis().series(&lost(own), OVERFLOW, Some(Marker::Ring));
        for tier in tiers.clone() {
            panel.series(&own.line(tier, success), sweep.stroke(tier), Some(sweep.style(tier).1));
        }
        panel.series(&mean(own), MEAN, None);
    });

    let mut data = data_table(&["panel", "tier", "budget"], &["success", "overflow"]);
    for panel in &sweep.panels {
        let lines = tiers
            .clone()
            .map(|tier| (sweep.tiers[tier], panel.line(tier, success), panel.line(tier, overflow)));
        for (tier, rates, overflows) in lines.chain([("managed mean", mean(panel), Vec::new())]) {
            for (at, rate) in rates.into_iter().enumerate() {
                let names = [&panel.name, tier, sweep.budgets[at]].map(str::to_owned);
                let ([name, tier, budget], overflow) = (names, overflows.get(at).copied());
                data.rows.push(row![name, tier, budget, rate, overflow.flatten()]);
            }
        }
    }
    let caption = "Each tier’s success rate at each context budget. The right axis gives the share \
                   of the baseline tier’s runs that ended because their window was full.";
    Ok(Figure { caption: caption.to_owned(), pages, data })
}

fn overflow(summary: &Summary) -> Option<f64> {
    summary.overflow().map(|rate| rate.value)
}
