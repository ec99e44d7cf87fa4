//! A sample of runs for people to label: drawing it, its record, and the annotators' sheets.
//!
//! A sample's folder holds a blind sheet for each annotator and, in `key/`, what they must not see.

mod draw;
mod excerpt;
mod record;
mod sheets;
mod strata;
pub mod workbook;

pub use draw::{Overlap, Plan};
pub use excerpt::{Excerpt, excerpts};
pub use record::{KEY_LABELS, RECORD, Sample};
pub use sheets::{Form, Section, codebook, form_columns};
pub use strata::weights;
