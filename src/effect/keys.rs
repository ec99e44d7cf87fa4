//! Raw keystrokes: what they do depends on what is running in the terminal.

use std::sync::Arc;

use super::session::{Event, Session};
use super::words::among;
use super::workspace::Content;
use super::{Deed, program, shell};

/// A command may be typed over this many calls.
const MAX_PIECES: usize = 400;

/// tmux's names for keys, other than those with `C-` or `M-`.
const KEY_NAMES: &str =
    "Enter Escape Tab BTab Space BSpace Up Down Left Right Home End PageUp PageDown NPage PPage";
const WAYS_OUT: &str = "exit exit() quit quit() q q() .exit .quit .q \\q exit; quit; #quit;;";

#[derive(Debug, Default)]
pub struct Terminal {
    pub foreground: Foreground,
    /// Text that the shell has yet to run, and the calls that typed it.
    pending: String,
    pieces: Vec<usize>,
}

/// What takes the keystrokes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Foreground {
    #[default]
    Shell,
    Python,
    Database,
    Debugger,
    /// Any other REPL.
    Interpreter,
    Editor {
        path: String,
        is_new: bool,
    },
    Pager {
        path: String,
    },
    /// A `cat` that copies what is typed.
    Typing,
}

impl Terminal {
    pub fn start_typing(&mut self) {
        self.foreground = Foreground::Typing;
    }
}

