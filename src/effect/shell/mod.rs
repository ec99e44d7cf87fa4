//! Following a shell command through its pipelines, loops, variables and redirections.

mod lexer;
mod syntax;
mod word;

use std::borrow::Cow;

use lexer::{Redirect, Token, lex};
use syntax::Node;
use word::{Expansion, Word};

use super::Deed;
use super::program::{self, Streams};
use super::session::Session;
use super::workspace::Content;

/// A loop that edits files is followed for this many of its values.
const MAX_ROUNDS: usize = 64;
/// A longer value is not put in place of its variable.
const MAX_VALUE: usize = 64 << 10;

/// Whether a shell that was sent this text would wait for more.
pub fn is_unfinished(text: &str) -> bool {
    let lexed = lex(text);
    lexed.open || syntax::is_unfinished(&lexed.tokens)
}

/// The name and value of `NAME=value`.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    let length = word.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    Some((&word[..length], word[length..].strip_prefix('=').filter(|_| length > 0)?))
}

/// Whether a value is arithmetic on two or more variables. A loop's counter has only one.
fn computes(value: &str) -> bool {
    let words =
        value.strip_prefix("$((").unwrap_or("").split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(char::is_alphabetic)).count() > 1
}

impl Session<'_> {
    /// Follows the commands, and gives what they print.
    pub fn shell(&mut self, text: &str) -> Content {
        self.nested(text.len(), |session| {
            let lexed = lex(text);
            // Models sometimes escape every line feed of a heredoc.
            if lexed.open && text.contains("\\n") && !text.contains('\n') && text.contains("<<") {
                return session.commands(&lex(&text.replace("\\n", "\n")).tokens);
            }
            let first = session.events.len();
            let output = session.commands(&lexed.tokens);
            // After a stray quote, words may have been taken for commands and commands for words.
            session.doubt_since(first, if lexed.open { 0.7 } else { 1.0 });
            output
        })
    }

    /// As a child process, whose `cd` ends with it.
    pub fn subshell<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let cwd = self.cwd.clone();
        let result = follow(self);
        self.cwd = cwd;
        result
    }

    fn commands(&mut self, tokens: &[Token]) -> Content {
        let (node, understood) = syntax::parse(tokens);
        let first = self.events.len();
        let output = self.node(&node, Streams::default());
        if !understood {
            self.doubt_since(first, 0.7);
        }
        output
    }

    fn node(&mut self, node: &Node, mut streams: Streams) -> Content {
        match node {
            Node::Simple(tokens) => self.simple(tokens, streams),
            Node::Pipeline(stages) => {
                let mut flow = std::mem::take(&mut streams.input);
                for (index, stage) in stages.iter().enumerate() {
                    let piped = streams.piped || index + 1 < stages.len();
                    flow = self.node(stage, Streams { input: flow, piped, ..streams });
                }
                flow
            }
            Node::List(nodes) => nodes.iter().fold(Content::Nothing, |printed, node| {
                printed.followed_by(self.node(node, streams.clone()))
            }),
            Node::Background(body) => self.node(body, Streams { background: true, ..streams }),
            Node::Subshell(body) => self.subshell(|session| session.node(body, streams)),
            Node::Redirected(body, tokens) => {
                self.redirected(tokens, streams, |session, streams| session.node(body, streams))
            }
            Node::For { variable, values, body } => self.each(variable, values, body, &streams),
            Node::Function { name, body } => {
                self.functions.insert(name.clone());
                self.subshell(|session| session.node(body, streams));
                Content::Nothing
            }
        }
    }

    /// One round tells what a loop does. The others matter only for the files that they edit.
    fn each(&mut self, variable: &str, values: &[Token], body: &Node, io: &Streams) -> Content {
        let mut values = self.words(values);
        if values.is_empty() {
            values.push("$item".into());
        }
        for value in values.into_iter().take(MAX_ROUNDS) {
            let first = self.events.len();
            self.variables.insert(variable.to_owned(), value.into_owned());
            self.node(body, io.clone());
            if self.events[first..].iter().all(|event| event.changes.is_empty()) {
                break;
            }
        }
        Content::Output
    }

    fn simple(&mut self, tokens: &[Token], streams: Streams) -> Content {
        if tokens.is_empty() || !self.spend(tokens.len() * Session::WORD_COST) {
            return Content::Nothing;
        }
        let words = self.words(tokens);
        let settings = words.iter().take_while(|word| assignment(word).is_some()).count();
        if settings == words.len() && settings > 0 {
            self.assign(&words);
        }
        self.redirected(tokens, streams, |session, streams| match &words[settings..] {
            [] if settings == 0 => Content::Text("".into()),
            [only] if only == ":" && streams.saved => Content::Text("".into()),
            command => program::run(session, command, streams),
        })
    }

    pub fn assign(&mut self, words: &[Cow<str>]) {
        for (name, value) in words.iter().filter_map(|word| assignment(word)) {
            if value.len() <= MAX_VALUE {
                self.variables.insert(name.to_owned(), value.to_owned());
            }
            if computes(value) {
                self.note(Deed::Analyse, "shell arithmetic").doubt(0.8);
            }
        }
        self.note(Deed::Chore, "a variable");
    }

    fn redirected(
        &mut self,
        tokens: &[Token],
        mut streams: Streams,
        run: impl FnOnce(&mut Self, Streams) -> Content,
    ) -> Content {
        let mut destination = None;
        for token in tokens {
            let Token::Redirect(redirect, word) = token else { continue };
            let text = self.expand(word);
            match redirect {
                Redirect::Text => streams.input = Content::Text(text.into()),
                Redirect::Read => streams.input = self.content_of(&text),
                Redirect::Write | Redirect::Append => destination = Some((text, *redirect)),
                Redirect::Log => self.write(&text, Content::Output),
                Redirect::Duplicate => {}
            }
            streams.from_file |= *redirect == Redirect::Read;
        }
        let Some((path, redirect)) = destination else { return run(self, streams) };
        let output = run(self, Streams { saved: !path.starts_with("/dev/"), ..streams });
        if redirect == Redirect::Append {
            self.append(&path, output);
        } else {
            self.write(&path, output);
        }
        Content::Nothing
    }

    fn words<'a>(&mut self, tokens: &'a [Token]) -> Vec<Cow<'a, str>> {
        let mut words = Vec::with_capacity(tokens.len());
        for token in tokens {
            let Token::Word(word) = token else { continue };
            let text = self.expand(word);
            let splits = !word.quoted && !word.expansions.is_empty() && !text.contains(['$', '=']);
            if splits {
                words.extend(text.split_whitespace().map(|piece| Cow::from(piece.to_owned())));
            } else {
                words.push(text);
            }
        }
        words
    }

    /// The word with the values that are known. The others stay as written, with their `$`.
    fn expand<'a>(&mut self, word: &'a Word) -> Cow<'a, str> {
        if word.expansions.is_empty() {
            return Cow::Borrowed(&word.text);
        }
        let (mut text, mut copied) = (String::new(), 0);
        for (range, expansion) in &word.expansions {
            let value = match expansion {
                Expansion::Variable("PWD") => Some(self.cwd.clone()),
                Expansion::Variable("HOME") => Some("~".to_owned()),
                Expansion::Variable(name) => self.variables.get(*name).cloned(),
                Expansion::Commands(tokens) => match self.subshell(|s| s.commands(tokens)) {
                    Content::Text(text) => Some(text.trim_end_matches('\n').to_owned()),
                    _ => None,
                },
            };
            if let Some(value) = value.filter(|value| self.spend(value.len())) {
                text.extend([&word.text[copied..range.start], &value]);
                copied = range.end;
            }
        }
        (text + &word.text[copied..]).into()
    }
}

/// The words as the text of one command.
pub fn quote<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(|word| format!("'{}' ", word.replace('\'', r"'\''"))).collect()
}
