//! Sending requests in batches, at half price.
//!
//! The work goes in rounds: queue what the store cannot answer, wait, collect. What an answer
//! leaves open is asked in the next round. A batch is recorded before it is sent, so that a job
//! which is stopped at any point finds it again.

mod api;
mod collect;
mod submit;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::{Mutex, OnceLock};

use api::Api;
use rustc_hash::FxHashMap;

use super::provider::{Backoff, Fault, Form, Reply, Trouble};
use super::request::Key;
use super::store::{Batch, Claim};
use super::{Desk, Judge, Request, Unanswered, lock};

/// How often what is still unanswered is sent again. Each time may take a day.
const ROUNDS: u32 = 5;

pub struct Batches<'a> {
    judge: &'a Judge,
    /// The user's limit on a batch's requests.
    size: usize,
    api: OnceLock<Result<Api, Fault>>,
    round: Mutex<Round>,
    history: History,
}

#[derive(Default)]
struct Round {
    /// Only one process at a time may fill batches, or both would queue the same requests.
    claim: Option<Claim>,
    /// The batch that is being filled.
    draft: Option<Draft>,
    /// The judge's batches that wait to be collected, those of earlier commands included.
    open: Vec<Batch>,
    bytes: u64,
    /// Whether a request was kept for a later round, by the cap or by the provider's queue.
    deferred: bool,
    /// The worst cost of a request for which the cap had no room.
    too_dear: Option<f64>,
}

/// What the rounds so far have shown.
struct History {
    rounds: u32,
    /// The most bytes that the provider is thought to queue at once.
    room: u64,
    last_trouble: String,
}

/// On disk, since a batch can be larger than the memory that we allow ourselves.
struct Draft {
    file: BufWriter<File>,
    bytes: u64,
    worst_costs: FxHashMap<Key, f64>,
}

impl<'a> Batches<'a> {
    pub fn new(judge: &'a Judge, size: Option<usize>) -> Self {
        let last_trouble = "the batch had no result for it".into();
        let history = History { rounds: 0, room: u64::MAX, last_trouble };
        let size = size.unwrap_or(usize::MAX);
        Self { judge, size, api: OnceLock::new(), round: Mutex::default(), history }
    }

    /// Calls `pass`, which asks all the job's questions, until a round has nothing to wait for,
    /// and gives its last result. `waiting` is told how many requests are out.
    pub fn run<T>(mut self, mut pass: impl FnMut(&dyn Desk) -> T, waiting: impl Fn(usize)) -> T {
        loop {
            let resumed = self.resume();
            self.round = self.or_stop(resumed).unwrap_or_default().into();
            let result = pass(&self);
            let mut round = std::mem::take(&mut *lock(&self.round));
            let sent = self.send_draft(&mut round);
            self.or_stop(sent);
            round.claim = None;
            if let Some(amount) = round.too_dear.filter(|_| round.open.is_empty()) {
                self.judge.halt.stop(self.judge.account.refusal(amount));
            } else if round.deferred && round.open.is_empty() {
                self.judge.halt.stop("the provider's batch queue has no room for this job");
            }
            if round.open.is_empty() || self.judge.halt.cause().is_some() {
                return result;
            }
            let collected = self.collect(round, &waiting);
            self.or_stop(collected);
            self.judge.account.release_all();
        }
    }

    fn queue(&self, round: &mut Round, request: &Request) -> Result<(), Fault> {
        let (judge, api) = (self.judge, self.api()?);
        let form = Form::new(&judge.endpoint, &judge.settings);
        let line = api.line(request.key, form.body(judge, request));
        let (bytes, worst) =
            (line.len() as u64 + 1, judge.account.worst_case(request, form.output_limit));
        if round.bytes + bytes > self.history.room {
            round.deferred = true;
            return Ok(());
        }
        if !judge.account.try_hold(worst) {
            (round.deferred, round.too_dear) = (true, Some(worst));
            return Ok(());
        }
        let (most_requests, most_bytes) = api.limits();
        let is_full = |draft: &Draft| {
            draft.worst_costs.len() >= most_requests.min(self.size)
                || draft.bytes + bytes > most_bytes
        };
        if round.draft.as_ref().is_some_and(is_full) {
            self.send_draft(round)?;
        }
        let draft = match &mut round.draft {
            Some(draft) => {
                draft.file.write_all(api.separator())?;
                draft
            }
            none => {
                let file = BufWriter::new(tempfile::tempfile()?);
                none.insert(Draft { file, bytes: 0, worst_costs: FxHashMap::default() })
            }
        };
        draft.file.write_all(line.as_bytes())?;
        draft.worst_costs.insert(request.key, worst);
        draft.bytes += bytes;
        round.bytes += bytes;
        Ok(())
    }

    fn api(&self) -> Result<&Api, Fault> {
        self.api.get_or_init(|| Api::new(self.judge)).as_ref().map_err(Fault::clone)
    }

    /// For a call that can be made twice.
    fn persist<T>(&self, mut call: impl FnMut() -> Result<T, Fault>) -> Result<T, Fault> {
        let mut backoff = Backoff::default();
        loop {
            match call() {
                Ok(value) => return Ok(value),
                Err(fault) => std::thread::sleep(backoff.after(&fault).ok_or(fault)?),
            }
        }
    }

    fn stored<T>(&self, result: anyhow::Result<T>) -> Result<T, Fault> {
        result.map_err(|error| {
            self.judge.store_failed(error);
            Fault::new(Trouble::Fatal, "the store failed")
        })
    }

    fn or_stop<T>(&self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.judge.halt.stop(fault.message)).ok()
    }
}

impl Desk for Batches<'_> {
    fn ask(&self, request: &Request, stored: usize) -> Result<Reply, Unanswered> {
        let mut round = lock(&self.round);
        self.judge.halt.check()?;
        let in_draft =
            round.draft.as_ref().is_some_and(|draft| draft.worst_costs.contains_key(&request.key));
        if in_draft || self.judge.is_queued(request)? {
            return Err(Unanswered::Unsent);
        }
        if let Some(reply) = self.judge.newer_reply(request, stored)? {
            return Ok(reply);
        }
        if self.history.rounds >= ROUNDS {
            let why =
                format!("{ROUNDS} batches brought no usable answer: {}", self.history.last_trouble);
            return Err(Unanswered::Failed(why.into()));
        }
        self.or_stop(self.queue(&mut round, request));
        Err(Unanswered::Unsent)
    }
}
