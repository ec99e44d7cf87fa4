//! The changes that a `sed` script, or Perl's `s///`, makes.

use crate::effect::Change;

#[derive(Clone, Copy)]
enum Address<'a> {
    Line(u32),
    Last,
    Pattern(&'a str),
}

/// The script's changes, in order. One that only selects and prints has none.
pub fn changes(script: &str) -> Vec<Change> {
    let mut rest = Cursor(script);
    let mut changes = Vec::new();
    // The address of the block that a command stands in.
    let mut block = None;
    loop {
        rest.0 = rest.0.trim_start_matches([' ', '\t', '\n', ';']);
        let start = rest.address();
        let end = rest.eat(',').then(|| rest.range_end(start)).flatten();
        rest.0 = rest.0.trim_start_matches([' ', '!']);
        let Some(command) = rest.next() else { return changes };
        let address = start.or(block);
        match command {
            '{' => block = address,
            '}' => block = None,
            's' => changes.push(rest.substitution().unwrap_or(Change::Unknown)),
            'a' | 'i' | 'c' => changes.push(placed(command, address, end, &rest.text())),
            'd' => changes.push(placed('c', address, end, "")),
            'p' | 'n' | 'N' | 'q' | '=' | 'l' => {}
            '#' => rest.0 = rest.0.split_once('\n').map_or("", |(_, after)| after),
            _ => {
                changes.push(Change::Unknown);
                return changes;
            }
        }
    }
}

/// The change of `a`, `i` or `c` at an address.
fn placed(command: char, start: Option<Address>, end: Option<Address>, text: &str) -> Change {
    let lines = |first, removed| Change::Lines { first, removed, new: text.into() };
    match (start, end, command) {
        (Some(Address::Line(line)), _, 'a') => lines(line.saturating_add(1), 0),
        (Some(Address::Line(line)), _, 'i') => lines(line, 0),
        (Some(Address::Line(line)), Some(Address::Line(last)), _) => {
            lines(line, last.saturating_sub(line).saturating_add(1))
        }
        (Some(Address::Line(line)), ..) => lines(line, 1),
        (Some(Address::Last), _, 'a') => Change::Append(text.into()),
        (Some(Address::Pattern(old)), ..) => {
            let new = match command {
                'a' => [old, "\n", text].concat(),
                'i' => [text, "\n", old].concat(),
                _ => text.to_owned(),
            };
            Change::Replace { old: old.into(), new: new.into() }
        }
        _ => Change::Unknown,
    }
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn next(&mut self) -> Option<char> {
        let first = self.0.chars().next()?;
        self.0 = &self.0[first.len_utf8()..];
        Some(first)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.0.strip_prefix(wanted).map(|rest| self.0 = rest).is_some()
    }

    /// The text up to an `end` that has no backslash before it, or all that is left.
    fn until(&mut self, end: char) -> &'a str {
        let mut escaped = false;
        let is_end = |letter: char| {
            let found = letter == end && !escaped;
            escaped = letter == '\\' && !escaped;
            found
        };
        let (before, after) = self.0.split_once(is_end).unwrap_or((self.0, ""));
        self.0 = after;
        before
    }

    fn address(&mut self) -> Option<Address<'a>> {
        if self.eat('/') {
            return Some(Address::Pattern(self.until('/')));
        }
        if self.eat('$') {
            return Some(Address::Last);
        }
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        digits.parse().ok().map(Address::Line)
    }

    fn range_end(&mut self, start: Option<Address>) -> Option<Address<'a>> {
        match (self.eat('+'), start, self.address()) {
            (true, Some(Address::Line(first)), Some(Address::Line(more))) => {
                Some(Address::Line(first.saturating_add(more)))
            }
            (.., end) => end,
        }
    }

    fn substitution(&mut self) -> Option<Change> {
        let delimiter = self.next().filter(char::is_ascii_punctuation)?;
        let old = self.until(if delimiter == '{' { '}' } else { delimiter });
        let closing = if delimiter == '{' && self.eat('{') { '}' } else { delimiter };
        let new = unescape(self.until(closing), old);
        self.0 = self.0.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        Some(Change::Replace { old: old.into(), new: new.into() })
    }

    /// The text of `a`, `i` or `c`.
    fn text(&mut self) -> String {
        let text = self.until('\n').trim_start_matches(' ');
        let text = text.strip_prefix("\\\n").or(text.strip_prefix('\\')).unwrap_or(text);
        unescape(text, "&")
    }
}

/// The text without its backslashes, and with `matched` in place of `&`.
fn unescape(text: &str, matched: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '&' if plain.len() <= text.len() + matched.len() => plain.push_str(matched),
            '\\' => match letters.next() {
                Some('n') => plain.push('\n'),
                Some('t') => plain.push('\t'),
                Some(group @ '0'..='9') => plain.extend(['\\', group]),
                other => plain.extend(other),
            },
            _ => plain.push(letter),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(old: &str, new: &str) -> Change {
        Change::Replace { old: old.into(), new: new.into() }
    }

    #[test]
    fn reads_substitutions_and_line_commands() {
        let lines = |first, removed, new: &str| Change::Lines { first, removed, new: new.into() };
        assert_eq!(changes("s|a/b|c\\n&|g; 4,+2d"), [replace("a/b", "c\na/b"), lines(4, 3, "")]);
        assert_eq!(changes("7a\\    x = 1\\\n    y"), [lines(8, 0, "    x = 1\n    y")]);
        assert_eq!(changes("/def f/,/end/{/old/c new\n}"), [replace("old", "new")]);
        assert_eq!(changes("10,20p;/x/q"), []);
    }

    #[test]
    fn any_script_gives_no_more_changes_than_it_has_letters() {
        let letters: Vec<char> = "s/\\é,+{}a d$9&\n;".chars().collect();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let script: String = (0..12).filter_map(|_| random.choice(&letters)).collect();
            assert!(changes(&script).len() <= 12, "{script:?}");
        }
    }
}
