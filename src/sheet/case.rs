//! Names that were typed in more than one letter case.

use rustc_hash::FxHashMap;

use super::{Column, Sheet};

impl Sheet {
    /// Where a column's values differ only in letter case, spells them all as the first.
    pub fn unify_case(&mut self) {
        for index in 0..self.columns.len() {
            let mut unified = Column { name: self.name(index).to_owned(), ..Column::default() };
            let mut spellings: FxHashMap<String, &str> = FxHashMap::default();
            for (at, row) in self.rows().enumerate().filter(|(_, row)| row.raw(index).is_some()) {
                let cell = row.cell(index);
                unified.set(at, spellings.entry(cell.to_lowercase()).or_insert(cell));
            }
            self.columns[index] = unified;
        }
    }
}
