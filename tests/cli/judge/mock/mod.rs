//! A provider on loopback that speaks both dialects, rejects what the real ones reject, and plays
//! whatever fault a test's script calls for.

mod batches;
mod strict;
mod wire;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub use batches::Desk;
use wire::{Incoming, Outgoing};

/// Of no shape that the mask knows.
pub const KEY: &str = "the-judges-own-words";

pub struct Mock {
    pub url: String,
    server: Arc<Server>,
}

struct Server {
    script: Box<dyn Fn(&Call) -> Play + Send + Sync>,
    calls: Mutex<Vec<Call>>,
    batches: Mutex<Desk>,
}

/// One request for labels, sent by itself or in a batch.
#[derive(Clone)]
pub struct Call {
    /// Among all that the mock has had, from 0.
    pub index: usize,
    pub time: Instant,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

#[derive(Clone)]
pub enum Play {
    /// A right answer.
    Labels,
    Text(String),
    /// A right answer, but for this reason to stop.
    Ending(&'static str),
    /// A right answer, from a server that counts no more prompt tokens than these.
    Context(usize),
    /// With a hint to try again at once.
    Error(u16, Value),
    WithHeader(u16, Value, &'static str, String),
    Drop,
    /// In a batch, a request that expires. Else one that is never answered.
    Hang,
}

pub fn error(status: u16, fields: Value) -> Play {
    Play::Error(status, json!({"error": fields}))
}

impl Mock {
    pub fn new(script: impl Fn(&Call) -> Play + Send + Sync + 'static) -> Self {
        let server =
            Server { script: Box::new(script), calls: Mutex::default(), batches: Mutex::default() };
        let server = Arc::new(server);
        let serving = server.clone();
        Self { url: wire::serve(move |request| serving.handle(&request)), server }
    }

    pub fn sound() -> Self {
        Self::new(|_| Play::Labels)
    }

    /// Plays these, and then answers rightly.
    pub fn first(plays: impl Into<Vec<Play>>) -> Self {
        let plays = plays.into();
        Self::new(move |call| plays.get(call.index).cloned().unwrap_or(Play::Labels))
    }

    /// The address of a server that takes every connection and says nothing.
    pub fn silent() -> String {
        wire::serve(|_| hang())
    }

    pub fn calls(&self) -> Vec<Call> {
        self.server.calls.lock().unwrap().clone()
    }

    /// The units that each call asked for.
    pub fn asked(&self) -> Vec<Vec<usize>> {
        self.calls().iter().map(Call::numbers).collect()
    }

    pub fn batches(&self) -> std::sync::MutexGuard<'_, Desk> {
        self.server.batches.lock().unwrap()
    }

    pub fn wait_until(&self, condition: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "the program never got that far");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn hang() -> Option<Outgoing> {
    loop {
        std::thread::park();
    }
}

impl Server {
    fn handle(&self, request: &Incoming) -> Option<Outgoing> {
        if let Err(refusal) = strict::check_headers(request) {
            return Some(refusal);
        }
        if request.path != "/v1/messages" && !request.path.ends_with("/chat/completions") {
            return batches::handle(self, request);
        }
        let (call, play) = self.receive(request, serde_json::from_str(&request.body).unwrap());
        if matches!(play, Play::Hang) { hang() } else { call.respond(play) }
    }

    fn receive(&self, request: &Incoming, body: Value) -> (Call, Play) {
        let mut calls = self.calls.lock().unwrap();
        let call = Call {
            index: calls.len(),
            time: Instant::now(),
            headers: request.headers.clone(),
            body,
        };
        calls.push(call.clone());
        drop(calls);
        let play = (self.script)(&call);
        (call, play)
    }
}

impl Call {
    fn is_anthropic(&self) -> bool {
        self.headers.contains_key("anthropic-version")
    }

    pub fn system(&self) -> &str {
        self.body["system"][0]["text"]
            .as_str()
            .or(self.body["messages"][0]["content"].as_str())
            .unwrap()
    }

    pub fn user(&self) -> &str {
        self.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
    }

    pub fn schema(&self) -> &Value {
        let of_chat = &self.body["response_format"]["json_schema"]["schema"];
        self.body.pointer("/output_config/format/schema").unwrap_or(of_chat)
    }

    pub fn numbers(&self) -> Vec<usize> {
        let (_, list) = self.user().rsplit_once(": ").unwrap();
        list.split(", ").map(|number| number.parse().unwrap()).collect()
    }

    /// An answer with these units and symbols.
    pub fn answer<S: ToString>(&self, labels: impl IntoIterator<Item = (usize, S)>) -> Play {
        let unit = self.schema()["properties"]["labels"]["items"]["required"][0].as_str().unwrap();
        let entry = |(number, label): (usize, S)| json!({unit: number, "reason": "why", "label": label.to_string()});
        Play::Text(json!({"labels": labels.into_iter().map(entry).collect::<Vec<_>>()}).to_string())
    }

    /// The whole prompt, of which 100 tokens are said to be cached.
    pub fn input_tokens(&self) -> usize {
        (self.system().len() + self.user().len()) / 4
    }

    /// Of which 7 are said to be reasoning.
    pub fn output_tokens(&self) -> usize {
        20 * self.numbers().len()
    }

    fn right_answer(&self) -> String {
        let label = &self.schema()["properties"]["labels"]["items"]["properties"]["label"];
        let symbols = label["enum"].as_array().unwrap();
        let symbol = |number: usize| symbols[(number - 1) % symbols.len()].as_str().unwrap();
        match self.answer(self.numbers().into_iter().map(|number| (number, symbol(number)))) {
            Play::Text(text) => text,
            _ => unreachable!(),
        }
    }

    fn respond(&self, play: Play) -> Option<Outgoing> {
        if let Err(refusal) = strict::check_body(self) {
            return Some(refusal);
        }
        let (text, ending, input) = match play {
            Play::Labels => (self.right_answer(), None, self.input_tokens()),
            Play::Text(text) => (text, None, self.input_tokens()),
            Play::Ending(ending) => (self.right_answer(), Some(ending), self.input_tokens()),
            Play::Context(size) => (self.right_answer(), None, self.input_tokens().min(size)),
            Play::Error(status, body) => {
                return self.respond(Play::WithHeader(status, body, "retry-after-ms", "1".into()));
            }
            Play::WithHeader(status, body, name, value) => {
                return Some(Outgoing {
                    header: Some((name, value)),
                    ..Outgoing::new(status, body)
                });
            }
            Play::Drop | Play::Hang => return None,
        };
        let (model, output) =
            (format!("{}-snapshot", self.body["model"].as_str().unwrap()), self.output_tokens());
        let body = if self.is_anthropic() {
            json!({
                "type": "message", "model": model, "stop_reason": ending.unwrap_or("end_turn"),
                "content": [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": text}],
                "usage": {
                    "input_tokens": input - 100, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 0,
                    "output_tokens": output, "output_tokens_details": {"thinking_tokens": 7},
                },
            })
        } else {
            json!({
                "model": model,
                "choices": [{"finish_reason": ending.unwrap_or("stop"), "message": {"content": text, "refusal": null}}],
                "usage": {
                    "prompt_tokens": input, "prompt_tokens_details": {"cached_tokens": 100},
                    "completion_tokens": output, "completion_tokens_details": {"reasoning_tokens": 7},
                },
            })
        };
        Some(Outgoing::new(200, body))
    }
}
