//! The structure of a shell command: its pipelines, loops and groups.

use std::sync::Arc;

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound};
use brush_parser::{ParserOptions, SourcePosition, SourceSpan};

use super::lexer::Token;

/// brush's grammar backtracks, in time that doubles with each level of some constructs.
const MAX_NESTING: usize = 8;
const MAX_TOKENS: usize = 20_000;

#[derive(Debug)]
pub enum Node<'a> {
    /// Words and redirections.
    Simple(&'a [Token<'a>]),
    Pipeline(Vec<Self>),
    /// Commands in turn. Every branch of a condition is among them: each was meant to be run.
    List(Vec<Self>),
    Background(Box<Self>),
    Subshell(Box<Self>),
    Redirected(Box<Self>, &'a [Token<'a>]),
    For {
        variable: String,
        values: &'a [Token<'a>],
        body: Box<Self>,
    },
    Function {
        name: String,
        body: Box<Self>,
    },
}

/// The commands, and whether their structure was understood. Where it was not, they are the
/// simple commands in order.
pub fn parse<'a>(tokens: &'a [Token<'a>]) -> (Node<'a>, bool) {
    let nesting = Nesting::of(tokens);
    if nesting.deepest == 0 {
        return (flat(tokens), true);
    }
    let tractable = nesting.deepest.max(nesting.cases) <= MAX_NESTING && tokens.len() <= MAX_TOKENS;
    match tractable.then(|| compound(tokens)).flatten() {
        Some(node) => (node, true),
        None => (flat(tokens), false),
    }
}

/// Whether a shell would wait for more: a loop is still open, or the last operator joins.
pub fn is_unfinished(tokens: &[Token]) -> bool {
    let last = tokens.iter().rfind(|token| !matches!(token, Token::Operator("\n")));
    matches!(last, Some(Token::Operator("&&" | "||" | "|"))) || !Nesting::of(tokens).open.is_empty()
}

fn bare<'a>(token: &'a Token) -> Option<&'a str> {
    match token {
        Token::Word(word) if !word.quoted => Some(&word.text),
        _ => None,
    }
}

/// Whether the word is a keyword after which a command starts.
fn leads(word: &str) -> bool {
    matches!(word, "if" | "then" | "elif" | "else" | "while" | "until" | "do" | "{" | "!" | "time")
}

#[derive(Default)]
struct Nesting {
    /// What would close each construct that is still open.
    open: Vec<&'static str>,
    deepest: usize,
    cases: usize,
}

impl Nesting {
    fn of(tokens: &[Token]) -> Self {
        let mut nesting = Self::default();
        let mut starts_command = true;
        for token in tokens {
            let text = match token {
                Token::Operator(operator) => operator,
                _ => bare(token).filter(|&word| starts_command || word == "{").unwrap_or(""),
            };
            starts_command = matches!(token, Token::Operator(_)) || leads(text);
            match text {
                "(" => nesting.open.push(")"),
                "{" => nesting.open.push("}"),
                "if" => nesting.open.push("fi"),
                "for" | "while" | "until" => nesting.open.push("done"),
                "case" | "coproc" => {
                    nesting.cases += 1;
                    nesting.open.push("esac");
                }
                _ => _ = nesting.open.pop_if(|closer| *closer == text),
            }
            nesting.deepest = nesting.deepest.max(nesting.open.len());
        }
        nesting
    }
}

