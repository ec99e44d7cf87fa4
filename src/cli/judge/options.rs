//! The options that choose and steer an LLM judge.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use serde_json::{Map, Value};

use crate::study::prices::Price;

const EFFORTS: [&str; 7] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];

#[derive(clap::Args)]
#[command(next_help_heading = "Judge")]
pub struct JudgeArgs {
    /// Who labels: builtin, or a model such as openai/gpt-5.5 [default: builtin]
    ///
    /// The providers are openai, anthropic, azure, gemini and openrouter, each with its usual
    /// environment variables, and compatible for any Chat Completions server, with its key in
    /// TRAJLAB_API_KEY. Answers are stored, and never paid for twice.
    #[arg(long, value_name = "PROVIDER/MODEL")]
    pub judge: Option<String>,

    #[command(flatten)]
    pub llm: LlmArgs,
}

#[derive(clap::Args)]
pub struct LlmArgs {
    /// The address of the judge's server
    #[arg(long, value_name = "URL", requires = "judge")]
    pub base_url: Option<String>,

    /// Send nothing, and print the requests, tokens and dollars that the job would take
    #[arg(long, requires = "judge")]
    pub dry_run: bool,

    /// Spend at most this much in this command
    #[arg(long, value_name = "DOLLARS", value_parser = amount, requires = "judge")]
    pub max_cost: Option<f64>,

    /// Send only the units that the built-in labeller is unsure of
    #[arg(long, requires = "judge")]
    pub only_unsure: bool,

    /// Use OpenAI's or Anthropic's batch API: half the price, and up to a day's wait
    #[arg(long, requires = "judge", hide_short_help = true)]
    pub batch: bool,

    /// Start a large job without asking, though it has no --max-cost
    #[arg(long, hide_short_help = true)]
    pub yes: bool,

    /// How hard a reasoning model thinks [default: the model's own]
    #[arg(long, value_name = "LEVEL", value_parser = EFFORTS, requires = "judge", hide_short_help = true)]
    pub effort: Option<String>,

    /// Sent only if given. Most reasoning models reject it
    #[arg(long, value_name = "T", value_parser = amount, requires = "judge", hide_short_help = true)]
    pub temperature: Option<f64>,

    /// Ask N times and take the majority, whose share becomes the confidence
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=99), requires = "judge", hide_short_help = true)]
    pub votes: u32,

    /// Send nothing, and print each request's exact prompt
    #[arg(long, requires = "judge", hide_short_help = true)]
    pub show_prompt: bool,

    /// A template to use in place of the built-in prompt, for one taxonomy or the only one
    #[arg(
        long = "prompt",
        value_name = "[TAXONOMY=]FILE",
        requires = "judge",
        hide_short_help = true
    )]
    pub prompts: Vec<String>,

    /// Where answers are kept [default: $TRAJLAB_STORE, else ~/.local/share/trajlab/judge.sqlite]
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub store: Option<PathBuf>,

    /// Send nothing, and use the answers that are stored
    #[arg(long, requires = "judge", hide_short_help = true)]
    pub stored_only: bool,

    /// The judge's dollars per million tokens [default: from the study file or the built-in table]
    #[arg(long, value_name = "INPUT,OUTPUT[,CACHED]", value_parser = price, requires = "judge", hide_short_help = true)]
    pub judge_price: Option<Price>,

    /// The environment variable that holds the key for this address
    #[arg(long, value_name = "NAME", requires = "judge", hide_short_help = true)]
    pub api_key_env: Option<String>,

    /// The most requests in flight
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = up_to(512), hide_short_help = true)]
    pub concurrency: usize,

    /// The most turns or actions in one request
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = up_to(1000), hide_short_help = true)]
    pub units_per_request: usize,

    /// The limit on an answer, reasoning included [default: 16000, and more from --effort high on]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), requires = "judge", hide_short_help = true)]
    pub max_output_tokens: Option<u32>,

    /// How long to wait for an answer [default: 600, while the server shows signs of life]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "judge", hide_short_help = true)]
    pub request_timeout: Option<Duration>,

    /// Further fields for each request's body, as a JSON object. A null removes a field
    #[arg(long, value_name = "JSON", value_parser = object, requires = "judge", hide_short_help = true)]
    pub extra_body: Option<Map<String, Value>>,

    /// The most requests in one batch [default: the provider's limit]
    #[arg(long, value_name = "N", value_parser = up_to(100_000), requires = "batch", hide_short_help = true)]
    pub batch_size: Option<usize>,

    /// Give up this judge's uncollected batches, so that their requests can be sent anew
    #[arg(long, requires = "judge", conflicts_with_all = ["dry_run", "show_prompt"], hide_short_help = true)]
    pub forget_batches: bool,
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_start_matches('$').parse().ok();
    number.filter(|number| (0.0..f64::MAX).contains(number)).ok_or("expected a number such as 2.5")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = Some(amount(text)?).filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected more than 0 seconds, and at most a day")
}

fn price(text: &str) -> Result<Price, &'static str> {
    match text.split(',').map(amount).collect::<Result<Vec<_>, _>>()?[..] {
        [input, output, ref cached @ ..] if cached.len() <= 1 => {
            Ok(Price { input, output, cached: cached.first().copied(), cache_write: None })
        }
        _ => Err("expected the prices of input and output, such as 1.25,10"),
    }
}

fn object(text: &str) -> Result<Map<String, Value>, serde_json::Error> {
    serde_json::from_str(text)
}
