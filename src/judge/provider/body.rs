//! The body of a request, in each provider's dialect.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::{Endpoint, Provider};
use crate::judge::{Judge, Request, Settings};
use crate::text::{count, mask, thousands};

/// What differs between servers of one dialect, and is learned from their complaints.
#[derive(Debug, Clone, Copy)]
pub struct Form {
    /// Reasoning included.
    pub output_limit: u32,
    limit_is_users: bool,
    /// Ollama ignores `max_completion_tokens`, and OpenAI's reasoning models reject `max_tokens`.
    says_max_tokens: bool,
    binds_schema: bool,
}

/// Above this, Anthropic expects a reply to outlast a connection that does not stream.
const ANTHROPIC_OUTPUT_LIMIT: u32 = 21_333;

impl Form {
    pub fn new(endpoint: &Endpoint, settings: &Settings) -> Self {
        let thinks_long = matches!(settings.effort.as_deref(), Some("high" | "xhigh" | "max"));
        let default = match endpoint.provider {
            _ if !thinks_long => 16_000,
            Provider::Anthropic => ANTHROPIC_OUTPUT_LIMIT,
            _ => 32_000,
        };
        Self {
            output_limit: settings.max_output_tokens.unwrap_or(default),
            limit_is_users: settings.max_output_tokens.is_some(),
            says_max_tokens: !matches!(endpoint.provider, Provider::OpenAi | Provider::Azure),
            binds_schema: endpoint.provider == Provider::Compatible,
        }
    }

    /// Heeds a server's reason for rejecting a request. False if that changes nothing.
    pub fn adapt(&mut self, complaint: &str) -> bool {
        // vLLM and SGLang count the output limit against the context, however short the prompt.
        let context = complaint.split_once("maximum context length").and_then(|(_, rest)| {
            rest.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse::<u32>().ok())
        });
        let lower = complaint.to_lowercase();
        let about_schema = ["schema", "response_format", "minitems", "maxitems", "maxlength"];
        match context {
            Some(context) if !self.limit_is_users && self.output_limit > context / 2 => {
                self.output_limit = context / 3;
            }
            None if self.says_max_tokens && lower.contains("max_completion_tokens") => {
                self.says_max_tokens = false;
            }
            None if self.binds_schema && about_schema.iter().any(|word| lower.contains(word)) => {
                self.binds_schema = false;
            }
            _ => return false,
        }
        true
    }

    /// False if the limit is the user's own, or would fall below `least`.
    pub fn halve_output_limit(&mut self, least: u64) -> bool {
        let may = !self.limit_is_users && u64::from(self.output_limit / 2) >= least;
        if may {
            self.output_limit /= 2;
        }
        may
    }

    /// The path under the endpoint's base to which requests go.
    pub fn path(endpoint: &Endpoint) -> &'static str {
        if endpoint.provider == Provider::Anthropic { "messages" } else { "chat/completions" }
    }

    /// A field that the user did not ask for is left out: models reject even nulls and defaults.
    pub fn body(&self, judge: &Judge, request: &Request) -> Value {
        let (endpoint, settings) = (&judge.endpoint, &judge.settings);
        let user = json!({"role": "user", "content": endpoint.redact(&request.message)});
        let mut body = match endpoint.provider {
            Provider::Anthropic => self.messages(request, user, settings),
            provider => self.chat(request, user, settings, provider),
        };
        body["model"] = endpoint.model.as_str().into();
        if let Some(temperature) = settings.temperature {
            body["temperature"] = temperature.into();
        }
        if let Some(fields) = body.as_object_mut() {
            fields.extend(settings.extra_body.clone());
            fields.retain(|_, value| !value.is_null());
        }
        body
    }

    fn chat(
        &self,
        request: &Request,
        user: Value,
        settings: &Settings,
        provider: Provider,
    ) -> Value {
        let prompt = request.prompt;
        let mut body = json!({
            "messages": [{"role": "system", "content": prompt.system}, user],
            "response_format": {"type": "json_schema", "json_schema": {"name": "labels", "strict": true}},
        });
        body["response_format"]["json_schema"]["schema"] = if self.binds_schema {
            prompt.bound_schema(&request.numbers)
        } else {
            prompt.schema.clone()
        };
        let limit = if self.says_max_tokens { "max_tokens" } else { "max_completion_tokens" };
        body[limit] = self.output_limit.into();
        match (&settings.effort, provider) {
            (Some(effort), Provider::OpenRouter) => body["reasoning"] = json!({"effort": effort}),
            (Some(effort), _) => body["reasoning_effort"] = json!(effort),
            (None, _) => {}
        }
        match provider {
            Provider::OpenAi => body["prompt_cache_key"] = prompt.short_hash().into(),
            // Else it may pick a host that ignores the schema or the effort.
            Provider::OpenRouter => body["provider"] = json!({"require_parameters": true}),
            _ => {}
        }
        body
    }

    fn messages(&self, request: &Request, user: Value, settings: &Settings) -> Value {
        let prompt = request.prompt;
        let mut body = json!({
            "max_tokens": self.output_limit,
            "system": [{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}],
            "messages": [user],
            "output_config": {"format": {"type": "json_schema", "schema": prompt.schema}},
        });
        if let Some(effort) = &settings.effort {
            body["thinking"] = json!({"type": "adaptive"});
            body["output_config"]["effort"] = json!(effort);
        }
        body
    }
}

impl Settings {
    /// Rejects, before any work is done, what the provider is known to reject.
    pub fn check(&self, endpoint: &Endpoint, batch: bool) -> Result<()> {
        let Settings { effort, extra_body, max_output_tokens, .. } = self;
        let reserved =
            ["model", "messages", "system", "stream", "n", "max_tokens", "max_completion_tokens"];
        if let Some(field) = reserved.iter().find(|field| extra_body.contains_key(**field)) {
            bail!("--extra-body cannot set {field}: the budget and the checks rest on it");
        }
        if endpoint.provider == Provider::Anthropic {
            let effort = effort.as_deref().filter(|effort| ["none", "minimal"].contains(effort));
            ensure!(effort.is_none(), "Anthropic's lowest --effort is low");
            ensure!(
                batch || *max_output_tokens <= Some(ANTHROPIC_OUTPUT_LIMIT),
                "with Anthropic, --max-output-tokens above {ANTHROPIC_OUTPUT_LIMIT} needs --batch"
            );
        }
        ensure!(!batch || endpoint.has_batches(), "--batch needs an openai/ or anthropic/ judge");
        Ok(())
    }
}

impl Judge {
    /// The settings that are sent, for the record.
    pub fn describe_settings(&self) -> String {
        let Settings { effort, temperature, extra_body, votes, .. } = &self.settings;
        let or_default = |value: Option<String>| value.unwrap_or("not sent".into());
        let mut text = format!(
            "effort {}, temperature {}, at most {} output tokens, {}",
            or_default(effort.clone()),
            or_default(temperature.map(|degrees| degrees.to_string())),
            thousands(Form::new(&self.endpoint, &self.settings).output_limit),
            count(*votes as usize, "vote"),
        );
        if !extra_body.is_empty() {
            text += &format!(", {}", mask(&json!(extra_body).to_string()));
        }
        text
    }
}
