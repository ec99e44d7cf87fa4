//! Taxonomies, the built-in labeller and failure stages.

pub mod builtin;
pub mod domain;
pub mod failure;
mod taxonomy;

use std::borrow::Cow;
use std::sync::Arc;

pub use taxonomy::{Category, Colour, Phase, Scheme, Taxonomy, UnitKind};

use crate::run::Run;

/// The labeller's name for labels that come from our own rules.
pub const BUILTIN: &str = "builtin";

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    /// The index of the category in its taxonomy.
    pub category: u8,
    /// From 0 to 1, where the labeller gives one.
    pub confidence: Option<f64>,
    /// Who gave it: `None` for the built-in labeller, else a judge's or a rater's name.
    pub by: Option<Arc<str>>,
    pub reason: Cow<'static, str>,
}

impl Label {
    pub fn labeller(&self) -> &str {
        self.by.as_deref().unwrap_or(BUILTIN)
    }
}

/// One thing that takes a label: a turn, an action or a whole run.
#[derive(Debug, Clone, PartialEq)]
pub struct Unit {
    /// From 1. A whole run has none.
    pub turn: Option<u32>,
    /// From 1, across the run. Only actions have one.
    pub action: Option<u32>,
    /// `None` where the labeller gave none. It is counted as such, and never as Other.
    pub label: Option<Label>,
}

/// A run's units of one kind, in order and not yet labelled.
pub fn units(run: &Run, kind: UnitKind) -> Vec<Unit> {
    let number = |index: usize| Some(index as u32 + 1);
    let unit = |turn, action| Unit { turn, action, label: None };
    match kind {
        UnitKind::Turn => (0..run.turns.len()).map(|turn| unit(number(turn), None)).collect(),
        UnitKind::Action => {
            let actions = run.actions().enumerate();
            actions.map(|(action, (turn, _))| unit(number(turn), number(action))).collect()
        }
        UnitKind::Run => vec![unit(None, None)],
    }
}
