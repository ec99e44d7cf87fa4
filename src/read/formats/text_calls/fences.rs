//! Markdown code blocks in a reply.

use std::ops::Range;

pub struct Fence<'a> {
    pub language: &'a str,
    pub code: &'a str,
    /// Where the block lies in the reply, with its backticks.
    pub span: Range<usize>,
}

/// Each closed block. As in the harnesses that ask for them, the first line that starts with
/// three backticks ends a block, whatever the code is.
pub fn find(reply: &str) -> Vec<Fence<'_>> {
    let mut fences = Vec::new();
    let mut open: Option<(usize, &str, usize)> = None;
    for at in memchr::memmem::find_iter(reply.as_bytes(), "```") {
        match open {
            None if is_quoted(reply, at) => {}
            None => open = opening(reply, at),
            Some((start, language, body)) if at >= body => {
                let code = reply[body..at].trim_end_matches([' ', '\t']);
                if code.is_empty() || code.ends_with('\n') {
                    fences.push(Fence { language, code: code.trim(), span: start..at + 3 });
                    open = None;
                }
            }
            Some(_) => {}
        }
    }
    fences
}

/// Whether the backticks start a line of a block quote, whose code is not the reply's own.
fn is_quoted(reply: &str, at: usize) -> bool {
    let before = reply[..at].trim_end_matches([' ', '>']);
    reply[before.len()..at].contains('>') && (before.is_empty() || before.ends_with('\n'))
}

fn opening(reply: &str, at: usize) -> Option<(usize, &str, usize)> {
    let rest = &reply[at + 3..];
    let language = &rest[..rest.find(|c: char| !c.is_alphanumeric() && !"_-+".contains(c))?];
    let after = rest[language.len()..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
    Some((at, language, reply.len() - after.len()))
}

/// The reply with one block taken out.
pub fn without(reply: &str, fence: &Fence) -> String {
    [reply[..fence.span.start].trim_end(), reply[fence.span.end..].trim_end()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_closed_blocks_only() {
        let reply =
            "Use ```x``` here.\n```bash\necho '```'\n```\nand\n  ```\n  ls\n  ```\n```sh\ncut";
        let found: Vec<_> = find(reply).iter().map(|fence| (fence.language, fence.code)).collect();
        assert_eq!(found, [("bash", "echo '```'"), ("", "ls")]);
    }

    #[test]
    fn a_quoted_block_does_not_swallow_the_next() {
        let found = find("It says:\n> ```html\n> <p>\n> ```\nSo:\n```bash\nls\n```");
        assert_eq!(found.iter().map(|fence| fence.code).collect::<Vec<_>>(), ["ls"]);
    }
}
