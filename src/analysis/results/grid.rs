//! Laying configurations out in rows and columns.

use std::collections::BTreeSet;

use super::{Results, Summary, design};
use crate::study::{BENCHMARK, CONFIG, Factors, MODEL};

/// Configurations by their factors. No cell holds more than one: nothing is pooled.
#[derive(Debug, Clone)]
pub struct Grid<'r> {
    pub rows: Axis,
    /// With no factors there is one column: the grid is a list, which a figure may wrap.
    pub columns: Axis,
    /// By row, then column.
    pub cells: Vec<Vec<Option<&'r Summary<'r>>>>,
}

#[derive(Debug, Clone)]
pub struct Axis {
    /// `config` stands for the configuration's name.
    pub factors: Vec<String>,
    /// For each row or column, its level of each factor. A missing level is empty.
    pub levels: Vec<Vec<String>>,
}

impl Axis {
    /// `32k, T4, planning off`. A level that says nothing alone gets its factor's name, and one
    /// that nearly all share is left to be understood.
    pub fn label(&self, index: usize) -> String {
        let own = &self.levels[index];
        let is_usual = |at: usize| {
            let distinct = self.levels.iter().map(|levels| &levels[at]).collect::<BTreeSet<_>>();
            let sharing = self.levels.iter().filter(|levels| levels[at] == own[at]).count();
            at > 0 && distinct.len() == 2 && sharing * 3 > self.levels.len() * 2
        };
        let named = (0..own.len()).filter(|&at| !own[at].is_empty() && !is_usual(at));
        named.map(|at| level_label(&self.factors[at], &own[at])).collect::<Vec<_>>().join(", ")
    }
}

/// A level as it reads away from its factor's heading: `T4`, but `planning off`.
pub fn level_label(factor: &str, level: &str) -> String {
    let bare = ["on", "off", "true", "false", "yes", "no", "none", "full", "default"];
    let is_bare = level.parse::<f64>().is_ok() || bare.contains(&&*level.to_ascii_lowercase());
    if is_bare && factor != CONFIG { format!("{factor} {level}") } else { level.to_owned() }
}

impl Results<'_> {
    /// The grid that the user chose, else models as columns and the other factors as rows.
    pub fn grid<'r>(&'r self, configs: &[&'r Summary<'r>]) -> Grid<'r> {
        self.grid_across(configs, &[MODEL])
    }

    /// As [`Self::grid`], with other factors as the default columns.
    pub fn grid_across<'r>(&'r self, configs: &[&'r Summary<'r>], across: &[&str]) -> Grid<'r> {
        let (mut rows, mut columns) = (self.selection.rows.clone(), self.selection.columns.clone());
        let mut rest = design::factors(configs, self.study, &[&rows[..], &columns].concat());
        // Benchmarks and models head the others.
        rest.sort_by_key(|factor| (factor != BENCHMARK, factor != MODEL));
        let crossed = design::tells_apart(configs, &[&rows[..], &columns, &rest].concat());
        if columns.is_empty() && crossed && rest.len() + rows.len() > 1 {
            let (wanted, others): (Vec<_>, Vec<_>) =
                rest.iter().cloned().partition(|factor| across.contains(&factor.as_str()));
            let down = [&rows[..], &others].concat();
            if !down.is_empty() && self.arrange(configs, down, wanted.clone()).is_well_filled() {
                (columns, rest) = (wanted, others);
            }
        }
        // The settings that logs happen to differ in make worse labels than the jobs' names do.
        let own = rest.iter().any(|factor| self.study.declared.contains(factor));
        let by_factors = !rows.is_empty() || !columns.is_empty() || own;
        let apart = |rows: &[String]| design::tells_apart(configs, &[rows, &columns].concat());
        for factor in rest.into_iter().filter(|_| crossed && by_factors) {
            if !apart(&rows) {
                rows.push(factor);
            }
        }
        if !apart(&rows) || rows.is_empty() && columns.is_empty() {
            rows.push(CONFIG.to_owned());
        }
        self.arrange(configs, rows, columns)
    }

    /// The levels of one factor as the columns, whatever grid the user chose.
    pub fn grid_beside<'r>(&'r self, configs: &[&'r Summary<'r>], factor: &str) -> Grid<'r> {
        let columns = vec![factor.to_owned()];
        let mut rows = design::factors(configs, self.study, &columns);
        if !design::tells_apart(configs, &[&rows[..], &columns].concat()) {
            rows.push(CONFIG.to_owned());
        }
        self.arrange(configs, rows, columns)
    }

    fn arrange<'r>(
        &self,
        configs: &[&'r Summary<'r>],
        rows: Vec<String>,
        columns: Vec<String>,
    ) -> Grid<'r> {
        let (rows, row_of) = self.axis(configs, rows);
        let (columns, column_of) = self.axis(configs, columns);
        let mut cells = vec![vec![None; columns.levels.len()]; rows.levels.len()];
        for (index, &summary) in configs.iter().enumerate() {
            cells[row_of[index]][column_of[index]] = Some(summary);
        }
        Grid { rows, columns, cells }
    }

    /// An axis, and each configuration's place on it.
    fn axis(&self, configs: &[&Summary], factors: Vec<String>) -> (Axis, Vec<usize>) {
        let orders: Vec<Vec<&str>> = factors.iter().map(|f| self.levels(configs, f)).collect();
        let ranks = |summary: &&Summary| -> Vec<Option<usize>> {
            let rank = |(factor, order): (&String, &Vec<&str>)| {
                order.iter().position(|&level| Some(level) == summary.level(factor))
            };
            factors.iter().zip(&orders).map(rank).collect()
        };
        let keys: Vec<_> = configs.iter().map(ranks).collect();
        let distinct: BTreeSet<_> = keys.iter().collect();
        let places = keys.iter().map(|key| distinct.range::<&Vec<_>, _>(..key).count()).collect();
        let names = |key: &&Vec<Option<usize>>| {
            let ranks = key.iter().zip(&orders);
            ranks.map(|(rank, order)| rank.map_or("", |rank| order[rank]).to_owned()).collect()
        };
        (Axis { levels: distinct.iter().map(names).collect(), factors }, places)
    }
}

impl Grid<'_> {
    /// The same configurations in one column, with the columns' factors heading the rows'.
    pub(super) fn stacked(self) -> Self {
        let (mut levels, mut cells) = (Vec::new(), Vec::new());
        for (column, outer) in self.columns.levels.iter().enumerate() {
            for (row, inner) in self.cells.iter().zip(&self.rows.levels) {
                if row[column].is_some() {
                    levels.push([&outer[..], inner].concat());
                    cells.push(vec![row[column]]);
                }
            }
        }
        let rows = Axis { factors: [self.columns.factors, self.rows.factors].concat(), levels };
        Self { rows, columns: Axis { factors: Vec::new(), levels: vec![Vec::new()] }, cells }
    }

    fn is_well_filled(&self) -> bool {
        let cells = || self.cells.iter().flatten();
        cells().flatten().count() * 3 >= cells().count() * 2
    }
}
