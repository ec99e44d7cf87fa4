//! Noticing a server that drops part of the prompt and answers all the same, as Ollama does.

use super::{Ending, Endpoint, Response};
use crate::judge::Request;

/// Voids the reply if the server counted too few tokens to have read the whole request.
pub fn notice_cut_prompt(endpoint: &Endpoint, request: &Request, response: &mut Response) {
    let (Some(counted), Ok(reply)) = (response.usage.input, &mut response.outcome) else { return };
    let texts = [&request.prompt.system, &request.message];
    let bytes: u64 = texts.iter().map(|text| text.len() as u64).sum();
    // No tokeniser joins two words, or averages much over five bytes on text like this.
    let too_few = counted < bytes / 5 && counted < texts.into_iter().map(|text| words(text)).sum();
    // A slight cut shows only in that the prompt fills a context to the brim. That can also be
    // chance, which costs a window one more request, but would cost a lone unit its label.
    let brim = counted
        .saturating_add(4)
        .checked_ilog2()
        .filter(|&power| power >= 11)
        .map(|power| 1 << power);
    let is_full = !endpoint.hosted && brim.is_some_and(|brim: u64| counted.abs_diff(brim) <= 4);
    if too_few || (is_full && (request.numbers.len() > 1 || counted < bytes / 4)) {
        reply.ending = Ending::PromptCut;
        reply.text = format!(
            "the server cut the prompt: it read {counted} of about {} tokens. Give it a longer \
             context (for Ollama, OLLAMA_CONTEXT_LENGTH)",
            (bytes / 4).max(counted)
        );
    }
}

fn words(text: &str) -> u64 {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).count() as u64
}
