//! T1 to T4: eliding and summarizing the middle region, between the preamble and the recent turns.

use super::context::Context;
use super::play::{Managed, Summary};
use super::{Policy, Rules, Window};

const FEWEST_RECENT_TURNS: usize = 2;

pub struct Tiers<'a> {
    rules: &'a Rules,
    elide_at: Option<u64>,
    summarize_at: Option<u64>,
    fold_to: u64,
    recent_budget: u64,
    /// The first turn of the recent region, and the region's size.
    recent: usize,
    recent_size: u64,
    /// No message before this one is a large result any more.
    elided: usize,
    /// The first turn that is not in the summary.
    folded: usize,
}

impl<'a> Tiers<'a> {
    pub fn new(policy: Policy, window: Window, rules: &'a Rules) -> Self {
        let [soft, hard, recent_budget, fold_to] =
            [rules.soft, rules.hard, rules.recent, rules.fold_to.unwrap_or(rules.soft)]
                .map(|share| rules.of_usable(share, window));
        // T2 only adds recall, and a recorded agent makes no call that it did not make.
        let (elide_at, summarize_at) = match policy {
            Policy::T1 | Policy::T2 => (Some(hard), None),
            Policy::T3 => (None, Some(hard)),
            Policy::T4 => (Some(soft), Some(hard)),
            _ => (None, None),
        };
        let (recent, recent_size, elided, folded) = (0, 0, 0, 0);
        Self {
            rules,
            elide_at,
            summarize_at,
            fold_to,
            recent_budget,
            recent,
            recent_size,
            elided,
            folded,
        }
    }

    pub fn manage(&mut self, context: &mut Context) -> Managed {
        self.recent_size += context.size(context.messages(context.turns - 1));
        while self.recent_size > self.recent_budget
            && context.turns - self.recent > FEWEST_RECENT_TURNS
        {
            self.recent_size -= context.size(context.messages(self.recent));
            self.recent += 1;
        }
        let mut managed = Managed::default();
        if self.elide_at.is_some_and(|threshold| context.tokens() >= threshold) {
            managed.elided = self.elide(context);
        }
        if self.summarize_at.is_some_and(|threshold| context.tokens() >= threshold) {
            managed.summary = self.summarize(context);
        }
        managed
    }

    fn elide(&mut self, context: &mut Context) -> u32 {
        let unseen = self.elided..context.messages(self.recent).start;
        self.elided = unseen.end;
        let elides = |&message: &usize| {
            context.history.messages[message].result_characters.is_some()
                && context.size(message..message + 1) >= self.rules.large
                && context.shrink(message, self.rules.stub)
        };
        unseen.filter(elides).count() as u32
    }

    /// The summarizer reads its instructions, the summary so far and the turns to be folded.
    fn summarize(&mut self, context: &mut Context) -> Option<Summary> {
        if self.folded == self.recent {
            return None;
        }
        let mut input = self.rules.summary_prompt + context.digest();
        loop {
            let oldest = context.messages(self.folded);
            input += context.size(oldest.clone());
            context.fold(oldest, self.rules.summary);
            self.folded += 1;
            if self.folded == self.recent || context.tokens() < self.fold_to {
                return Some(Summary { input, output: context.digest() });
            }
        }
    }
}
