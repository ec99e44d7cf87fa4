//! From the options to a judge and its prompts.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::LlmArgs;
use crate::judge::{Account, Choice, Endpoint, Judge, Prompt, Settings, Store};
use crate::label::{Scheme, Taxonomy, UnitKind};
use crate::study::prices::{Price, Prices};

pub fn judge(name: &str, args: &LlmArgs, prices: &Prices) -> Result<Judge> {
    let key_variable = args.api_key_env.as_deref();
    // The message must not repeat what may be the key itself.
    let is_set = key_variable.is_none_or(|variable| env::var_os(variable).is_some());
    let sends = !(args.dry_run || args.show_prompt || args.stored_only);
    ensure!(
        is_set || !sends,
        "--api-key-env takes the name of an environment variable that is set"
    );
    let choice = Choice { judge: name, base_url: args.base_url.as_deref(), key_variable };
    let endpoint = Endpoint::new(choice, |variable| env::var(variable).ok())?;

    let price = args.judge_price.or_else(|| prices.of(name));
    ensure!(
        price.is_some() || args.max_cost.is_none() || !sends,
        "--max-cost needs the price of {name}, which is unknown: give --judge-price INPUT,OUTPUT"
    );
    let account = Account::new(if args.batch { price.map(halved) } else { price }, args.max_cost);
    let settings = Settings {
        effort: args.effort.clone(),
        temperature: args.temperature,
        max_output_tokens: args.max_output_tokens,
        extra_body: args.extra_body.clone().unwrap_or_default(),
        votes: args.votes,
    };
    settings.check(&endpoint, args.batch)?;

    let path = store_path(args)?;
    let store = match args.show_prompt || (!sends && !path.exists()) {
        true => Store::empty()?,
        false => Store::open(&path)?,
    };
    if args.forget_batches {
        store.forget_batches(name)?;
    }
    Ok(Judge::new(endpoint, settings, store, account))
}

fn halved(price: Price) -> Price {
    let half = |dollars: f64| dollars / 2.0;
    let (cached, cache_write) = (price.cached.map(half), price.cache_write.map(half));
    Price { input: half(price.input), cached, cache_write, output: half(price.output) }
}

/// Among the user's data and not their caches, since answers cost money to make again.
fn store_path(args: &LlmArgs) -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let data = variable("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(".local/share")));
    let default = data.map(|data| data.join("trajlab/judge.sqlite"));
    let path = args.store.clone().or_else(|| variable("TRAJLAB_STORE")).or(default);
    path.context("there is no home folder to keep the judge's answers in: give --store FILE")
}

/// A prompt for each taxonomy, from the user's file where `--prompt` gives one.
pub fn prompts(given: &[String], taxonomies: Vec<Arc<Taxonomy>>) -> Result<Vec<Prompt>> {
    let known = taxonomies.iter().cloned().chain(Scheme::ALL.map(Scheme::taxonomy));
    let known: Vec<String> = known.map(|taxonomy| taxonomy.name.clone()).collect();
    let mut files = Vec::new();
    for option in given {
        files.extend(
            match option.split_once('=').filter(|(name, _)| known.iter().any(|n| n == name)) {
                Some((name, file)) => Some((name, file)),
                None => main_taxonomy(&taxonomies, option)?.map(|name| (name, option.as_str())),
            },
        );
    }
    let prompt = |taxonomy: &Arc<Taxonomy>| {
        let Some((_, file)) = files.iter().rfind(|(name, _)| *name == taxonomy.name) else {
            return Prompt::new(taxonomy.clone(), None);
        };
        let template =
            std::fs::read_to_string(file).with_context(|| format!("cannot read {file}"))?;
        let template = template.trim_start_matches('\u{feff}');
        ensure!(!template.trim().is_empty(), "the prompt {file} is empty");
        Prompt::new(taxonomy.clone(), Some(template)).context(file.to_string())
    };
    taxonomies.iter().map(prompt).collect()
}

/// The taxonomy of turns or actions, or else the one of whole runs.
fn main_taxonomy<'a>(taxonomies: &'a [Arc<Taxonomy>], file: &str) -> Result<Option<&'a str>> {
    let mut of_units = taxonomies.iter().filter(|taxonomy| taxonomy.unit != UnitKind::Run);
    match (of_units.next(), of_units.next()) {
        (Some(a), Some(b)) => {
            bail!(
                "both {0} and {1} are in use: say which is meant, as in --prompt {0}={file}",
                a.name,
                b.name
            )
        }
        (only, _) => Ok(only.or(taxonomies.first()).map(|taxonomy| taxonomy.name.as_str())),
    }
}
