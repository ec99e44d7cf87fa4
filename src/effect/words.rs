//! Tables that are written as lists of words.

use rustc_hash::FxHashMap;

/// Whether `word` is in a list that is separated by spaces.
pub fn among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|item| item == word.as_bytes())
}

/// Each word of each row, with the row's value.
pub fn index<T: Copy>(rows: &[(T, &'static str)]) -> FxHashMap<&'static str, T> {
    let entries = rows.iter().flat_map(|&(value, list)| list.split(' ').map(move |w| (w, value)));
    entries.collect()
}

/// The lower-case words of a `snake_case`, `kebab-case` or `CamelCase` name.
pub fn of_name(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for letter in name.chars().take(200) {
        if letter.is_alphabetic() {
            if !previous.is_alphabetic() || (previous.is_lowercase() && letter.is_uppercase()) {
                words.push(String::new());
            }
            words.last_mut().expect("a word was begun").push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    words
}
