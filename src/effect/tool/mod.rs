//! What a tool call does, told from the tool's name and arguments.

mod editing;
mod map;
mod table;

use std::borrow::Cow;

use serde_json::Value;

pub use editing::agent_command;
pub use map::ToolMap;
use table::Tool;

use super::keys::Foreground;
use super::session::Session;
use super::workspace::{Content, paths};
use super::{Channel, Deed, shell};
use crate::run::{Action, Arguments};

/// The names that harnesses give to each kind of argument.
const PATH: &[&str] = &[
    "path",
    "file_path",
    "filePath",
    "filepath",
    "filename",
    "file_name",
    "file",
    "target_file",
    "absolute_path",
    "notebook_path",
    "dir_path",
    "directory",
    "dir",
];
const FOLDER: &[&str] = &["workdir", "cwd", "working_directory", "dir_path", "directory"];
const COMMAND: &[&str] = &["command", "cmd", "commands", "script", "input"];
const OLD_TEXT: &[&str] =
    &["old_str", "old_string", "oldString", "old_text", "oldText", "search", "old"];
const NEW_TEXT: &[&str] = &[
    "file_text",
    "content",
    "contents",
    "new_str",
    "new_string",
    "newString",
    "new_text",
    "newText",
    "replace",
    "replacement_text",
    "insert_text",
    "new_source",
    "code_edit",
    "text",
    "new",
];
const TYPED: &[&str] = &["keystrokes", "chars", "keys", "command", "input", "text"];
const PATCH: &[&str] = &["patch", "patchText", "input", "diff", "command"];

/// How sure a guess from an unknown tool's name and arguments is.
const GUESS: f32 = 0.5;

fn path(arguments: &Arguments) -> Option<&str> {
    let in_list = || {
        let first =
            ["files", "paths", "changes"].iter().find_map(|name| arguments.get(name)?.get(0))?;
        first.as_str().or_else(|| PATH.iter().find_map(|name| first.get(name)?.as_str()))
    };
    arguments.text(PATH).or_else(in_list).filter(|path| !path.is_empty())
}

fn number(arguments: &Arguments, names: &[&str]) -> Option<u32> {
    let value = names.iter().find_map(|name| arguments.get(name))?;
    value.as_u64().and_then(|n| n.try_into().ok()).or_else(|| value.as_str()?.parse().ok())
}

