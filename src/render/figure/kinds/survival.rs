//! The share of runs still going at each step, split by what they are doing.

use super::Made;
use super::subject::{Subject, band_keys, data_table};
use crate::analysis::profile::{Band, Bands, Survival};
use crate::analysis::results::Summary;
use crate::analysis::results::tables::{Scale, key_of};
use crate::render::figure::Figure;
use crate::render::figure::draw::{Axis, Grid, Key, Panel, Plot, Stroke, palette};
use crate::row;
use crate::table::{Style, Table};

const MEDIAN: Stroke = Stroke::dashed(palette::INK, 0.8);

pub(super) fn figure(subject: &Subject) -> Made {
    let subject = subject.with_logs()?;
    let bands = Bands::of(subject.taxonomy());
    let shown = subject.shown_bands(&bands);
    let configs = &subject.configs;
    let profiles: Vec<_> = configs.iter().map(|each| Survival::of(each.runs(), &bands)).collect();
    let costs = configs.iter().filter_map(|summary| summary.mean_cost());
    let dollars = Scale::of(Style::Dollars, costs.map(|cost| cost.value));
    let corners: Vec<_> = configs.iter().map(|summary| corner(summary, dollars)).collect();

    let (x, horizon, cut) = subject.time_axis();
    let y = Axis::percent("Runs still going (%)", [1.0]);
    let has_success = configs.iter().any(|summary| summary.success().is_some());
    let key = match (has_success, configs.iter().any(|summary| summary.mean_cost().is_some())) {
        (true, true) => "Top right: success rate and mean cost.",
        (true, false) => "Top right: success rate.",
        (false, true) => "Top right: mean cost.",
        (false, false) => "",
    };
    let runs = subject.runs().count();
    let notes = [&subject.labellers(), key, &subject.bases(runs), &cut];
    let frame = subject.frame(legend(shown), runs, &notes);
    let pages = subject.grid(Grid::new(vec![Plot::new("", &x, &y)])).pages(&frame, |panel, at| {
        paint(panel, &profiles[at], shown, horizon.steps);
        panel.corner_note(&corners[at]);
    });
    let caption = format!(
        "At each {0}, a band is the share of all the configuration’s runs that are in that phase, \
         so the whole height is the share still going. The dashed line marks the median number of \
         {0}s.",
        subject.unit()
    );
    Ok(Figure { caption, pages, data: data(&subject, &profiles, shown) })
}

pub fn legend(bands: &[Band]) -> Vec<Key> {
    [band_keys(bands), vec![Key::line("Median length", MEDIAN, None)]].concat()
}

/// Stacks the `bands` of the first `steps` steps, and marks the median length.
pub fn paint(panel: &Panel, survival: &Survival, bands: &[Band], steps: usize) {
    let counts = &survival.counts[..steps.min(survival.counts.len())];
    // Each band is filled down to the axis, the highest first, so that no seam shows between two.
    for (index, band) in bands.iter().enumerate().rev() {
        let level = |(step, counts): (usize, &Vec<u32>)| {
            let height = survival.share(&counts[..=index]);
            [(step as f64, height), (step as f64 + 1.0, height)]
        };
        let outline = counts.iter().enumerate().flat_map(level);
        if counts.iter().any(|step| step[index] > 0) {
            panel.polygon(outline.chain([(counts.len() as f64, 0.0), (0.0, 0.0)]), band.colour);
        }
    }
    if let Some(median) = survival.median_length.filter(|&median| median <= steps as f64) {
        panel.line([(median, 0.0), (median, 1.0)], MEDIAN);
    }
}

fn corner(summary: &Summary, dollars: Scale) -> Vec<String> {
    let success = summary.success().map(|rate| format!("{}%", Scale::PERCENT.size(rate.value)));
    let cost = summary.mean_cost().map(|cost| format!("${}", dollars.size(cost.value)));
    success.into_iter().chain(cost).collect()
}

fn data(subject: &Subject, profiles: &[Survival], bands: &[Band]) -> Table {
    let shares = bands.iter().map(|band| format!("share_{}", key_of(&band.name)));
    let keys = [subject.unit(), "runs", "going"].map(str::to_owned).into_iter().chain(shares);
    let about = ["median_length", "success", "cost"].map(str::to_owned);
    let mut table = data_table(&["config"], &keys.chain(about).collect::<Vec<_>>());
    for (summary, survival) in subject.configs.iter().zip(profiles) {
        let (success, cost) = (summary.success(), summary.mean_cost());
        let about = row![survival.median_length, success.map(|r| r.value), cost.map(|c| c.value)];
        for (index, counts) in survival.counts.iter().enumerate() {
            let name = summary.name().to_owned();
            let mut row = row![name, index + 1, survival.runs, survival.share(counts)];
            row.extend(counts[..bands.len()].iter().map(|&runs| survival.share(&[runs]).into()));
            row.extend_from_slice(&about);
            table.rows.push(row);
        }
    }
    table
}
