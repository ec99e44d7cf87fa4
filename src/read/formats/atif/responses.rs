//! Telling which of a log's agent steps are responses of their own. Converters split one response
//! into its text and each of its calls, and some agents log a tool's result as a step.

use crate::read::formats::{clock, usage};
use crate::read::json::Json;

/// Steps that are closer in seconds than this are not two calls of a model.
const MOMENT: f64 = 0.5;

/// What the log as a whole shows of how it was written.
pub struct Writer {
    /// It gives responses their usage, so that a step with none may be no response.
    pub meters: bool,
    /// It is a converter that writes a step for each piece of a response.
    splits: bool,
    is_openhands: bool,
    /// It writes each call as a bare step, with nothing but its time to show its response.
    lists_calls: bool,
}

impl Writer {
    pub fn of(steps: &[Json], agent: Json) -> Self {
        Self {
            meters: steps.iter().any(|step| is_metered(*step)),
            splits: steps.iter().any(|step| is_placeholder(*step)),
            is_openhands: agent.get("name").is("openhands"),
            lists_calls: agent.get("name").is("openhands-sdk"),
        }
    }

    /// Whether `step` is more of the response that the agent step just before it belongs to.
    /// `prompt` is that response's input tokens.
    pub fn continues(&self, step: Json, previous: Json, prompt: Option<u64>) -> bool {
        let id = |step: Json| {
            step.get("extra").any(&["requestId", "api_call_id", "response_id"]).scalar()
        };
        if let Some((own, other)) = id(step).zip(id(previous)) {
            return own == other;
        }
        if step.get("llm_call_count").count().is_some() {
            return false;
        }
        let only_spoke = !has_calls(previous) && previous.get("observation").is_null();
        if is_metered(step) {
            let repeated = prompt.is_some() && usage::read(step.get("metrics")).input == prompt;
            return repeated && (only_spoke || (self.splits && has_calls(step)));
        }
        let time = |step: Json| clock::seconds(step.get("timestamp"));
        let gap = time(step).zip(time(previous)).map(|(own, other)| (own - other).abs());
        let is_at_once = gap.is_some_and(|gap| gap < MOMENT);
        if self.meters {
            // OpenHands's converter leaves empty metrics where the running totals did not move.
            let unmoved = self.is_openhands && step.get("metrics").is_object();
            self.splits || unmoved || (has_calls(step) && (only_spoke || gap == Some(0.0)))
        } else if self.lists_calls {
            is_at_once && has_calls(previous) && has_calls(step) && step.get("message").is("")
        } else {
            self.splits && (only_spoke || is_at_once)
        }
    }
}

pub fn is_metered(step: Json) -> bool {
    step.get("metrics").fields().any(|(_, value)| value.number().is_some())
}

pub fn has_calls(step: Json) -> bool {
    !step.get("tool_calls").first().is_null()
}

/// Whether a step's message is a converter's "Executed TOOL ID", which no model wrote.
pub fn is_placeholder(step: Json) -> bool {
    let tool = step.get("tool_calls").first().get("function_name").str();
    let rest = step.get("message").str().and_then(|message| message.strip_prefix("Executed "));
    let id = rest.zip(tool).and_then(|(rest, tool)| rest.strip_prefix(tool));
    id.is_some_and(|id| !id.trim().contains(' '))
}
