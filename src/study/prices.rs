//! What models cost.

use std::collections::BTreeMap;

use crate::run::Usage;

/// Dollars per million tokens.
#[derive(Debug, Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    /// For input read from the cache. By default, the price of input.
    pub cached: Option<f64>,
    /// For input written to the cache. By default, the price of input.
    pub cache_write: Option<f64>,
    pub output: f64,
}

impl Price {
    /// `None` unless the usage has both input and output tokens.
    pub fn cost(&self, usage: &Usage) -> Option<f64> {
        let (read, written) = (usage.cached.unwrap_or(0), usage.cache_written.unwrap_or(0));
        let fresh = usage.input?.saturating_sub(read).saturating_sub(written);
        let dollars = fresh as f64 * self.input
            + read as f64 * self.cached.unwrap_or(self.input)
            + written as f64 * self.cache_write.unwrap_or(self.input)
            + usage.output? as f64 * self.output;
        Some(dollars / 1e6)
    }
}

/// The user's prices by model, over the built-in table.
#[derive(Debug, Clone, Default, serde::Deserialize)]
pub struct Prices(BTreeMap<String, Price>);

impl Prices {
    pub fn of(&self, model: &str) -> Option<Price> {
        self.0.get(model).copied()
    }
}
