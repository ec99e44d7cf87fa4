//! Numbering the units that files label.

use rustc_hash::FxHashMap;

use crate::label::UnitKind;

/// A turn, an action or a whole run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct UnitKey {
    pub run: u32,
    pub turn: Option<u32>,
    pub action: Option<u32>,
}

impl UnitKey {
    pub fn kind(self) -> UnitKind {
        match (self.turn, self.action) {
            (_, Some(_)) => UnitKind::Action,
            (Some(_), None) => UnitKind::Turn,
            (None, None) => UnitKind::Run,
        }
    }

    /// Its position among its run's units of the same kind, from 1.
    pub fn number(self) -> u32 {
        self.action.or(self.turn).unwrap_or(1)
    }
}

#[derive(Debug, Default)]
pub struct Units {
    pub keys: Vec<UnitKey>,
    /// For each kind, by run and number.
    numbers: [FxHashMap<(u32, u32), u32>; 3],
    /// By run and turn, the turn's one action, or `None` if it has several.
    actions: FxHashMap<(u32, u32), Option<u32>>,
    /// How many of `keys` are in `actions`, which is filled only when it is needed.
    indexed: usize,
    /// How many units a study has in the runs that are labelled.
    closed_at: usize,
}

impl Units {
    pub fn number(&mut self, key: UnitKey) -> u32 {
        let next = self.keys.len() as u32;
        let numbers = &mut self.numbers[key.kind() as usize];
        let unit = *numbers.entry((key.run, key.number())).or_insert(next);
        match self.keys.get_mut(unit as usize) {
            Some(known) => known.turn = known.turn.or(key.turn),
            None => self.keys.push(key),
        }
        unit
    }

    /// Marks the units so far as the study's own.
    pub fn close(&mut self) {
        self.closed_at = self.keys.len();
    }

    pub fn is_late(&self, unit: u32) -> bool {
        unit as usize >= self.closed_at
    }

    /// For a file that counts only turns. Where others label that run by action, a turn stands for
    /// its one action, and is `None` if it has several.
    pub fn number_by_turn(&mut self, key: UnitKey) -> Option<u32> {
        for (known, unit) in self.keys[self.indexed..].iter().zip(self.indexed as u32..) {
            if let (Some(turn), Some(_)) = (known.turn, known.action) {
                let entry = self.actions.entry((known.run, turn));
                entry.and_modify(|only| *only = None).or_insert(Some(unit));
            }
        }
        self.indexed = self.keys.len();
        let turns = &self.numbers[UnitKind::Turn as usize];
        let action = key.turn.and_then(|turn| self.actions.get(&(key.run, turn)));
        match action {
            Some(&action) if !turns.contains_key(&(key.run, key.number())) => action,
            _ => Some(self.number(key)),
        }
    }
}
