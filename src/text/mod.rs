//! Handling text that comes from logs.

mod clip;
mod mask;
mod printable;
pub mod tokens;
mod words;

pub use clip::{clip, clip_middle, one_line};
pub use mask::mask;
pub use printable::printable;
pub use words::{count, natural_order, thousands};
