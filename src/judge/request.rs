//! One request, and the key under which its replies are stored.

use serde_json::{Map, Value, json};

use super::{Judge, Prompt};

pub type Key = blake3::Hash;

/// What the user asked of the model. What is `None` is not sent.
#[derive(Debug, Clone)]
pub struct Settings {
    pub effort: Option<String>,
    pub temperature: Option<f64>,
    pub max_output_tokens: Option<u32>,
    /// Further fields of the request's body. A null removes a field.
    pub extra_body: Map<String, Value>,
    pub votes: u32,
}

pub struct Request<'a> {
    pub prompt: &'a Prompt,
    /// The user's message: the log, and which units to label.
    pub message: String,
    /// The numbers of those units.
    pub(super) numbers: Vec<u32>,
    pub(super) key: Key,
}

impl<'a> Request<'a> {
    /// Users' stores rest on this key: a change to it makes them pay for every answer again.
    ///
    /// The address is no part of it, since a server's host and port change from day to day. Nor is
    /// the output limit, on which a finished answer does not depend.
    pub(super) fn new(
        judge: &Judge,
        prompt: &'a Prompt,
        message: String,
        numbers: Vec<u32>,
        vote: u32,
    ) -> Self {
        let Settings { effort, temperature, extra_body, .. } = &judge.settings;
        let mut settings = json!([judge.name(), effort, temperature, extra_body, vote]);
        settings.sort_all_objects();
        let mut key = blake3::Hasher::new();
        key.update(prompt.hash.as_bytes());
        key.update(settings.to_string().as_bytes()).update(message.as_bytes());
        Self { prompt, message, numbers, key: key.finalize() }
    }

    /// The size of all that the model reads.
    pub(super) fn bytes(&self) -> usize {
        self.prompt.system.len() + self.prompt.schema_bytes + self.message.len()
    }
}
