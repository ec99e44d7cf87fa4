//! What context management adds to success.

use super::comparisons::row_names;
use super::numbers::Scale;
use super::pivot::{stub, titled};
use super::{Made, Unsupported};
use crate::analysis::results::{Results, Summary, design};
use crate::row;
use crate::stats::inference::mean;
use crate::study::{Factors, TIER, tier_number};
use crate::table::{Cell, Column, Style, Table, TableSet};
use crate::text::count;

/// The mean success rate of the managed tiers, less that of the tier that they are compared with.
pub fn context_value(results: &Results) -> Made {
    const TITLE: &str = "The value of context management";
    let figures =
        [("unmanaged", "Unmanaged (%)"), ("managed", "Managed (%)"), ("value", "Value (points)")];
    let keys = ["benchmark", "baseline", "tiers"].map(|key| Column::new(key, Style::Text));
    let mut data = Table::new(
        TITLE,
        keys.into_iter().chain(figures.map(|(key, _)| Column::new(key, Style::Percent))),
    );
    let mut shown = Vec::new();
    for mut family in results.families().into_iter().filter(|family| family[0].factor == TIER) {
        // Where tiers are numbered, T0 is the unmanaged one, and `T4-no-plan` is no tier of its own.
        let number = |side: &Summary| tier_number(side.level(TIER)?);
        if family.iter().any(|each| number(each.baseline).is_some()) {
            family.retain(|each| number(each.baseline) == Some(0) && number(each.config).is_some());
        }
        if family.is_empty() {
            continue;
        }
        family.sort_by(|a, b| {
            design::order(results.study, a.baseline, b.baseline)
                .then(a.baseline.name().cmp(b.baseline.name()))
        });
        let (mut baselines, mut rows) = (Vec::new(), Vec::new());
        for tiers in family.chunk_by(|a, b| a.baseline.name() == b.baseline.name()) {
            let paired = tiers.iter().filter_map(|each| Some(each.success()?.paired.means));
            let (rates, own): (Vec<f64>, Vec<f64>) = paired.unzip();
            let Some((own, managed)) = mean(&own).zip(mean(&rates)) else { continue };
            let tested = tiers.iter().filter(|each| each.success().is_some());
            let names: Vec<_> = tested.filter_map(|each| each.config.level(TIER)).collect();
            let (names, baseline) = (names.join(" "), tiers[0].baseline);
            let (value, percent) = (managed - own, Scale::PERCENT);
            let place = (baseline.benchmark.clone(), baseline.name().to_owned());
            data.rows.push(row![place.0, place.1, names.clone(), own, managed, value]);
            rows.push([names, percent.size(own), percent.size(managed), percent.signed(value)]);
            baselines.push(baseline);
        }
        let (factors, levels) = row_names(results, &baselines);
        let mut table = stub(&factors, &levels);
        table.layout.title = titled(TITLE, &results.benchmark_title(&family[0].config.benchmark));
        table.layout.columns.push(Column::new("Managed tiers", Style::Text));
        table.layout.columns.extend(figures.map(|(_, title)| Column::new(title, Style::Percent)));
        table.rows.iter_mut().zip(rows).for_each(|(row, cells)| row.extend(cells.map(Cell::from)));
        let runs =
            family.iter().map(|each| each.config).chain(baselines).filter_map(|s| s.success());
        let runs = count(runs.map(|rate| rate.runs).sum(), "run");
        table.layout.notes.push(format!(
            "{runs}. Each managed tier has equal weight, and is paired with its baseline by task."
        ));
        shown.push(table);
    }
    if data.rows.is_empty() {
        let remedy = "Name a factor `tier`, with T0 as its baseline, in --factors or a study file.";
        return Err(Unsupported::new("no tiers of context management are compared", remedy));
    }
    Ok(TableSet { data, shown })
}
