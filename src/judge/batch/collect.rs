//! Waiting for batches, and storing their results.

use std::time::Duration;

use super::api::Status;
use super::{Batches, Round};
use crate::judge::provider::{Ending, Fault, Response, Trouble};
use crate::judge::store::Batch;

const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// With this many replies of no use, and fewer that are, asking again would multiply the bill.
const TOO_MANY_UNFINISHED: usize = 20;

#[derive(Default)]
struct Harvest {
    finished: usize,
    unfinished: usize,
    queue_was_full: bool,
    trouble: Option<String>,
}

impl Batches<'_> {
    /// Returns once each of the round's batches has ended and been stored.
    pub(super) fn collect(
        &mut self,
        mut round: Round,
        waiting: impl Fn(usize),
    ) -> Result<(), Fault> {
        let (mut harvest, mut wait) = (Harvest::default(), FIRST_WAIT);
        while !round.open.is_empty() {
            waiting(round.open.iter().map(|batch| batch.requests as usize).sum());
            std::thread::sleep(wait);
            wait = wait.mul_f64(1.5).min(LONGEST_WAIT);
            for batch in std::mem::take(&mut round.open) {
                if !self.collect_if_ended(&batch, &mut harvest).map_err(Self::out_of_reach)? {
                    round.open.push(batch);
                }
            }
        }

        let history = &mut self.history;
        if let Some(trouble) = harvest.trouble {
            history.last_trouble = trouble;
        }
        if harvest.queue_was_full && round.bytes > 0 {
            history.room = round.bytes / 2;
        } else if !round.deferred || harvest.finished == 0 {
            history.rounds += 1;
        }
        if harvest.unfinished >= TOO_MANY_UNFINISHED.max(harvest.finished) {
            let why =
                format!("most of the batch's answers were of no use: {}", history.last_trouble);
            return Err(Fault::new(Trouble::Fatal, why));
        }
        Ok(())
    }

    fn collect_if_ended(&self, batch: &Batch, harvest: &mut Harvest) -> Result<bool, Fault> {
        let (judge, api) = (self.judge, self.api()?);
        let remote = batch.remote.as_deref().unwrap_or_default();
        let Status::Ended { files, error } = self.persist(|| api.status(remote))? else {
            return Ok(false);
        };
        for file in files {
            // A second reading passes over what the first has stored.
            self.persist(|| {
                api.results(&file, |key, mut response| {
                    let charge = |response: &mut Response, worst| judge.charge(response, worst);
                    if self.stored(judge.store.put_queued(
                        batch,
                        key,
                        judge.name(),
                        &mut response,
                        charge,
                    ))? {
                        self.count(response, harvest);
                    }
                    Ok(())
                })
            })?;
        }
        self.stored(judge.store.close_batch(batch))?;
        match error {
            Some(error) if error["code"] == "token_limit_exceeded" => harvest.queue_was_full = true,
            Some(error) => {
                let said = error["message"].as_str().unwrap_or("no reason given");
                judge.halt.stop(
                    Fault::new(Trouble::Fatal, format!("batch {remote} failed: {said}")).message,
                );
            }
            None => {}
        }
        Ok(true)
    }

    fn count(&self, response: Response, harvest: &mut Harvest) {
        match response.outcome {
            Ok(reply) if reply.ending == Ending::Finished => harvest.finished += 1,
            Ok(reply) => {
                harvest.unfinished += 1;
                harvest.trouble = Some(reply.complaint());
            }
            Err(fault) if fault.trouble == Trouble::Fatal => {
                self.judge.halt.stop(fault.message);
            }
            Err(fault) => harvest.trouble = Some(fault.message),
        }
    }
}
