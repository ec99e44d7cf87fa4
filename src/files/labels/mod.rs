//! Label files as they come back from judges, annotators and annotation tools.
//!
//! Each file is first read on its own ([`LabelFile`]): which columns are its keys, its raters and
//! its labels. The files are then joined by unit, to each other or to a study's runs ([`Joined`]).

mod ballots;
mod choices;
mod columns;
mod disputes;
mod exports;
mod faults;
mod file;
mod folders;
mod join;
mod keys;
mod marks;
mod reading;
mod runs;
mod spots;
mod units;
mod validate;
mod vocabulary;

pub use choices::{Choice, Choices};
pub use disputes::Dispute;
pub use faults::listed;
pub use file::LabelFile;
pub use join::Joined;
pub use keys::Role;
pub use reading::read_all;
pub use units::UnitKey;
pub use validate::{Validation, slug, validate};
