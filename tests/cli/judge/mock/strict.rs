//! What the real APIs reject. The model's name says whose rules apply.

use serde_json::{Value, json};

use super::wire::{Incoming, Outgoing};
use super::{Call, KEY};

pub fn check_headers(request: &Incoming) -> Result<(), Outgoing> {
    let header = |name: &str| request.headers.get(name).map(String::as_str);
    let version = header("anthropic-version");
    if request.path.contains("/messages") && !matches!(version, Some("2026-10-21" | "2023-06-01")) {
        return Err(reject("anthropic-version", "header is required"));
    }
    let key = header("authorization").and_then(|value| value.strip_prefix("Bearer "));
    let key =
        key.or(header("api-key")).or(header("x-api-key").filter(|_| version == Some("2023-06-01")));
    if key == Some(KEY) {
        return Ok(());
    }
    let message = format!("Incorrect API key provided: {}", key.unwrap_or_default());
    Err(Outgoing::new(401, json!({"error": {"message": message, "code": "invalid_api_key"}})))
}

pub fn check_body(call: &Call) -> Result<(), Outgoing> {
    let (body, model) = (&call.body, call.body["model"].as_str().unwrap());
    let allowed = match model {
        _ if call.is_anthropic() => "max_tokens system thinking output_config temperature",
        "gpt-5.5" => "max_completion_tokens response_format reasoning_effort prompt_cache_key",
        "vendor/routed" => "max_tokens response_format reasoning provider temperature",
        _ => "max_tokens response_format reasoning_effort temperature chat_template_kwargs",
    };
    let is_new_anthropic = call.headers.get("anthropic-version").is_some_and(|v| v == "2026-10-21");
    for (field, value) in body.as_object().unwrap() {
        let is_known = allowed.split(' ').chain(["model", "messages"]).any(|name| name == field);
        if field == "max_tokens" && !is_known {
            return Err(reject(
                field,
                "is not supported with this model. Use 'max_completion_tokens' instead.",
            ));
        }
        if !is_known || value.is_null() || (field == "temperature" && is_new_anthropic) {
            return Err(reject(field, "is not supported with this model."));
        }
    }
    if call.is_anthropic()
        && (!body["max_tokens"].is_u64() || body["messages"][0]["role"] != "user")
    {
        return Err(reject("max_tokens", "and a user's message are required"));
    }
    if !call.is_anthropic() && body["response_format"]["json_schema"]["strict"] != true {
        return Err(reject("response_format", "must be a strict json_schema"));
    }
    let is_portable =
        call.schema()["type"] == "object" && is_portable(call.schema(), model == "local");
    if is_portable { Ok(()) } else { Err(reject("response_format", "has an invalid schema")) }
}

fn is_portable(schema: &Value, takes_bounds: bool) -> bool {
    let is_known = |keyword: &String| {
        ["type", "properties", "items", "enum", "required", "additionalProperties"]
            .contains(&&**keyword)
            || (takes_bounds && ["minItems", "maxItems", "maxLength"].contains(&&**keyword))
    };
    let is_closed = schema["properties"].as_object().is_none_or(|fields| {
        schema["additionalProperties"] == false
            && schema["required"] == json!(fields.keys().collect::<Vec<_>>())
            && fields.values().all(|field| is_portable(field, takes_bounds))
    });
    let items = schema.get("items").is_none_or(|items| is_portable(items, takes_bounds));
    schema.as_object().unwrap().keys().all(is_known) && is_closed && items
}

fn reject(field: &str, why: &str) -> Outgoing {
    let message = format!("'{field}' {why}");
    let error =
        json!({"message": message, "type": "invalid_request_error", "param": field, "code": null});
    Outgoing::new(400, json!({"error": error}))
}
