//! Tokens and dollars.

use std::ops::Add;

use serde::{Deserialize, Serialize};

/// What one model call, or a whole run, used. A figure that the log does not hold is `None`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// The whole prompt, the cached part included, whatever the provider's own convention.
    pub input: Option<u64>,
    /// The part of `input` that was read from the provider's cache.
    pub cached: Option<u64>,
    /// The part of `input` that was written to the provider's cache.
    pub cache_written: Option<u64>,
    /// The whole reply, hidden reasoning included.
    pub output: Option<u64>,
    /// The part of `output` that was hidden reasoning.
    pub reasoning: Option<u64>,
    /// In US dollars.
    pub cost: Option<f64>,
}

impl Usage {
    /// Takes from `other` each figure that this lacks.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        self.combine(other, |own, _| own, |own, _| own)
    }

    /// Drops the zeros that harnesses write for "not measured": no call has an empty prompt, and
    /// none that used tokens is free.
    #[must_use]
    pub fn without_placeholders(self) -> Self {
        let cost = self.cost.filter(|&cost| cost > 0.0);
        if self.input == Some(0) {
            let output = self.output.filter(|&tokens| tokens > 0);
            return Self { output, cost, ..Self::default() };
        }
        Self { cost, ..self }
    }

    fn combine(self, other: Self, tokens: fn(u64, u64) -> u64, cost: fn(f64, f64) -> f64) -> Self {
        fn either<T: Copy>(a: Option<T>, b: Option<T>, both: fn(T, T) -> T) -> Option<T> {
            a.zip(b).map(|(a, b)| both(a, b)).or(a).or(b)
        }
        Self {
            input: either(self.input, other.input, tokens),
            cached: either(self.cached, other.cached, tokens),
            cache_written: either(self.cache_written, other.cache_written, tokens),
            output: either(self.output, other.output, tokens),
            reasoning: either(self.reasoning, other.reasoning, tokens),
            cost: either(self.cost, other.cost, cost),
        }
    }
}

/// Sums each figure. It stays missing only where both sides lack it.
impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add, f64::add)
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_no_turn_has_stays_missing() {
        let turn = Usage { input: Some(10), ..Usage::default() };
        let total: Usage = [turn, Usage::default(), turn].into_iter().sum();
        assert_eq!((total.input, total.output, total.cost), (Some(20), None, None));
    }

    #[test]
    fn zeros_for_not_measured_are_missing() {
        let zeros = Usage { input: Some(0), output: Some(0), cost: Some(0.0), ..Usage::default() };
        assert_eq!(zeros.without_placeholders(), Usage::default());
        let unpriced = Usage { input: Some(5), ..zeros }.without_placeholders();
        assert_eq!((unpriced.input, unpriced.output, unpriced.cost), (Some(5), Some(0), None));
    }
}