impl Session<'_> {
    pub fn use_tool(&mut self, action: &Action, map: &ToolMap) -> Channel {
        let mut arguments = Cow::Borrowed(&action.arguments);
        let mapped = map.get(&action.tool).map(|mapping| {
            let text_name = match mapping.does {
                Tool::Write | Tool::Edit => NEW_TEXT[0],
                Tool::Python => "code",
                _ => "command",
            };
            for (theirs, ours) in
                [(&mapping.path, PATH[0]), (&mapping.text, text_name), (&mapping.old, OLD_TEXT[0])]
            {
                if let Some(value) = theirs.as_ref().and_then(|name| action.arguments.get(name)) {
                    arguments.to_mut().0.insert(0, (ours.to_owned(), value.clone()));
                }
            }
            mapping.does
        });
        let known = mapped.or_else(|| table::known(&action.tool));
        let Some(tool) = known.or_else(|| table::guess(&action.tool, &arguments)) else {
            self.note(Deed::Unknown, &action.tool);
            return Channel::Tool;
        };
        let first = self.events.len();
        self.follow(tool, &action.tool, &arguments);
        if known.is_none() {
            self.doubt_since(first, GUESS);
        }
        match tool {
            Tool::Shell | Tool::Keystrokes | Tool::Stdin => Channel::Shell,
            Tool::Plan => Channel::Planning,
            Tool::Recall => Channel::Recall,
            Tool::Submit => Channel::Submit,
            _ => Channel::Tool,
        }
    }

    fn follow(&mut self, tool: Tool, name: &str, arguments: &Arguments) {
        let deed = match tool {
            Tool::Shell => return self.shell_tool(arguments),
            Tool::Keystrokes => return self.keystroke_tool(arguments),
            Tool::Stdin => return self.standard_input(arguments.text(TYPED).unwrap_or("")),
            Tool::Python => {
                return self.python_tool(arguments.text(&["code", "input"]).unwrap_or(""));
            }
            Tool::Editor => {
                let subtool = arguments.text(&["command"]).and_then(editing::subtool);
                let by_arguments =
                    if arguments.text(NEW_TEXT).is_some() { Tool::Edit } else { Tool::Read };
                return self.use_file_tool(subtool.unwrap_or(by_arguments), arguments);
            }
            Tool::Read | Tool::Write | Tool::Edit | Tool::Undo | Tool::Delete => {
                return self.use_file_tool(tool, arguments);
            }
            Tool::Patch => return self.patch_tool(arguments),
            Tool::List => {
                // Any other argument may be a pattern or a limit.
                let folder = path(arguments);
                let is_full = arguments.0.len() == usize::from(folder.is_some());
                return self.list(folder.unwrap_or("."), is_full);
            }
            Tool::Search => {
                self.look(Deed::Search, path(arguments).unwrap_or("."));
                return;
            }
            Tool::Delegate => return self.delegate(name, arguments),
            Tool::Run => Deed::Run,
            Tool::Test => Deed::Test,
            Tool::Lint => Deed::Lint,
            Tool::Install => Deed::Install,
            Tool::WebRead => Deed::Browse,
            Tool::WebSearch if arguments.get("action").is_some_and(|a| a["url"].is_string()) => {
                Deed::Browse
            }
            Tool::WebSearch => Deed::WebSearch,
            Tool::Plan | Tool::Recall => Deed::Plan,
            Tool::Wait => Deed::Wait,
            Tool::Submit => Deed::Submit,
            Tool::Other => Deed::Chore,
        };
        self.note(deed, name);
    }

    fn shell_tool(&mut self, arguments: &Arguments) {
        let command: Cow<str> = match COMMAND.iter().find_map(|name| arguments.get(name)) {
            Some(Value::Array(words)) if words.len() == 1 => words[0].as_str().unwrap_or("").into(),
            Some(Value::Array(words)) => {
                shell::quote(words.iter().filter_map(Value::as_str)).into()
            }
            other => other.and_then(Value::as_str).unwrap_or("").into(),
        };
        let is_set =
            |name| arguments.get(name).is_some_and(|value| value == true || value == "true");
        if is_set("is_input") || command.trim().is_empty() || command.starts_with("C-") {
            return self.standard_input(&command);
        }
        // Some models leave the markup of their call at the start of the command.
        if let Some((before, meant)) = command.split_once("<parameter name=\"command\"")
            && !before.contains(char::is_alphanumeric)
        {
            let first = self.events.len();
            self.shell(meant.trim_start_matches(['>', ':', '"']));
            return self.doubt_since(first, 0.65);
        }
        self.terminal.foreground = Foreground::Shell;
        self.serving |= is_set("run_in_background");
        if let Some(folder) = arguments.text(FOLDER) {
            self.subshell(|session| {
                session.change_folder(folder);
                session.shell(&command);
            });
        } else if !self.block_edit(&command) {
            self.shell(&command);
        }
    }

    /// Some harnesses put a whole batch in one call.
    fn keystroke_tool(&mut self, arguments: &Arguments) {
        let Some(batch) = arguments.get("commands").and_then(Value::as_array) else {
            return self.keystrokes(arguments.text(TYPED).unwrap_or(""));
        };
        for command in batch {
            self.keystrokes(command["keystrokes"].as_str().or(command.as_str()).unwrap_or(""));
        }
    }

    /// A notebook's cell may also hold shell lines.
    fn python_tool(&mut self, code: &str) {
        if let Some(script) = code.strip_prefix("%%bash") {
            self.shell(script);
            return;
        }
        if let Some((path, text)) =
            code.strip_prefix("%%writefile").and_then(|c| c.split_once('\n'))
        {
            return self.write(path.trim(), Content::Text(text.into()));
        }
        let is_shell = |line: &&str| {
            line.starts_with('!') || line.starts_with("%pip") || line.starts_with("%cd")
        };
        // Further down, such a line may lie inside a string.
        let mut opening =
            code.lines().take_while(|line| !line.contains(['"', '\'']) || is_shell(line));
        if !opening.any(|line| is_shell(&line)) {
            return self.python_snippet(code, false);
        }
        let (commands, python): (Vec<_>, Vec<_>) = code.trim().lines().partition(is_shell);
        commands.iter().for_each(|line| _ = self.shell(&line[1..]));
        if !python.is_empty() {
            self.python_snippet(&python.join("\n"), false);
        }
    }

    fn patch_tool(&mut self, arguments: &Arguments) {
        if arguments.text(PATCH).is_some_and(|patch| self.apply_patch(patch)) {
            return;
        }
        // Codex's event log gives only each file's path and kind of change.
        let Some(changes) = arguments.get("changes").and_then(Value::as_array) else {
            return self.modify(path(arguments).unwrap_or(paths::UNNAMED), Vec::new());
        };
        for change in changes {
            let tool = match change["kind"].as_str() {
                Some("add") => Tool::Write,
                Some("delete") => Tool::Delete,
                _ => Tool::Edit,
            };
            self.use_file_tool(
                tool,
                &Arguments::single("path", change["path"].as_str().unwrap_or("")),
            );
        }
    }

    fn delegate(&mut self, name: &str, arguments: &Arguments) {
        let brief = ["subagent_type", "description"]
            .iter()
            .filter_map(|name| arguments.get(name)?.as_str());
        let explores = brief
            .flat_map(super::words::of_name)
            .any(|word| super::words::among(&word, "explore find search locate"));
        self.note(if explores { Deed::Search } else { Deed::Delegate }, name).doubt(0.6);
    }
}
