//! Figures, ready for a paper.

pub mod confusion;
pub mod draw;
mod export;
mod files;
pub mod kinds;
mod matrix;
pub mod replay;

pub use export::Image;
pub use files::{File, masked, stems, table_file};

use crate::table::Table;

#[derive(Debug, Clone)]
pub struct Figure {
    /// What it shows and how to read it, in a few sentences. It is not drawn.
    pub caption: String,
    pub pages: Vec<draw::Page>,
    /// The numbers that it draws. The table's title is the figure's.
    pub data: Table,
}
