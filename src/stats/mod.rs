//! Statistics, as pure functions. A figure that is undefined is `None`.

pub mod agreement;
pub mod inference;
