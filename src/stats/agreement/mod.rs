//! How far raters agree. Labels are numbered from 0, and `None` is a figure that is undefined.

mod cohen;
mod correction;
mod many;
mod resample;

pub use cohen::{Confusion, Kappa, Scores};
pub use correction::{Checked, MIN_CHECKED, corrected_share};
pub use many::Coincidences;
pub use resample::{Judged, MIN_RUNS, RESAMPLES, kappa_interval};
