//! Where a run goes round in circles, told from the record alone.

mod failure;
mod patterns;
mod portion;
pub mod tables;

use serde::{Deserialize, Serialize};

pub use portion::Portion;

use crate::effect::Trace;
use crate::run::{Action, Run};

/// This many identical calls in a row are a stuck streak.
pub const STUCK_AT: usize = 5;
/// The stop rule ends a run at this many identical calls in a row that all fail.
pub const STOP_AT: usize = 8;
/// The same error, or the same reading, this many times is a stall pattern.
pub const PATTERN_AT: usize = 3;

/// A run's stalls. Actions are listed by number, from 1 and in order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stalls {
    /// The most consecutive calls with the same tool and arguments.
    pub longest_streak: u32,
    /// The same, of calls that all failed.
    pub longest_failing_streak: u32,
    /// The actions in stuck streaks.
    pub stuck: Vec<u32>,
    /// The consecutive actions that failed with the same error.
    pub same_error: Vec<u32>,
    /// The actions that read the same text of a file, with no edit between.
    pub reread: Vec<u32>,
    /// The turns that have an action in any of those lists.
    pub inside: Portion,
    /// The action at which the stop rule would have ended the run.
    pub stop: Option<u32>,
    /// The turns after that action's.
    pub after_stop: Portion,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Stuck,
    SameError,
    Reread,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Stuck, Self::SameError, Self::Reread];

    /// The name in machine formats.
    pub fn key(self) -> &'static str {
        match self {
            Self::Stuck => "stuck",
            Self::SameError => "same_error",
            Self::Reread => "reread",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Stuck => "stuck streak",
            Self::SameError => "same error",
            Self::Reread => "reread",
        }
    }
}

impl Stalls {
    pub fn of(run: &Run, trace: &Trace) -> Self {
        let (turn_of, actions): (Vec<usize>, Vec<&Action>) = run.actions().unzip();
        let mut stalls = Self {
            same_error: patterns::same_errors(&actions),
            reread: patterns::rereads(&actions, trace),
            ..Self::default()
        };
        stalls.find_streaks(&actions);

        let turn_of = |action: u32| turn_of[action as usize - 1];
        let stalled = Kind::ALL.iter().flat_map(|&kind| stalls.actions(kind));
        let mut turns: Vec<usize> = stalled.map(|&action| turn_of(action)).collect();
        turns.sort_unstable();
        turns.dedup();
        stalls.inside = Portion::of(run, &turns);
        if let Some(stop) = stalls.stop {
            let later = Vec::from_iter(turn_of(stop) + 1..run.turns.len());
            stalls.after_stop = Portion::of(run, &later);
        }
        stalls
    }

    pub fn any(&self) -> bool {
        self.inside.turns > 0
    }

    pub fn actions(&self, kind: Kind) -> &[u32] {
        match kind {
            Kind::Stuck => &self.stuck,
            Kind::SameError => &self.same_error,
            Kind::Reread => &self.reread,
        }
    }

    /// The kinds of stall that an action is part of.
    pub fn at(&self, action: u32) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |&kind| self.actions(kind).binary_search(&action).is_ok())
    }

    fn find_streaks(&mut self, actions: &[&Action]) {
        let mut first = 1;
        for streak in actions.chunk_by(|a, b| patterns::same_call(a, b)) {
            let numbers = first..first + streak.len() as u32;
            first = numbers.end;
            self.longest_streak = self.longest_streak.max(streak.len() as u32);
            if streak.len() >= STUCK_AT {
                self.stuck.extend(numbers.clone());
            }
            let mut failing = 0;
            for (number, action) in numbers.zip(streak) {
                failing = if failure::fails(action) { failing + 1 } else { 0 };
                self.longest_failing_streak = self.longest_failing_streak.max(failing);
                if failing as usize == STOP_AT {
                    self.stop.get_or_insert(number);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
