//! What a job has spent, and what it still may.

use std::sync::{Condvar, Mutex, PoisonError};

use super::{Request, lock};
use crate::run::Usage;
use crate::study::prices::Price;

/// The cap holds because the most that a request can cost is set aside before it is sent.
pub struct Account {
    price: Option<Price>,
    cap: Option<f64>,
    books: Mutex<Books>,
    released: Condvar,
}

#[derive(Default)]
struct Books {
    totals: Totals,
    held: f64,
    holders: usize,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    /// Retries and rejected requests included.
    pub requests: usize,
    /// The sum of the provider's own figures.
    pub usage: Usage,
    /// Requests that may be billed but came back without figures.
    pub unmetered: usize,
    /// The most that those can have cost. It counts against the cap.
    pub at_risk: f64,
}

/// What a provider adds to a prompt: its chat template, and instructions for structured output.
const OVERHEAD_TOKENS: u64 = 500;

impl Account {
    /// A cap needs a price.
    pub fn new(price: Option<Price>, cap: Option<f64>) -> Self {
        Self { price, cap, books: Mutex::default(), released: Condvar::new() }
    }

    pub fn totals(&self) -> Totals {
        lock(&self.books).totals
    }

    pub(super) fn cost(&self, usage: &Usage) -> Option<f64> {
        self.price?.cost(usage)
    }

    /// The cost if each byte were a token, and the reply ran to its limit. 0 with no price.
    pub(super) fn worst_case(&self, request: &Request, output_limit: u32) -> f64 {
        let input = Some(request.bytes() as u64 + OVERHEAD_TOKENS);
        let plain = Usage { input, output: Some(output_limit.into()), ..Usage::default() };
        let written = Usage { cache_written: input, ..plain };
        [plain, written].iter().filter_map(|usage| self.cost(usage)).fold(0.0, f64::max)
    }

    /// Sets `amount` aside if the cap has room for it now.
    pub(super) fn try_hold(&self, amount: f64) -> bool {
        let mut books = lock(&self.books);
        self.has_room(&books, amount) && books.hold(amount)
    }

    /// Sets `amount` aside, waiting for requests in flight to make room. False if none is left.
    pub(super) fn hold(&self, amount: f64) -> bool {
        let crowded = |books: &mut Books| books.holders > 0 && !self.has_room(books, amount);
        let waited = self.released.wait_while(lock(&self.books), crowded);
        let mut books = waited.unwrap_or_else(PoisonError::into_inner);
        self.has_room(&books, amount) && books.hold(amount)
    }

    /// Sets aside what an earlier command has already committed, room or not.
    pub(super) fn take_over(&self, amount: f64) {
        lock(&self.books).hold(amount);
    }

    pub(super) fn release(&self, amount: f64) {
        let mut books = lock(&self.books);
        books.holders -= 1;
        books.held = if books.holders == 0 { 0.0 } else { books.held - amount };
        self.released.notify_all();
    }

    pub(super) fn release_all(&self) {
        let mut books = lock(&self.books);
        (books.held, books.holders) = (0.0, 0);
    }

    /// Enters one request, and gives its usage with the cost filled in.
    pub(super) fn charge(&self, usage: Usage, may_be_billed: bool, worst: f64) -> Usage {
        let usage = Usage { cost: usage.cost.or_else(|| self.cost(&usage)), ..usage };
        let totals = &mut lock(&self.books).totals;
        totals.requests += 1;
        totals.usage = totals.usage + usage;
        if may_be_billed && usage.input.zip(usage.output).is_none() {
            totals.unmetered += 1;
            totals.at_risk += worst;
        }
        usage
    }

    /// Why a request that may cost `amount` cannot be sent.
    pub(super) fn refusal(&self, amount: f64) -> String {
        let cap = self.cap.unwrap_or_default();
        format!(
            "--max-cost {cap} has no room for another request, which may cost up to ${amount:.4}. \
             Raise it, or lower --max-output-tokens"
        )
    }

    fn has_room(&self, books: &Books, amount: f64) -> bool {
        let spent = books.totals.usage.cost.unwrap_or(0.0) + books.totals.at_risk;
        self.cap.is_none_or(|cap| spent + books.held + amount <= cap)
    }
}

impl Books {
    fn hold(&mut self, amount: f64) -> bool {
        self.held += amount;
        self.holders += 1;
        true
    }
}
