//! Playing recorded runs through context policies, with no model call.
//!
//! A run is reduced to a [`History`] of message sizes. [`Calls`] plays that through one policy in
//! one window, and [`Played`] adds its calls up.

mod context;
mod counts;
mod curves;
mod half_life;
mod history;
mod implied_price;
mod play;
mod rules;
pub mod tables;
mod tiers;
mod totals;

use std::collections::BTreeMap;

pub use history::{History, Sizing};
pub use play::{Calls, Played};
pub use rules::{Policy, Rules, Window};
pub use totals::Totals;

use super::profile::Bands;
use super::{Config, Dataset, Record};
use crate::study::prices::{Price, Prices};
use crate::text::{count, thousands};

pub const ASSUMPTION: &str = "A replay assumes that the agent would have acted the same under \
    every policy and window. It predicts no success rate.";

/// Every run of a study, and the settings to play it under.
pub struct Replay<'a> {
    /// Those that have a run with a turn.
    pub configs: Vec<Recordings<'a>>,
    pub policies: Vec<Policy>,
    /// From the smallest up.
    pub windows: Vec<Window>,
    pub rules: Rules,
    dataset: &'a Dataset,
    /// The prices that were worked out from logged costs, by model.
    implied: BTreeMap<&'a str, Price>,
}

/// One configuration's runs.
pub struct Recordings<'a> {
    pub config: &'a Config,
    pub bands: Bands,
    pub runs: Vec<Recording<'a>>,
}

pub struct Recording<'a> {
    pub record: &'a Record,
    pub history: History,
    pub price: Option<Price>,
}

impl<'a> Replay<'a> {
    /// `histories` has an entry for each run of each configuration: `None` if it could not be read.
    pub fn new(
        dataset: &'a Dataset,
        histories: Vec<Option<History>>,
        prices: &Prices,
        (policies, windows, rules): (Vec<Policy>, Vec<Window>, Rules),
    ) -> Self {
        let mut by_model: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for run in dataset.configs.iter().flat_map(|config| &config.runs) {
            if let Some(model) = run.info.setup.model.as_deref() {
                by_model
                    .entry(model)
                    .or_default()
                    .extend((!run.info.priced).then_some(run.info.usage));
            }
        }
        let (mut known, mut implied) = (BTreeMap::new(), BTreeMap::new());
        for (model, runs) in by_model {
            // The logs' own price comes before the built-in one, as it does in every other cost.
            if !prices.overrides(model) {
                implied.extend(implied_price::implied_price(runs.into_iter()).map(|p| (model, p)));
            }
            known.extend(prices.of(model).map(|price| (model, price)));
        }
        known.extend(&implied);

        let mut histories = histories.into_iter();
        let recording = |(record, history): (&'a Record, Option<History>)| {
            let price = record.info.setup.model.as_deref().and_then(|model| known.get(model));
            let history = history.filter(|history| !history.turns.is_empty())?;
            Some(Recording { record, history, price: price.copied() })
        };
        let configs = dataset.configs.iter().map(|config| Recordings {
            config,
            bands: Bands::of(&config.taxonomy),
            runs: config.runs.iter().zip(histories.by_ref()).filter_map(recording).collect(),
        });
        let configs = configs.filter(|config| !config.runs.is_empty()).collect();
        Self { configs, policies, windows, rules, dataset, implied }
    }

    pub fn runs(&self) -> impl Iterator<Item = &Recording<'a>> {
        self.configs.iter().flat_map(|config| &config.runs)
    }

    pub fn play(&self, run: &Recording, policy: Policy, window: Window) -> Played {
        Played::of(&run.history, policy, window, &self.rules)
    }

    /// Each policy with each window.
    pub fn settings(&self) -> impl Iterator<Item = (Policy, Window)> {
        self.policies.iter().flat_map(|&policy| self.windows.iter().map(move |&w| (policy, w)))
    }

    /// All that a reader of the results should know.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = vec![ASSUMPTION.to_owned(), Recordings::basis(&self.configs)];
        let total = |of: fn(&Config) -> usize| self.dataset.configs.iter().map(of).sum::<usize>();
        for (runs, what) in [
            (
                self.runs().filter(|run| run.history.compacted).count(),
                "Already compacted, and replayed from all the history that the log holds",
            ),
            (
                total(|config| config.runs.len()) - self.runs().count(),
                "Left out, with no turn to play",
            ),
            (total(|config| config.subagents.len()), "Left out as subagents' runs"),
            (
                self.runs().filter(|run| run.price.is_none()).count(),
                "Without a cost, until --study gives their model's price",
            ),
        ] {
            notes.extend((runs > 0).then(|| format!("{what}: {}.", count(runs, "run"))));
        }
        let largest = self.runs().filter_map(|run| run.history.prompts().max()).max().unwrap_or(0);
        let smallest = self.windows[0];
        if smallest != Window::UNLIMITED
            && largest < self.rules.of_usable(self.rules.soft, smallest)
        {
            let largest = count(largest as usize, "token");
            notes.push(format!(
                "The largest prompt has {largest}, so T0 to T4 do not differ in these windows."
            ));
        }
        for (model, Price { input, cached, output, .. }) in &self.implied {
            let cached = cached.map(|price| format!(" ${price:.3} cached,")).unwrap_or_default();
            notes.push(format!(
                "The logged costs give the price of {model} per million tokens: ${input:.3} \
                 input,{cached} ${output:.3} output."
            ));
        }
        notes
    }
}

impl Recordings<'_> {
    /// How many runs these configurations have, and how their sizes are known.
    pub fn basis<'c>(configs: impl IntoIterator<Item = &'c Self>) -> String
    where
        Self: 'c,
    {
        let runs = configs.into_iter().flat_map(|config| &config.runs);
        let all: Vec<Sizing> = runs.map(|run| run.history.sizing).collect();
        let sources = [
            (Sizing::Logged, "logged token counts"),
            (Sizing::Scaled, "an estimate scaled to the logged total"),
            (Sizing::Estimated, "an estimate from the text"),
        ];
        let sized = sources.into_iter().filter_map(|(sizing, source)| {
            match all.iter().filter(|&&own| own == sizing).count() {
                0 => None,
                runs if runs == all.len() => Some(source.to_owned()),
                runs => Some(format!("{source} ({})", thousands(runs as u64))),
            }
        });
        format!("{}, sized by {}.", count(all.len(), "run"), Vec::from_iter(sized).join(" or "))
    }

    /// The band of a turn's first unit. A turn that has none is still in the band before.
    pub fn band_at(&self, run: &Recording, turn: u32) -> Option<usize> {
        let units = &run.record.units;
        let first = run.units_before(turn);
        let own = units.get(first).filter(|unit| unit.turn == Some(turn));
        let unit = own.or(units[..first].last()).filter(|unit| unit.label.is_some())?;
        Some(self.bands.of_unit(unit))
    }
}

impl Recording<'_> {
    pub fn units_before(&self, turn: u32) -> usize {
        self.record.units.partition_point(|unit| unit.turn < Some(turn))
    }

    pub fn resolved(&self) -> Option<bool> {
        self.record.info.outcome.resolved()
    }
}

#[cfg(test)]
mod tests;
