//! Intervals and paired tests. The task is the unit of them all.

mod exact;
mod interval;
mod paired;
mod resample;

pub use exact::{benjamini_hochberg, pass_at_k, sign_test};
pub use interval::{Estimate, clustered_share, t_quantile, wilson};
pub use paired::{Paired, Test};

/// The false discovery rate below which a difference is claimed.
pub const ALPHA: f64 = 0.05;

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub fn median(values: &mut [f64]) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    (!values.is_empty()).then(|| quantile(values, 0.5))
}

/// Of sorted values, by linear interpolation.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let at = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[at.floor() as usize], sorted[at.ceil() as usize]);
    below + (above - below) * at.fract()
}

#[cfg(test)]
mod tests;
