//! One shell word: its quotes, escapes and expansions.

use std::borrow::Cow;
use std::ops::Range;

use super::lexer::{Lexer, Token};

#[derive(Debug, Default)]
pub struct Word<'a> {
    /// Without quotes and escapes. Expansions stand in it as they were written.
    pub text: Cow<'a, str>,
    /// Whether any of it was quoted, so that it is no keyword and is not split.
    pub quoted: bool,
    pub expansions: Vec<(Range<usize>, Expansion<'a>)>,
}

#[derive(Debug)]
pub enum Expansion<'a> {
    Variable(&'a str),
    Commands(Vec<Token<'a>>),
}

impl<'a> Word<'a> {
    pub fn literal(text: &'a str) -> Self {
        Self { text: text.into(), quoted: true, expansions: Vec::new() }
    }

    fn push(&mut self, text: &'a str) {
        if self.text.is_empty() {
            self.text = text.into();
        } else if !text.is_empty() {
            self.text.to_mut().push_str(text);
        }
    }

    fn push_expansion(&mut self, written: &'a str, expansion: Expansion<'a>) {
        let start = self.text.len();
        self.push(written);
        self.expansions.push((start..self.text.len(), expansion));
    }
}

impl<'a> Lexer<'a> {
    pub fn word(&mut self) -> Word<'a> {
        let mut word = Word::default();
        loop {
            word.push(self.take_while(is_plain));
            let start = self.at;
            match self.rest().as_bytes() {
                [b'\'', ..] => {
                    self.at += 1;
                    word.quoted = true;
                    word.push(self.take_through(b'\'').unwrap_or_else(|| self.take_unclosed()));
                }
                [b'"', ..] => self.double_quoted(&mut word),
                [b'\\', b'\n', ..] => {
                    self.at += 2;
                    self.open |= self.rest().is_empty();
                }
                [b'\\', ..] => word.push(self.escaped()),
                [b'$', b'\'', ..] => self.c_string(&mut word),
                [b'$' | b'`', ..] => self.expansion(&mut word),
                [b'<' | b'>', b'(', ..] => {
                    self.at += 2;
                    let commands = Expansion::Commands(self.substitution());
                    word.push_expansion("$fifo", commands);
                }
                // An array, or an extended glob.
                [b'(', ..] if word.text.ends_with(['=', '@', '!', '*', '+', '?']) => {
                    self.skip_brackets(b'(', b')');
                    word.push(&self.text[start..self.at]);
                }
                _ => return word,
            }
        }
    }

    /// The character after a backslash.
    fn escaped(&mut self) -> &'a str {
        self.at += 1;
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    fn double_quoted(&mut self, word: &mut Word<'a>) {
        self.at += 1;
        word.quoted = true;
        loop {
            word.push(self.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'`')));
            match self.rest().as_bytes() {
                [] => return self.open = true,
                [b'"', ..] => return self.at += 1,
                [b'\\', b'\n', ..] => self.at += 2,
                [b'\\', b'"' | b'\\' | b'$' | b'`', ..] => word.push(self.escaped()),
                [b'\\', ..] => word.push(self.take(1)),
                _ => self.expansion(word),
            }
        }
    }

    /// `$'…'`
    fn c_string(&mut self, word: &mut Word<'a>) {
        self.at += 2;
        word.quoted = true;
        loop {
            word.push(self.take_while(|byte| !matches!(byte, b'\'' | b'\\')));
            match self.peek() {
                None => return self.open = true,
                Some(b'\'') => return self.at += 1,
                _ => word.push(match self.escaped() {
                    "n" => "\n",
                    "t" => "\t",
                    other => other,
                }),
            }
        }
    }

    fn expansion(&mut self, word: &mut Word<'a>) {
        let start = self.at;
        self.at += 1;
        let expansion = match &self.text.as_bytes()[start..] {
            [b'`', ..] => {
                self.take_through(b'`').unwrap_or_else(|| self.take_unclosed());
                return word.push("$output");
            }
            [b'$', b'(', b'(', ..] => {
                self.skip_brackets(b'(', b')');
                return word.push(&self.text[start..self.at]);
            }
            [b'$', b'(', ..] => {
                self.at += 1;
                Expansion::Commands(self.substitution())
            }
            [b'$', b'{', ..] => {
                self.skip_brackets(b'{', b'}');
                Expansion::Variable(self.text[start + 2..self.at].trim_end_matches('}'))
            }
            _ => Expansion::Variable(self.take_while(|b| b.is_ascii_alphanumeric() || b == b'_')),
        };
        word.push_expansion(&self.text[start..self.at], expansion);
    }

    /// Passes from an opening bracket through the one that closes it.
    fn skip_brackets(&mut self, opening: u8, closing: u8) {
        let mut depth = 0;
        let end = self.rest().bytes().position(|byte| {
            depth += i64::from(byte == opening) - i64::from(byte == closing);
            depth == 0
        });
        match end {
            Some(end) => self.take(end + 1),
            None => self.take_unclosed(),
        };
    }
}

#[inline]
fn is_plain(byte: u8) -> bool {
    let ends = matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'(' | b')');
    !ends && !matches!(byte, b'<' | b'>' | b'\'' | b'"' | b'\\' | b'$' | b'`')
}
