//! Tables of how the two sides of a comparison differ in cost and behaviour.

use super::comparisons::{
    STAR_NOTE, add_column, data_row, data_table, difference_cell, families, family_table,
    test_cells,
};
use super::notes::labelled_by;
use super::numbers::{Scale, key_of, starred};
use super::{Made, Unsupported};
use crate::analysis::profile::Bands;
use crate::analysis::results::{Comparison, Measure, Results, Tested};
use crate::row;
use crate::table::{Column, Style, Table, TableSet};

const NUMBER: Style = Style::Decimals(3);

/// A measure, then the figures of its test, then one share.
fn long_table(title: &str, measure: &str, share: &str) -> Table {
    let mut columns = vec![(measure, Style::Text)];
    columns.extend(["pairs", "higher", "lower"].map(|key| (key, Style::Count)));
    columns.extend([("difference", NUMBER), ("p", Style::PValue), ("q", Style::PValue)]);
    let numbers = ["difference_low", "difference_high", "config_mean", "baseline_mean"];
    columns.extend(numbers.map(|key| (key, NUMBER)));
    columns.push((share, Style::Percent));
    data_table(title, &columns)
}

fn push(data: &mut Table, each: &Comparison, name: String, tested: Tested, share: Option<f64>) {
    data.rows.push(data_row(each, [row![name], test_cells(Some(tested)), row![share]].concat()));
}

fn key(measure: &Measure) -> String {
    match measure {
        Measure::Cost => "cost".into(),
        Measure::Turns => "turns".into(),
        Measure::ToolCalls => "tool_calls".into(),
        Measure::TokensPerCall => "tokens_per_call".into(),
        Measure::NoEdit => "no_edit".into(),
        Measure::Phase(name) => format!("phase_{}", key_of(name)),
    }
}

/// The data of the measures that `keep` accepts, and for people what `fill` adds to each family.
fn tables(
    results: &Results,
    mut data: Table,
    keep: impl Fn(&Measure) -> bool,
    fill: impl Fn(&mut Table, &[Comparison]),
    add: impl Fn(&mut Table, &Comparison, &Measure, Tested),
) -> Made {
    let mut shown = Vec::new();
    for family in families(results)? {
        let kept = |each: &Comparison| {
            each.differences().iter().filter(|d| keep(&d.measure)).cloned().collect::<Vec<_>>()
        };
        let before = data.rows.len();
        for each in &family {
            kept(each).iter().for_each(|found| add(&mut data, each, &found.measure, found.tested));
        }
        if data.rows.len() > before {
            let mut table = family_table(results, &data.layout.title, &family);
            add_column(&mut table, &family, Column::new("Tasks", Style::Count), |each| {
                let pairs = kept(each).into_iter().map(|found| found.tested.paired.pairs);
                let (fewest, most) = (pairs.clone().min()?, pairs.max()?);
                Some(if fewest == most { most.into() } else { format!("{fewest}–{most}").into() })
            });
            fill(&mut table, &family);
            shown.push(table);
        }
    }
    if shown.is_empty() {
        let remedy = Unsupported::no_logs().remedy;
        return Err(Unsupported::new("no task has a log on both sides of a comparison", remedy));
    }
    Ok(TableSet { data, shown })
}

fn with_change(data: &mut Table, each: &Comparison, measure: &Measure, tested: Tested) {
    push(data, each, key(measure), tested, tested.paired.relative());
}

fn explain(table: &mut Table, family: &[Comparison]) {
    let sides: Vec<_> = family.iter().flat_map(|each| [each.config, each.baseline]).collect();
    let method = "Mean differences from the baseline over paired tasks, tested by sign flips.";
    let notes = [method.into(), STAR_NOTE.into()].into_iter().chain(labelled_by(&sides));
    table.layout.notes.splice(0..0, notes);
}

pub fn differences(results: &Results) -> Made {
    let data = long_table("Paired differences in cost and behaviour", "measure", "change");
    let fill = |table: &mut Table, family: &[Comparison]| {
        for (measure, title, style) in [
            (Measure::Cost, "Cost ($)", Style::Dollars),
            (Measure::Turns, "Turns", Style::Decimals(1)),
            (Measure::ToolCalls, "Tool calls", Style::Decimals(1)),
            (Measure::NoEdit, "No edit (points)", Style::Percent),
        ] {
            let tests = family.iter().filter_map(|each| each.difference(&measure));
            let scale = Scale::of(style, tests.map(|tested| tested.paired.difference.value));
            let cell = |each: &Comparison| Some(difference_cell(each.difference(&measure)?, scale));
            add_column(table, family, Column::new(title, style), cell);
        }
        explain(table, family);
    };
    tables(results, data, |_| true, fill, with_change)
}

pub fn length(results: &Results) -> Made {
    let data = long_table("The change in length, by phase", "phase", "share_of_change");
    let fill = |table: &mut Table, family: &[Comparison]| {
        let column = |title: &str| Column::new(title, Style::Decimals(1));
        let cell = |tested| difference_cell(tested, Scale::TENTHS);
        let taxonomy = family[0].config.taxonomy();
        let all = column(&format!("All {}s", taxonomy.unit.noun()));
        add_column(table, family, all, |each| each.length().map(cell));
        for band in Bands::of(taxonomy).phases() {
            let phase = Measure::Phase(band.name.clone());
            add_column(table, family, column(&band.name), |each| each.difference(&phase).map(cell));
        }
        explain(table, family);
    };
    let add = |data: &mut Table, each: &Comparison, measure: &Measure, tested: Tested| {
        let whole = each.length().map(|length| length.paired.difference.value);
        let share = whole.map(|whole| tested.paired.difference.value / whole);
        push(data, each, key(measure).replacen("phase_", "", 1), tested, share);
    };
    tables(results, data, |measure| matches!(measure, Measure::Phase(_)), fill, add)
}

pub fn changes(results: &Results) -> Made {
    let measures = [
        (Measure::Turns, "Turns (%)"),
        (Measure::ToolCalls, "Tool calls (%)"),
        (Measure::TokensPerCall, "Tokens per call (%)"),
        (Measure::Cost, "Cost (%)"),
    ];
    let fill = |table: &mut Table, family: &[Comparison]| {
        for (measure, title) in &measures {
            add_column(table, family, Column::new(*title, Style::Percent), |each| {
                let tested = each.difference(measure)?;
                Some(starred(
                    Scale::PERCENT.signed(tested.paired.relative()?),
                    tested.is_significant(),
                ))
            });
        }
        let note = "The change in the mean from the baseline, over paired tasks. * q < 0.05, by sign flips.";
        table.layout.notes.insert(0, note.into());
    };
    let keep = |measure: &Measure| measures.iter().any(|(wanted, _)| wanted == measure);
    tables(results, long_table("Percentage changes", "measure", "change"), keep, fill, with_change)
}
