//! Finding the header among the first rows of a grid, and taking the rows below it.

use std::cmp::Reverse;

use anyhow::{Result, bail};

use super::cells::is_space;
use super::{Sheet, unguard_formula};

/// The header is looked for among this many rows.
pub const SEARCHED_ROWS: usize = 40;

/// What a caller knows of the table that it reads.
pub struct Wanted<'a> {
    pub words: &'a [&'a str],
    pub keep: &'a dyn Fn(&str) -> bool,
}

/// Whether two column names differ only in letter case, spacing and punctuation.
pub fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// How much a row looks like the header. The greater is the better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    known_names: usize,
    filled_cells: usize,
}

impl Fit {
    pub fn known_names(self) -> usize {
        self.known_names
    }
}

impl Wanted<'_> {
    pub fn knows(&self, name: &str) -> bool {
        self.words.iter().any(|word| same_name(word, name))
    }

    /// The first of the rows that fit best, by its index. A title has fewer known names than the
    /// header, or fewer cells.
    pub fn header<S: AsRef<str>>(&self, rows: &[Vec<S>]) -> Option<(Fit, usize)> {
        let fit = |row: &Vec<S>| {
            let cells = || row.iter().map(AsRef::as_ref).filter(|cell| !is_blank(cell));
            let known_names = cells().filter(|cell| self.knows(cell)).count();
            Fit { known_names, filled_cells: cells().count() }
        };
        let best = rows.iter().map(fit).zip(0..).max_by_key(|&(fit, index)| (fit, Reverse(index)));
        best.filter(|(fit, _)| fit.filled_cells > 0)
    }
}

/// Fills a sheet from the rows below a header.
pub struct Body {
    pub sheet: Sheet,
    header: Vec<String>,
    /// For each cell of the header, the sheet's column if it is kept.
    targets: Vec<Option<usize>>,
}

impl Body {
    pub fn below<S: AsRef<str>>(header: &[S], mut sheet: Sheet, wanted: &Wanted) -> Result<Self> {
        let header: Vec<_> =
            header.iter().map(|name| name.as_ref().trim_matches(is_space).to_owned()).collect();
        let target = |name: &String| {
            (!name.is_empty() && (wanted.keep)(name)).then(|| sheet.add_column(name)).transpose()
        };
        let targets = header.iter().map(target).collect::<Result<_>>()?;
        Ok(Self { sheet, header, targets })
    }

    pub fn push<'c>(
        &mut self,
        number: usize,
        cells: impl Iterator<Item = &'c str> + Clone,
    ) -> Result<()> {
        // Files that were joined end to end repeat their header.
        let repeats = cells.clone().map(|cell| cell.trim_matches(is_space)).eq(&self.header);
        if repeats || cells.clone().all(is_rule) {
            return Ok(());
        }
        self.sheet.add_row(number);
        for (index, cell) in cells.enumerate() {
            match self.targets.get(index) {
                Some(Some(column)) => self.sheet.set(*column, unguard_formula(cell)),
                None if !is_blank(cell) => bail!(
                    "{} {number} has more cells than the header's {}; \
                     a value that holds the separator needs quotes around it",
                    self.sheet.counted,
                    self.header.len()
                ),
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_blank(cell: &str) -> bool {
    cell.chars().all(is_space)
}

/// Blank, or part of a line that was drawn across the table.
fn is_rule(cell: &str) -> bool {
    cell.chars().all(|c| is_space(c) || matches!(c, '-' | '=' | '_' | ':'))
}
