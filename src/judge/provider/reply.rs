//! What a response says: the reply and how it ended, and the tokens that it took.

use serde_json::Value;

use super::fault::{self, Fault, Trouble};
use crate::run::Usage;
use crate::text::{mask, one_line};

/// What came of one request.
pub struct Response {
    pub usage: Usage,
    pub outcome: Result<Reply, Fault>,
}

/// An outcome that is the request's own, so that it is stored and not simply tried again.
#[derive(Debug, Clone)]
pub struct Reply {
    pub ending: Ending,
    /// The answer, or the reason why there is none.
    pub text: String,
    pub model: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    CutOff,
    Refused,
    /// The server turned the prompt down for its length.
    TooLong,
    /// The server answered, but had read only part of the prompt.
    PromptCut,
}

impl Ending {
    /// Whether it is the prompt that has to be shorter.
    pub fn is_overlong(self) -> bool {
        matches!(self, Self::TooLong | Self::PromptCut)
    }
}

impl Reply {
    /// What to tell the user of a reply that gave no label.
    pub fn complaint(&self) -> String {
        let said = one_line(&mask(&self.text), 200);
        match self.ending {
            Ending::CutOff => "the answer was cut off: raise --max-output-tokens".into(),
            Ending::Refused => format!("the judge refused: {said}"),
            Ending::TooLong => format!("the request is too long: {said}"),
            Ending::Finished | Ending::PromptCut => said,
        }
    }
}

impl From<Fault> for Response {
    fn from(fault: Fault) -> Self {
        Self { usage: Usage::default(), outcome: Err(fault) }
    }
}

impl Response {
    /// Reads a body of either dialect, as a server or a line of a batch gives it.
    pub fn read(status: u16, body: &Value) -> Self {
        // Gemini puts its errors in an array.
        let body = body.get(0).unwrap_or(body);
        let errors = [&body["error"], &body["choices"][0]["error"]];
        let outcome = match errors.into_iter().find(|error| !error.is_null()) {
            Some(error) => fault::classify(status, error),
            // SGLang's errors are flat.
            None if status != 200 || body["object"] == "error" => fault::classify(status, body),
            None => reply(body),
        };
        Self { usage: usage(&body["usage"]), outcome }
    }

    pub fn may_be_billed(&self) -> bool {
        match &self.outcome {
            Ok(reply) => reply.ending != Ending::TooLong,
            Err(fault) => matches!(fault.trouble, Trouble::Lost | Trouble::TimedOut),
        }
    }
}

fn reply(body: &Value) -> Result<Reply, Fault> {
    let (choice, stop) = (&body["choices"][0], &body["stop_reason"]);
    let (content, reason) = match choice {
        Value::Null if body["content"].is_array() => (&body["content"], stop),
        Value::Null => return Err(Fault::new(Trouble::Lost, format!("no answer in {body}"))),
        _ => (&choice["message"]["content"], &choice["finish_reason"]),
    };
    let refusal = choice["message"]["refusal"].as_str().filter(|words| !words.is_empty());
    let (ending, text) = match (reason.as_str().unwrap_or_default(), refusal) {
        (_, Some(words)) => (Ending::Refused, words.to_owned()),
        (reason @ ("refusal" | "content_filter"), _) => (
            Ending::Refused,
            body["stop_details"]["category"].as_str().unwrap_or(reason).to_owned(),
        ),
        ("length" | "max_tokens" | "model_context_window_exceeded", _) => {
            (Ending::CutOff, text(content))
        }
        (reason @ ("error" | "abort" | "server_interrupted" | "schema_enforcement_failed"), _) => {
            return Err(Fault::new(Trouble::Lost, format!("the answer ended in {reason}")));
        }
        // An ending that is new to us is judged by its text.
        _ => (Ending::Finished, text(content)),
    };
    Ok(Reply { ending, text, model: body["model"].as_str().map(str::to_owned) })
}

/// A string, or the text among blocks that also hold thinking.
fn text(content: &Value) -> String {
    let Some(blocks) = content.as_array() else {
        return content.as_str().unwrap_or_default().to_owned();
    };
    blocks
        .iter()
        .filter(|block| block["type"] == "text")
        .filter_map(|block| block["text"].as_str())
        .collect()
}

fn usage(figures: &Value) -> Usage {
    let count = |path: &str| figures.pointer(path).and_then(Value::as_u64);
    let usage = if let Some(input) = count("/prompt_tokens") {
        // Gemini may leave its thinking out of the completion, though not out of the total.
        let rest = count("/total_tokens").and_then(|total| total.checked_sub(input));
        Usage {
            input: Some(input),
            cached: count("/prompt_tokens_details/cached_tokens"),
            cache_written: count("/prompt_tokens_details/cache_write_tokens"),
            output: count("/completion_tokens").max(rest),
            reasoning: count("/completion_tokens_details/reasoning_tokens"),
            // OpenRouter says what it charged.
            cost: figures["cost"].as_f64(),
        }
    } else {
        let (cached, cache_written) =
            (count("/cache_read_input_tokens"), count("/cache_creation_input_tokens"));
        let whole = |fresh: u64| {
            [cached, cache_written].into_iter().flatten().fold(fresh, u64::saturating_add)
        };
        Usage {
            input: count("/input_tokens").map(whole),
            cached,
            cache_written,
            output: count("/output_tokens"),
            reasoning: count("/output_tokens_details/thinking_tokens"),
            cost: None,
        }
    };
    usage.without_placeholders()
}
