//! One message or item of a model's API: OpenAI's Chat and Responses, Anthropic's, Gemini's,
//! Bedrock's, LangChain's and ShareGPT's.

use super::conversation::{Conversation, action, append, say, shows_failure};
use super::usage;
use crate::read::json::Json;
use crate::run::{Action, Usage};

const CONTENT: [&str; 5] = ["content", "text", "value", "parts", "system_prompt"];
const CALL_ID: [&str; 6] =
    ["call_id", "tool_call_id", "tool_use_id", "toolCallId", "toolUseId", "id"];

/// The keys under which Gemini and Bedrock wrap a call, and its result.
const WRAPPED_CALL: [&str; 2] = ["functionCall", "toolUse"];
const WRAPPED_RESULT: [&str; 2] = ["functionResponse", "toolResult"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Model,
    Tool,
    /// The Responses API logs these apart from the model's message.
    Reasoning,
    Call,
}

/// `None` for what is no message.
pub fn role(message: Json) -> Option<Role> {
    let class = message.get("lc").count().and_then(|_| message.get("id").items().last()?.str());
    let named = message.any(&["role", "from"]).str();
    let name = named.or(class).or_else(|| message.get("type").str())?;
    let has_content = || CONTENT.iter().any(|key| body(message).has(key));
    let is_item = named.is_none() && !message.any(&["call_id", "action"]).is_null();
    Some(match name.to_ascii_lowercase().trim_end_matches("chunk").trim_end_matches("message") {
        "reasoning" => Role::Reasoning,
        name if name.ends_with("_call")
            && (is_item || message.has("status") || message.has("name") || named.is_some()) =>
        {
            Role::Call
        }
        name if name.ends_with("_output") && is_item => Role::Tool,
        _ if !message.has("role") && !has_content() => return None,
        "system" | "developer" => Role::System,
        "assistant" | "ai" | "gpt" | "model" | "agent" => Role::Model,
        "tool" | "function" | "observation" | "ipython" | "toolresult" => Role::Tool,
        "user" | "human" => Role::User,
        _ => message.has("role").then_some(Role::User)?,
    })
}

/// LangChain wraps a message's fields, in either of two ways.
fn body(message: Json) -> Json {
    Some(message.any(&["kwargs", "data"])).filter(|inner| inner.has("content")).unwrap_or(message)
}

pub fn add(conversation: &mut Conversation, message: Json) {
    let Some(role) = role(message) else { return };
    let message = body(message);
    let content = message.any(&CONTENT);
    match role {
        Role::System => conversation.system(&content.text()),
        Role::User => add_input(conversation, content),
        Role::Tool if content.items().any(is_result) => add_input(conversation, content),
        Role::Tool => add_result(conversation, message),
        Role::Model => {
            // Converters write a response's text as one message, and its calls as the next.
            let is_rest = conversation.has_only_spoken()
                && !message.get("tool_calls").first().is_null()
                && content.text().is_empty();
            if content.first().get("type").is("output_text") {
                conversation.piece();
            } else if !is_rest {
                conversation.message(message.get("id").str());
            }
            add_reply(conversation, message);
        }
        Role::Reasoning => {
            let text = Some(content.text()).filter(|text| !text.is_empty());
            let text = text.unwrap_or_else(|| message.get("summary").text());
            append(&mut conversation.piece().reasoning, &text);
        }
        Role::Call => {
            conversation.piece();
            add_call(conversation, content.or(message));
        }
    }
}

/// Adds a response of a provider's API to the current turn.
pub fn add_response(conversation: &mut Conversation, response: Json) {
    add_reply(conversation, response.get("choices").first().get("message").or(response));
    if response.get("output").is_array() {
        conversation.piece();
        response.get("output").items().for_each(|item| add(conversation, item));
    }
}

