//! Results as tables, figures and pages.

pub mod figure;
pub mod report;
pub mod table;
pub mod transcript;
