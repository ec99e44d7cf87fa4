//! One program with its arguments, and what it is connected to.

use std::borrow::Cow;

use crate::effect::words::among;
use crate::effect::workspace::{Content, paths};

#[derive(Debug, Clone, Default)]
pub struct Streams {
    pub input: Content,
    /// Whether the input is a `< FILE`.
    pub from_file: bool,
    /// Whether the output goes to another command.
    pub piped: bool,
    /// Whether the output goes to a file.
    pub saved: bool,
    pub background: bool,
}

pub struct Command<'a> {
    /// The program as it was written.
    pub path: &'a str,
    /// Without its folder.
    pub name: &'a str,
    pub args: &'a [Cow<'a, str>],
    pub streams: Streams,
}

impl<'a> Command<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.args.iter().map(AsRef::as_ref)
    }

    pub fn has_input(&self) -> bool {
        !matches!(self.streams.input, Content::Nothing)
    }

    /// Whether any of these words is an argument, alone or before a `=`.
    pub fn has(&self, options: &str) -> bool {
        self.words().any(|word| word.len() < 80 && among(before_equals(word), options))
    }

    /// Whether the letter is among the short options, as `i` is in `-Ei`.
    pub fn has_letter(&self, letter: char) -> bool {
        let clusters = self.words().filter_map(|word| word.strip_prefix('-'));
        clusters
            .flat_map(|word| word.chars().take_while(char::is_ascii_alphanumeric))
            .any(|c| c == letter)
    }

    /// The values given to any of these options.
    pub fn values(&self, options: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let next = self.words().skip(1).map(Some).chain([None]);
        self.words().zip(next).filter(|(word, _)| word.starts_with('-')).filter_map(
            |(word, next)| {
                let (option, value) =
                    word.split_once('=').map_or((word, next), |(o, v)| (o, Some(v)));
                value.filter(|_| among(option, options))
            },
        )
    }

    pub fn value(&self, options: &'a str) -> Option<&'a str> {
        self.values(options).next()
    }

    /// The arguments that are neither options nor the values of the `valued` ones, each with its
    /// position.
    pub fn positions(&self, valued: &'a str) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let mut is_value = false;
        self.words().enumerate().filter(move |(_, word)| {
            if std::mem::take(&mut is_value) {
                return false;
            }
            let is_option = word.starts_with('-') && word.len() > 1;
            is_value = is_option && among(word, valued);
            !is_option
        })
    }

    pub fn operands(&self, valued: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.positions(valued).map(|(_, word)| word)
    }

    /// The operands that name files, for a program whose options are not known.
    pub fn files(&self) -> Vec<&'a str> {
        let is_file = |word: &&str| paths::is_plausible(word) || word.starts_with(['$', '*']);
        let files: Vec<_> = self.operands("-n -c -d -s -k -o").filter(is_file).collect();
        if files.is_empty() && !self.has_input() {
            let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
            return self.operands("").filter(|word| !is_number(word)).last().into_iter().collect();
        }
        files
    }
}

fn before_equals(word: &str) -> &str {
    word.bytes().position(|byte| byte == b'=').map_or(word, |at| &word[..at])
}
