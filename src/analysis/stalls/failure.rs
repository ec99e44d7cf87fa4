//! Whether a call failed, and with what.

use crate::run::Action;

/// How much of a result is searched for the signs of an error or a denial.
const OPENING: usize = 200;

/// For harnesses that record no exit status.
const ERRORS: [&str; 5] = [
    "traceback (most recent call last)",
    "command not found",
    "no such file or directory",
    "no replacement was performed",
    "introduced new syntax error",
];

const DENIALS: [&str; 3] = ["denied", "not granted", "haven't granted"];

/// What harnesses write around a command's output, even when there is none.
const WRAPPING: [&str; 10] = [
    "no",
    "output",
    "exit",
    "code",
    "returncode",
    "the",
    "command",
    "completed",
    "finished",
    "with",
];

/// A call that was not permitted did not fail.
pub fn fails(action: &Action) -> bool {
    if action.failed == Some(false) {
        return false;
    }
    let result = result(action).trim_start();
    let opening = result[..result.floor_char_boundary(OPENING)].to_ascii_lowercase();
    let has = |signs: &[&str]| signs.iter().any(|sign| opening.contains(sign));
    let is_error = || opening.starts_with("error:") || has(&ERRORS);
    action.failed.unwrap_or_else(is_error) && !(opening.contains("permission") && has(&DENIALS))
}

pub fn result(action: &Action) -> &str {
    action.result.as_deref().unwrap_or_default()
}

/// Whether the call printed nothing. Two searches that find nothing do not find the same thing.
pub fn is_silent(action: &Action) -> bool {
    let result = result(action);
    let mut words = result.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    result.len() < OPENING
        && words.all(|word| WRAPPING.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

/// Whether two results are the same but for durations and addresses, which differ every time.
pub fn same_message(a: &Action, b: &Action) -> bool {
    fn lasting(action: &Action) -> impl Iterator<Item = &str> {
        result(action).split_ascii_whitespace().filter(|word| {
            let word = word.trim_matches(|c: char| c.is_ascii_punctuation());
            let is_number = word.starts_with(|c: char| c.is_ascii_digit());
            !(is_number && (word.ends_with('s') || word.starts_with("0x")))
        })
    }
    lasting(a).eq(lasting(b))
}
