//! Labelling through a language model.
//!
//! A run becomes a compact [`Case`], whose units are split into [`Question`]s. The [`Judge`] turns
//! a question into requests, and looks for each one's answer in the [`Store`] before it hands the
//! request to a [`Desk`]: [`Live`] sends it, [`Batches`] queues it, and [`Estimate`] only counts it.
//! Which requests a question takes follows from the answers alone, so a job that is run again
//! retraces its steps through the store and pays for nothing twice.

mod account;
mod answer;
mod batch;
mod case;
mod estimate;
mod excerpt;
mod halt;
mod interview;
mod live;
mod prompt;
mod provider;
mod request;
mod store;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use account::{Account, Totals};
pub use batch::Batches;
pub use case::{Case, Question};
pub use estimate::{Estimate, Forecast};
pub use excerpt::task_text;
pub use halt::Halt;
pub use live::Live;
pub use prompt::Prompt;
pub use provider::{Choice, Endpoint};
pub use request::{Request, Settings};
pub use store::Store;

use provider::{Reply, Response};

pub struct Judge {
    pub endpoint: Endpoint,
    pub settings: Settings,
    pub account: Account,
    pub halt: Halt,
    store: Store,
    /// The models that answered, as the server names them: often a dated snapshot.
    models: Mutex<BTreeSet<String>>,
    has_labelled: AtomicBool,
    failed_in_a_row: AtomicU32,
}

/// Where a request goes that the store cannot answer.
pub trait Desk: Sync {
    /// `stored` is how many replies to this request, all of no use, the store was seen to hold.
    fn ask(&self, request: &Request, stored: usize) -> Result<Reply, Unanswered>;
}

/// Why a unit has no label.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unanswered {
    /// Its request has not been sent, or waits in a batch.
    Unsent,
    Failed(Arc<str>),
}

impl Judge {
    pub fn new(endpoint: Endpoint, settings: Settings, store: Store, account: Account) -> Self {
        Self {
            endpoint,
            settings,
            account,
            halt: Halt::default(),
            store,
            models: Mutex::default(),
            has_labelled: AtomicBool::default(),
            failed_in_a_row: AtomicU32::default(),
        }
    }

    /// `PROVIDER/MODEL`, as each of its labels says.
    pub fn name(&self) -> &Arc<str> {
        &self.endpoint.name
    }

    /// The models whose answers were used, as the server names them.
    pub fn models(&self) -> Vec<String> {
        lock(&self.models).iter().cloned().collect()
    }

    /// A reply beyond the `stored` that were seen: another thread or process may have got one since.
    fn newer_reply(&self, request: &Request, stored: usize) -> Result<Option<Reply>, Unanswered> {
        Ok(self.replies(request)?.into_iter().nth(stored))
    }

    fn replies(&self, request: &Request) -> Result<Vec<Reply>, Unanswered> {
        self.store.replies(request.key).map_err(|error| self.store_failed(error))
    }

    fn is_queued(&self, request: &Request) -> Result<bool, Unanswered> {
        self.store.is_queued(request.key).map_err(|error| self.store_failed(error))
    }

    /// Stops the job, since with no store to rely on it would pay twice.
    fn store_failed(&self, error: anyhow::Error) -> Unanswered {
        self.halt.stop(format!("cannot use the store {}: {error:#}", self.store.path().display()))
    }

    /// Enters a response in the accounts, and fills in its cost. `worst` is the most that its
    /// request can have cost.
    fn charge(&self, response: &mut Response, worst: f64) {
        response.usage = self.account.charge(response.usage, response.may_be_billed(), worst);
    }
}

/// No state here is left half-changed by a panic, so a poisoned lock is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
