//! How far raters agree with each other, and a labeller with people.

mod labels;
mod pairs;
mod panel;
mod tables;

pub use labels::Matrix;
pub use pairs::{Agreement, Pair};
pub use panel::{Panel, Rater, Rating};
