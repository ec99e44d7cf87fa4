//! Sign flips and the bootstrap. Both are seeded, so the same values give the same figures.

use fastrand::Rng;

use super::{Estimate, mean, quantile};

const SEED: u64 = 0x7472_616a;
const RESAMPLES: usize = 2_000;
const FLIPS: usize = 19_999;
/// Once this many flips are as extreme as the data, p is above 0.05 and known to within 3%.
const ENOUGH: usize = 1_000;
/// Up to this many values, trying every assignment of signs is no slower than drawing some.
const ENUMERATED: usize = 16;
/// The most additions to spend on an exact distribution.
const EXACT_WORK: usize = 1 << 20;

/// The mean, with its percentile interval. Values that are all alike say nothing of the spread, and
/// have no bounds.
pub fn mean_interval(values: &[f64]) -> Option<Estimate> {
    let value = mean(values)?;
    if values.iter().all(|other| (other - value).abs() < 1e-12) {
        return Some(Estimate { value, low: f64::NEG_INFINITY, high: f64::INFINITY });
    }
    let mut rng = Rng::with_seed(SEED);
    let n = values.len();
    let pick = |bits: u64| values[(((bits & 0xffff_ffff) * n as u64) >> 32) as usize];
    let mut resample = || {
        let (mut even, mut odd) = (if n % 2 == 1 { pick(rng.u64(..)) } else { 0.0 }, 0.0);
        for _ in 0..n / 2 {
            let bits = rng.u64(..);
            even += pick(bits);
            odd += pick(bits >> 32);
        }
        (even + odd) / n as f64
    };
    let mut means: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
    means.sort_unstable_by(f64::total_cmp);
    Some(Estimate { value, low: quantile(&means, 0.025), high: quantile(&means, 0.975) })
}

/// The two-sided p that differences which are symmetric about 0 sum to as much as these.
pub fn sign_flip(differences: &[f64]) -> f64 {
    let values: Vec<f64> = differences.iter().copied().filter(|&x| x != 0.0).collect();
    on_lattice(&values).unwrap_or_else(|| by_flipping(&values))
}

/// The exact p, for values that are all multiples of one fraction, as counts and shares of a few
/// attempts are.
fn on_lattice(values: &[f64]) -> Option<f64> {
    let size: f64 = values.iter().map(|x| x.abs()).sum();
    let whole = |scale: f64| values.iter().all(|x| (x * scale - (x * scale).round()).abs() < 1e-9);
    let scales = (1..=2520).map(f64::from);
    let scale = scales
        .take_while(|scale| scale * size * values.len() as f64 <= 2.0 * EXACT_WORK as f64)
        .find(|&scale| whole(scale))?;
    let steps = |x: f64| (x.abs() * scale).round() as usize;
    let side = |sign: f64| values.iter().filter(|&&x| x * sign > 0.0).map(|&x| steps(x)).sum();
    let smaller = usize::min(side(1.0), side(-1.0));
    // chance[s] is that of the values with a plus sign summing to s steps.
    let mut chance = vec![0.0; smaller + 1];
    chance[0] = 1.0;
    for step in values.iter().map(|&x| steps(x)) {
        for sum in (0..=smaller).rev() {
            let with = sum.checked_sub(step).map_or(0.0, |rest| chance[rest]);
            chance[sum] = (chance[sum] + with) / 2.0;
        }
    }
    Some((2.0 * chance.iter().sum::<f64>()).min(1.0))
}

fn by_flipping(values: &[f64]) -> f64 {
    let size: f64 = values.iter().map(|x| x.abs()).sum();
    let observed = values.iter().sum::<f64>().abs() - size * 1e-12;
    // Each random byte flips eight values at once.
    let tables: Vec<[f64; 256]> = values.chunks(8).map(signed_sums).collect();
    let sum = |tables: &[[f64; 256]], bits: u64| -> f64 {
        tables.iter().zip(bits.to_le_bytes()).map(|(table, byte)| table[usize::from(byte)]).sum()
    };
    if values.len() <= ENUMERATED {
        let all = 1_u64 << values.len();
        let extreme = (0..all).filter(|&bits| sum(&tables, bits).abs() >= observed).count();
        return extreme as f64 / all as f64;
    }
    let mut rng = Rng::with_seed(SEED);
    let mut extreme = 0;
    for flips in 1..=FLIPS {
        let total: f64 = tables.chunks(8).map(|tables| sum(tables, rng.u64(..))).sum();
        extreme += usize::from(total.abs() >= observed);
        if extreme == ENOUGH {
            return extreme as f64 / flips as f64;
        }
    }
    // The data are one of the assignments, so p is never 0.
    (extreme + 1) as f64 / (FLIPS + 1) as f64
}

/// The sum of up to eight values under each assignment of signs.
fn signed_sums(values: &[f64]) -> [f64; 256] {
    let mut sums = [values.iter().sum(); 256];
    for bits in 1..256_usize {
        let flipped = values.get(bits.trailing_zeros() as usize).unwrap_or(&0.0);
        sums[bits] = sums[bits & (bits - 1)] - 2.0 * flipped;
    }
    sums
}
