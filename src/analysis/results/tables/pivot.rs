//! Tables with figures for each configuration: tidy for programs, and on a grid for people.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Metric;
use super::marks::Marks;
use super::metric::Value;
use super::notes::{exclusion_note, labelled_by, rests_on};
use super::numbers::{Scale, heading};
use crate::analysis::results::{Grid, Results, Summary, design};
use crate::row;
use crate::study::{BENCHMARK, Factors, MODEL};
use crate::table::{Cell, Column, Row, Style, Table, TableSet};

/// A grid whose figures would take more characters across than this is set as a list.
const WIDEST_GRID: usize = 104;

#[derive(Default)]
pub struct PerConfig<'m> {
    pub title: &'m str,
    pub metrics: Vec<Metric<'m>>,
    /// The factors that go across, unless the user chose others.
    pub across: Vec<&'m str>,
    /// Whether each metric heads the levels, so that they stand side by side.
    pub side_by_side: bool,
    /// Whether it rests on the labels of turns or actions.
    pub labelled: bool,
    pub notes: Vec<String>,
}

/// One of the tables that people see.
pub(super) struct Part<'r> {
    pub about: String,
    pub configs: Vec<&'r Summary<'r>>,
    pub across: Vec<&'r str>,
}

/// Each configuration's value of each metric.
struct Values<'r>(Vec<(&'r Summary<'r>, Vec<Option<Value>>)>);

impl Values<'_> {
    fn get(&self, of: &Summary, metric: usize) -> Option<Value> {
        self.0.iter().find(|(summary, _)| std::ptr::eq(summary.config, of.config))?.1[metric]
    }
}

impl PerConfig<'_> {
    /// A table for each benchmark. `None` if no configuration has any of the metrics that are not
    /// plain counts.
    pub fn make(&self, results: &Results) -> Option<TableSet> {
        self.make_among(results, |_| true)
    }

    pub(super) fn make_among(
        &self,
        results: &Results,
        keep: impl Fn(&Summary) -> bool,
    ) -> Option<TableSet> {
        let parts = results.groups().into_iter().map(|mut group| {
            let about = results.benchmark_title(group.benchmark);
            group.configs.retain(|summary| keep(summary));
            Part { about, configs: group.configs, across: self.across.clone() }
        });
        self.make_parts(results, parts.collect())
    }

    pub(super) fn make_parts<'r>(
        &self,
        results: &'r Results,
        parts: Vec<Part<'r>>,
    ) -> Option<TableSet> {
        let mut seen = BTreeSet::new();
        let configs = parts.iter().flat_map(|part| part.configs.iter().copied());
        let configs: Vec<&Summary> =
            configs.filter(|summary| seen.insert(summary.name())).collect();
        let measure = |summary: &Summary| self.metrics.iter().map(|m| (m.get)(summary)).collect();
        let values =
            Values(configs.par_iter().map(|&summary| (summary, measure(summary))).collect());
        let shown: Vec<Table> =
            parts.iter().filter_map(|part| self.lay_out(results, part, &values)).collect();
        (!shown.is_empty()).then(|| TableSet { data: self.data(results, &configs, &values), shown })
    }

    fn data(&self, results: &Results, configs: &[&Summary], values: &Values) -> Table {
        let mut factors = design::all_factors(configs, results.study);
        factors.retain(|factor| {
            [BENCHMARK, MODEL].contains(&factor.as_str())
                || results.study.declared.contains(factor)
                || !design::determines(configs, &[], factor)
        });
        let figures: Vec<Column> = self.metrics.iter().flat_map(Metric::columns).collect();
        let factor_column = |factor: &String| {
            let is_taken = factor == "config" || figures.iter().any(|column| column.key == *factor);
            Column::new(
                if is_taken { format!("{factor}_level") } else { factor.clone() },
                Style::Text,
            )
        };
        let mut columns = vec![Column::new("config", Style::Text)];
        columns.extend(factors.iter().map(factor_column).chain(figures.iter().cloned()));
        let mut table = Table::new(self.title, columns);
        for (summary, values) in &values.0 {
            let mut row = row![summary.name().to_owned()];
            row.extend(
                factors.iter().map(|factor| summary.level(factor).map(str::to_owned).into()),
            );
            row.extend(
                self.metrics.iter().zip(values).flat_map(|(metric, &value)| metric.cells(value)),
            );
            table.rows.push(row);
        }
        table
    }

    fn lay_out(&self, results: &Results, part: &Part, values: &Values) -> Option<Table> {
        let found =
            |at: usize| part.configs.iter().filter_map(move |summary| values.get(summary, at));
        let is_shown =
            |&at: &usize| found(at).any(|x| x.value != 0.0 || !self.metrics[at].optional);
        let shown: Vec<usize> = (0..self.metrics.len())
            .filter(|&at| !self.metrics[at].hidden)
            .filter(is_shown)
            .collect();
        let only_counts = (0..self.metrics.len()).all(|at| found(at).any(|x| x.runs.is_none()));
        shown.iter().find(|&&at| only_counts || found(at).any(|x| x.runs.is_some()))?;

        let mut grid = match part.across[..] {
            [factor] if self.side_by_side => results.grid_beside(&part.configs, factor),
            _ => results.grid_across(&part.configs, &part.across),
        };
        let width = |&at: &usize| {
            let Metric { title, interval, .. } = &self.metrics[at];
            let word = title.split(' ').map(str::len).max().unwrap_or(0);
            word.max(if *interval { 18 } else { 6 }) + 2
        };
        if grid.columns.levels.len() * shown.iter().map(width).sum::<usize>() > WIDEST_GRID {
            grid = grid.stacked();
        }
        let mut table = stub(&grid.rows.factors, &grid.rows.levels);
        table.layout.title = titled(self.title, &part.about);
        let levels = 0..grid.columns.levels.len();
        let mut order: Vec<_> =
            levels.flat_map(|level| shown.iter().map(move |&at| (at, level))).collect();
        if self.side_by_side {
            order.sort_unstable();
        }
        let shows_models =
            grid.rows.factors.iter().chain(&grid.columns.factors).any(|f| f == MODEL);
        let marks = shown.iter().find(|&&at| self.metrics[at].marked);
        let marks = marks.map(|&at| {
            Marks::new(results, &part.configs, shows_models, |s| Some(values.get(s, at)?.value))
        });
        for (at, level) in order {
            let metric = &self.metrics[at];
            let scale = Scale::of(metric.style, found(at).map(|found| found.value));
            let marks = marks.as_ref().filter(|_| metric.marked);
            table.layout.columns.push(self.column(metric, &grid, level));
            for (row, cells) in table.rows.iter_mut().zip(&grid.cells) {
                let cell = |summary| figure(summary, values.get(summary, at), metric, scale, marks);
                row.push(cells[level].map_or("".into(), cell));
            }
        }
        let bases = shown.iter().filter_map(|&at| {
            let runs = found(at).map(|found| found.runs).sum::<Option<usize>>()?;
            Some((self.metrics[at].title.as_str(), runs))
        });
        table.layout.notes.push(rests_on(&part.configs, bases));
        table.layout.notes.extend(self.labelled.then(|| labelled_by(&part.configs)).flatten());
        table.layout.notes.extend(self.notes.iter().cloned());
        table.layout.notes.extend(marks.iter().flat_map(Marks::notes));
        if marks.is_some_and(|marks| !marks.starred.is_empty()) {
            table.layout.notes.extend_from_slice(results.comparison_notes());
        }
        table.layout.notes.extend(exclusion_note(results, &part.configs));
        Some(table)
    }

    fn column(&self, metric: &Metric, grid: &Grid, level: usize) -> Column {
        let (title, label) = (heading(&metric.title, metric.style), grid.columns.label(level));
        let (group, title) =
            if self.side_by_side && !label.is_empty() { (title, label) } else { (label, title) };
        Column::new(title, metric.style).under(group)
    }
}

