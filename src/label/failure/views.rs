//! The stretches of a file that a run's tool results show.

use super::calls::{Call, same_file};
use super::syntax::indent;

/// Consecutive lines, without their numbers.
#[derive(Debug, PartialEq)]
pub struct View<'a> {
    /// The first line's number, where it was shown and is surely this file's.
    pub start: Option<u32>,
    pub lines: Vec<&'a str>,
}

/// What the calls that read or named `path` printed. Some of it will be other text.
pub fn of_file<'a>(path: &str, calls: &[Call<'a>]) -> Vec<View<'a>> {
    let mut views = Vec::new();
    for call in calls {
        let reads = &call.effects.reads;
        let is_read = reads.iter().any(|read| same_file(read, path));
        if is_read || call.texts().any(|text| text.contains(path)) {
            let is_alone = reads.len() == usize::from(is_read);
            views.extend(in_result(call.result(), is_alone));
        }
        if call.result().contains(path) {
            views.extend(call.result().lines().filter_map(|line| search_hit(line, path)));
        }
    }
    views
}

/// A line as a search of many files prints it: `path:12:text`.
fn search_hit<'a>(line: &'a str, path: &str) -> Option<View<'a>> {
    let (named, rest) = line.split_at(line.find(path)? + path.len());
    let (number, text) = numbered(rest.strip_prefix([':', '-'])?.trim_end())?;
    // A compiler's or a linter's message begins alike, and goes on with a column or a space.
    let is_message = text.starts_with(char::is_numeric) || indent(text) == 1;
    (same_file(named, path) && !is_message).then(|| View { start: Some(number), lines: vec![text] })
}

fn in_result(result: &str, trust_numbers: bool) -> Vec<View<'_>> {
    let lines = || result.lines().map(str::trim_end);
    let is_numbered = 2 * lines().filter_map(numbered).count() >= lines().count().max(1);
    let mut views: Vec<View> = Vec::new();
    // While a view is open: the number that its next line has, or 0 if it has no numbers.
    let mut next = None;
    for line in lines() {
        let shown = if is_numbered { numbered(line) } else { (!is_cut(line)).then_some((0, line)) };
        if let Some((number, text)) = shown {
            match views.last_mut() {
                Some(view) if next == Some(number) => view.lines.push(text),
                _ => {
                    let start = Some(number).filter(|_| is_numbered && trust_numbers);
                    views.push(View { start, lines: vec![text] });
                }
            }
        }
        next = shown.map(|(number, _)| number.saturating_add(is_numbered.into()));
    }
    if is_numbered {
        drop_padding(&mut views);
    }
    views
}

/// A line as `cat -n`, `grep -n` and the harnesses' viewers print it.
fn numbered(line: &str) -> Option<(u32, &str)> {
    let line = line.trim_start();
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let text = rest.strip_prefix(['\t', ':', '-', '|', '→']).or(rest.strip_prefix(" |"));
    Some((digits.parse().ok()?, text.or(rest.is_empty().then_some(""))?))
}

/// A harness's own line in or around a result, such as where it left text out.
fn is_cut(line: &str) -> bool {
    let is_note = line.starts_with(['<', '[', '(', '.']);
    (line.starts_with('<') && line.ends_with('>'))
        || line == "--"
        || line.starts_with("@@")
        || (is_note && ["truncated", "elided", "omitted"].iter().any(|word| line.contains(word)))
}

/// Takes off the space in `12: text`, which shows as an odd indentation of most lines.
fn drop_padding(views: &mut [View]) {
    let spaces = |line: &&str| line.bytes().take_while(|&byte| byte == b' ').count();
    let widths = || views.iter().flat_map(|view| &view.lines).filter(|l| !l.is_empty()).map(spaces);
    if widths().all(|width| width > 0)
        && 2 * widths().filter(|w| w % 2 == 1).count() > widths().count()
    {
        for line in views.iter_mut().flat_map(|view| &mut view.lines) {
            *line = line.strip_prefix(' ').unwrap_or(line);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_style_of_numbering() {
        let expected = [View { start: Some(9), lines: vec!["def f():", "", "    pass"] }];
        for shown in [
            "Here is the file:\n     9\tdef f():\n    10\t\n    11\t    pass\n",
            "9:def f():\n10-\n11-    pass\n",
            "0009: def f():\r\n0010: \r\n0011:     pass\r\n",
            "9→def f():\n10→\n11→    pass",
        ] {
            assert_eq!(in_result(shown, true), expected, "{shown}");
        }
    }

    #[test]
    fn a_cut_ends_a_view() {
        let views = in_result("<output>\na\n1: b\n[... 9 lines truncated ...]\nc\n</output>", true);
        let lines: Vec<_> = views.into_iter().map(|view| view.lines).collect();
        assert_eq!(lines, [vec!["a", "1: b"], vec!["c"]]);
    }
}
