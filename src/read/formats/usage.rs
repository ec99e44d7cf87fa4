//! Token counts under each provider's names.

use crate::read::json::Json;
use crate::run::Usage;

/// Reads a usage object of OpenAI's Chat or Responses API, of Anthropic's, or of ATIF.
pub fn read(usage: Json) -> Usage {
    let details = usage.any(&["prompt_tokens_details", "input_tokens_details"]);
    let anthropic = |key| usage.get(key).or(usage.at(&["extra", key])).count();
    let (read, written) =
        (anthropic("cache_read_input_tokens"), anthropic("cache_creation_input_tokens"));
    let input = usage.get("prompt_tokens").count().or_else(|| {
        // Only Anthropic's own count leaves out what was read from and written to the cache.
        let apart = if details.is_null() {
            read.unwrap_or(0).saturating_add(written.unwrap_or(0))
        } else {
            0
        };
        Some(usage.get("input_tokens").count()?.saturating_add(apart))
    });
    let output_details =
        usage.any(&["completion_tokens_details", "output_tokens_details", "extra"]);
    Usage {
        input,
        cached: details.get("cached_tokens").or(usage.get("cached_tokens")).count().or(read),
        cache_written: written,
        output: usage.any(&["completion_tokens", "output_tokens"]).count(),
        reasoning: output_details.get("reasoning_tokens").count(),
        cost: usage.any(&["cost_usd", "cost"]).number(),
    }
    .without_placeholders()
}
