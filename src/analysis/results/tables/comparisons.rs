//! Tables of the paired tests of success.

use super::notes::exclusion_note;
use super::numbers::{Scale, starred};
use super::pivot::{stub, titled};
use super::{Made, Unsupported};
use crate::analysis::results::{Comparison, Results, Summary, Tested, design};
use crate::row;
use crate::stats::inference::Test;
use crate::study::CONFIG;
use crate::table::{Cell, Column, Row, Style, Table, TableSet};

pub const STAR_NOTE: &str =
    "Brackets hold 95% intervals. * q < 0.05, by Benjamini–Hochberg within the family.";

/// The shown comparisons by family, or why there are none.
pub fn families<'r>(results: &'r Results) -> Result<Vec<Vec<Comparison<'r>>>, Unsupported> {
    let families = results.families();
    if !families.is_empty() {
        return Ok(families);
    }
    let remedy = match results.comparison_notes() {
        _ if !results.selection.filter.is_empty() => {
            "Let --where show one that has a baseline.".into()
        }
        [] => "Give runs of at least two configurations on the same tasks.".into(),
        notes => notes.join(" "),
    };
    Err(Unsupported::new("no configuration is compared with another", remedy))
}

/// The columns that name a comparison, and then these.
pub fn data_table(title: &str, columns: &[(&str, Style)]) -> Table {
    let names = ["config", "baseline"].map(|key| Column::new(key, Style::Text));
    let family = ["family", "benchmark"].map(|key| Column::new(key, Style::Text));
    let columns = columns.iter().map(|(key, style)| Column::new(*key, *style));
    Table::new(title, names.into_iter().chain(columns).chain(family))
}

/// In step with [`data_table`].
pub fn data_row(each: &Comparison, cells: Row<'static>) -> Row<'static> {
    let text = |text: &str| Cell::from(text.to_owned());
    let names = [each.config.name(), each.baseline.name()].map(text);
    names.into_iter().chain(cells).chain([each.family, &each.config.benchmark].map(text)).collect()
}

/// What tells these configurations apart: the user's factors if they do, else their names.
pub fn row_names(results: &Results, configs: &[&Summary]) -> (Vec<String>, Vec<Vec<String>>) {
    let mut factors = results.factors(configs);
    let declared = factors.iter().all(|factor| results.study.declared.contains(factor));
    if factors.is_empty() || !declared || !design::tells_apart(configs, &factors) {
        factors = vec![CONFIG.to_owned()];
    }
    let levels = |summary: &&Summary| {
        let key = design::key(summary, &factors).into_iter();
        key.map(|level| level.unwrap_or_default().to_owned()).collect()
    };
    let levels = configs.iter().map(levels).collect();
    (factors, levels)
}

/// A table for people, with a row that names each comparison of a family.
pub fn family_table(results: &Results, title: &str, family: &[Comparison]) -> Table {
    let configs: Vec<&Summary> = family.iter().map(|each| each.config).collect();
    let (mut factors, mut levels) = row_names(results, &configs);
    let one_baseline = family.iter().all(|each| each.family.ends_with(each.baseline.name()));
    if factors == [CONFIG] && !one_baseline {
        factors.push("baseline".into());
        levels.iter_mut().zip(family).for_each(|(row, each)| row.push(each.baseline.name().into()));
    }
    let mut table = stub(&factors, &levels);
    table.layout.title = titled(title, &results.family_title(&family[0]));
    let mut sides: Vec<&Summary> =
        family.iter().flat_map(|each| [each.config, each.baseline]).collect();
    sides.sort_by_key(|summary| summary.name());
    sides.dedup_by_key(|summary| summary.name());
    table.layout.notes.extend(exclusion_note(results, &sides));
    table
}

/// Adds a column of figures, unless no comparison has one.
pub fn add_column<'r>(
    table: &mut Table,
    family: &[Comparison<'r>],
    column: Column,
    cell: impl Fn(&Comparison<'r>) -> Option<Cell<'static>>,
) {
    let cells: Vec<Option<Cell>> = family.iter().map(cell).collect();
    if cells.iter().any(Option::is_some) {
        table.layout.columns.push(column);
        table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell.into()));
    }
}

pub fn difference_cell(tested: Tested, scale: Scale) -> Cell<'static> {
    starred(scale.difference(tested.paired.difference), tested.is_significant())
}

const TITLE: &str = "Paired tests of success";

const COLUMNS: [(&str, Style); 25] = [
    ("pairs", Style::Count),
    ("only_config", Style::Count),
    ("only_baseline", Style::Count),
    ("difference", Style::Percent),
    ("p", Style::PValue),
    ("q", Style::PValue),
    ("difference_low", Style::Percent),
    ("difference_high", Style::Percent),
    ("config_success", Style::Percent),
    ("baseline_success", Style::Percent),
    ("f2pf_pairs", Style::Count),
    ("f2pf_higher", Style::Count),
    ("f2pf_lower", Style::Count),
    ("f2pf_difference", Style::Decimals(3)),
    ("f2pf_p", Style::PValue),
    ("f2pf_q", Style::PValue),
    ("f2pf_low", Style::Decimals(3)),
    ("f2pf_high", Style::Decimals(3)),
    ("config_f2pf", Style::Decimals(3)),
    ("baseline_f2pf", Style::Decimals(3)),
    ("test", Style::Text),
    ("unpaired_config", Style::Count),
    ("unpaired_baseline", Style::Count),
    ("revised", Style::Count),
    ("differs_in", Style::Text),
];

