//! Splitting shell text into words, operators and redirections.
//!
//! brush's own tokenizer copies text a character at a time, and gives up on the first unclosed
//! quote. Most of what agents send is heredocs and quoted programs, and some of it is broken, so
//! this one borrows from the text and reads on to its end.

use super::word::Word;

/// How deeply `$(…)` may nest.
const MAX_DEPTH: usize = 16;

/// Longer operators come before their prefixes.
const OPERATORS: [&str; 12] = ["&&", "||", "|&", ";;&", ";;", ";&", ";", "&", "|", "(", ")", "\n"];
const REDIRECTIONS: [&str; 12] =
    ["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">&", ">|", ">"];

#[derive(Debug)]
pub enum Token<'a> {
    Word(Word<'a>),
    Operator(&'static str),
    Redirect(Redirect, Word<'a>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Redirect {
    Read,
    /// A heredoc or here-string. The word is its text.
    Text,
    Write,
    Append,
    /// Of standard error or another descriptor, to a file.
    Log,
    Duplicate,
}

pub struct Lexed<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Whether the text ends inside a quote, a heredoc or a substitution.
    pub open: bool,
}

pub fn lex(text: &str) -> Lexed<'_> {
    let mut lexer = Lexer { text, at: 0, depth: 0, open: false };
    Lexed { tokens: lexer.tokens(), open: lexer.open }
}

pub(super) struct Lexer<'a> {
    pub text: &'a str,
    pub at: usize,
    pub open: bool,
    depth: usize,
}

