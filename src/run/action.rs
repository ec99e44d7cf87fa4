//! One tool call and its result.

use serde_json::Value;

/// One tool call, under the harness's own tool and argument names.
///
/// A call that was written in the reply's text has no such names. Readers give it the tool `bash`
/// with a `command`, `python` with `code`, or `bash_command` with terminal `keystrokes`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Action {
    pub tool: String,
    pub arguments: Arguments,
    /// What the model was shown. `None` where the log has no result for the call.
    pub result: Option<String>,
    /// Whether the call failed: a non-zero exit status, or an error from the tool.
    pub failed: Option<bool>,
}

impl Action {
    pub fn new(tool: impl Into<String>, arguments: Arguments) -> Self {
        Self { tool: tool.into(), arguments, ..Self::default() }
    }

    pub fn shell(command: impl Into<String>) -> Self {
        Self::new("bash", Arguments::single("command", command))
    }

    pub fn python(code: impl Into<String>) -> Self {
        Self::new("python", Arguments::single("code", code))
    }

    pub fn keystrokes(keys: impl Into<String>) -> Self {
        Self::new("bash_command", Arguments::single("keystrokes", keys))
    }
}

/// A call's arguments, in the order logged.
///
/// A tool that takes free text, or a call whose arguments are not a JSON object, has that text as
/// its one argument, `input`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Arguments(pub Vec<(String, Value)>);

impl Arguments {
    pub fn single(name: &str, text: impl Into<String>) -> Self {
        Self(vec![(name.to_owned(), Value::String(text.into()))])
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// The first of `names` that holds text.
    pub fn text(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.get(name)?.as_str())
    }
}

/// The arguments as a person reads them: a lone value bare, several as `name: value` lines.
impl std::fmt::Display for Arguments {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, (name, value)) in self.0.iter().enumerate() {
            if self.0.len() > 1 {
                write!(out, "{}{name}: ", if index > 0 { "\n" } else { "" })?;
            }
            match value {
                Value::String(text) => out.write_str(text)?,
                other => write!(out, "{other}")?,
            }
        }
        Ok(())
    }
}
