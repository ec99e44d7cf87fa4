//! 95% intervals for shares, and for the difference of two paired ones.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The normal quantile that leaves 2.5% above it.
const Z: f64 = 1.959_963_984_540_054;

/// The same of Student's t. `None` unless `freedom` is above 0.
pub fn t_quantile(freedom: f64) -> Option<f64> {
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975))
}

/// A value with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Wilson's score interval for a share of `n` independent units.
pub fn wilson(share: f64, n: f64) -> Estimate {
    let spread = Z * Z / n;
    let centre = (share + spread / 2.0) / (1.0 + spread);
    let half = Z * (share * (1.0 - share) / n + spread / (4.0 * n)).sqrt() / (1.0 + spread);
    // Rounding must not leave a share of 0 or 1 outside its own interval.
    let low = if share == 0.0 { 0.0 } else { centre - half };
    let high = if share == 1.0 { 1.0 } else { centre + half };
    Estimate { value: share, low, high }
}

/// Σ part ÷ Σ whole over tasks that together hold `units` observations.
///
/// The interval is Wilson's at the effective sample size: the number of independent units that
/// would vary as much as these tasks do. With one unit a task, that is the number of tasks.
pub fn clustered_share(tasks: &[(f64, f64)], units: f64) -> Option<Estimate> {
    let total: f64 = tasks.iter().map(|(_, whole)| whole).sum();
    if total == 0.0 {
        return None;
    }
    let share = tasks.iter().map(|(part, _)| part).sum::<f64>() / total;
    let residuals = tasks.iter().map(|(part, whole)| (part - share * whole).powi(2));
    let variance = residuals.sum::<f64>() / (total * total);
    let count = tasks.iter().filter(|(_, whole)| *whole > 0.0).count() as f64;
    // Tasks that do not vary at all say nothing of how much they could.
    let effective = if variance > 1e-18 { share * (1.0 - share) / variance } else { count };
    // That size is itself estimated, and from few tasks it earns little more than their number.
    let t = t_quantile(count - 1.0).unwrap_or(f64::INFINITY);
    let effective = effective.min(units);
    Some(wilson(share, (effective * (Z / t).powi(2)).max(effective.min(count))))
}

/// Tango's score interval for the difference of two paired shares. Unlike resampling, it keeps a
/// width when few pairs differ, or none.
pub fn paired_shares(ahead: usize, behind: usize, pairs: usize) -> Estimate {
    let (b, c, n) = (ahead as f64, behind as f64, pairs as f64);
    let rejects = |delta: f64| {
        let linear = (2.0 * n - b + c) * delta - b - c;
        let root = (linear * linear + 8.0 * n * c * delta * (1.0 - delta)).max(0.0).sqrt();
        let behind = (root - linear) / (4.0 * n);
        (b - c - n * delta).powi(2) > Z * Z * n * (2.0 * behind + delta * (1.0 - delta))
    };
    let value = (b - c) / n;
    let edge = |mut outside: f64| {
        let mut inside = value;
        for _ in 0..52 {
            let middle = f64::midpoint(inside, outside);
            *(if rejects(middle) { &mut outside } else { &mut inside }) = middle;
        }
        inside
    };
    Estimate { value, low: edge(-1.0), high: edge(1.0) }
}
