//! Searching the text of many logs without keeping it.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::run::Run;

/// The hashes of a text's distinct words, in order. A word is a run of letters, digits and
/// underscores, in any letter case.
#[derive(Default)]
pub struct Words(Box<[u32]>);

impl Words {
    pub fn of_text(text: &str) -> Self {
        Self::of([text.into()].into_iter())
    }

    /// What the agent wrote and saw. The prompt is left out: all of a job's runs share most of it.
    pub fn of_run(run: &Run) -> Self {
        let said = run
            .turns
            .iter()
            .flat_map(|turn| [&turn.thought, &turn.feedback])
            .map(|text| text.into());
        let calls = run.actions().flat_map(|(_, action)| {
            [
                action.tool.as_str().into(),
                action.arguments.to_string().into(),
                action.result.as_deref().unwrap_or_default().into(),
            ]
        });
        Self::of(said.chain(calls))
    }

    fn of<'a>(texts: impl Iterator<Item = std::borrow::Cow<'a, str>>) -> Self {
        let mut hashes = FxHashSet::default();
        for text in texts {
            let lower = text.to_lowercase();
            let words = lower
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .filter(|word| !word.is_empty());
            hashes.extend(words.map(|word| xxh3_64(word.as_bytes()) as u32));
        }
        let mut sorted: Box<[u32]> = hashes.into_iter().collect();
        sorted.sort_unstable();
        Self(sorted)
    }

    pub fn has_all(&self, wanted: &Self) -> bool {
        !wanted.0.is_empty() && wanted.0.iter().all(|word| self.0.binary_search(word).is_ok())
    }
}
