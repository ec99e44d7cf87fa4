//! Token counts under each provider's names.

use crate::read::json::Json;
use crate::run::Usage;

const READ: [&str; 7] = [
    "cached_tokens",
    "cache_read_input_tokens",
    "cached_input_tokens",
    "cache_read_tokens",
    "input_tokens_cache_read",
    "prompt_cache_hit_tokens",
    "cache_read",
];

const WRITTEN: [&str; 5] = [
    "cache_creation_input_tokens",
    "cache_write_input_tokens",
    "cache_write_tokens",
    "input_tokens_cache_write",
    "cache_creation",
];

const DETAILS: [&str; 3] = ["prompt_tokens_details", "input_tokens_details", "input_token_details"];

/// Reads a usage object of any provider or harness.
pub fn read(usage: Json) -> Usage {
    // Only Anthropic's own count leaves out what was read from and written to the cache.
    let is_anthropic = !usage.any(&[READ[1], WRITTEN[0]]).is_null()
        && usage.get("prompt_tokens").is_null()
        && usage.any(&DETAILS).is_null();
    if is_anthropic { cache_apart(as_logged(usage)) } else { whole(as_logged(usage)) }
}

/// The counts with no regard to whether `input` takes in the cache.
pub fn as_logged(usage: Json) -> Usage {
    if !usage.is_object() {
        return Usage::default();
    }
    let output_details =
        usage.any(&["completion_tokens_details", "output_tokens_details", "output_token_details"]);
    let count = |details: Json, names: &[&str]| {
        [details, usage, usage.get("extra")].iter().find_map(|place| place.any(names).count())
    };
    Usage {
        input: usage.any(&["prompt_tokens", "input_tokens"]).count(),
        cached: count(usage.any(&DETAILS), &READ),
        cache_written: count(usage.any(&DETAILS), &WRITTEN),
        output: usage.any(&["completion_tokens", "output_tokens"]).count(),
        reasoning: count(
            output_details,
            &["reasoning_tokens", "reasoning_output_tokens", "reasoning"],
        ),
        cost: usage.any(&["cost_usd", "cost", "total_cost"]).number(),
    }
}

/// For counts whose `input` leaves out the cache.
pub fn cache_apart(usage: Usage) -> Usage {
    Usage { input: plus(plus(usage.input, usage.cached), usage.cache_written), ..usage }
        .without_placeholders()
}

/// For counts whose `input` should take in the cache. Where it is smaller than its own parts, a
/// gateway has left one out, as LiteLLM long did with what was written.
pub fn whole(usage: Usage) -> Usage {
    let input = usage.input.unwrap_or(u64::MAX);
    let cached = usage.cached.unwrap_or(0);
    if input < cached {
        cache_apart(usage)
    } else if input - cached < usage.cache_written.unwrap_or(0) {
        Usage { input: plus(usage.input, usage.cache_written), ..usage }.without_placeholders()
    } else {
        usage.without_placeholders()
    }
}

/// A count with a part that was logged apart from it.
pub fn plus(count: Option<u64>, part: Option<u64>) -> Option<u64> {
    Some(count?.saturating_add(part.unwrap_or(0)))
}

/// Takes in one more report of the same response, whose output only grows as it streams.
pub fn update(usage: &mut Usage, report: Usage) {
    *usage = Usage { output: usage.output.max(report.output), ..report.or(*usage) };
}

/// The sum behind running totals, which start again when the harness does.
pub fn of_running_totals(totals: impl Iterator<Item = Usage>) -> Usage {
    let (mut earlier, mut last) = (Usage::default(), Usage::default());
    for total in totals {
        if total.input.is_some() && total.input < last.input {
            earlier = earlier + std::mem::take(&mut last);
        }
        last = total.or(last);
    }
    earlier + last
}
