//! Estimating how many tokens a text takes.

pub fn estimate(text: &str) -> u64 {
    text.len().div_ceil(4) as u64
}
