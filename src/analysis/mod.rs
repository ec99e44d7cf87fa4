//! From labelled runs to the figures of a study.

pub mod agreement;
mod dataset;
pub mod measures;
pub mod profile;
pub mod repeatability;
pub mod replay;
pub mod results;
pub mod run_rows;
pub mod stalls;

pub use dataset::{Config, Dataset, Record};
