//! How much each tier's success depends on the budget, and what the tier costs.

use super::Made;
use super::subject::{Subject, data_table};
use super::success::{COST, SUCCESS, cost, success};
use super::sweep::{Sweep, SweepPanel};
use crate::analysis::results::tables::Unsupported;
use crate::label::Colour;
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Key, Marker, Panel, Plot, Stroke, palette};
use crate::row;
use crate::stats::inference::mean;

const MEAN: Stroke = Stroke::solid(palette::INK, 1.1);
const COST_LINE: Stroke = Stroke::dashed(palette::VERMILION, 1.0);

/// One tier, over the budgets.
struct Capsule {
    budgets: usize,
    low: f64,
    mean: f64,
    high: f64,
    cost: Option<f64>,
}

impl Capsule {
    fn of(panel: &SweepPanel, tier: usize) -> Option<Self> {
        let rates: Vec<f64> = panel.line(tier, success).into_iter().flatten().collect();
        let costs: Option<Vec<f64>> = panel.cells[tier].iter().flatten().map(|s| cost(s)).collect();
        Some(Self {
            budgets: rates.len(),
            low: rates.iter().copied().reduce(f64::min)?,
            mean: mean(&rates)?,
            high: rates.iter().copied().reduce(f64::max)?,
            cost: costs.and_then(|costs| mean(&costs)),
        })
    }

    fn draw(&self, panel: &Panel, x: f64, colour: Colour) {
        let slot = panel.between((x - 0.5, self.low), (x + 0.5, self.high));
        let (centre, radius) = (slot.centre().0, (slot.width() * 0.22).min(6.0));
        // The ends are rounded inwards, so that the tips stand at the lowest and highest rates.
        let depth = radius.min(slot.height() / 2.0);
        let outline = (0..=25).map(|step| {
            let (lower, step) = if step <= 12 { (true, step) } else { (false, step - 1) };
            let (sin, cos) = (f64::from(step) * std::f64::consts::PI / 12.0).sin_cos();
            let y = if lower { slot.bottom - depth } else { slot.top + depth };
            (centre + radius * cos, y + depth * sin)
        });
        panel.canvas.polygon(outline, colour);
        let y = panel.at((x, self.mean)).1;
        panel.canvas.line([(centre - radius - 1.5, y), (centre + radius + 1.5, y)], MEAN);
    }
}

pub(super) fn figure(subject: &Subject) -> Made {
    let sweep = Sweep::of(&subject.with_verdicts()?)?;
    if sweep.tiers.len() < 2 {
        let remedy = "Name a factor `tier` in --factors or a study file.";
        return Err(Unsupported::new("there are no tiers of context management", remedy));
    }
    let tiers = |panel| (0..sweep.tiers.len()).map(|tier| Capsule::of(panel, tier)).collect();
    let all: Vec<Vec<Option<Capsule>>> = sweep.panels.iter().map(tiers).collect();
    let capsules = || all.iter().flatten().flatten();

    let range = Key::fill("Lowest to highest over budgets", palette::GREY);
    let mut legend = vec![range, Key::line("Mean", MEAN, None)];
    let costs: Vec<f64> = capsules().filter_map(|capsule| capsule.cost).collect();
    let second = (!costs.is_empty()).then(|| Axis::linear(COST, costs).coloured(COST_LINE.colour));
    legend.extend(
        second.iter().map(|_| Key::line("Cost (right axis)", COST_LINE, Some(Marker::Ring))),
    );
    let x = Axis::names("Tier", &sweep.tiers);
    let y = Axis::percent(SUCCESS, capsules().map(|capsule| capsule.high));
    let plot =
        |panel: &SweepPanel| Plot { second: second.clone(), ..Plot::new(&panel.name, &x, &y) };
    let budgets = format!("Budgets: {}.", sweep.budgets.join(", "));
    let lacking = capsules().any(|capsule| capsule.budgets < sweep.budgets.len());
    let notes =
        [budgets.as_str(), if lacking { "Some tiers were not run at all of them." } else { "" }];
    let frame = sweep.subject.frame(legend, sweep.subject.verdicts(), &notes);
    let frame = frame.at_most(100.0 + 200.0 * sweep.panels.len() as f64);
    let pages = Grid::tall(sweep.panels.iter().map(plot).collect()).pages(&frame, |panel, at| {
        for (tier, capsule) in all[at].iter().enumerate() {
            let colour = sweep.style(tier).0;
            let colour = if colour == palette::INK { palette::GREY } else { colour };
            capsule.iter().for_each(|capsule| capsule.draw(panel, tier as f64, colour));
        }
        let costs: Vec<_> = all[at].iter().map(|capsule| capsule.as_ref()?.cost).collect();
        panel.on_second_axis().series(&costs, COST_LINE, Some(Marker::Ring));
    });

    let numbers = ["budgets", "success_lowest", "success_mean", "success_highest", "cost"];
    let mut data = data_table(&["panel", "tier"], &numbers);
    for (panel, capsules) in sweep.panels.iter().zip(&all) {
        for (&tier, capsule) in sweep.tiers.iter().zip(capsules) {
            let Some(Capsule { budgets, low, mean, high, cost }) = *capsule else { continue };
            data.rows.push(row![
                panel.name.clone(),
                tier.to_owned(),
                budgets,
                low,
                mean,
                high,
                cost
            ]);
        }
    }
    let caption = "A capsule spans a tier’s success rates over the context budgets, so a short one \
                   depends little on the budget. Means give each budget equal weight.";
    Ok(Figure { caption: caption.to_owned(), pages, data })
}
