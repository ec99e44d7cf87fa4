//! The answers that have been paid for, in SQLite.

mod claim;
mod queue;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, TransactionBehavior, params};

pub use claim::Claim;
pub use queue::Batch;

use super::lock;
use super::provider::{Ending, Reply};
use super::request::Key;
use crate::run::Usage;

/// The script at index `n` makes version `n + 1` out of version `n`.
const UPGRADES: [&str; 1] = [include_str!("schema-1.sql")];
/// Marks a database as ours: "trjl".
const APPLICATION_ID: i32 = 0x7472_6a6c;

const ENDINGS: [(Ending, &str); 5] = [
    (Ending::Finished, "finished"),
    (Ending::CutOff, "cut_off"),
    (Ending::Refused, "refused"),
    (Ending::TooLong, "too_long"),
    (Ending::PromptCut, "prompt_cut"),
];

pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Store {
    /// Makes the store if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            let path = std::path::absolute(path)?;
            fs::create_dir_all(path.parent().context("it has no folder")?)?;
            let mut connection = Connection::open(&path)?;
            connection.busy_timeout(Duration::from_secs(60))?;
            let path = fs::canonicalize(path)?;
            if version(&connection)? < UPGRADES.len() {
                // SQLite does not wait for another process that is changing the journal's mode.
                let _alone = Claim::take(&path, "upgrade")?;
                connection.pragma_update(None, "journal_mode", "wal")?;
                upgrade(&mut connection)?;
            }
            // With a write-ahead log, this loses nothing to a crash of the program.
            connection.pragma_update(None, "synchronous", "normal")?;
            Ok(Self { path, connection: connection.into() })
        };
        open().with_context(|| format!("cannot open the store {}", path.display()))
    }

    /// A store with no file, for a command that sends nothing.
    pub fn empty() -> Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        upgrade(&mut connection)?;
        Ok(Self { path: PathBuf::new(), connection: connection.into() })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Waits until no other thread or process that uses this store holds a claim of this name.
    pub(super) fn claim(&self, name: &str) -> Result<Claim> {
        Claim::take(&self.path, name)
    }

    /// Oldest first.
    pub(super) fn replies(&self, key: Key) -> Result<Vec<Reply>> {
        let connection = lock(&self.connection);
        let mut query = connection
            .prepare_cached("SELECT ending, text, model FROM replies WHERE key = ? ORDER BY id")?;
        let rows = query.query_and_then([key.as_bytes()], |row| {
            let name: String = row.get(0)?;
            let known = ENDINGS.iter().find(|(_, known)| *known == name);
            let (ending, _) = known.with_context(|| format!("unknown ending {name:?}"))?;
            Ok(Reply { ending: *ending, text: row.get(1)?, model: row.get(2)? })
        })?;
        rows.collect()
    }

    pub(super) fn put(&self, key: Key, judge: &str, reply: &Reply, usage: &Usage) -> Result<()> {
        insert(&lock(&self.connection), key, judge, reply, usage)
    }
}

fn insert(
    connection: &Connection,
    key: Key,
    judge: &str,
    reply: &Reply,
    usage: &Usage,
) -> Result<()> {
    let ending = ENDINGS.iter().find(|(ending, _)| *ending == reply.ending).map(|(_, name)| name);
    let [input, cached, output] =
        [usage.input, usage.cached, usage.output].map(|tokens| i64::try_from(tokens?).ok());
    let mut insert = connection.prepare_cached(
        "INSERT INTO replies (key, judge, model, ending, text, input_tokens, cached_tokens, \
         output_tokens, cost) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    let Reply { model, text, .. } = reply;
    insert.execute(params![
        key.as_bytes(),
        judge,
        model,
        ending,
        text,
        input,
        cached,
        output,
        usage.cost
    ])?;
    Ok(())
}

/// 0 for an empty database.
fn version(connection: &Connection) -> Result<usize> {
    let (application, version, tables): (i32, u32, u32) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    ensure!(application == APPLICATION_ID || tables == 0, "it is another program's database");
    ensure!(
        version as usize <= UPGRADES.len(),
        "it is of version {version}, which needs a newer trajlab"
    );
    Ok(version as usize)
}

fn upgrade(connection: &mut Connection) -> Result<()> {
    let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for script in &UPGRADES[version(&change)?..] {
        change.execute_batch(script)?;
    }
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", UPGRADES.len() as u32)?;
    Ok(change.commit()?)
}
