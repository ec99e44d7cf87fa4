//! The store's record of the batches that have been sent, and of the requests that wait in them.

use anyhow::Result;
use rusqlite::{OptionalExtension, TransactionBehavior, params};

use super::{Store, insert};
use crate::judge::lock;
use crate::judge::provider::Response;
use crate::judge::request::Key;

#[derive(Debug, Clone)]
pub struct Batch {
    id: i64,
    pub file: Option<String>,
    /// The provider's id. Until it is known, so is not whether the batch was made.
    pub remote: Option<String>,
    pub requests: u32,
    pub worst_cost: f64,
}

impl Store {
    pub(in crate::judge) fn is_queued(&self, key: Key) -> Result<bool> {
        let connection = lock(&self.connection);
        let mut query = connection.prepare_cached("SELECT 1 FROM queued WHERE key = ?")?;
        Ok(query.exists([key.as_bytes()])?)
    }

    /// Records a batch that is about to be sent, with the most that each request can cost.
    pub(in crate::judge) fn add_batch(
        &self,
        judge: &str,
        file: Option<String>,
        requests: &[(Key, f64)],
    ) -> Result<Batch> {
        let mut connection = lock(&self.connection);
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (count, worst_cost) =
            (requests.len() as u32, requests.iter().map(|(_, cost)| cost).sum());
        change.execute(
            "INSERT INTO batches (judge, file, requests, worst_cost) VALUES (?, ?, ?, ?)",
            params![judge, file, count, worst_cost],
        )?;
        let id = change.last_insert_rowid();
        for (key, cost) in requests {
            let mut insert = change.prepare_cached("INSERT INTO queued VALUES (?, ?, ?)")?;
            insert.execute(params![key.as_bytes(), id, cost])?;
        }
        change.commit()?;
        Ok(Batch { id, file, remote: None, requests: count, worst_cost })
    }

    pub(in crate::judge) fn set_remote(&self, batch: &mut Batch, remote: String) -> Result<()> {
        let update = "UPDATE batches SET remote = ? WHERE id = ?";
        lock(&self.connection).execute(update, params![remote, batch.id])?;
        batch.remote = Some(remote);
        Ok(())
    }

    pub(in crate::judge) fn knows_batch(&self, remote: &str) -> Result<bool> {
        let connection = lock(&self.connection);
        Ok(connection.prepare_cached("SELECT 1 FROM batches WHERE remote = ?")?.exists([remote])?)
    }

    pub(in crate::judge) fn open_batches(&self, judge: &str) -> Result<Vec<Batch>> {
        let connection = lock(&self.connection);
        let mut query = connection.prepare(
            "SELECT id, file, remote, requests, worst_cost FROM batches \
             WHERE judge = ? AND NOT collected ORDER BY id",
        )?;
        let batches = query.query_map([judge], |row| {
            let (id, file, remote, requests, worst_cost) = row.try_into()?;
            Ok(Batch { id, file, remote, requests, worst_cost })
        })?;
        Ok(batches.collect::<Result<_, _>>()?)
    }

    /// Takes a request out of the queue and stores its reply, both or neither. `charge` is given
    /// the response and the request's worst cost. False if the request was not waiting.
    pub(in crate::judge) fn put_queued(
        &self,
        batch: &Batch,
        key: Key,
        judge: &str,
        response: &mut Response,
        charge: impl FnOnce(&mut Response, f64),
    ) -> Result<bool> {
        let mut connection = lock(&self.connection);
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let take = "DELETE FROM queued WHERE key = ? AND batch = ? RETURNING worst_cost";
        let taken = change.query_row(take, params![key.as_bytes(), batch.id], |row| row.get(0));
        let Some(worst) = taken.optional()? else { return Ok(false) };
        charge(response, worst);
        if let Ok(reply) = &response.outcome {
            insert(&change, key, judge, reply, &response.usage)?;
        }
        change.commit()?;
        Ok(true)
    }

    /// Frees the requests that the batch left unanswered, so that they can be sent again.
    pub(in crate::judge) fn close_batch(&self, batch: &Batch) -> Result<()> {
        let mut connection = lock(&self.connection);
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        change.execute("DELETE FROM queued WHERE batch = ?", [batch.id])?;
        change.execute("UPDATE batches SET collected = 1 WHERE id = ?", [batch.id])?;
        Ok(change.commit()?)
    }

    /// Gives up the judge's batches that have not been collected.
    pub fn forget_batches(&self, judge: &str) -> Result<()> {
        self.open_batches(judge)?.iter().try_for_each(|batch| self.close_batch(batch))
    }
}
