//! Filling in the page's template.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use regex::Regex;

use super::{Block, Section};
use crate::analysis::results::{Results, Summary};
use crate::text::{count, mask, printable};

pub fn html(results: &Results, input: &str, sections: &[Section]) -> Result<String> {
    let mut templates = Environment::new();
    // Every string passes here on its way to being escaped, so none can go unmasked. Only the
    // style sheet and the figures, which mask their own text, are marked safe.
    templates.set_formatter(|out, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => {
            minijinja::escape_formatter(out, state, &Value::from(&*printable(&mask(text))))
        }
        _ => minijinja::escape_formatter(out, state, value),
    });
    templates.add_filter("spans", |text: &str| Value::from(Serde(spans(&mask(text)))));
    templates.add_template("page.html", include_str!("page.html"))?;
    let blocks = |section: &Section| -> (String, Value) {
        let blocks: Vec<&Block> = section.pieces.iter().map(|piece| &piece.block).collect();
        (section.title.clone(), Serde(blocks).into())
    };
    let failures = results.dataset.ledger.failures.len();
    Ok(templates.get_template("page.html")?.render(context! {
        title => results.study.title.clone().unwrap_or_else(|| title(results, input)),
        scope => scope(&results.shown()),
        failures => (failures > 0).then(|| count(failures, "problem")),
        account => super::account::TITLE,
        sections => Serde(sections.iter().map(blocks).collect::<Vec<_>>()),
        style => include_str!("page.css"),
        version => env!("CARGO_PKG_VERSION"),
    })?)
}

/// The text in pieces, each with whether it is typed as it stands: an option, or in backticks.
fn spans(text: &str) -> Vec<(&str, bool)> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"`[^`]+`|(?-u:\B)--[a-z][a-z-]+(?: FILE| '[^']*')?").expect("a valid pattern")
    });
    let code = CODE.find_iter(text).map(|found| Some((found.as_str().trim_matches('`'), true)));
    let pairs = CODE.split(text).zip(code.chain([None]));
    pairs.flat_map(|(prose, code)| [Some((prose, false)), code]).flatten().collect()
}

fn title(results: &Results, input: &str) -> String {
    match &results.groups()[..] {
        [only] if !results.benchmark_title(only.benchmark).is_empty() => {
            format!("Agent runs on {}", only.benchmark)
        }
        _ if input.is_empty() => "Agent runs".to_owned(),
        _ => format!("Agent runs in {input}"),
    }
}

/// `12 configurations · 50 tasks · 599 logs · 8,510 turns · labelled by builtin`
fn scope(configs: &[&Summary]) -> String {
    let runs = || configs.iter().flat_map(|summary| summary.runs());
    let attempts = configs.iter().flat_map(|summary| &summary.attempts);
    let tasks: BTreeSet<&str> = attempts.map(|attempt| attempt.info.task.as_str()).collect();
    let mut parts = vec![count(configs.len(), "configuration"), count(tasks.len(), "task")];
    if runs().next().is_some() {
        parts.push(count(runs().count(), "log"));
        parts.push(count(runs().map(|run| run.measures.turns as usize).sum(), "turn"));
    }
    let labellers: BTreeSet<&str> =
        configs.iter().flat_map(|summary| summary.labellers()).collect();
    if !labellers.is_empty() {
        parts.push(format!("labelled by {}", Vec::from_iter(labellers).join(", ")));
    }
    parts.join(" · ")
}