impl<'a> Lexer<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    pub fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest().bytes().position(|byte| !keep(byte)).unwrap_or(self.rest().len()))
    }

    /// The text up to `end`, which is passed over too.
    pub fn take_through(&mut self, end: u8) -> Option<&'a str> {
        let length = memchr::memchr(end, self.rest().as_bytes())?;
        Some(&self.take(length + 1)[..length])
    }

    /// All that is left, for a construct that never closes.
    pub fn take_unclosed(&mut self) -> &'a str {
        self.open = true;
        self.take(self.rest().len())
    }

    fn take_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        let found = choices.iter().find(|choice| self.rest().starts_with(**choice))?;
        self.at += found.len();
        Some(found)
    }

    /// The commands of a substitution, from after its `(` and through its `)`.
    pub fn substitution(&mut self) -> Vec<Token<'a>> {
        if self.depth == MAX_DEPTH {
            self.take_unclosed();
            return Vec::new();
        }
        self.depth += 1;
        let tokens = self.tokens();
        self.depth -= 1;
        tokens
    }

    fn tokens(&mut self) -> Vec<Token<'a>> {
        let mut tokens = Vec::with_capacity(16);
        let mut heredocs = Vec::new();
        let mut parentheses = 0_usize;
        loop {
            self.skip_blanks();
            let Some(first) = self.peek() else {
                self.open |= self.depth > 0 || !heredocs.is_empty();
                return tokens;
            };
            if first == b'#' {
                self.take_while(|byte| byte != b'\n');
            } else if let Some(test) = self.test_expression(first) {
                tokens.push(Token::Word(Word::literal(test)));
            } else if let Some((operator, redirect)) = self.redirection(first) {
                self.skip_blanks();
                if matches!(operator, "<<" | "<<-") {
                    heredocs.push((tokens.len(), operator == "<<-"));
                }
                tokens.push(Token::Redirect(redirect, self.word()));
            } else if let Some(operator) = self.operator(first) {
                match operator {
                    "(" => parentheses += 1,
                    ")" if parentheses == 0 && self.depth > 0 => return tokens,
                    ")" => parentheses = parentheses.saturating_sub(1),
                    "\n" => {
                        for (index, indented) in heredocs.drain(..) {
                            if let Token::Redirect(_, word) = &mut tokens[index] {
                                *word = Word::literal(self.heredoc(&word.text, indented));
                            }
                        }
                    }
                    _ => {}
                }
                tokens.push(Token::Operator(operator));
            } else {
                tokens.push(Token::Word(self.word()));
            }
        }
    }

    fn skip_blanks(&mut self) {
        loop {
            self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
            if self.take_any(&["\\\n"]).is_none() {
                return;
            }
            self.open |= self.rest().is_empty();
        }
    }

    fn operator(&mut self, first: u8) -> Option<&'static str> {
        matches!(first, b'&' | b'|' | b';' | b'(' | b')' | b'\n')
            .then(|| self.take_any(&OPERATORS))?
    }

    /// Passes over `[[ … ]]` or `(( … ))`, in which `<`, `>` and `&&` mean something else.
    fn test_expression(&mut self, first: u8) -> Option<&'static str> {
        const LONGEST: usize = 400;
        let (start, end) = match first {
            b'[' => ("[[ ", " ]]"),
            b'(' => ("((", "))"),
            _ => return None,
        };
        let rest = self.rest().strip_prefix(start)?.as_bytes();
        let length = memchr::memmem::find(&rest[..rest.len().min(LONGEST)], end.as_bytes())?;
        self.at += start.len() + length + end.len();
        Some("test")
    }

    fn redirection(&mut self, first: u8) -> Option<(&'static str, Redirect)> {
        if !matches!(first, b'0'..=b'9' | b'<' | b'>' | b'&') {
            return None;
        }
        let start = self.at;
        let descriptor = self.take_while(|byte| byte.is_ascii_digit());
        let operator = self.take_any(&REDIRECTIONS).filter(|operator| {
            let substitutes = operator.len() == 1 && self.peek() == Some(b'(');
            !substitutes && (descriptor.is_empty() || !operator.starts_with('&'))
        });
        let Some(operator) = operator else {
            self.at = start;
            return None;
        };
        let redirect = match operator {
            "<<<" | "<<-" | "<<" => Redirect::Text,
            "<" | "<>" => Redirect::Read,
            "<&" | ">&" => Redirect::Duplicate,
            _ if !matches!(descriptor, "" | "1") => Redirect::Log,
            ">>" | "&>>" => Redirect::Append,
            _ => Redirect::Write,
        };
        Some((operator, redirect))
    }

    fn heredoc(&mut self, delimiter: &str, indented: bool) -> &'a str {
        let start = self.at;
        while !self.rest().is_empty() {
            let end = self.at;
            let line = self.take_through(b'\n').unwrap_or_else(|| self.take(self.rest().len()));
            let line = if indented { line.trim_start_matches('\t') } else { line };
            if line.strip_suffix('\r').unwrap_or(line) == delimiter {
                return &self.text[start..end];
            }
        }
        self.open = true;
        &self.text[start..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> Vec<String> {
        let spell = |token: &Token| match token {
            Token::Word(word) => word.text.to_string(),
            Token::Operator(operator) => (*operator).to_owned(),
            Token::Redirect(redirect, word) => format!("{redirect:?} {}", word.text),
        };
        lex(text).tokens.iter().map(spell).collect()
    }

    fn random_text(random: &mut fastrand::Rng, pieces: &[&str]) -> String {
        (0..random.usize(1..14)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    }

    #[test]
    fn heredocs_keep_their_text_and_the_commands_after_them() {
        let tokens = spelled("cat <<'A' >x 2>&1 && cat <<-B\na > b\nA\n\tc\n\tB\nls # >no");
        let expected = "cat,Text a > b\n,Write x,Duplicate 1,&&,cat,Text \tc\n,\n,ls";
        assert_eq!(tokens.join(","), expected);
    }

    #[test]
    fn knows_when_more_is_to_come() {
        for text in ["cat <<E\nx\n", "cat <<E", "echo 'a", "echo \"$(ls", "ls \\\n"] {
            assert!(lex(text).open, "{text}");
        }
        assert!(!lex("cat <<E\nit's\nE").open);
    }

    #[test]
    fn splits_words_as_brush_does() {
        let pieces = ["a", "é", " ", " ", "'x; y'", "\"p|q\"", "\\;", " && ", " | ", " ; ", "\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text = random_text(&mut random, &pieces);
            let theirs = brush_parser::uncached_tokenize_str(&text, &Default::default()).unwrap();
            let theirs: Vec<_> =
                theirs.iter().map(|token| brush_parser::unquote_str(token.to_str())).collect();
            assert_eq!(spelled(&text), theirs, "{text:?}");
        }
    }

    #[test]
    fn every_token_takes_some_of_the_text() {
        let pieces: Vec<_> = "' \" \\ $ $( ${ $(( $' ` ( ) (( )) < > << <( 2 & ; é a= [[ } \n #"
            .split(' ')
            .chain([" "])
            .collect();
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let text = random_text(&mut random, &pieces);
            assert!(lex(&text).tokens.len() <= text.len(), "{text:?}");
        }
    }
}
