//! The price that a model's logged costs give away.

use crate::run::Usage;
use crate::study::prices::Price;

/// A price must give every logged cost to within this share, or it is not the one that was paid.
const TOLERANCE: f64 = 1e-3;

/// Solves for the price of each kind of token, where there are more runs than kinds.
pub fn implied_price(runs: impl Iterator<Item = Usage>) -> Option<Price> {
    // Each run is an equation: its millions of tokens per dollar, times the prices, make 1.
    let equation = |usage: Usage| {
        let (read, written) = (usage.cached.unwrap_or(0), usage.cache_written.unwrap_or(0));
        let fresh = usage.input?.saturating_sub(read).saturating_sub(written);
        let cost = usage.cost?;
        Some([fresh, read, written, usage.output?].map(|tokens| tokens as f64 / 1e6 / cost))
    };
    let equations: Vec<[f64; 4]> = runs.filter_map(equation).collect();
    let kinds: Vec<usize> = (0..4).filter(|&k| equations.iter().any(|run| run[k] > 0.0)).collect();
    if equations.len() <= kinds.len() {
        return None;
    }
    let prices = least_squares(&equations, &kinds);
    let fits = |run: &[f64; 4]| {
        (kinds.iter().map(|&kind| run[kind] * prices[kind]).sum::<f64>() - 1.0).abs() <= TOLERANCE
    };
    if !equations.iter().all(fits) || kinds.iter().any(|&kind| prices[kind] <= 0.0) {
        return None;
    }
    let of = |kind: usize| kinds.contains(&kind).then_some(prices[kind]);
    Some(Price { input: of(0)?, cached: of(1), cache_write: of(2), output: of(3)? })
}

/// Gauss–Jordan elimination on the normal equations. What they leave open is not a number.
fn least_squares(equations: &[[f64; 4]], unknowns: &[usize]) -> [f64; 4] {
    let mut rows: [[f64; 5]; 4] = std::array::from_fn(|row| {
        std::array::from_fn(|column| {
            equations.iter().map(|run| run[row] * run.get(column).unwrap_or(&1.0)).sum()
        })
    });
    let diagonal: [f64; 4] = std::array::from_fn(|row| rows[row][row]);
    for &pivot in unknowns {
        let lead = rows[pivot][pivot];
        let lead = if lead > diagonal[pivot] * 1e-9 { lead } else { f64::NAN };
        let unit = rows[pivot].map(|value| value / lead);
        for row in &mut rows {
            *row = std::array::from_fn(|column| row[column] - row[pivot] * unit[column]);
        }
        rows[pivot] = unit;
    }
    rows.map(|row| row[4])
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRICE: Price = Price { input: 0.3, cached: Some(0.03), cache_write: None, output: 0.4 };

    fn runs(tokens: &[[u64; 3]]) -> Vec<Usage> {
        let run = |tokens: &[u64; 3]| {
            let [input, cached, output] = tokens.map(Some);
            let usage = Usage { input, cached, output, ..Usage::default() };
            Usage { cost: PRICE.cost(&usage), ..usage }
        };
        tokens.iter().map(run).collect()
    }

    #[test]
    fn is_found_only_where_the_costs_leave_no_doubt() {
        let mut varied = runs(&[[900, 500, 70], [4000, 3900, 10], [70, 0, 90], [2500, 1000, 400]]);
        let found = implied_price(varied.iter().copied()).unwrap();
        let errors = [found.input - 0.3, found.cached.unwrap() - 0.03, found.output - 0.4];
        assert!(errors.iter().all(|error| error.abs() < 1e-9) && found.cache_write.is_none());

        assert_eq!(implied_price(varied[..3].iter().copied()), None);
        assert_eq!(implied_price(runs(&[[900, 500, 70]; 6]).into_iter()), None);
        varied[3].cost = varied[3].cost.map(|cost| cost * 1.1);
        assert_eq!(implied_price(varied.into_iter()), None);
    }
}