/// Adds a message of the model's to the current turn.
pub fn add_reply(conversation: &mut Conversation, message: Json) {
    let (content, extra) = (message.any(&CONTENT), message.get("additional_kwargs"));
    let listed = message.get("tool_calls").or(extra.get("tool_calls")).unpacked();
    let older = Some(message.get("function_call")).filter(|call| call.has("name"));
    let calls: Vec<Json> = listed.root().items().chain(older).collect();
    let turn = conversation.turn();
    let apart = message.any(&["reasoning_content", "reasoning"]).or(extra.get("reasoning_content"));
    append(&mut turn.reasoning, apart.str().unwrap_or_default());
    usage::update(&mut turn.usage, usage_of(message));
    turn.rejected.extend(message.get("invalid_tool_calls").items().map(call));
    if !content.is_array() {
        say(turn, &content.text());
    }
    for block in content.items() {
        let kind = block.get("type").str().unwrap_or_default();
        let is_call = ["tool_use", "tool_call", "tool-call", "toolCall"]
            .iter()
            .any(|end| kind.ends_with(end));
        if is_call || block.any(&WRAPPED_CALL).is_object() {
            // LangChain lists such blocks again as calls.
            if calls.is_empty() {
                add_call(conversation, block.any(&WRAPPED_CALL).or(block));
            }
        } else if matches!(kind, "thinking" | "reasoning") || block.get("thought").is_true() {
            let key = if block.get("redacted").is_true() { "summary" } else { "reasoning" };
            append(
                &mut conversation.turn().reasoning,
                &block.any(&["thinking", key, "text"]).text(),
            );
        } else if let Some(text) = block.get("text").or(block).str() {
            say(conversation.turn(), text);
        }
    }
    calls.into_iter().for_each(|call| add_call(conversation, call));
    conversation.model(message.get("model").or(message.at(&["response_metadata", "model_name"])));
}

fn usage_of(message: Json) -> Usage {
    let raw = message.get("response_metadata").any(&["token_usage", "usage"]);
    usage::read(message.any(&["usage", "usage_metadata"]).or(raw))
}

pub fn add_call(conversation: &mut Conversation, logged: Json) {
    let logged = logged.unpacked();
    conversation.call(logged.root().any(&CALL_ID).str(), call(logged.root()));
}

pub fn call(logged: Json) -> Action {
    let inner = Some(logged.any(&["function", "custom"])).filter(|inner| inner.is_object());
    let function = inner.unwrap_or(logged);
    // A tool that the provider defines, such as `web_search_call`, is named by its type.
    let built_in = || logged.get("type").str()?.strip_suffix("_call");
    let name =
        function.any(&["function_name", "name", "function", "toolName"]).str().or_else(built_in);
    action(
        name.unwrap_or_default(),
        function.any(&["arguments", "input", "args", "parameters", "action", "operation"]),
    )
}

/// What the model is sent under the user's role: text, and the results of its calls.
pub fn add_input(conversation: &mut Conversation, content: Json) {
    for block in content.items().filter(|block| is_result(*block)) {
        let result = block.any(&WRAPPED_RESULT).or(block);
        let text = result_text(result);
        let is_error = result.get("is_error").is_true()
            || result.get("status").is("error")
            || result.get("response").has("error");
        let failed = is_error || shows_failure(&text) == Some(true);
        conversation.result(result.any(&CALL_ID).str(), &text, Some(failed));
    }
    let text = content.text();
    if !text.is_empty() || !content.items().any(is_result) {
        conversation.user(&text);
    }
}

pub fn is_result(block: Json) -> bool {
    matches!(block.get("type").str(), Some("tool_result" | "tool-result"))
        || block.any(&WRAPPED_RESULT).is_object()
}

pub fn result_text(result: Json<'_>) -> std::borrow::Cow<'_, str> {
    let response = result.get("response");
    let wrapped = response.any(&["output", "error"]).or(response);
    result.any(&CONTENT).or(result.any(&["output", "result"])).or(wrapped).text()
}

fn add_result(conversation: &mut Conversation, message: Json) {
    let id = message.any(&CALL_ID).or(message.get("tool_call_ids").first()).str();
    let (error, mut text) = (message.get("error"), result_text(message));
    if text.is_empty() {
        text = error.get("message").or(error).text();
    }
    let is_error = error.is_object() || message.get("status").is("error");
    let failed = is_error.then_some(true).or(message.any(&["is_error", "isError"]).flag());
    conversation.result(id, &text, failed);
}

/// The names in a list of tool definitions, if the log has one.
pub fn tool_names(definitions: Json) -> Option<Vec<String>> {
    let definitions = definitions.unpacked();
    let name = |tool: Json| tool.get("function").or(tool).get("name").or(tool).scalar();
    // A list of which only some names can be told would make the other tools look unoffered.
    definitions
        .root()
        .items()
        .map(name)
        .collect::<Option<Vec<_>>>()
        .filter(|names| !names.is_empty())
}
