//! The half-life policy: the older a tool result, the less of it is kept.

use super::Window;
use super::context::Context;
use super::play::Managed;

/// From each age on, the characters that a result keeps. The newest result has age 0.
const CAPS: [(usize, u64); 5] = [(4, 4096), (8, 2048), (16, 1024), (32, 512), (64, 256)];

pub struct HalfLife {
    starts_at: u64,
    started: bool,
    /// The messages that are tool results, oldest first.
    results: Vec<usize>,
    /// For each cap, how many results it has been applied to.
    capped: [usize; CAPS.len()],
}

impl HalfLife {
    pub fn new(Window(window): Window) -> Self {
        Self { starts_at: window / 2, started: false, results: Vec::new(), capped: [0; CAPS.len()] }
    }

    pub fn manage(&mut self, context: &mut Context) -> Managed {
        let messages = &context.history.messages;
        let new = context.messages(context.turns - 1);
        self.results.extend(new.filter(|&message| messages[message].result_characters.is_some()));
        self.started |= context.full_tokens() >= self.starts_at;
        let mut managed = Managed::default();
        // The tightest cap goes first, so that a result that passes several is counted once.
        for (&(age, cap), capped) in CAPS.iter().zip(&mut self.capped).rev() {
            let due = if self.started { self.results.len().saturating_sub(age) } else { 0 };
            for &result in &self.results[*capped..due] {
                managed.elided += u32::from(context.shrink(result, messages[result].cut_to(cap)));
            }
            *capped = due;
        }
        managed
    }
}
