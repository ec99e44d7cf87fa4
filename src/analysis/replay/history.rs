//! A run reduced to the sizes of its messages.

use std::ops::Range;

use crate::run::{Action, Run};
use crate::text::tokens::estimate;

/// What a chat template puts around each message, around each tool call, and for each tool.
const MESSAGE_FRAME: u64 = 4;
const CALL_FRAME: u64 = 30;
const TOOL_DEFINITION: u64 = 100;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct History {
    /// The first prompt: the system prompt, the tools' definitions and the task.
    pub preamble: u64,
    pub messages: Vec<Message>,
    pub turns: Vec<TurnSize>,
    pub sizing: Sizing,
    /// Whether the harness shortened the context of the recorded run. This is its full history.
    pub compacted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Message {
    pub tokens: u64,
    /// The length of a tool result. Other messages have none, and are never elided.
    pub result_characters: Option<u64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TurnSize {
    /// The reply, then its results and any feedback.
    pub messages: Range<usize>,
    /// What the model wrote, hidden reasoning included.
    pub output: u64,
    /// The logged size of this turn's prompt over the sum of its parts. Some providers' counts
    /// waver, and it is below 1 where one dips.
    pub scale: f64,
}

/// Where a history's sizes come from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sizing {
    /// The log's count of each prompt.
    Logged,
    /// An estimate from the text, scaled to the log's total.
    Scaled,
    #[default]
    Estimated,
}

impl Sizing {
    pub fn key(self) -> &'static str {
        match self {
            Self::Logged => "logged",
            Self::Scaled => "estimated_to_total",
            Self::Estimated => "estimated",
        }
    }
}

impl History {
    /// From the text alone.
    pub fn estimated(run: &Run) -> Self {
        let tools = run.tools.as_ref().map_or(0, Vec::len) as u64;
        let mut history = Self {
            preamble: message(&run.system) + message(&run.prompt) + tools * TOOL_DEFINITION,
            compacted: run.info.summaries.is_some_and(|summaries| summaries > 0)
                || run.turns.iter().any(|turn| !turn.context_events.is_empty()),
            ..Self::default()
        };
        let plain = |tokens| Message { tokens, result_characters: None };
        for turn in &run.turns {
            let first = history.messages.len();
            // The text of a rejected reply still holds its calls, unless they were native ones.
            let rejected = turn.rejected.iter().filter(|_| turn.thought.is_empty());
            let calls: u64 = turn.actions.iter().chain(rejected).map(call).sum();
            let reply = estimate(&turn.thought) + calls;
            history.messages.push(plain(reply + MESSAGE_FRAME));
            for result in turn.actions.iter().filter_map(|action| action.result.as_deref()) {
                history.messages.push(Message {
                    tokens: estimate(result) + MESSAGE_FRAME,
                    result_characters: Some(result.chars().count() as u64),
                });
            }
            if !turn.feedback.is_empty() {
                history.messages.push(plain(message(&turn.feedback)));
            }
            let (messages, output) =
                (first..history.messages.len(), reply + estimate(&turn.reasoning));
            history.turns.push(TurnSize { messages, output, scale: 1.0 });
        }
        history
    }

    /// The sum of the parts of each turn's prompt.
    pub(super) fn prompts(&self) -> impl Iterator<Item = u64> {
        self.turns.iter().scan(self.preamble, |next, turn| {
            let prompt = *next;
            *next += total(&self.messages[turn.messages.clone()]);
            Some(prompt)
        })
    }
}

impl Message {
    /// Its size if a result is cut to this many characters.
    pub(super) fn cut_to(self, limit: u64) -> u64 {
        match self.result_characters {
            Some(length) if length > limit => (self.tokens * limit).div_ceil(length),
            _ => self.tokens,
        }
    }
}

pub(super) fn total(messages: &[Message]) -> u64 {
    messages.iter().map(|message| message.tokens).sum()
}

pub(super) fn times(tokens: u64, factor: f64) -> u64 {
    (tokens as f64 * factor).round() as u64
}

fn message(text: &str) -> u64 {
    estimate(text) + MESSAGE_FRAME
}

fn call(action: &Action) -> u64 {
    let arguments = action.arguments.0.iter().map(|(name, value)| {
        estimate(name) + value.as_str().map_or_else(|| estimate(&value.to_string()), estimate)
    });
    CALL_FRAME + estimate(&action.tool) + arguments.sum::<u64>()
}
