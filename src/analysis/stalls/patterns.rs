//! Stalls in which the calls need not be identical.

use rustc_hash::FxHashMap;

use super::PATTERN_AT;
use super::failure::{fails, is_silent, result, same_message};
use crate::effect::{ActionEffects, Deed, Trace};
use crate::run::Action;

pub fn same_call(a: &Action, b: &Action) -> bool {
    a.tool == b.tool && a.arguments == b.arguments
}

pub fn same_errors(actions: &[&Action]) -> Vec<u32> {
    let failed: Vec<(u32, &Action)> =
        (1..).zip(actions.iter().copied()).filter(|(_, action)| fails(action)).collect();
    let stretches = failed.chunk_by(|&(number, a), &(next, b)| {
        number + 1 == next && same_message(a, b) && (!is_silent(a) || same_call(a, b))
    });
    let stalls = stretches.filter(|stretch| stretch.len() >= PATTERN_AT);
    stalls.flatten().map(|&(number, _)| number).collect()
}

/// Paging through a file, or following one that grows, shows new text each time and is no stall.
pub fn rereads(actions: &[&Action], trace: &Trace) -> Vec<u32> {
    let effects = trace.turns.iter().flat_map(|turn| &turn.actions);
    let mut readings: FxHashMap<_, Vec<u32>> = FxHashMap::default();
    let mut edits = 0;
    for ((number, action), effects) in (1..).zip(actions).zip(effects) {
        if !effects.edits.is_empty() || effects.edits_unnamed {
            edits += 1;
        } else if is_reading(effects) && !fails(action) {
            let call = is_silent(action).then(|| action.arguments.to_string());
            readings.entry((edits, &effects.reads, result(action), call)).or_default().push(number);
        }
    }
    let mut stalled: Vec<u32> =
        readings.into_values().filter(|numbers| numbers.len() >= PATTERN_AT).flatten().collect();
    stalled.sort_unstable();
    stalled
}

/// A call that runs a program and then looks at a file is checking that program's work.
fn is_reading(action: &ActionEffects) -> bool {
    let works = action.effects.iter().any(|effect| matches!(effect.deed, Deed::Run | Deed::Fill));
    !action.reads.is_empty() && !works
}