/// The ten figures of a test, in the order of [`COLUMNS`].
pub fn test_cells(tested: Option<Tested>) -> Row<'static> {
    let Some(Tested { paired, q }) = tested else {
        return [row![0_usize], vec![Cell::Missing; 9]].concat();
    };
    let (difference, (own, other)) = (paired.difference, paired.means);
    let counts = row![paired.pairs, paired.ahead, paired.behind];
    [counts, row![difference.value, paired.p, q, difference.low, difference.high, own, other]]
        .concat()
}

pub fn comparisons(results: &Results) -> Made {
    let families = families(results)?;
    let mut data = data_table(TITLE, &COLUMNS);
    for each in families.iter().flatten() {
        let (verdicts, sides) = (each.verdicts(), [each.config, each.baseline]);
        let mut differs = design::all_factors(&sides, results.study);
        differs.retain(|factor| !design::determines(&sides, &[], factor));
        let test = each.success().map(|tested| tested.paired.test.name());
        let rest = row![
            test,
            verdicts.unpaired.0,
            verdicts.unpaired.1,
            verdicts.revised,
            differs.join(" ")
        ];
        data.rows.push(data_row(
            each,
            [test_cells(each.success()), test_cells(each.f2pf()), rest].concat(),
        ));
    }
    let has_verdicts = |each: &Comparison| each.success().is_some() || each.verdicts().revised > 0;
    if !families.iter().flatten().any(has_verdicts) {
        let remedy = Unsupported::no_verdicts().remedy;
        return Err(Unsupported::new(
            "no task has a verdict on both sides of a comparison",
            remedy,
        ));
    }
    let mut shown: Vec<Table> =
        families.iter().map(|family| success_table(results, family)).collect();
    shown[0].layout.notes.extend_from_slice(results.comparison_notes());
    shown.extend(families.iter().filter_map(|family| f2pf_table(results, family)));
    Ok(TableSet { data, shown })
}

fn success_table(results: &Results, family: &[Comparison]) -> Table {
    let mut table = family_table(results, TITLE, family);
    let titles = ["Success (%)", "Baseline (%)", "Gained", "Lost", "Difference (points)"];
    add_test(&mut table, family, titles, Scale::PERCENT, Comparison::success);
    let unless_zero = |count: usize| Some(count).filter(|&count| count > 0).map(Cell::from);
    add_column(&mut table, family, Column::new("No partner", Style::Count), |each| {
        let (own, other) = each.verdicts().unpaired;
        unless_zero(own + other)
    });
    let revised = Column::new("Other revision", Style::Count);
    add_column(&mut table, family, revised, |each| unless_zero(each.verdicts().revised));
    let tests = family.iter().filter_map(Comparison::success);
    let mut notes = vec![if tests.clone().all(|tested| tested.paired.test == Test::McNemar) {
        "Exact two-sided McNemar test on the paired tasks.".to_owned()
    } else {
        "Two-sided sign-flip test on each task's share of successful attempts.".to_owned()
    }];
    notes.push(STAR_NOTE.into());
    if family.iter().any(|each| each.verdicts().revised > 0) {
        notes.push(if results.selection.pair_revisions {
            "Tasks are paired across revisions.".into()
        } else {
            "Tasks run in different revisions are left out; --pair-revisions pairs them.".into()
        });
    }
    table.layout.notes.splice(0..0, notes);
    table
}

fn f2pf_table(results: &Results, family: &[Comparison]) -> Option<Table> {
    family.iter().find_map(Comparison::f2pf)?;
    let mut table = family_table(results, "Paired tests of F2PF", family);
    let titles = ["F2PF", "Baseline", "Higher", "Lower", "Difference"];
    add_test(&mut table, family, titles, Scale::of(Style::Decimals(3), []), Comparison::f2pf);
    let note = "F2PF is the share of fail-to-pass tests that pass. Exact two-sided sign test, ties set aside.";
    table.layout.notes.splice(0..0, [note.into(), STAR_NOTE.into()]);
    Some(table)
}

fn add_test<'r>(
    table: &mut Table,
    family: &[Comparison<'r>],
    [own, other, ahead, behind, difference]: [&str; 5],
    scale: Scale,
    test: fn(&Comparison<'r>) -> Option<Tested>,
) {
    let mut add = |title: &str, style, cell: &dyn Fn(Tested) -> Cell<'static>| {
        add_column(table, family, Column::new(title, style), |each| test(each).map(cell));
    };
    add("Tasks", Style::Count, &|t| t.paired.pairs.into());
    add(own, Style::Percent, &|t| scale.size(t.paired.means.0).into());
    add(other, Style::Percent, &|t| scale.size(t.paired.means.1).into());
    add(ahead, Style::Count, &|t| t.paired.ahead.into());
    add(behind, Style::Count, &|t| t.paired.behind.into());
    add(difference, Style::Percent, &|t| difference_cell(t, scale));
    add("p", Style::PValue, &|t| t.paired.p.into());
    add("q", Style::PValue, &|t| t.q.into());
}

pub fn flips(results: &Results) -> Made {
    let columns = [
        ("task", Style::Text),
        ("change", Style::Text),
        ("config_success", Style::Percent),
        ("baseline_success", Style::Percent),
    ];
    let mut data = data_table("The tasks that flipped", &columns);
    for each in families(results)?.iter().flatten() {
        let verdicts = each.verdicts();
        let mut tasks: Vec<_> = verdicts.tasks.iter().zip(verdicts.values).collect();
        tasks.retain(|(_, (own, other))| own != other);
        tasks.sort_by_key(|(_, (own, other))| own < other);
        for (task, (own, other)) in tasks {
            let change = if own > other { "gained" } else { "lost" };
            data.rows.push(data_row(each, row![task.to_string(), change, own, other]));
        }
    }
    Ok(TableSet { shown: vec![data.clone()], data })
}