fn figure(
    of: &Summary,
    found: Option<Value>,
    metric: &Metric,
    scale: Scale,
    marks: Option<&Marks>,
) -> Cell<'static> {
    let Some(Value { value, bounds, .. }) = found else { return Cell::Missing };
    let text = match bounds.filter(|_| metric.interval) {
        Some((low, high)) => {
            format!("{} [{}, {}]", scale.size(value), scale.size(low), scale.size(high))
        }
        None => scale.size(value),
    };
    let has = |names: &BTreeSet<&str>| names.contains(of.name());
    let (star, bold) =
        marks.map_or((false, false), |marks| (has(&marks.starred), has(&marks.best)));
    Cell::Marked { text, star, bold }
}

/// A table of only the columns that name its rows. The outermost level is given once for each
/// block, where blocks have several rows.
pub(super) fn stub(factors: &[String], levels: &[Vec<String>]) -> Table {
    let mut table =
        Table::new("", factors.iter().map(|f| Column::new(capitalized(f), Style::Text)));
    let blocks = levels.chunk_by(|a, b| a.first() == b.first()).count();
    let in_blocks = factors.len() > 1 && blocks * 2 <= levels.len();
    for (index, own) in levels.iter().enumerate() {
        let mut row: Row = own.iter().map(|level| level.clone().into()).collect();
        if in_blocks && index > 0 && levels[index - 1][0] == own[0] {
            row[0] = "".into();
        } else if in_blocks {
            table.start_block();
        }
        table.rows.push(row);
    }
    table
}

pub(super) fn capitalized(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(super) fn titled(title: &str, about: &str) -> String {
    if about.is_empty() { title.to_owned() } else { format!("{title}: {about}") }
}
