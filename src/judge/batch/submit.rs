//! Sending a batch once and only once.

use super::{Batches, Draft, Round};
use crate::judge::provider::{Fault, Trouble};
use crate::judge::store::Batch;

impl Batches<'_> {
    /// Starts a round with the batches that earlier commands left open.
    pub(super) fn resume(&self) -> Result<Round, Fault> {
        let (store, mut round) = (&self.judge.store, Round::default());
        if self.judge.halt.cause().is_some() {
            return Ok(round);
        }
        round.claim = Some(self.stored(store.claim("batches"))?);
        for mut batch in self.stored(store.open_batches(self.judge.name()))? {
            if batch.remote.is_none() {
                let Some(remote) = self.find(&batch).map_err(Self::out_of_reach)? else {
                    self.stored(store.close_batch(&batch))?;
                    continue;
                };
                self.stored(store.set_remote(&mut batch, remote))?;
            }
            self.judge.account.take_over(batch.worst_cost);
            round.open.push(batch);
        }
        Ok(round)
    }

    pub(super) fn send_draft(&self, round: &mut Round) -> Result<(), Fault> {
        let draft = round.draft.take().filter(|_| self.judge.halt.cause().is_none());
        let Some(Draft { file, worst_costs, .. }) = draft else { return Ok(()) };
        let (api, store) = (self.api()?, &self.judge.store);
        let requests = file.into_inner().map_err(|error| error.into_error())?;
        let file = self.persist(|| api.upload(&requests))?;
        let worst_costs: Vec<_> = worst_costs.into_iter().collect();
        let mut batch = self.stored(store.add_batch(self.judge.name(), file, &worst_costs))?;

        // After a lost answer or a server's error, the batch may have been made all the same.
        let mut in_doubt = false;
        let created = self.persist(|| {
            if in_doubt && let Some(remote) = self.find(&batch)? {
                return Ok(remote);
            }
            api.create(&batch, &requests).inspect_err(|fault| {
                in_doubt |=
                    matches!(fault.trouble, Trouble::Lost | Trouble::TimedOut | Trouble::Server);
            })
        });
        if created.is_err() && !in_doubt {
            self.stored(store.close_batch(&batch))?;
        }
        let created = if in_doubt { created.map_err(Self::out_of_reach) } else { created };
        self.stored(store.set_remote(&mut batch, created?))?;
        round.open.push(batch);
        Ok(())
    }

    /// The provider's id for a batch that was recorded, if it was then really made.
    fn find(&self, batch: &Batch) -> Result<Option<String>, Fault> {
        let api = self.api()?;
        for remote in self.persist(|| api.candidates(batch))? {
            if !self.stored(self.judge.store.knows_batch(&remote))? {
                return Ok(Some(remote));
            }
        }
        Ok(None)
    }

    pub(super) fn out_of_reach(fault: Fault) -> Fault {
        let message = format!(
            "{}. The same command picks the batches up again, and --forget-batches gives them up",
            fault.message
        );
        Fault { trouble: Trouble::Fatal, message, hint: None }
    }
}
