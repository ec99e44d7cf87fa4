//! Mistakes that running the change would have shown.

use super::calls::Call;
use super::hunk::Hunk;
use super::syntax::indent;

/// Errors that come from how code is written, not from what it is meant to do.
const PYTHON_SLIPS: [&str; 6] = [
    "SyntaxError",
    "IndentationError",
    "TabError",
    "NameError",
    "UnboundLocalError",
    "ImportError",
];
/// How many lines of context may be left off each end of a hunk, to get lines that parse alone.
const MOST_TRIMMED: usize = 3;

/// Whether a hunk's lines parse as Python before the change, and not after it.
pub fn breaks_python(hunk: &Hunk) -> bool {
    let (Some(first), Some(last)) = (hunk.splices.first(), hunk.splices.last()) else {
        return false;
    };
    let trims = |context: usize| 0..=context.min(MOST_TRIMMED);
    let mut verdicts = trims(first.old.start).flat_map(|head| {
        trims(hunk.old.len() - last.old.end).filter_map(move |tail| {
            let parses = |lines: &[&str]| parses(&lines[head..lines.len() - tail]);
            parses(&hunk.old).then(|| parses(&hunk.new))
        })
    });
    // Only the widest window counts: a narrower one may lack the line that shows a wrong indentation.
    verdicts.next() == Some(false) && !is_inside_text(hunk)
}

/// Whether the hunk may begin inside a long string or a bracket, where other rules hold.
fn is_inside_text(hunk: &Hunk) -> bool {
    let is_statement = |line: &&str| {
        let line = line.trim_start();
        let starts = ["return ", "if ", "for ", "def ", "raise ", "import ", "from ", "try:"];
        line.contains(" = ") || starts.iter().any(|start| line.starts_with(start))
    };
    let quotes = |line: &str| line.matches("\"\"\"").count() + line.matches("'''").count();
    let first_quote = hunk.old.iter().position(|line| quotes(line) == 1);
    let may_close = first_quote.is_some_and(|at| at == 0 || !hunk.old[at - 1].ends_with(':'));
    may_close || !hunk.old.iter().any(is_statement)
}

/// Whether the lines parse, once the blocks around them are made up.
fn parses(lines: &[&str]) -> bool {
    let code =
        || lines.iter().filter(|line| !line.is_empty() && !line.trim_start().starts_with('#'));
    let (Some(first), Some(last)) = (code().next(), code().next_back()) else { return true };
    let mut text = String::new();
    for depth in (0..indent(first)).step_by(4) {
        text += &format!("{:depth$}if x:\n", "");
    }
    text.extend(lines.iter().flat_map(|line| [*line, "\n"]));
    if last.ends_with(':') {
        text += &format!("{:1$}pass\n", "", indent(last) + 4);
    }
    ruff_python_parser::parse_module(&text).is_ok()
}

/// Whether the hunks leave next to nothing of a long file, as when an edit overwrites it.
pub fn wipe_the_file(hunks: &[Hunk]) -> bool {
    let [hunk] = hunks else { return false };
    hunk.start == Some(1) && hunk.old.len() >= 50 && hunk.new.len() * 10 < hunk.old.len()
}

/// An error in one of the added lines that a call showed after the file's last edit.
pub fn shown_error(path: &str, hunks: &[Hunk], calls: &[Call]) -> Option<&'static str> {
    let last_edit = calls.iter().rposition(|call| call.edits(path))?;
    let is_added = |line: &str| hunks.iter().flat_map(Hunk::added).any(|l| l.trim() == line.trim());
    let results = calls[last_edit..].iter().map(Call::result).filter(|text| text.contains(path));
    results.rev().find_map(|result| {
        let lines: Vec<&str> = result.lines().collect();
        let mut named = (0..lines.len()).filter(|&at| lines[at].contains(path));
        named.find_map(|at| {
            let after = &lines[at + 1..lines.len().min(at + 4)];
            let raised = |error: &&str| {
                after.iter().any(|line| line.trim_start_matches(['E', ' ']).starts_with(error))
            };
            let python = PYTHON_SLIPS.into_iter().find(raised);
            let is_ours = |line: &&str| is_added(line.trim_start_matches("E "));
            let python = python.filter(|_| after.first().is_some_and(is_ours));
            python.or(is_compile_error(&lines, at, path).then_some("compile error"))
        })
    })
}

/// Whether the line names the file as the compilers of C, Java, TypeScript, Rust and Go do.
fn is_compile_error(lines: &[&str], at: usize, path: &str) -> bool {
    let message = lines[at].split_once(path).map_or("", |(_, message)| message);
    let has_position =
        message.strip_prefix([':', '(']).is_some_and(|m| m.starts_with(char::is_numeric));
    let rust =
        lines[at].trim_start().starts_with("--> ") && at > 0 && lines[at - 1].starts_with("error");
    let signs = [": error:", " error TS", ": undefined: ", ": syntax error", "and not used"];
    has_position
        && !path.ends_with(".py")
        && (rust || signs.iter().any(|sign| message.contains(sign)))
}
