use fastrand::Rng;

use super::interval::paired_shares;
use super::resample::{mean_interval, sign_flip};
use super::*;

#[track_caller]
fn near(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not {expected}");
}

#[test]
fn small_cases_worked_out_by_hand() {
    assert_eq!([sign_test(7, 0), sign_test(1, 4), sign_test(0, 0)], [0.015625, 0.375, 1.0]);
    assert_eq!(
        benjamini_hochberg(&[0.5, 0.01, 0.015625, 0.75]),
        [2.0 / 3.0, 0.03125, 0.03125, 0.75]
    );
    assert_eq!([pass_at_k(4, 1, 2), pass_at_k(2, 1, 2)], [Some(0.5), Some(1.0)]);
    assert_eq!(pass_at_k(2, 2, 3), None);
    assert_eq!([median(&mut [9.0, 1.0, 2.0, 4.0]), median(&mut [])], [Some(3.0), None]);
}

#[test]
fn repeating_the_same_attempt_does_not_narrow_an_interval() {
    let tasks = |n: f64| [(n, n), (n, n), (0.0, n), (0.0, n), (0.0, n)];
    let once = wilson(0.4, 5.0);
    for attempts in [1.0, 10.0] {
        let share = clustered_share(&tasks(attempts), 5.0 * attempts).unwrap();
        near(share.low, once.low, 1e-12);
        near(share.high, once.high, 1e-12);
    }
    assert_eq!(clustered_share(&[(0.0, 0.0)], 0.0), None);
}

#[test]
fn with_no_pair_that_differs_the_interval_still_has_a_width() {
    // The score equation then solves to ±z² ÷ (n + z²).
    let none = paired_shares(0, 0, 50);
    near(none.high, 3.841_458_82 / 53.841_458_82, 1e-9);
    near(none.low, -none.high, 1e-9);
    assert_eq!(paired_shares(5, 0, 5).high, 1.0);
}

#[test]
fn the_paired_interval_leaves_out_zero_when_the_score_test_rejects() {
    for (ahead, behind) in (0..15).flat_map(|ahead| (0..15).map(move |behind| (ahead, behind))) {
        let Estimate { value, low, high } = paired_shares(ahead, behind, 30);
        let rejects = (ahead as f64 - behind as f64).powi(2) > 3.841_459 * (ahead + behind) as f64;
        assert!(-1.0 <= low && low < value && value < high && high <= 1.0);
        assert_eq!(low > 0.0 || high < 0.0, rejects, "{ahead} against {behind}");
    }
}

fn by_trying_every_sign(values: &[f64]) -> f64 {
    let sum = |bits: u32| -> f64 {
        values.iter().zip(0..).map(|(x, at)| if bits >> at & 1 == 1 { -x } else { *x }).sum()
    };
    let (all, observed) = (1 << values.len(), sum(0).abs() - 1e-9);
    (0..all).filter(|&bits| sum(bits).abs() >= observed).count() as f64 / f64::from(all)
}

#[test]
fn sign_flips_agree_with_trying_every_sign() {
    let mut rng = Rng::with_seed(1);
    for n in (0..11).cycle().take(44) {
        let fifths: Vec<f64> = (0..n).map(|_| f64::from(rng.i32(-3..=5)) / 5.0).collect();
        let reals: Vec<f64> = (0..n).map(|_| rng.f64() - 0.3).collect();
        near(sign_flip(&fifths), by_trying_every_sign(&fifths), 1e-12);
        near(sign_flip(&reals), by_trying_every_sign(&reals), 1e-12);
    }
}

#[test]
fn drawn_sign_flips_come_close_to_the_exact_p() {
    let signs = (0..100).map(|task| if task < 60 { 1.0 } else { -1.0 });
    let off_lattice: Vec<f64> = signs.map(|sign| sign * std::f64::consts::PI).collect();
    near(sign_flip(&off_lattice), sign_test(60, 40), 0.005);
}

#[test]
fn the_bootstrap_comes_close_to_the_normal_interval() {
    // The mean is 50, with a standard error of √(850 ÷ 101) = 2.9.
    let values: Vec<f64> = (0..=100).map(f64::from).collect();
    let Estimate { value, low, high } = mean_interval(&values).unwrap();
    assert_eq!(value, 50.0);
    near(low, 44.31, 0.4);
    near(high, 55.69, 0.4);
}
