//! The tools that view and edit files, whether called directly or typed as SWE-agent's commands.

use serde_json::Value;

use super::{NEW_TEXT, OLD_TEXT, Tool, number, path};
use crate::effect::program::Command;
use crate::effect::session::Session;
use crate::effect::workspace::{Content, paths};
use crate::effect::{Change, Deed};
use crate::run::Arguments;

/// What a subcommand of an editor tool does.
pub fn subtool(command: &str) -> Option<Tool> {
    Some(match command {
        "view" => Tool::Read,
        "create" => Tool::Write,
        "str_replace" | "insert" => Tool::Edit,
        "undo_edit" => Tool::Undo,
        _ => return None,
    })
}

impl Session<'_> {
    /// The file that a call names, else the one that is open.
    fn target(&self, arguments: &Arguments) -> String {
        let open = Some(&*self.open_file).filter(|path| !path.is_empty());
        path(arguments).or(open).unwrap_or(paths::UNNAMED).to_owned()
    }

    pub(super) fn use_file_tool(&mut self, tool: Tool, arguments: &Arguments) {
        let path = self.target(arguments);
        match tool {
            // Editor tools list a folder when asked to view one.
            Tool::Read if self.is_folder(&path) => return self.list(&path, true),
            Tool::Read => _ = self.look(Deed::Read, &path),
            Tool::Write => {
                self.write(&path, Content::Text(arguments.text(NEW_TEXT).unwrap_or("").into()));
            }
            Tool::Undo => self.modify(&path, vec![Change::Undo]),
            Tool::Delete => {
                let file = self.file(&path);
                self.files.saw(file);
                self.delete(&path);
            }
            _ => self.edit(&path, arguments),
        }
        self.open_file = paths::join(&self.cwd, &path);
    }

    fn is_folder(&self, path: &str) -> bool {
        let opening = crate::text::clip(self.result, 200);
        opening.contains("files and directories")
            || path.ends_with(['/', '.'])
            || paths::join(&self.cwd, path) == self.cwd
    }

    fn edit(&mut self, path: &str, arguments: &Arguments) {
        if let (Some(""), Some(text), None) =
            (arguments.text(OLD_TEXT), arguments.text(NEW_TEXT), arguments.get("insert_line"))
        {
            return self.write(path, Content::Text(text.into()));
        }
        let changes = match arguments.get("edits").and_then(Value::as_array) {
            Some(edits) => {
                let objects = edits.iter().filter_map(Value::as_object);
                objects.map(|edit| change(&Arguments(edit.clone().into_iter().collect()))).collect()
            }
            None => vec![change(arguments)],
        };
        self.modify(path, changes);
    }

    /// Follows `edit 1:5 … end_of_edit`, whose body is not shell text. Tells whether it was one.
    pub(super) fn block_edit(&mut self, command: &str) -> bool {
        let Some((head, body)) = command.split_once('\n').filter(|_| command.starts_with("edit"))
        else {
            return false;
        };
        let Some((new, _)) = body.rsplit_once("end_of_edit") else { return false };
        let range = head["edit".len()..].trim().split_once(':');
        let change = match range.map(|(first, last)| (first.parse(), last.parse())) {
            Some((Ok(first), Ok(last))) => lines(first, last, new),
            _ => Change::Unknown,
        };
        self.program = Some(("edit".to_owned(), false));
        self.modify(&self.target(&Arguments::default()), vec![change]);
        true
    }
}

fn lines(first: u32, last: u32, new: &str) -> Change {
    Change::Lines { first, removed: last.saturating_add(1).saturating_sub(first), new: new.into() }
}

fn change(arguments: &Arguments) -> Change {
    let new = arguments.text(NEW_TEXT);
    let range =
        number(arguments, &["start_line", "start"]).zip(number(arguments, &["end_line", "end"]));
    let after = number(arguments, &["insert_line", "line"]);
    match (arguments.text(OLD_TEXT).filter(|old| !old.is_empty()), range, after, new) {
        (Some(old), .., new) => Change::Replace { old: old.into(), new: new.unwrap_or("").into() },
        (_, Some((first, last)), _, Some(new)) => lines(first, last, new),
        (.., Some(line), Some(new)) => {
            Change::Lines { first: line.saturating_add(1), removed: 0, new: new.into() }
        }
        (.., Some(new)) if arguments.0.len() == 1 => Change::Append(new.into()),
        _ => Change::Unknown,
    }
}

/// One of SWE-agent's commands, as the call of a tool that it stands for.
pub fn agent_command(session: &mut Session, command: &Command) {
    let (tool, names): (_, &[&str]) = match command.name {
        "submit" => {
            session.note(Deed::Submit, "submit");
            return;
        }
        "search_dir" | "search_file" | "find_file" => {
            session.note(Deed::Search, "the code");
            return;
        }
        "set_cursors" => return session.note(Deed::Chore, command.name).doubt(0.5),
        "open" => (Tool::Read, &["path"]),
        "create" => (Tool::Write, &["path"]),
        "edit" => (Tool::Edit, &["old_str", "new_str"]),
        "insert" => (Tool::Edit, &["new_str", "insert_line"]),
        "goto" | "scroll_up" | "scroll_down" => (Tool::Read, &[]),
        _ => (command.words().next().and_then(subtool).unwrap_or(Tool::Read), &["command", "path"]),
    };
    let positional = names.iter().copied().zip(command.words());
    let options = command.words().zip(command.words().skip(1));
    let named = options.filter_map(|(option, value)| Some((option.strip_prefix("--")?, value)));
    let arguments = named.chain(positional).map(|(name, value)| (name.to_owned(), value.into()));
    session.use_file_tool(tool, &Arguments(arguments.collect()));
}