/// Splits at operators, which is all that a command with no compound needs.
fn flat<'a>(tokens: &'a [Token<'a>]) -> Node<'a> {
    let (mut list, mut stages) = (Vec::new(), Vec::new());
    for piece in tokens.split_inclusive(|token| matches!(token, Token::Operator(_))) {
        let (words, operator) = match piece.split_last() {
            Some((Token::Operator(operator), words)) => (words, *operator),
            _ => (piece, ""),
        };
        let keywords = words.iter().take_while(|token| bare(token).is_some_and(leads)).count();
        let words = &words[keywords..];
        let Some(first) = words.first() else { continue };
        let is_syntax = matches!(bare(first), Some("for" | "case" | "esac" | "fi" | "done" | "}"));
        let command = Node::Simple(if is_syntax { &[] } else { words });
        if matches!(operator, "|" | "|&") {
            stages.push(command);
            continue;
        }
        let node = if stages.is_empty() {
            command
        } else {
            stages.push(command);
            Node::Pipeline(std::mem::take(&mut stages))
        };
        list.push(if operator == "&" { Node::Background(node.into()) } else { node });
    }
    list.append(&mut stages);
    Node::List(list)
}

/// Parses with brush's grammar. Each of its tokens carries the index of ours as its position.
fn compound<'a>(tokens: &'a [Token<'a>]) -> Option<Node<'a>> {
    use brush_parser::Token::{Operator, Word};
    let mut theirs = Vec::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        let position = Arc::new(SourcePosition { index, line: 0, column: 0 });
        let span = SourceSpan { start: position.clone(), end: position };
        let is_name = |word: &&str| {
            !word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(['=', '[', ']'])
        };
        match token {
            Token::Operator(operator) => theirs.push(Operator((*operator).into(), span)),
            Token::Word(_) => {
                theirs.push(Word(bare(token).filter(is_name).unwrap_or("_").into(), span));
            }
            Token::Redirect(..) => {
                theirs.extend([Operator(">".into(), span.clone()), Word("_".into(), span)]);
            }
        }
    }
    let program = brush_parser::parse_tokens(&theirs, &ParserOptions::default()).ok()?;
    Some(Tree(tokens).lists(&program.complete_commands))
}

/// Turns brush's tree into ours.
struct Tree<'a>(&'a [Token<'a>]);

impl<'a> Tree<'a> {
    fn lists<'b>(&self, lists: impl IntoIterator<Item = &'b ast::CompoundList>) -> Node<'a> {
        let mut nodes = Vec::new();
        for ast::CompoundListItem(chain, separator) in lists.into_iter().flat_map(|list| &list.0) {
            let later = chain.additional.iter().map(|(ast::AndOr::And(p) | ast::AndOr::Or(p))| p);
            let pipelines = std::iter::once(&chain.first).chain(later).map(|pipeline| {
                Node::Pipeline(pipeline.seq.iter().map(|command| self.command(command)).collect())
            });
            match separator {
                ast::SeparatorOperator::Sequence => nodes.extend(pipelines),
                ast::SeparatorOperator::Async => {
                    nodes.push(Node::Background(Node::List(pipelines.collect()).into()));
                }
            }
        }
        Node::List(nodes)
    }

    fn command(&self, command: &ast::Command) -> Node<'a> {
        match command {
            ast::Command::Simple(simple) => {
                let before = simple.prefix.iter().flat_map(|items| &items.0).filter_map(item_word);
                let after = simple.suffix.iter().flat_map(|items| &items.0).filter_map(item_word);
                Node::Simple(self.spanning(before.chain(&simple.word_or_name).chain(after)))
            }
            ast::Command::Compound(body, None) => self.compound(body),
            ast::Command::Compound(body, Some(redirects)) => {
                let redirects = self.spanning(redirects.0.iter().filter_map(target));
                Node::Redirected(self.compound(body).into(), redirects)
            }
            ast::Command::Function(function) => Node::Function {
                name: function.fname.value.clone(),
                body: self.compound(&function.body.0).into(),
            },
            ast::Command::ExtendedTest(..) => Node::Simple(&[]),
        }
    }

    fn compound(&self, compound: &Compound) -> Node<'a> {
        match compound {
            Compound::BraceGroup(group) => self.lists([&group.list]),
            Compound::Subshell(subshell) => Node::Subshell(self.lists([&subshell.list]).into()),
            Compound::ForClause(clause) => Node::For {
                variable: clause.variable_name.clone(),
                values: self.spanning(clause.values.iter().flatten()),
                body: self.lists([&clause.body.list]).into(),
            },
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                self.lists([&clause.0, &clause.1.list])
            }
            Compound::IfClause(clause) => {
                let elses = clause.elses.iter().flatten();
                let elses = elses.flat_map(|branch| branch.condition.iter().chain([&branch.body]));
                self.lists([&clause.condition, &clause.then].into_iter().chain(elses))
            }
            Compound::CaseClause(clause) => {
                self.lists(clause.cases.iter().filter_map(|case| case.cmd.as_ref()))
            }
            Compound::Coprocess(coprocess) => self.command(&coprocess.body),
            Compound::Arithmetic(_) | Compound::ArithmeticForClause(_) => Node::Simple(&[]),
        }
    }

    /// Our tokens from the first of brush's words to the last.
    fn spanning<'b>(&self, words: impl Iterator<Item = &'b ast::Word>) -> &'a [Token<'a>] {
        let mut indices = words.filter_map(|word| Some(word.loc.as_ref()?.start.index));
        let Some(first) = indices.next() else { return &[] };
        &self.0[first..=indices.last().unwrap_or(first)]
    }
}

fn item_word(item: &Item) -> Option<&ast::Word> {
    match item {
        Item::Word(word) | Item::AssignmentWord(_, word) => Some(word),
        Item::IoRedirect(redirect) => target(redirect),
        Item::ProcessSubstitution(..) => None,
    }
}

fn target(redirect: &ast::IoRedirect) -> Option<&ast::Word> {
    match redirect {
        ast::IoRedirect::File(_, _, ast::IoFileRedirectTarget::Filename(word)) => Some(word),
        _ => None,
    }
}
