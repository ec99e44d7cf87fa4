//! Finding logs, and reading them with their verdicts.

mod ledger;
mod tasks;

pub use ledger::{Ledger, Remark};
pub use tasks::{Task, Tasks};
