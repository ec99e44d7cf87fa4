//! The policies, the windows that they work in, and their settings.

use std::fmt;
use std::str::FromStr;

use super::history::times;
use crate::study::budget_tokens;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Policy {
    /// Keep everything
    #[value(name = "T0")]
    T0,
    /// At the hard threshold, replace large old results with a stub
    #[value(name = "T1")]
    T1,
    /// T1, with the originals kept for recall
    #[value(name = "T2")]
    T2,
    /// At the hard threshold, fold the oldest turns into a rolling summary
    #[value(name = "T3")]
    T3,
    /// Elide at the soft threshold, and summarize if still past the hard one
    #[value(name = "T4")]
    T4,
    /// From half the window on, cut each result shorter as it ages
    #[value(alias = "halflife")]
    HalfLife,
    /// Keep only the preamble, a state object and the latest observation
    State,
}

impl Policy {
    pub fn name(self) -> &'static str {
        match self {
            Self::T0 => "T0",
            Self::T1 => "T1",
            Self::T2 => "T2",
            Self::T3 => "T3",
            Self::T4 => "T4",
            Self::HalfLife => "half-life",
            Self::State => "state",
        }
    }
}

/// The size of a context window, in tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window(pub(super) u64);

impl Window {
    pub const UNLIMITED: Self = Self(u64::MAX);

    pub fn tokens(self) -> Option<u64> {
        (self != Self::UNLIMITED).then_some(self.0)
    }
}

impl FromStr for Window {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        if matches!(&*text, "unlimited" | "inf" | "none") {
            return Ok(Self::UNLIMITED);
        }
        let tokens = text.parse().ok().or_else(|| budget_tokens(&text));
        let hint = "give at least 100 tokens, as in 32768 or 32k, or unlimited";
        tokens.filter(|&tokens| tokens >= 100).map(Self).ok_or(hint)
    }
}

impl fmt::Display for Window {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tokens() {
            None => out.write_str("unlimited"),
            Some(tokens) if tokens % 1024 == 0 => write!(out, "{}k", tokens / 1024),
            Some(tokens) => write!(out, "{tokens}"),
        }
    }
}

const RESERVE: u64 = 16_384;

/// The settings of the policies.
#[derive(Debug, Clone, Copy, PartialEq, clap::Args)]
#[command(next_help_heading = "Policy settings")]
pub struct Rules {
    /// What is set aside for the reply. The rest is the usable window [default: 16384, or half
    /// the window if that is less]
    #[arg(long, value_name = "TOKENS", value_parser = tokens)]
    pub reserve: Option<u64>,

    /// The soft threshold, as a share of the usable window
    #[arg(long, value_name = "SHARE", default_value_t = 0.6, value_parser = share)]
    pub soft: f64,

    /// The hard threshold, as a share of the usable window
    #[arg(long, value_name = "SHARE", default_value_t = 0.85, value_parser = share)]
    pub hard: f64,

    /// The recent region, as a share of the usable window. It holds at least two turns
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, value_parser = share)]
    pub recent: f64,

    /// A summary takes in turns until the prompt is below this share of the usable window; 0 takes
    /// the whole middle region [default: the soft threshold]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub fold_to: Option<f64>,

    /// The size from which a tool result is large enough to elide
    #[arg(long, value_name = "TOKENS", default_value_t = 250, value_parser = tokens)]
    pub large: u64,

    /// The size of the stub that replaces it
    #[arg(long, value_name = "TOKENS", default_value_t = 30, value_parser = tokens)]
    pub stub: u64,

    /// The size of the rolling summary
    #[arg(long, value_name = "TOKENS", default_value_t = 1000, value_parser = tokens)]
    pub summary: u64,

    /// The size of the summarizer's own instructions
    #[arg(long, value_name = "TOKENS", default_value_t = 300, value_parser = tokens)]
    pub summary_prompt: u64,

    /// The size of the state object
    #[arg(long, value_name = "TOKENS", default_value_t = 1000, value_parser = tokens)]
    pub state: u64,

    /// Cut every tool result to this length, under all policies [default: as recorded]
    #[arg(long, value_name = "CHARACTERS")]
    pub cut_results: Option<u64>,
}

impl Rules {
    /// A share of the usable window, in tokens.
    pub(super) fn of_usable(&self, share: f64, Window(window): Window) -> u64 {
        times(window.saturating_sub(self.reserve.unwrap_or(RESERVE.min(window / 2))), share)
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.trim().parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("give a share from 0 to 1, as in 0.6")
}

fn tokens(text: &str) -> Result<u64, &'static str> {
    let tokens = text.trim().parse().ok().or_else(|| budget_tokens(text));
    tokens.filter(|&tokens| tokens <= 1 << 30).ok_or("give a number of tokens, as in 500 or 16k")
}
