//! An agent's arguments, as the settings that tell configurations apart.

use super::json::Json;
use crate::run::Setup;
use crate::text::mask;

/// Words in the names of arguments that say where a run was made or with whose account, not how.
const INCIDENTAL: [&str; 18] = [
    "auth",
    "authorization",
    "base",
    "credentials",
    "dir",
    "endpoint",
    "headers",
    "host",
    "id",
    "key",
    "password",
    "port",
    "proxy",
    "secret",
    "token",
    "uri",
    "url",
    "user",
];

/// Longer values are prompts or files, which no factor's level should be.
const LONGEST: usize = 80;

/// Adds each field of an object of arguments. Nested names are joined: `reasoning_effort`.
pub fn add_all(setup: &mut Setup, arguments: Json) {
    for (name, value) in arguments.fields() {
        add(setup, name, value);
    }
}

pub fn add(setup: &mut Setup, name: &str, value: Json) {
    let name = name.to_ascii_lowercase();
    let last_word = name.rsplit(['_', '-']).next().unwrap_or_default();
    if INCIDENTAL.contains(&last_word) || name.contains("secret") || name.contains("apikey") {
        return;
    }
    for (inner, value) in value.fields() {
        add(setup, &format!("{name}_{inner}"), value);
    }
    let list =
        || value.items().map(Json::scalar).collect::<Option<Vec<_>>>().map(|items| items.join(","));
    let Some(text) =
        value.scalar().or_else(list).filter(|text| !text.is_empty() && !text.contains("://"))
    else {
        return;
    };
    let level = if text.len() > LONGEST {
        format!("text-{:08x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32)
    } else {
        mask(&text).into_owned()
    };
    setup.settings.insert(name, level);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::json::Document;

    #[test]
    fn keeps_how_and_drops_where() {
        let text = br#"{"reasoning": {"effort": "low"}, "max_tokens": 9, "api_base": "http://a", "API_KEY": "k", "x": null}"#;
        let mut setup = Setup::default();
        add_all(&mut setup, Document::parse(text).unwrap().root());
        let found: Vec<_> =
            setup.settings.iter().map(|(name, level)| format!("{name}={level}")).collect();
        assert_eq!(found, ["max_tokens=9", "reasoning_effort=low"]);
    }
}
