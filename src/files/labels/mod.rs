//! Label files as they come back from judges, annotators and annotation tools.
//!
//! Each file is first read on its own ([`LabelFile`]): which columns are its keys, its raters and
//! its labels. The files are then joined by unit, to each other or to a study's runs ([`Joined`]).

mod ballots;
mod choices;
mod columns;
mod exports;
mod faults;
mod file;
mod join;
mod keys;
mod marks;
mod runs;
mod spots;
mod units;
mod vocabulary;

pub use choices::{Choice, Choices};
pub use faults::listed;
pub use file::{LabelFile, read_all};
pub use join::Joined;
pub use keys::Role;
pub use units::UnitKey;
