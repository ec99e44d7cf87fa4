//! The built-in labeller of turns and actions.
//!
//! A scheme gives each of a unit's effects a symbol, and the one that it ranks first is the label.

mod swe;
mod terminal;

use super::{Label, Scheme, Taxonomy, Unit};
use crate::effect::{Effect, Trace, paths};
use crate::run::Run;
use crate::text;

/// The confidence from which a label is seldom wrong.
pub const SURE: f64 = 0.7;

/// The run's units under `taxonomy`, labelled if it names a built-in labeller.
pub fn label(run: &Run, trace: &Trace, taxonomy: &Taxonomy) -> Vec<Unit> {
    let verdicts = match taxonomy.builtin {
        Some(Scheme::Swe) => swe::label(run, trace, false),
        Some(Scheme::SweLiteral) => swe::label(run, trace, true),
        Some(Scheme::Terminal) => terminal::label(run, trace),
        Some(Scheme::Failure) | None => Vec::new(),
    };
    let mut units = super::units(run, taxonomy.unit);
    for (unit, verdict) in units.iter_mut().zip(verdicts) {
        unit.label = taxonomy.taking(verdict.symbol).map(|category| Label {
            category,
            confidence: Some((f64::from(verdict.confidence) * 100.0).round() / 100.0),
            by: None,
            reason: verdict.reason().into(),
        });
    }
    units
}

/// A symbol, and the grounds for it.
#[derive(Clone, Copy)]
struct Verdict<'a> {
    symbol: &'static str,
    confidence: f32,
    effect: Option<&'a Effect>,
    /// What the reason says after the effect.
    remark: &'static str,
}

impl<'a> Verdict<'a> {
    /// No label is beyond doubt.
    const CEILING: f32 = 0.99;

    fn of(
        effect: &'a Effect,
        (symbol, confidence, remark): (&'static str, f32, &'static str),
    ) -> Self {
        let confidence = confidence * effect.certainty * Self::CEILING;
        Self { symbol, confidence, effect: Some(effect), remark }
    }

    fn without_effect(symbol: &'static str, confidence: f32, remark: &'static str) -> Self {
        Self { symbol, confidence, effect: None, remark }
    }

    /// The verdict whose symbol comes first in `order`.
    ///
    /// One sure effect settles most symbols. The `residual` one says that nothing else was done,
    /// which is only as sure as the least sure effect.
    fn first(verdicts: impl Iterator<Item = Self>, order: &[&str], residual: &str) -> Option<Self> {
        let rank = |verdict: &Self| order.iter().position(|&symbol| symbol == verdict.symbol);
        let weight = |v: &Self| if v.symbol == residual { v.confidence } else { -v.confidence };
        verdicts.min_by(|a, b| rank(a).cmp(&rank(b)).then(weight(a).total_cmp(&weight(b))))
    }

    fn reason(&self) -> String {
        let Some(effect) = self.effect else { return self.remark.to_owned() };
        // Text that was typed at a prompt can end up as a subject, and no credential is short.
        let may_be_secret = effect.subject.split(['/', '.', ' ']).any(|piece| piece.len() >= 20);
        let subject = match &*effect.subject {
            paths::UNKNOWN | paths::UNNAMED => "a file that it does not name".into(),
            subject if may_be_secret => text::mask(subject),
            subject => subject.into(),
        };
        [effect.deed.verb(), " ", &text::clip_middle(&subject, 70), self.remark].concat()
    }
}
