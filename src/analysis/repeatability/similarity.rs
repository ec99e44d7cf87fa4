//! How alike sequences are, by edit distance.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The mean over all pairs of 1 − edit distance ÷ the longer length. `None` without a pair.
pub fn mean_similarity(sequences: &[&[u32]]) -> Option<f64> {
    let mut symbols: FxHashMap<u32, usize> = FxHashMap::default();
    let mut number = |&item: &u32| {
        let next = symbols.len();
        *symbols.entry(item).or_insert(next)
    };
    let numbered: Vec<Vec<usize>> =
        sequences.iter().map(|items| items.iter().map(&mut number).collect()).collect();
    let with_later = |(index, a): (usize, &Vec<usize>)| -> f64 {
        let mut masks = vec![0; symbols.len()];
        let similarity = |b: &Vec<usize>| {
            1.0 - distance(a, b, &mut masks) as f64 / a.len().max(b.len()).max(1) as f64
        };
        numbered[index + 1..].iter().map(similarity).sum()
    };
    // Summed in order, so that the last digit does not depend on the threads.
    let sums: Vec<f64> = numbered.par_iter().enumerate().map(with_later).collect();
    let pairs = sequences.len() * sequences.len().saturating_sub(1) / 2;
    (pairs > 0).then(|| sums.iter().sum::<f64>() / pairs as f64)
}

/// Levenshtein distance by Myers's bit-vector method, 64 rows of the usual table at a time.
///
/// `masks` has a zero for every symbol, and is left so.
fn distance(a: &[usize], b: &[usize], masks: &mut [u64]) -> usize {
    // How each cell of the last row done differs from its left neighbour: by +1, and by −1.
    let mut across = vec![(1, 0); b.len()];
    for rows in a.chunks(64) {
        for (row, &symbol) in rows.iter().enumerate() {
            masks[symbol] |= 1 << row;
        }
        let last = rows.len() - 1;
        let (mut down_plus, mut down_minus) = (u64::MAX, 0);
        for (&symbol, step) in b.iter().zip(&mut across) {
            let (above_plus, above_minus) = *step;
            let free = masks[symbol] | above_minus;
            let level = ((free & down_plus).wrapping_add(down_plus) ^ down_plus) | free;
            let (plus, minus) = (down_minus | !(level | down_plus), down_plus & level);
            *step = (plus >> last & 1, minus >> last & 1);
            let (plus, minus) = (plus << 1 | above_plus, minus << 1 | above_minus);
            let matched = masks[symbol] | down_minus;
            (down_plus, down_minus) = (minus | !(matched | plus), plus & matched);
        }
        rows.iter().for_each(|&symbol| masks[symbol] = 0);
    }
    across.iter().fold(a.len(), |cell, &(plus, minus)| cell + plus as usize - minus as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_is_that_of_the_plain_algorithm() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut masks = vec![0; 6];
        for _ in 0..300 {
            let alphabet = random.usize(1..=masks.len());
            let [a, b] = [(); 2].map(|()| -> Vec<usize> {
                (0..random.usize(..200)).map(|_| random.usize(..alphabet)).collect()
            });
            assert_eq!(distance(&a, &b, &mut masks), strsim::generic_levenshtein(&a, &b));
        }
    }

    #[test]
    fn similarity_is_a_mean_over_pairs() {
        assert_eq!(mean_similarity(&[&[1, 2, 3, 4], &[1, 3, 4], &[]]), Some(0.25));
        assert_eq!(mean_similarity(&[&[], &[]]), Some(1.0));
        assert_eq!(mean_similarity(&[&[1]]), None);
    }
}
