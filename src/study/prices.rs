//! What models cost.

use std::collections::BTreeMap;
use std::sync::LazyLock;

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

static BUILT_IN: LazyLock<BTreeMap<String, Price>> = LazyLock::new(|| {
    let Prices(table) =
        toml::from_str(include_str!("../../data/prices.toml")).expect("a valid price table");
    table.into_iter().map(|(model, price)| (plain_name(&model), price)).collect()
});

impl Prices {
    /// The price of a model as a log or a user names it. A dated snapshot costs what its model
    /// does, unless it is listed itself. No price is ever guessed from a similar name.
    pub fn of(&self, model: &str) -> Option<Price> {
        let name = plain_name(model);
        let names = [&name, without_snapshot(&name)];
        // A price that the user gave for one route says less about another than a bare one does.
        let users = |name: &str| {
            let listed = self.0.iter().filter(|(listed, _)| plain_name(listed) == name);
            listed.min_by_key(|(listed, _)| listed.len())
        };
        self.0
            .get(model)
            .or_else(|| Some(names.into_iter().find_map(users)?.1))
            .or_else(|| names.into_iter().find_map(|name| BUILT_IN.get(name)))
            .copied()
    }

    /// Whether the user gave the model another price than the built-in one.
    pub fn overrides(&self, model: &str) -> bool {
        self.of(model) != Self::default().of(model)
    }
}

/// The name without the route to it, spelled one way: gateways write `openrouter/anthropic/…`,
/// `claude-3.5-sonnet`, `claude-sonnet-4@20250514` and `us.anthropic.claude-…-v1:0`.
fn plain_name(model: &str) -> String {
    let name = model.rsplit('/').next().unwrap_or(model).trim().to_ascii_lowercase();
    let on_bedrock = name.split_once("anthropic.").map(|(_, name)| name);
    let name = on_bedrock.map_or(&*name, |name| name.split("-v").next().unwrap_or(name));
    name.replace(['.', '@'], "-")
}

fn without_snapshot(name: &str) -> &str {
    let strip = |shape: &str| {
        let (model, end) = name.split_at_checked(name.len().checked_sub(shape.len())?)?;
        let fits = |(found, wanted): (u8, u8)| {
            found == wanted || (wanted == b'#' && found.is_ascii_digit())
        };
        end.bytes().zip(shape.bytes()).all(fits).then_some(model)
    };
    ["-20##-##-##", "-20######", "-latest"].into_iter().find_map(strip).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input_price(prices: &Prices, model: &str) -> Option<f64> {
        prices.of(model).map(|price| price.input)
    }

    #[test]
    fn finds_a_model_under_the_names_that_harnesses_give_it() {
        for (model, price) in [
            ("openai/gpt-5-mini", 0.25),
            ("gpt-5-mini-2025-08-07", 0.25),
            ("GPT-5.5", 5.0),
            ("gpt-4o-2024-08-06", 2.5),
            ("gpt-4o-2024-05-13", 5.0),
            ("openrouter/anthropic/claude-3.5-sonnet", 3.0),
            ("claude-3-7-sonnet-latest", 3.0),
            ("vertex_ai/claude-opus-4@20250514", 15.0),
            ("bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0", 1.0),
        ] {
            assert_eq!(input_price(&Prices::default(), model), Some(price), "{model}");
        }
    }

    #[test]
    fn a_similar_name_has_no_price() {
        for model in ["gpt-5-mini-tuned", "gpt-5.9", "openai/qwen35-9b", "kimi-k2.5:free", "é", ""]
        {
            assert_eq!(Prices::default().of(model), None, "{model}");
        }
    }

    #[test]
    fn the_users_prices_come_first() {
        let table =
            "'gpt-4o' = { input = 1, output = 2 }\n'azure/gpt-4o' = { input = 3, output = 4 }";
        let prices: Prices = toml::from_str(table).unwrap();
        assert_eq!(input_price(&prices, "azure/gpt-4o"), Some(3.0));
        assert_eq!(input_price(&prices, "openai/gpt-4o-2024-05-13"), Some(1.0));
        assert_eq!(input_price(&prices, "gpt-5"), Some(1.25));
    }
}
