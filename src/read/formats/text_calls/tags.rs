//! Calls written as tags. They look like XML, but nothing in them is escaped.

use std::ops::Range;

use super::Reply;
use crate::read::formats::messages;
use crate::read::json::Document;
use crate::run::{Action, Arguments};

pub struct Element<'a> {
    /// The name in `<tag=NAME>` or `<tag name="NAME">`.
    name: &'a str,
    pub body: &'a str,
    span: Range<usize>,
}

/// Each element with this tag. The last may be unclosed, since harnesses stop the model at the
/// closing tag.
pub fn elements<'a>(text: &'a str, tag: &str) -> impl Iterator<Item = Element<'a>> + use<'a> {
    let (opening, closing) = (format!("<{tag}"), format!("</{tag}>"));
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + text[from..].find(&opening)?;
            from = start + opening.len();
            let rest = &text[from..];
            let Some(end) = rest.find(['>', '<', '\n']).filter(|&end| rest[end..].starts_with('>'))
            else {
                continue;
            };
            if !rest.starts_with(['>', '=', ' ']) {
                continue;
            }
            let name =
                rest[..end].rsplit('=').next().unwrap_or_default().trim_matches([' ', '"', '\'']);
            let inner = &rest[end + 1..];
            let body = inner.find(&closing).map_or(inner, |at| &inner[..at]);
            from = (from + end + 1 + body.len() + closing.len()).min(text.len());
            return Some(Element { name, body, span: start..from });
        }
    })
}

/// The reply, with the elements that `call` makes something of taken out.
fn split(reply: &str, tag: &str, call: impl Fn(&Element) -> Option<Action>) -> Option<Reply> {
    let (mut thought, mut calls, mut from) = (String::new(), Vec::new(), 0);
    for element in elements(reply, tag) {
        if let Some(action) = call(&element) {
            calls.push(action);
            thought.push_str(&reply[from..element.span.start]);
            from = element.span.end;
        }
    }
    (!calls.is_empty()).then(|| Reply { thought: (thought + &reply[from..]).trim().into(), calls })
}

fn with_parameters(call: &Element) -> Option<Action> {
    let arguments = elements(call.body, "parameter").map(|parameter| {
        // A line break next to a tag is layout, while other white space can be part of an edit.
        let value = parameter.body.strip_prefix('\n').unwrap_or(parameter.body);
        (parameter.name.to_owned(), value.strip_suffix('\n').unwrap_or(value).into())
    });
    (!call.name.is_empty()).then(|| Action::new(call.name, Arguments(arguments.collect())))
}

/// `<function=NAME><parameter=KEY>VALUE</parameter></function>`
pub fn functions(reply: &str) -> Option<Reply> {
    split(reply, "function", with_parameters)
}

/// `<invoke name="NAME"><parameter name="KEY">VALUE</parameter></invoke>`
pub fn invocations(reply: &str) -> Option<Reply> {
    split(reply, "invoke", with_parameters)
}

/// `<tool_call>` around a JSON call, or around a name with `<arg_key>` and `<arg_value>` pairs.
pub fn tool_calls(reply: &str) -> Option<Reply> {
    split(reply, "tool_call", |call| {
        let body = call.body.trim();
        if body.starts_with('{') {
            let parsed = Document::parse(body.as_bytes()).ok()?;
            return parsed.root().has("name").then(|| messages::call(parsed.root()));
        }
        let name = body.split('<').next()?.trim();
        let pairs = elements(body, "arg_key").zip(elements(body, "arg_value"));
        let arguments = pairs.map(|(key, value)| (key.body.trim().to_owned(), value.body.into()));
        let is_name = !name.is_empty() && !name.contains(char::is_whitespace);
        is_name.then(|| Action::new(name, Arguments(arguments.collect())))
    })
}

/// A tag around a command or a program, such as `<execute_bash>`.
pub fn commands(reply: &str) -> Option<Reply> {
    let shell = ["execute_bash", "mswea_bash_command", "bash_code", "command", "bash"];
    let found = shell
        .iter()
        .find_map(|tag| split(reply, tag, |call| Some(Action::shell(call.body.trim()))));
    found.or_else(|| split(reply, "execute_ipython", |call| Some(Action::python(call.body.trim()))))
}
