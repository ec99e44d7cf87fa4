//! The model's context as a policy leaves it, and how much of it a prompt cache still holds.

use std::ops::Range;

use super::history::{History, times};

pub struct Context<'a> {
    pub history: &'a History,
    /// How many turns have been added.
    pub turns: usize,
    /// The present size of each of their messages.
    sizes: Vec<u64>,
    /// The summary or state that stands between the preamble and the messages.
    digest: u64,
    /// The sum of all parts, and what it would be had none been changed.
    sum: u64,
    full: u64,
    /// The first message that the last prompt did not have as it is now. `None` once the digest,
    /// which comes before them all, has changed.
    cached_up_to: Option<usize>,
}

impl<'a> Context<'a> {
    pub fn new(history: &'a History) -> Self {
        let (sum, sizes) = (history.preamble, Vec::with_capacity(history.messages.len()));
        Self { history, turns: 0, sizes, digest: 0, sum, full: sum, cached_up_to: None }
    }

    /// Adds the next turn's messages, after a prompt has been sent.
    pub fn add_turn(&mut self, cut_results: Option<u64>) {
        self.cached_up_to = Some(self.sizes.len());
        for message in &self.history.messages[self.messages(self.turns)] {
            let size = message.cut_to(cut_results.unwrap_or(u64::MAX));
            self.sizes.push(size);
            (self.sum, self.full) = (self.sum + size, self.full + size);
        }
        self.turns += 1;
    }

    pub fn messages(&self, turn: usize) -> Range<usize> {
        self.history.turns[turn].messages.clone()
    }

    pub fn size(&self, messages: Range<usize>) -> u64 {
        self.sizes[messages].iter().sum()
    }

    /// Makes a message no larger than `limit`, and says whether that changed it.
    pub fn shrink(&mut self, message: usize, limit: u64) -> bool {
        let saved = self.sizes[message].saturating_sub(limit);
        if saved > 0 {
            self.sizes[message] = limit;
            self.sum -= saved;
            self.cached_up_to = self.cached_up_to.map(|first| first.min(message));
        }
        saved > 0
    }

    /// Moves messages into the digest, which never outgrows `limit` or what it stands for.
    pub fn fold(&mut self, messages: Range<usize>, limit: u64) {
        let folded = self.size(messages.clone());
        let digest = limit.min(self.digest + folded);
        self.sum = self.sum - folded - self.digest + digest;
        self.sizes[messages].fill(0);
        (self.digest, self.cached_up_to) = (digest, None);
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The size of the next prompt.
    pub fn tokens(&self) -> u64 {
        self.counted(self.sum)
    }

    /// Its size with nothing taken out.
    pub fn full_tokens(&self) -> u64 {
        self.counted(self.full)
    }

    /// How much of its start is the same as in the prompt before.
    pub fn cached_tokens(&self) -> u64 {
        self.counted(match self.cached_up_to {
            Some(first) => self.sum - self.size(first..self.sizes.len()),
            None if self.turns == 0 => 0,
            None => self.history.preamble,
        })
    }

    fn counted(&self, tokens: u64) -> u64 {
        times(tokens, self.history.turns[self.turns].scale)
    }
}
