//! The drawing layer that gives every figure one style.
//!
//! Lengths are in points of the printed page, from its top left corner. A figure fills in a
//! [`Frame`] (legend and footer), lays out panels as a [`Grid`] or as [`Rows`], and draws its data
//! on each [`Panel`]. The layer measures and fits all text, and breaks pages.

mod axis;
mod callouts;
mod canvas;
mod font;
mod frame;
mod grid;
mod legend;
pub mod palette;
mod panel;
mod rows;
mod scale;

pub use canvas::{Align, Area, Canvas, Marker, Point, Stroke};
pub use font::Font;
pub use frame::{Frame, Look, Page, Width};
pub use grid::{Cross, Grid, Plot};
pub use legend::Key;
pub use panel::Panel;
pub use rows::{Rows, Track};
pub use scale::Axis;
