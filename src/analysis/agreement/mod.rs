//! How far raters agree with each other, and a labeller with people.

mod groups;
mod labels;
mod pairs;
mod panel;
mod shares;
mod tables;

pub use groups::groups_table;
pub use labels::Matrix;
pub use pairs::{Agreement, Pair};
pub use panel::{Panel, Rater, Rating, Seat};
pub use shares::{Shares, Weight, Weights};
