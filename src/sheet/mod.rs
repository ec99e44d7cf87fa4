//! Reading the tables that people bring, in whatever form they were saved.

mod formula;

pub use formula::{guard_formula, unguard_formula};
