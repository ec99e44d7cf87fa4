//! Playing one run through one policy.

use super::context::Context;
use super::half_life::HalfLife;
use super::tiers::Tiers;
use super::{History, Policy, Rules, Window};
use crate::run::Usage;
use crate::study::prices::Price;

/// What a policy did before a call.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Managed {
    /// The tool results that it shortened.
    pub elided: u32,
    pub summary: Option<Summary>,
}

/// The summarizer's call.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Summary {
    pub input: u64,
    pub output: u64,
}

/// The call for one turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Call {
    pub managed: Managed,
    pub prompt: u64,
    /// The part of the prompt that a cache holds.
    pub cached: u64,
    pub output: u64,
}

impl Call {
    /// The summarizer's included.
    pub fn input(&self) -> u64 {
        self.prompt + self.managed.summary.map_or(0, |summary| summary.input)
    }
}

enum Manager<'a> {
    KeepAll,
    Tiers(Tiers<'a>),
    HalfLife(HalfLife),
    /// With the first message that is not yet in the state.
    State(usize),
}

/// A run's calls in order. They go on past an overflow.
pub struct Calls<'a> {
    pub(super) context: Context<'a>,
    rules: &'a Rules,
    manager: Manager<'a>,
    made: usize,
}

impl<'a> Calls<'a> {
    pub fn new(history: &'a History, policy: Policy, window: Window, rules: &'a Rules) -> Self {
        let manager = match policy {
            Policy::T0 => Manager::KeepAll,
            Policy::HalfLife => Manager::HalfLife(HalfLife::new(window)),
            Policy::State => Manager::State(0),
            tier => Manager::Tiers(Tiers::new(tier, window, rules)),
        };
        Self { context: Context::new(history), rules, manager, made: 0 }
    }

    fn add_turn(&mut self) -> Managed {
        let context = &mut self.context;
        context.add_turn(self.rules.cut_results);
        match &mut self.manager {
            Manager::KeepAll => Managed::default(),
            Manager::Tiers(tiers) => tiers.manage(context),
            Manager::HalfLife(half_life) => half_life.manage(context),
            Manager::State(kept) => {
                let observation = context.messages(context.turns - 1).start + 1;
                context.fold(*kept..observation, self.rules.state);
                *kept = observation;
                Managed::default()
            }
        }
    }
}

impl Iterator for Calls<'_> {
    type Item = Call;

    fn next(&mut self) -> Option<Call> {
        let output = self.context.history.turns.get(self.made)?.output;
        let managed = if self.made == 0 { Managed::default() } else { self.add_turn() };
        self.made += 1;
        let (prompt, cached) = (self.context.tokens(), self.context.cached_tokens());
        Some(Call { managed, prompt, cached, output })
    }
}

/// A run's calls added up, as far as its window lets it go.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Played {
    /// The turn, from 1, whose prompt passes the window. It is neither made nor paid for.
    pub overflow_turn: Option<u32>,
    pub turns: u32,
    /// The largest prompt that was sent.
    pub peak: Option<u64>,
    /// Before how many calls results were shortened, and how many results in all.
    pub elisions: u32,
    pub elided_results: u32,
    pub summaries: u32,
    /// Of the agent's calls and the summarizer's.
    pub input: u64,
    pub output: u64,
    /// The parts of the input that were read from the cache, and that the summarizer read.
    pub cached: u64,
    pub summarizer_input: u64,
}

impl Played {
    pub fn of(history: &History, policy: Policy, window: Window, rules: &Rules) -> Self {
        let mut played = Self::default();
        for call in Calls::new(history, policy, window, rules) {
            played.elisions += u32::from(call.managed.elided > 0);
            played.elided_results += call.managed.elided;
            if let Some(Summary { input, output }) = call.managed.summary {
                played.summaries += 1;
                played.summarizer_input += input;
                played.input += input;
                played.output += output;
            }
            if call.prompt > window.0 {
                played.overflow_turn = Some(played.turns + 1);
                break;
            }
            played.turns += 1;
            played.peak = played.peak.max(Some(call.prompt));
            played.input += call.prompt;
            played.cached += call.cached;
            played.output += call.output;
        }
        played
    }

    /// The agent writes to the cache all that it does not read there. The summarizer does neither.
    pub fn cost(&self, price: Price) -> Option<f64> {
        let cache_written = Some(self.input - self.cached - self.summarizer_input);
        price.cost(&Usage { cached: Some(self.cached), cache_written, ..self.uncached() })
    }

    pub fn cost_uncached(&self, price: Price) -> Option<f64> {
        price.cost(&self.uncached())
    }

    fn uncached(&self) -> Usage {
        Usage { input: Some(self.input), output: Some(self.output), ..Usage::default() }
    }
}