impl Session<'_> {
    /// Starts a REPL.
    pub fn enter(&mut self, foreground: Foreground, name: &str) {
        let deed = if foreground == Foreground::Database { Deed::Load } else { Deed::Run };
        self.note(deed, name).doubt(0.55);
        self.terminal.foreground = foreground;
    }

    pub fn keystrokes(&mut self, keys: &str) {
        let key = keys.trim();
        // The screen is a better witness than the guess that a REPL or a quote is still open.
        if echoes_at_shell_prompt(self.result, key) {
            self.run_pending();
            self.terminal.foreground = Foreground::Shell;
        }
        let is_chord = key.len() <= 4
            && (key.starts_with("C-") || key.starts_with("M-") || key.starts_with('^'));
        let is_control = key.chars().all(char::is_control);
        let ends_line = (key == "Enter" || keys == "\n") && !self.terminal.pending.is_empty();
        if ends_line {
            self.type_in_shell("\n");
        } else if is_chord || is_control || among(key, KEY_NAMES) {
            self.press(key);
        } else {
            self.type_text(keys);
        }
        if shows_shell_prompt(self.result) {
            self.terminal.foreground = Foreground::Shell;
        }
    }

    /// Text for whatever a shell call left running.
    pub fn standard_input(&mut self, text: &str) {
        let was_program = self.terminal.foreground == Foreground::Shell;
        let first_word = text.split_whitespace().next().unwrap_or("");
        if was_program
            && first_word.len() > 4
            && !program::is_known(first_word)
            && !first_word.contains('/')
        {
            return self.note(Deed::Run, "a program that it answers").doubt(0.6);
        }
        self.keystrokes(text);
        self.run_pending();
    }

    fn press(&mut self, key: &str) {
        let (interrupts, ends_input) = (among(key, "C-c ^C \x03 C-z"), among(key, "C-d ^D \x04"));
        if interrupts || ends_input {
            self.run_pending();
        }
        let leaves = match self.terminal.foreground {
            Foreground::Editor { .. } => among(key, "C-x \x18"),
            Foreground::Typing => interrupts || ends_input,
            _ => ends_input,
        };
        if leaves {
            self.terminal.foreground = Foreground::Shell;
        }
        self.note(Deed::Wait, if key.is_empty() { "nothing" } else { key });
    }

    fn type_text(&mut self, keys: &str) {
        let last_line = keys.trim_end().lines().last().unwrap_or("").trim();
        let leaves = among(last_line, WAYS_OUT);
        match self.terminal.foreground.clone() {
            Foreground::Shell => return self.type_in_shell(keys),
            Foreground::Editor { path, is_new } => return self.type_in_editor(keys, &path, is_new),
            Foreground::Pager { path } if keys.starts_with(['/', '?']) || last_line.len() < 2 => {
                match last_line {
                    "q" | "Q" => self.note(Deed::Wait, "q"),
                    _ => self.look(Deed::Read, &path),
                }
                .doubt(0.65);
            }
            // A pager quits by itself on a short text.
            Foreground::Pager { .. } => {
                self.terminal.foreground = Foreground::Shell;
                return self.type_in_shell(keys);
            }
            Foreground::Typing => {
                self.note(Deed::Create, "a file, by typing into cat").doubt(0.7);
                return if keys.contains('\x04') {
                    self.terminal.foreground = Foreground::Shell
                };
            }
            _ if leaves && keys.trim() == last_line => _ = self.note(Deed::Wait, last_line),
            Foreground::Python => self.python_snippet(keys, false),
            Foreground::Database => self.note(program::query_deed(keys), "a database").doubt(0.8),
            Foreground::Debugger => {
                self.note(program::debugging_deed(keys), "a line in a debugger").doubt(0.65);
            }
            Foreground::Interpreter => self.note(Deed::Run, "a line in a REPL").doubt(0.65),
        }
        if leaves {
            self.terminal.foreground = Foreground::Shell;
        }
    }

    fn type_in_editor(&mut self, keys: &str, path: &str, is_new: bool) {
        let command = keys.trim().trim_start_matches('\x1b');
        let ending = command.rsplit(['\n', '\x1b']).next().unwrap_or("");
        if among(ending, ":q :q! :qa! :wq :wq! :x ZZ") || keys.contains('\x18') {
            self.terminal.foreground = Foreground::Shell;
        }
        let first = self.events.len();
        if command.starts_with(":q") {
            self.note(Deed::Wait, command);
        } else if command.starts_with('/') && command.lines().count() == 1 {
            self.look(Deed::Search, path);
        } else if command.len() < 5 {
            // Saving or changing mode is part of the writing, but puts no text in the file.
            let file = self.find(path);
            self.note_file(if is_new { Deed::Create } else { Deed::Modify }, file).doubt(0.8);
        } else if is_new {
            self.write(path, Content::Text(Arc::from(keys.strip_prefix('i').unwrap_or(keys))));
        } else {
            self.modify(path, Vec::new());
        }
        self.doubt_since(first, 0.7);
    }

    fn type_in_shell(&mut self, keys: &str) {
        let pending = &self.terminal.pending;
        // A whole command with no line feed is continued only by text that cannot start another.
        let continues =
            keys.starts_with(char::is_whitespace) || pending.ends_with(char::is_whitespace);
        if !pending.is_empty() && !continues && !shell::is_unfinished(pending) {
            self.run_pending();
        }
        if self.terminal.pending.is_empty() && among(keys.trim(), "q y n Y N yes no") {
            return self.note(Deed::Wait, keys.trim()).doubt(0.7);
        }
        self.terminal.pending.push_str(keys);
        self.terminal.pieces.push(self.call);
        let is_whole =
            keys.ends_with(['\n', '\r']) && !shell::is_unfinished(&self.terminal.pending);
        if is_whole || self.terminal.pieces.len() == MAX_PIECES {
            self.run_pending();
        }
    }

    /// Runs what has been typed. Each call that typed a piece of it shares in what it does.
    pub fn run_pending(&mut self) {
        let text = std::mem::take(&mut self.terminal.pending);
        let mut pieces = std::mem::take(&mut self.terminal.pieces);
        let Some(last) = pieces.pop() else { return };
        let (now, first) = (std::mem::replace(&mut self.call, last), self.events.len());
        self.shell(&text);
        self.call = now;
        let shared: Vec<Event> = self.events[first..].iter().take(50).cloned().collect();
        for call in pieces {
            let share =
                |event: &Event| Event { call, changes: Vec::new(), script: None, ..event.clone() };
            self.events.extend(shared.iter().map(share));
        }
    }
}

/// Whether the screen ends at a prompt like `user@host:/app# `.
fn shows_shell_prompt(screen: &str) -> bool {
    let last_line = screen.trim_end().lines().next_back().unwrap_or("");
    last_line.ends_with(['#', '$']) && last_line.contains('@')
}

/// Whether the screen opens with the keys, after a prompt like `user@host:/app# `.
fn echoes_at_shell_prompt(screen: &str, keys: &str) -> bool {
    let typed = keys.lines().next().unwrap_or("");
    let typed = &typed[..typed.floor_char_boundary(20)];
    let mut prompts = screen.lines().take(4).filter_map(|line| line.split_once("# "));
    prompts
        .any(|(prompt, echo)| !typed.is_empty() && prompt.contains('@') && echo.starts_with(typed))
}
