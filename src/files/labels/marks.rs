//! Gathering the labels of a sheet, each with its row and its rater.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::exports;
use super::faults::Faults;
use crate::sheet::{Sheet, cells};
use crate::text::clip;

/// A column with more different values than this does not hold labels, or raters' names.
const MAX_DISTINCT: usize = 500;

/// One label in one row.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    pub row: u32,
    pub rater: u16,
    pub text: u16,
}

pub struct Marks<'s> {
    sheet: &'s Sheet,
    own_name: String,
    pub raters: Names,
    pub texts: Names,
    pub marks: Vec<Mark>,
    pub faults: Faults,
}

impl<'s> Marks<'s> {
    pub fn new(sheet: &'s Sheet, own_name: String) -> Self {
        let (raters, texts) = Default::default();
        Self { sheet, own_name, raters, texts, marks: Vec::new(), faults: Faults::default() }
    }

    pub fn add_columns(&mut self, rater: Option<usize>, labels: &[usize]) -> Result<()> {
        let sheet = self.sheet;
        for &column in labels {
            let heading = (labels.len() > 1).then(|| sheet.name(column));
            for row in sheet.rows() {
                let (name, label) = (rater.map(|rater| row.cell(rater)), row.cell(column));
                if name == Some("") && !cells::is_missing(label) {
                    self.faults.add(|| (row.place(), "it does not say whose label it is".into()));
                } else {
                    self.add(row.index(), name.or(heading), label)?;
                }
            }
        }
        Ok(())
    }

    pub fn add(&mut self, row: usize, rater: Option<&str>, cell: &str) -> Result<()> {
        let unwrapped;
        let mut label = cell;
        if cell.starts_with(['[', '{']) {
            unwrapped = exports::single(cell).unwrap_or_else(|labels| {
                let message = format!("`{}` is {labels} labels for one unit", clip(cell, 60));
                self.faults.add(|| (self.sheet.row(row).place(), message));
                String::new()
            });
            label = &unwrapped;
        }
        if !cells::is_missing(label) {
            let text = self.texts.number(label).context("its labels are not categories")?;
            let rater = self.raters.number(rater.unwrap_or(&self.own_name));
            let rater = rater.context("its column of raters does not hold names")?;
            self.marks.push(Mark { row: row as u32, rater, text });
        }
        Ok(())
    }
}

/// Numbers texts in the order in which they are first met.
#[derive(Default)]
pub struct Names {
    pub list: Vec<String>,
    numbers: FxHashMap<String, u16>,
}

impl Names {
    fn number(&mut self, text: &str) -> Result<u16> {
        if let Some(&number) = self.numbers.get(text) {
            return Ok(number);
        }
        ensure!(self.list.len() < MAX_DISTINCT, "there are over {MAX_DISTINCT} different ones");
        self.numbers.insert(text.to_owned(), self.list.len() as u16);
        self.list.push(text.to_owned());
        Ok(self.list.len() as u16 - 1)
    }
}
