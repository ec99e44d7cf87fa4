//! Noticing a server that drops part of the prompt and answers all the same, as Ollama does.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Ending, Endpoint, Response};
use crate::judge::Request;

/// How far from a context's size a server stops when it cuts, for the tokens that it keeps free.
const SLACK: u64 = 4;
const SMALLEST_CONTEXT: u64 = 2000;

#[derive(Default)]
pub struct CutWatch {
    /// The most tokens that the server has counted in one prompt. Its context is no smaller.
    longest: AtomicU64,
}

impl CutWatch {
    /// Voids the reply if the server counted too few tokens to have read the whole request.
    pub fn check(&self, endpoint: &Endpoint, request: &Request, response: &mut Response) {
        let (Some(counted), Ok(reply)) = (response.usage.input, &mut response.outcome) else {
            return;
        };
        let texts = [&request.prompt.system, &request.message];
        let bytes: u64 = texts.iter().map(|text| text.len() as u64).sum();
        // No tokeniser joins two words, or averages much over five bytes on text like this.
        let too_few =
            counted < bytes / 5 && counted < texts.into_iter().map(|text| words(text)).sum();
        // A slight cut shows only in that the prompt fills a context to the brim. That can also be
        // chance, which costs a request, until a longer prompt has shown that there is more room.
        let is_longest = self.longest.fetch_max(counted, Relaxed) <= counted.saturating_add(SLACK);
        if too_few || (!endpoint.hosted && is_longest && is_a_contexts_size(counted)) {
            reply.ending = Ending::PromptCut;
            reply.text = format!(
                "the server cut the prompt: it read {counted} of about {} tokens. Give it a \
                 longer context (for Ollama, OLLAMA_CONTEXT_LENGTH)",
                (bytes / 4).max(counted)
            );
        }
    }
}

/// Sizes other than powers of two are rarer, and so get less benefit of the doubt.
fn is_a_contexts_size(tokens: u64) -> bool {
    let is_round = |size: u64| size.is_multiple_of(1000) || size.is_multiple_of(1024);
    tokens >= SMALLEST_CONTEXT
        && ((tokens - SLACK..=tokens.saturating_add(SLACK)).any(u64::is_power_of_two)
            || (tokens..=tokens.saturating_add(1)).any(is_round))
}

fn words(text: &str) -> u64 {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).count() as u64
}
