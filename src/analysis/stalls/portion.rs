//! What some of a run's turns used.

use serde::{Deserialize, Serialize};

use crate::run::{Action, Run, RunInfo, Turn, Usage};
use crate::study::prices::{Price, Prices};

/// Only its proportions matter: it shares out the logged cost of a model that has no known price.
const TYPICAL: Price = Price { input: 1.0, cached: Some(0.1), cache_write: None, output: 5.0 };

/// The turns' own figures, else the run's totals shared out by the length of their text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Portion {
    pub turns: u32,
    input: Option<u64>,
    cached: Option<u64>,
    cache_written: Option<u64>,
    output: Option<u64>,
    cost: Option<f64>,
}

impl Portion {
    /// `turns` are indexes, each given once.
    pub(super) fn of(run: &Run, turns: &[usize]) -> Self {
        if turns.is_empty() {
            return Self::default();
        }
        let own: Usage = turns.iter().map(|&turn| run.turns[turn].usage).sum();
        let Usage { input, cached, cache_written, output, cost, .. } =
            if own.input.is_some() { own } else { own.or(share(run, turns)) };
        Self { turns: turns.len() as u32, input, cached, cache_written, output, cost }
    }

    /// Input and output together. `None` where the run's own are not known.
    pub fn tokens(&self, run: &RunInfo) -> Option<u64> {
        run.usage.input?;
        Some(self.input.unwrap_or(0).saturating_add(self.output.unwrap_or(0)))
    }

    /// The part of the run's cost. `None` where that is not known.
    pub fn cost(&self, run: &RunInfo, prices: &Prices) -> Option<f64> {
        let whole = run.usage.cost?;
        if self.turns == 0 {
            return Some(0.0);
        }
        self.cost.or_else(|| {
            let Self { input, cached, cache_written, output, .. } = *self;
            let usage = Usage { input, cached, cache_written, output, ..Usage::default() };
            let price = run.setup.model.as_ref().and_then(|model| prices.of(model));
            let price = price.unwrap_or(TYPICAL);
            let all = price.cost(&run.usage).filter(|&all| all > 0.0)?;
            Some(whole * price.cost(&usage)? / all)
        })
    }
}

/// A turn reads all the text before it, and writes its own reply.
fn share(run: &Run, turns: &[usize]) -> Usage {
    let mut history = run.system.len() + run.prompt.len();
    let lengths = run.turns.iter().map(|turn| {
        let (prompt, reply) = (history, reply_length(turn));
        let results = turn.actions.iter().flat_map(|action| &action.result).map(String::len);
        history += reply + results.sum::<usize>() + turn.feedback.len();
        (prompt as f64 + 1.0, (reply + turn.reasoning.len()) as f64 + 1.0)
    });
    let (prompts, replies): (Vec<f64>, Vec<f64>) = lengths.unzip();
    let of = |all: &[f64]| turns.iter().map(|&t| all[t]).sum::<f64>() / all.iter().sum::<f64>();
    let (input, output, total) = (of(&prompts), of(&replies), run.info.usage);
    let part = |tokens: Option<u64>, share: f64| tokens.map(|n| (n as f64 * share).round() as u64);
    Usage {
        input: part(total.input, input),
        cached: part(total.cached, input),
        cache_written: part(total.cache_written, input),
        output: part(total.output, output),
        reasoning: part(total.reasoning, output),
        // With tokens to go by, the cost is shared out later, when prices are at hand.
        cost: total.cost.filter(|_| total.input.and(total.output).is_none()).map(|all| all * input),
    }
}

fn reply_length(turn: &Turn) -> usize {
    let call = |action: &Action| -> usize {
        action.arguments.0.iter().filter_map(|(_, value)| value.as_str()).map(str::len).sum()
    };
    turn.thought.len() + turn.actions.iter().map(call).sum::<usize>()
}
