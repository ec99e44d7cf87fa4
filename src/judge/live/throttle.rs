//! How many requests may be in flight.
//!
//! The first goes alone: it finds a bad key or setting at the price of one request, and fills the
//! provider's cache for the rest. A rate limit halves the number, and answers raise it again.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Instant;

use crate::judge::halt::GLANCE;
use crate::judge::provider::{Backoff, Fault};
use crate::judge::{Halt, Unanswered, lock};

pub struct Throttle {
    most: f64,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    limit: f64,
    in_flight: usize,
    paused_until: Instant,
    /// How often the limit has been halved.
    halvings: u64,
    answered: u64,
    /// Requests given up on since the last answer.
    given_up: u32,
    /// For the rate limits met since the last answer, with one request at a time.
    backoff: Backoff,
}

/// Leave to have one request in flight.
pub struct Slot<'a> {
    throttle: &'a Throttle,
    halvings: u64,
}

impl Throttle {
    pub fn new(most: usize) -> Self {
        let paused_until = Instant::now();
        let state = State {
            limit: 1.0,
            in_flight: 0,
            paused_until,
            halvings: 0,
            answered: 0,
            given_up: 0,
            backoff: Backoff::default(),
        };
        Self { most: most as f64, state: Mutex::new(state), changed: Condvar::new() }
    }

    pub fn enter(&self, halt: &Halt) -> Result<Slot<'_>, Unanswered> {
        let mut state = lock(&self.state);
        loop {
            halt.check()?;
            let pause = state.paused_until.checked_duration_since(Instant::now());
            if pause.is_none() && state.in_flight < state.limit as usize {
                state.in_flight += 1;
                return Ok(Slot { throttle: self, halvings: state.halvings });
            }
            let waited = self.changed.wait_timeout(state, pause.unwrap_or(GLANCE).min(GLANCE));
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    pub fn answered(&self) -> u64 {
        lock(&self.state).answered
    }

    /// Counts a request that was given up on, and says how many that makes since the last answer.
    pub fn count_given_up(&self) -> u32 {
        let mut state = lock(&self.state);
        state.given_up += 1;
        state.given_up
    }
}

impl Slot<'_> {
    pub fn count_answer(&self) {
        let mut state = lock(&self.throttle.state);
        let raised = if state.answered == 0 { f64::MAX } else { state.limit + 1.0 / state.limit };
        state.limit = raised.min(self.throttle.most);
        state.answered += 1;
        (state.given_up, state.backoff) = Default::default();
    }

    /// Holds every request back, since a rate limit is the account's and not one request's.
    /// `None` once waiting has proved to be of no use.
    pub fn slow_down(&self, limit: &Fault) -> Option<()> {
        let mut state = lock(&self.throttle.state);
        // Requests that were in flight together meet the same limit, which counts once.
        let is_new = state.halvings == self.halvings;
        let is_slowest = is_new && state.limit < 2.0;
        let wait =
            if is_slowest { state.backoff.after(limit) } else { Backoff::default().after(limit) };
        state.paused_until = state.paused_until.max(Instant::now() + wait?);
        if is_new {
            state.limit = (state.limit / 2.0).max(1.0);
            state.halvings += 1;
        }
        Some(())
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        lock(&self.throttle.state).in_flight -= 1;
        self.throttle.changed.notify_all();
    }
}
