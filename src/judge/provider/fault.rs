//! What a provider's error means, and how long to wait before trying again.

use std::time::Duration;

use serde_json::Value;

use super::{Ending, Reply};
use crate::text::{clip, mask, one_line};

#[derive(Debug, Clone)]
pub struct Fault {
    pub trouble: Trouble,
    pub message: String,
    /// How long the server asks us to wait.
    pub hint: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    RateLimit,
    /// The server failed, and did no work.
    Server,
    Unreachable,
    /// The request was sent and its answer lost, so it may be billed.
    Lost,
    TimedOut,
    /// This request is no good, though others may be.
    Rejected,
    /// No request will succeed until the user has acted.
    Fatal,
}

impl Fault {
    pub fn new(trouble: Trouble, message: impl AsRef<str>) -> Self {
        Self { trouble, message: one_line(&mask(message.as_ref()), 400), hint: None }
    }
}

const OUT_OF_MONEY: [&str; 8] = [
    "insufficient_quota",
    "credit_balance",
    "credit balance",
    "spend_limit",
    "usage_limit_exceeded",
    "specified api usage limits",
    "perday",
    "billing_error",
];
const TOO_LONG: [&str; 9] = [
    "context_length_exceeded",
    "context length",
    "context size",
    "context window",
    "input tokens exceed the configured limit",
    "request too large",
    "request_too_large",
    "prompt is too long",
    "exceeds the maximum number of tokens",
];
const FILTERED: [&str; 3] = ["content_filter", "moderation", "flagged"];
const BAD_KEY: [&str; 3] = ["authentication_error", "api key not valid", "valid api key"];
/// Settings that a model may reject, each with the option that sends it.
const SETTINGS: [(&str, &str); 5] = [
    ("temperature", "--temperature"),
    ("effort", "--effort"),
    ("thinking", "--effort"),
    ("max_tokens", "--max-output-tokens"),
    ("max_completion_tokens", "--max-output-tokens"),
];

/// Goes by the error's words before its status: a 429 can be a rate limit, an empty account or a
/// prompt that is too long, and each calls for something else.
pub fn classify(status: u16, error: &Value) -> Result<Reply, Fault> {
    // A server that finds fault with a field may echo all of it, and so the log's own words.
    let words = clip(&error.to_string(), 1500).to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let said =
        error["message"].as_str().or(error.as_str()).map_or(error.to_string(), str::to_owned);
    // An error inside a 200 has its real status as its code.
    let inner = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
    let code = if status == 200 { inner.unwrap_or(500) } else { status };
    let message = format!("HTTP {code}: {said}");
    let fault = |trouble, message: &str| Err(Fault::new(trouble, message));
    let reply = |ending| Ok(Reply { ending, text: mask(&said).into_owned(), model: None });
    match code {
        _ if code == 402 || says(&OUT_OF_MONEY) => {
            fault(Trouble::Fatal, &format!("the account's quota or credit is spent ({message})"))
        }
        _ if code == 413 || says(&TOO_LONG) => reply(Ending::TooLong),
        400 | 403 if says(&FILTERED) => reply(Ending::Refused),
        _ if code == 401 || code == 403 || says(&BAD_KEY) => {
            fault(Trouble::Fatal, &format!("the key was not accepted ({message})"))
        }
        429 => Err(Fault { hint: retry_delay(error), ..Fault::new(Trouble::RateLimit, &message) }),
        408 | 409 | 500.. if status == 200 => fault(Trouble::Lost, &message),
        408 | 409 | 500.. => fault(Trouble::Server, &message),
        400 | 422 => match SETTINGS.iter().find(|(field, _)| words.contains(field)) {
            Some((_, option)) => {
                fault(Trouble::Fatal, &format!("the model rejects {option} as it is ({message})"))
            }
            None => fault(Trouble::Rejected, &message),
        },
        _ => fault(Trouble::Fatal, &format!("check the model's name and the address ({message})")),
    }
}

/// Gemini gives its hint in the error's details, and not in a header.
fn retry_delay(error: &Value) -> Option<Duration> {
    let delay = error["details"].as_array()?.iter().find_map(|part| part["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

/// The waits between tries. Without hints they add up to 24 s for a failing server, on which two
/// requests are spent before it counts as dead, and to 52 s for a rate limit.
#[derive(Default)]
pub struct Backoff {
    failures: u32,
    timeouts: u32,
}

/// A server that asks for a longer wait is closed for the day.
const LONGEST_HINT: Duration = Duration::from_secs(120);

impl Backoff {
    /// How long to wait after this fault, or `None` to give up.
    pub fn after(&mut self, fault: &Fault) -> Option<Duration> {
        self.failures += 1;
        self.timeouts += u32::from(fault.trouble == Trouble::TimedOut);
        let (tries, longest) = match fault.trouble {
            Trouble::Fatal | Trouble::Rejected => return None,
            Trouble::RateLimit => (9, 12.0),
            _ => (7, 8.0),
        };
        if self.failures >= tries || self.timeouts > 1 || fault.hint > Some(LONGEST_HINT) {
            return None;
        }
        let seconds = (0.25 * f64::from(1 << self.failures)).min(longest);
        let own = Duration::from_secs_f64(seconds * (1.0 - fastrand::f64() / 4.0));
        // A limit that outlasts its hints is not used up in a burst of tries.
        let persists = fault.trouble == Trouble::RateLimit && self.failures > 3;
        Some(fault.hint.map_or(own, |hint| if persists { hint.max(own) } else { hint }))
    }

    pub fn failures(&self) -> u32 {
        self.failures
    }
}
