//! Stopping a job.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::Unanswered;

/// Once set, nothing more is sent. Requests in flight are still awaited, since they are paid for.
#[derive(Default)]
pub struct Halt(OnceLock<String>);

/// The longest that a waiting thread goes without looking whether the job has stopped.
pub const GLANCE: Duration = Duration::from_millis(100);

impl Halt {
    /// The first cause given is the one that is reported.
    pub fn stop(&self, cause: impl Into<String>) -> Unanswered {
        self.0.get_or_init(|| cause.into());
        Unanswered::Unsent
    }

    pub fn cause(&self) -> Option<&str> {
        self.0.get().map(String::as_str)
    }

    pub(super) fn check(&self) -> Result<(), Unanswered> {
        self.cause().map_or(Ok(()), |_| Err(Unanswered::Unsent))
    }

    pub(super) fn sleep(&self, time: Duration) -> Result<(), Unanswered> {
        let start = Instant::now();
        while let Some(left) = time.checked_sub(start.elapsed()) {
            self.check()?;
            std::thread::sleep(left.min(GLANCE));
        }
        Ok(())
    }
}
