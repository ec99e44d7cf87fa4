//! The names and the order of factors' levels.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::text::natural_order;

/// Words that settings take in a known order.
const SCALE: [&str; 12] = [
    "none", "off", "minimal", "tiny", "low", "small", "medium", "high", "large", "xhigh", "max",
    "on",
];

#[derive(Debug, Clone, Default)]
pub struct Levels {
    order: BTreeMap<String, Vec<String>>,
    names: BTreeMap<String, BTreeMap<String, String>>,
}

impl Levels {
    pub(super) fn new(
        order: Vec<(String, Vec<String>)>,
        names: BTreeMap<String, BTreeMap<String, String>>,
    ) -> Self {
        Self { order: order.into_iter().collect(), names }
    }

    /// The level's display name, else the level itself.
    pub fn display<'a>(&'a self, factor: &str, level: &'a str) -> &'a str {
        self.names.get(factor).and_then(|names| names.get(level)).map_or(level, String::as_str)
    }

    /// Whether what a user typed means this level: its own or its display name, in any letter case.
    pub fn means(&self, factor: &str, typed: &str, level: &str) -> bool {
        self.display(factor, typed).eq_ignore_ascii_case(level)
            || is_budget(factor)
                && budget_tokens(typed).is_some_and(|tokens| budget_tokens(level) == Some(tokens))
    }

    /// The level's place in the order that the study gives.
    pub fn rank(&self, factor: &str, level: &str) -> Option<usize> {
        self.order.get(factor)?.iter().position(|typed| self.means(factor, typed, level))
    }

    /// The study's order, then numbers by value, then words such as low and high, then by name.
    pub fn compare(&self, factor: &str, a: &str, b: &str) -> Ordering {
        let key = |level: &str| {
            let scale = SCALE.iter().position(|word| word.eq_ignore_ascii_case(level));
            let rank = self.rank(factor, level).unwrap_or(usize::MAX);
            (rank, quantity(level).unwrap_or(f64::INFINITY), scale.unwrap_or(usize::MAX))
        };
        key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal).then_with(|| natural_order(a, b))
    }
}

/// Whether a factor of this name is the size of the context window.
pub fn is_budget(factor: &str) -> bool {
    let name = factor.to_ascii_lowercase().replace(['-', ' '], "_");
    let name = name.trim_start_matches("max_").trim_end_matches("_tokens");
    let of_context = name.strip_prefix("context_").unwrap_or("");
    matches!(name, "budget" | "window" | "context" | "ctx" | "input" | "model_len")
        || matches!(of_context, "budget" | "window" | "length" | "size" | "limit")
}

/// The number of a tier of context management that is named as `T2` is.
pub fn tier_number(level: &str) -> Option<usize> {
    level.strip_prefix(['T', 't'])?.parse().ok()
}

/// A context budget in tokens, from a level such as `32k` or `20480`.
pub fn budget_tokens(level: &str) -> Option<u64> {
    // A smaller number is a budget of something else, such as dollars.
    quantity(level).filter(|&tokens| tokens >= 100.0).map(|tokens| tokens as u64)
}

/// Windows are sized in powers of two, so `k` is 1,024.
fn quantity(level: &str) -> Option<f64> {
    let text = level.trim().to_ascii_lowercase().replace([',', '_'], "");
    let (number, unit) = match (text.strip_suffix('k'), text.strip_suffix('m')) {
        (Some(number), _) => (number, 1024.0),
        (_, Some(number)) => (number, 1024.0 * 1024.0),
        _ => (text.as_str(), 1.0),
    };
    number.trim().parse::<f64>().ok().map(|number| number * unit).filter(|x| x.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted<const N: usize>(levels: &Levels, mut names: [&'static str; N]) -> [&'static str; N] {
        names.sort_by(|a, b| levels.compare("x", a, b));
        names
    }

    #[test]
    fn levels_sort_by_what_they_mean() {
        let plain = Levels::default();
        assert_eq!(sorted(&plain, ["1M", "128k", "40960", "32K"]), ["32K", "40960", "128k", "1M"]);
        assert_eq!(sorted(&plain, ["0.7", "0.25", "1"]), ["0.25", "0.7", "1"]);
        assert_eq!(sorted(&plain, ["high", "low", "minimal"]), ["minimal", "low", "high"]);
        let given = Levels::new(vec![("x".into(), vec!["z".into()])], BTreeMap::new());
        assert_eq!(sorted(&given, ["T10", "T2", "z"]), ["z", "T2", "T10"]);
    }

    #[test]
    fn a_budget_is_a_number_of_tokens() {
        let tokens = ["32k", "20,480", "3", "full"].map(budget_tokens);
        assert_eq!(tokens, [Some(32_768), Some(20_480), None, None]);
        let names = ["budget", "context_tokens", "max_input_tokens", "max_tokens", "context_label"];
        assert_eq!(names.map(is_budget), [true, true, true, false, false]);
    }
}
