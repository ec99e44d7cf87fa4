//! Naming the rows that could not be used, without naming a million of them.

use crate::read::{Ledger, Remark};
use crate::text::count;

const SHOWN: usize = 10;

/// The faults of one kind in one file.
#[derive(Debug, Default)]
pub struct Faults {
    shown: Vec<Remark>,
    total: usize,
}

impl Faults {
    /// `describe` gives the place and the message.
    pub fn add(&mut self, describe: impl FnOnce() -> (String, String)) {
        self.total += 1;
        if self.shown.len() < SHOWN {
            let (source, message) = describe();
            self.shown.push(Remark { source, message });
        }
    }

    pub fn len(&self) -> usize {
        self.total
    }

    pub fn tell(mut self, remarks: &mut Vec<Remark>) {
        let hidden = self.total - self.shown.len();
        if let Some(last) = self.shown.last_mut().filter(|_| hidden > 0) {
            last.message += &format!(" (and {} like it)", count(hidden, "more row"));
        }
        remarks.append(&mut self.shown);
    }
}

/// Everything that went wrong, a line each, to end the message of a command that can do nothing.
pub fn listed(ledger: &Ledger) -> String {
    let remarks = ledger.failures.iter().chain(&ledger.warnings);
    remarks.map(|remark| format!("\n  {}: {}", remark.source, remark.message)).collect()
}
