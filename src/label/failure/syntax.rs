//! What one line of source is, told without the rest of its file.

use std::sync::LazyLock;

use regex::Regex;

use crate::effect::paths::extension;
use crate::effect::words::among;

const CODE: &str = "c cc cpp cxx h hh hpp hxx cs d dart ex exs go groovy java jl js jsx mjs cjs kt \
    kts lua m mm php pl pm r R rb rs scala sh bash svelte swift ts tsx vue zig";
/// Words that can stand before a parenthesis in a statement that defines nothing.
const STATEMENTS: &str = "if else elif elsif for foreach while do switch case match when catch try \
    return throw new delete await yield with using lock sizeof defer go assert let var puts print";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Python,
    /// Any other programming language. Its nesting is read from its indentation too.
    Code,
    /// Prose, configuration or data, which define nothing.
    Plain,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Definition<'a> {
    Function(&'a str),
    /// A class or its kin: a struct, a trait, an `impl` block.
    Class(&'a str),
}

impl Syntax {
    pub fn of(path: &str) -> Self {
        match extension(path) {
            "py" | "pyi" | "pyx" | "pxd" => Self::Python,
            other if among(other, CODE) => Self::Code,
            _ => Self::Plain,
        }
    }

    /// What the line begins to define.
    pub fn definition(self, line: &str) -> Option<Definition<'_>> {
        match self {
            Self::Python => python_definition(line.trim()),
            Self::Code if !self.is_comment(line) => code_definition(line.trim()),
            _ => None,
        }
    }

    pub fn is_comment(self, line: &str) -> bool {
        let starts: &[&str] = match self {
            Self::Python => &["#"],
            Self::Code => &["//", "/*", "* ", "*/", "# ", "-- "],
            Self::Plain => &[],
        };
        let line = line.trim();
        starts.iter().any(|start| line.starts_with(start) || line == start.trim_end())
    }

    /// Whether the line can open a block. Those that cannot may stand further left than the block
    /// that holds them: comments, labels, directives and the end of a long signature.
    pub fn can_enclose(self, line: &str) -> bool {
        let line = line.trim();
        let is_label = self == Self::Code && line.ends_with(':') && !line.contains([' ', '(']);
        !(line.is_empty()
            || line.starts_with([')', ']', '{', '}', '#'])
            || is_label
            || line == "where"
            || self.is_comment(line))
    }

    /// A decorator or an attribute, which belongs to the definition below it.
    pub fn is_decorator(self, line: &str) -> bool {
        let line = line.trim_start();
        self != Self::Plain && (line.starts_with('@') || line.starts_with("#["))
    }

    pub fn is_import(self, line: &str) -> bool {
        let first = line.split_whitespace().next().unwrap_or("");
        self != Self::Plain
            && (among(first, "import use using #include require require_relative")
                || (first == "from" && line.contains(" import"))
                || line.contains("= require("))
    }
}

/// The width of the line's indentation, a tab counting as eight.
pub fn indent(line: &str) -> usize {
    let blanks = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    blanks.map(|byte| if byte == b'\t' { 8 } else { 1 }).sum()
}

fn python_definition(line: &str) -> Option<Definition<'_>> {
    let line = line.strip_prefix("async ").or(line.strip_prefix("cdef ")).unwrap_or(line);
    let (keyword, rest) = line.split_once(' ')?;
    let name = || {
        let name = rest[..rest.find(['(', ':', '['])?].trim();
        name.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name)
    };
    match keyword {
        "def" => name().map(Definition::Function),
        "class" => name().map(Definition::Class),
        _ => None,
    }
}

fn code_definition(line: &str) -> Option<Definition<'_>> {
    fn pattern(text: &str) -> Regex {
        // ASCII words keep the automata small, and so quick to build.
        Regex::new(&format!("(?x)^{text}").replace(r"\w", "[[:word:]]")).expect("a valid pattern")
    }
    static NAMED_FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?: (?:[\w"]+ (?:\(\w+\))? \s+)* (?:def|defp|fn|func|function|fun|sub) [*\s]+
                   (?:\([^)]*\)\s*)? (?:\w+[.:])* ([\w$]+)
                 | (?:\w+\s+)* (?:[\w$]+\.)* ([\w$]+) \s* (?:[:=]|<-) \s* (?:async\s+)?
                   (?: function\b | (?:\(.*\)|[\w$]+) (?::.+)? \s* => ) )"#,
        )
    });
    static CLASS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?: (?:\w+ (?:\(\w+\))? \s+)*
                  (?:class|struct|enum|union|trait|interface|object|module|record) \s+ (\w+)
                  \s* (?:$ | [{:<(] | extends | implements | final | where)
                | type \s+ (\w+) \S* \s+ (?:struct|interface)
                | (?:unsafe\s+)? impl (?:<.*?>)? \s+ (?:.+\ for\s+)? ([\w:]+) )",
        )
    });
    // As in C and Java: any types, then a name and its parameters.
    static SIGNATURE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"([\w\s:<>,*&\[\]?~@]*[\s*&:~])? ([\w$]+) \s* \("));

    let name = |pattern: &Regex| {
        pattern.captures(line)?.iter().skip(1).flatten().next().map(|name| name.as_str())
    };
    let signature = || {
        let parts = SIGNATURE.captures(line)?;
        let first = line.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let opens = line.ends_with('{') && !line.contains("=>") && !line.contains("function");
        let is_typed = parts.get(1).is_some_and(|types| types.as_str().contains(' '));
        let is_head = (opens || is_typed) && !line.ends_with(';') && !among(first, STATEMENTS);
        is_head.then(|| parts.get(2).map(|name| name.as_str()))?
    };
    name(&NAMED_FUNCTION)
        .map(Definition::Function)
        .or_else(|| name(&CLASS).map(Definition::Class))
        .or_else(|| signature().map(Definition::Function))
}

#[cfg(test)]
mod tests {
    use super::Definition::{Class, Function};
    use super::*;

    #[test]
    fn finds_definitions_in_many_languages() {
        let functions = [
            "pub(crate) async fn run<T>(x: T) -> T {",
            "func (s *Server) run(ctx context.Context) error {",
            "export default async function run(a) {",
            "export const run = async (a, b) => {",
            "Job.prototype.run = function (a) {",
            "  run(a, b) {",
            "  public static List<String> run(int a)",
            "static struct job *run(struct job *next,",
            "void Job::run() const {",
            "  def self.run(a)",
        ];
        for line in functions {
            assert_eq!(Syntax::Code.definition(line), Some(Function("run")), "{line}");
        }
        let classes = [
            "public final class Job extends Base {",
            "impl<T: Copy> Display for Job<T> {",
            "type Job struct {",
            "class Job < Base",
        ];
        for line in classes {
            assert_eq!(Syntax::Code.definition(line), Some(Class("Job")), "{line}");
        }
    }

    #[test]
    fn statements_define_nothing() {
        let statements = [
            "} else if (a) {",
            "if (a) {",
            "return run(a,",
            "int a = run(b,",
            "void run(int a);",
            "items.forEach((item) => {",
            "// the function run (above)",
            "struct job next;",
        ];
        for line in statements {
            assert_eq!(Syntax::Code.definition(line), None, "{line}");
        }
        assert_eq!(Syntax::Python.definition("class of the object (if any)"), None);
    }
}
