//! OpenHands: an evaluation's `output.jsonl`, its folders of events, and its logged completions.

mod completions;
mod events;
mod folders;
mod metrics;
mod sdk;

use anyhow::Result;

pub use completions::FORMAT as COMPLETIONS;
pub use folders::{EVENT_FOLDER, SDK_FOLDER};

use super::conversation::Conversation;
use super::{DocumentFormat, EventFormat, Sink};
use crate::read::json::Json;
use crate::read::{names, settings, stop};
use crate::run::{Run, Usage};

pub const OUTPUT: DocumentFormat = DocumentFormat { name: NAME, is: is_row, read: read_row };

pub const EVENT_LIST: EventFormat = EventFormat { name: NAME, is: is_event, read: read_events };

const NAME: &str = "openhands";

/// What an evaluation leaves beside `output.jsonl` that holds the same runs.
const COPIES: [&str; 3] =
    ["output.jsonl.bak", "output.with_completions.jsonl", "output.with_completions.jsonl.gz"];

/// One run's events, of either generation, as they become turns.
struct History {
    conversation: Conversation,
    /// The provider's id for the response of each turn that has one.
    responses: Vec<(usize, String)>,
    /// A complaint about a reply that was not logged. Only more work shows that it was not fatal.
    complaint: Option<String>,
    /// The latest of the running totals that actions carry.
    totals: Usage,
}

impl History {
    fn new() -> Self {
        Self {
            conversation: Conversation::of(NAME),
            responses: Vec::new(),
            complaint: None,
            totals: Usage::default(),
        }
    }

    fn add(&mut self, event: Json) {
        if event.is_array() {
            // Early evaluations pair each action with its observation.
            event.items().for_each(|event| self.add(event));
        } else if event.has("kind") {
            sdk::add(self, event);
        } else {
            self.totals = metrics::totals(event.get("llm_metrics")).or(self.totals);
            events::add(self, event);
        }
    }

    /// Starts or goes on with the response that has this id, and says whether it is new.
    fn respond(&mut self, id: Option<&str>) -> bool {
        self.settle_complaint();
        let turns = self.conversation.run.turns.len();
        self.conversation.respond(id);
        let is_new = self.conversation.run.turns.len() > turns;
        self.responses.extend(id.filter(|_| is_new).map(|id| (turns, id.into())));
        is_new
    }

    fn complain(&mut self, complaint: &str) {
        self.settle_complaint();
        self.complaint = Some(complaint.into());
    }

    fn settle_complaint(&mut self) {
        if let Some(complaint) = self.complaint.take() {
            self.conversation.reply();
            self.conversation.reject(&complaint);
        }
    }

    /// `services` has the metrics of each model that the run used.
    fn finish(mut self, services: &[Json]) -> Run {
        let calls = services.iter().map(|metrics| metrics::calls(*metrics)).max().unwrap_or(0);
        if calls == self.conversation.run.turns.len() + 1 {
            self.settle_complaint();
        }
        let mut run = self.conversation.run;
        if let Some(error) = self.complaint {
            stop::by_error(&mut run, &error);
        }
        metrics::add(&mut run, &self.responses, services);
        let summed: Usage = run.turns.iter().map(|turn| turn.usage).sum();
        run.info.usage =
            run.info.usage.or(Usage { input: self.totals.input.max(summed.input), ..self.totals });
        run
    }

    fn configure(&mut self, llm: Json, max_iterations: Json) {
        self.conversation.model(llm.get("model"));
        let setup = self.conversation.setup();
        settings::add(setup, "max_iterations", max_iterations);
        for name in ["reasoning_effort", "temperature"] {
            settings::add(setup, name, llm.get(name));
        }
    }
}

fn is_event(event: Json) -> bool {
    let is_sdk = event.get("kind").str().is_some_and(|kind| kind.ends_with("Event"));
    let is_action = event.get("action").str().is_some() && event.has("args");
    event.has("source")
        && (is_sdk || is_action || (event.has("observation") && event.has("extras")))
}

fn is_row(row: Json) -> bool {
    let (history, first) = (row.get("history"), row.get("history").first());
    let first = first.first().or(first);
    let has_events = is_event(first) || (first.has("action") && !first.has("role"));
    // A run that failed to start has no history.
    let never_started =
        history.items().len() == 0 && row.has("test_result") && row.has("instance_id");
    let was_tried = history.is_array() || !row.any(&["error", "instruction", "metrics"]).is_null();
    has_events || (never_started && was_tried && !row.has("messages"))
}

fn read_events(events: &[Json], sink: &mut Sink) {
    let mut history = History::new();
    events.iter().for_each(|&event| history.add(event));
    let latest = events
        .iter()
        .rev()
        .map(|event| event.get("llm_metrics"))
        .find(|metrics| metrics.is_object());
    sink.add(history.finish(latest.as_slice()));
}

fn read_row(row: Json, sink: &mut Sink) -> Result<()> {
    let (mut history, metadata) = (History::new(), row.get("metadata"));
    history.configure(metadata.any(&["llm_config", "llm"]), metadata.get("max_iterations"));
    history.conversation.model(metadata.get("model_name"));
    history.conversation.setup().benchmark = metadata.get("dataset").scalar();
    row.get("history").items().for_each(|event| history.add(event));
    let mut run = history.finish(&[row.get("metrics")]);
    if run.prompt.is_empty() {
        run.prompt = row.get("instruction").text().into();
    }
    if let Some(error) = row.get("error").scalar() {
        stop::by_error(&mut run, &error);
    }
    run.patch =
        row.at(&["test_result", "git_patch"]).or(row.get("git_patch")).str().map(Into::into);
    if let (Some(folder), Some(task)) = (sink.path.parent(), row.get("instance_id").str()) {
        sink.followed.push(folder.join("llm_completions").join(names::name(task.as_ref())));
        if names::name(&sink.path) == "output.jsonl" {
            sink.followed.extend(COPIES.map(|name| folder.join(name)));
        }
        sink.followed.retain(|copy| copy.exists());
    }
    sink.add(run);
    Ok(())
}
