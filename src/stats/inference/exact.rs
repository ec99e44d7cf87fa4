//! Statistics that come from counting.

use statrs::distribution::{Binomial, DiscreteCDF};

/// The exact two-sided p of `ahead` wins against `behind` losses. On the pairs of verdicts that
/// differ, this is McNemar's test.
pub fn sign_test(ahead: usize, behind: usize) -> f64 {
    let (pairs, fewer) = (ahead + behind, ahead.min(behind));
    if pairs <= 1000 {
        // Summing the terms gives small cases to the last digit: 0.015625, not 0.015624999.
        let mut ways = 1.0;
        let mut tail = 1.0;
        for k in 0..fewer {
            ways = ways * (pairs - k) as f64 / (k + 1) as f64;
            tail += ways;
        }
        return (2.0 * tail * 0.5_f64.powi(pairs as i32)).min(1.0);
    }
    let coin = Binomial::new(0.5, pairs as u64).expect("a half is a probability");
    (2.0 * coin.cdf(fewer as u64)).min(1.0)
}

/// The q-value of each p-value, in the same order.
pub fn benjamini_hochberg(p: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    let mut q = vec![1.0; p.len()];
    let mut least = 1.0_f64;
    for (rank, &index) in order.iter().enumerate().rev() {
        least = least.min(p[index] * (p.len() as f64 / (rank + 1) as f64));
        q[index] = least;
    }
    q
}

/// The chance that `k` of a task's attempts, drawn without replacement, hold a success.
pub fn pass_at_k(attempts: usize, successes: usize, k: usize) -> Option<f64> {
    let failures = attempts - successes;
    let fails = |drawn: usize| failures.saturating_sub(drawn) as f64 / (attempts - drawn) as f64;
    (k <= attempts).then(|| 1.0 - (0..k).map(fails).product::<f64>())
}
