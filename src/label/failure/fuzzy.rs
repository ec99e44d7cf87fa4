//! Finding the lines that a pattern or a script is about, without running it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::syntax::Syntax;

/// A line counts as quoted if a script has this many of its first letters and digits,
const QUOTED: usize = 18;
/// or all of them, and at least this many.
const SHORTEST: usize = 7;

/// Where a pattern matches, in any dialect: its stretches of plain text are sought in order.
pub fn find_pattern(text: &str, pattern: &str) -> Option<Range<usize>> {
    let mut pieces = vec![String::new()];
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        let plain = match c {
            '\\' => chars.next().filter(|c| !c.is_alphanumeric() && !"()|{}+?<>\n".contains(*c)),
            // A named group, a reference to one, or flags.
            '(' if chars.peek() == Some(&'?') => chars.find(|c| ">):".contains(*c)).and(None),
            '[' => chars.find(|&c| c == ']').and(None),
            '.' if chars.peek().is_some_and(|c| "*+".contains(*c)) => None,
            c => Some(c).filter(|c| !"^$*+?(){}|]\n".contains(*c)),
        };
        match (plain, pieces.last_mut()) {
            (Some(c), Some(piece)) => piece.push(c),
            _ => pieces.push(String::new()),
        }
    }
    let pieces: Vec<&str> = pieces.iter().map(|p| p.trim()).filter(|p| p.len() > 2).collect();
    let (first, rest) = pieces.split_first()?;
    // The pieces of one match lie close together.
    let reach = 2 * pattern.len() + 200;
    text.match_indices(first).take(100).find_map(|(start, _)| {
        let end = rest.iter().try_fold(start + first.len(), |at, piece| {
            let near = &text[at..text.floor_char_boundary(at + reach)];
            Some(at + near.find(piece)? + piece.len())
        })?;
        Some(start..end)
    })
}

/// Those of `lines` that `script` quotes, in any escaping, and that no other line could be taken for.
pub fn quoted<'a>(
    lines: impl Iterator<Item = &'a str>,
    script: &str,
    syntax: Syntax,
) -> Vec<&'a str> {
    let script: String = letters(script).collect();
    let mut by_key: FxHashMap<String, Option<&str>> = FxHashMap::default();
    for line in lines.filter(|line| !syntax.is_import(line)) {
        // A script that looks for a definition seldom spells out its parameters.
        let name = syntax.definition(line).and(line.split('(').next());
        let key: String = letters(name.unwrap_or(line)).take(QUOTED).collect();
        if key.len() >= if name.is_some() { SHORTEST } else { 2 * SHORTEST } {
            by_key.entry(key).and_modify(|line| *line = None).or_insert(Some(line));
        }
    }
    let found = by_key.into_iter().filter(|(key, _)| script.contains(key));
    let mut lines: Vec<&str> = found.filter_map(|(_, line)| line).collect();
    lines.sort_unstable();
    lines
}

/// The letters and digits, less those of escapes such as `\s` and `\n`.
fn letters(text: &str) -> impl Iterator<Item = char> {
    let before = std::iter::once(' ').chain(text.chars());
    text.chars()
        .zip(before)
        .filter(|&(c, before)| c.is_alphanumeric() && before != '\\')
        .map(|(c, _)| c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_found_by_its_plain_text() {
        let text = "a = 1\n    year = int(m.group('year'))\n";
        for pattern in
            [r"^\s*year = int(m\.group(.*year", r"(?P<in>[ ]*)year = int\(m.group\('year"]
        {
            assert_eq!(&text[find_pattern(text, pattern).unwrap()], "year = int(m.group('year");
        }
        assert_eq!(find_pattern(text, ".*"), None);
    }

    #[test]
    fn only_a_line_with_no_twin_counts_as_quoted() {
        let lines = [
            "def total(self):",
            "  links[key(x)] = field",
            "return self.items",
            "return self.items",
        ];
        let script =
            r"find('def total'); sub(r'\s*links\[key\(x\)\]\s*=\s*field', 'return self.items')";
        assert_eq!(quoted(lines.into_iter(), script, Syntax::Python), [lines[1], lines[0]]);
    }
}
