//! What the user is told of a judge's work: before, during and after.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::say;
use crate::judge::{Forecast, Judge, Totals};
use crate::pipeline::judging::Tally;
use crate::text::{count, thousands};

/// A job above this estimate is not started unasked.
const LARGE_COST: f64 = 5.0;
/// The same, where the price is unknown.
const LARGE_TOKENS: u64 = 5_000_000;

fn dollars(amount: f64) -> String {
    format!("${amount:.*}", if amount > 0.0 && amount < 1.0 { 4 } else { 2 })
}

pub fn dry_run(judge: &Judge, units: usize, tally: &Tally, forecast: &Forecast) -> io::Result<()> {
    let cost = forecast.cost.map_or("unknown: give --judge-price INPUT,OUTPUT".into(), |cost| {
        format!(
            "about {} ({} if every answer runs to its limit)",
            dollars(cost),
            dollars(forecast.worst_cost)
        )
    });
    let mut out = io::stdout().lock();
    writeln!(out, "judge          {}", judge.name())?;
    writeln!(
        out,
        "units          {} ({} already stored)",
        thousands(units as u64),
        thousands(tally.labelled as u64)
    )?;
    writeln!(out, "requests       {}", thousands(forecast.requests as u64))?;
    writeln!(out, "input tokens   about {}", thousands(forecast.input_tokens))?;
    writeln!(
        out,
        "output tokens  about {}, reasoning included",
        thousands(forecast.output_tokens)
    )?;
    writeln!(out, "cost           {cost}")
}

pub fn ask_if_large(judge: &Judge, forecast: &Forecast) -> Result<()> {
    let tokens = forecast.input_tokens + forecast.output_tokens;
    if forecast.cost.map_or(tokens < LARGE_TOKENS, |cost| cost < LARGE_COST) {
        return Ok(());
    }
    let job = format!(
        "{} would take {}, about {} tokens and {}",
        judge.name(),
        count(forecast.requests, "request"),
        thousands(tokens),
        forecast.cost.map_or("an unknown price".into(), |cost| format!("about {}", dollars(cost))),
    );
    let can_ask = io::stdin().is_terminal() && io::stderr().is_terminal();
    ensure!(can_ask, "{job}. Give --max-cost DOLLARS, or --yes to go on with no cap");
    write!(io::stderr(), "{job}, with no --max-cost. Go on? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(["y", "yes"].contains(&&*answer.trim().to_lowercase()), "nothing was sent");
    Ok(())
}

pub fn totals(judge: &Judge, units: usize, tally: &Tally) {
    let Totals { requests, usage, unmetered, at_risk } = judge.account.totals();
    let labelled = format!(
        "{} labelled {} of {}",
        judge.name(),
        thousands(tally.labelled as u64),
        count(units, "unit")
    );
    if requests == 0 {
        return say(format!("{labelled}, with no request."));
    }
    let mut line = format!("{labelled}, with {}", count(requests, "request"));
    let figure = |tokens: u64, name: &str, part: Option<u64>, part_name: &str| {
        let part =
            part.filter(|&part| part > 0).map(|part| format!(" ({} {part_name})", thousands(part)));
        format!("{} {name} tokens{}", thousands(tokens), part.unwrap_or_default())
    };
    if let Some((input, output)) = usage.input.zip(usage.output) {
        let input = figure(input, "input", usage.cached, "cached");
        let output = figure(output, "output", usage.reasoning, "reasoning");
        line +=
            &format!(": {input}, {output}, {}", usage.cost.map_or("price unknown".into(), dollars));
    }
    if unmetered > 0 {
        line += &format!(". No usage figures came for {}", count(unmetered, "request"));
    }
    if at_risk > 0.0 {
        line += &format!(", which may have cost up to {}", dollars(at_risk));
    }
    say(line + ".");
}

pub struct Progress<'a> {
    judge: &'a Judge,
    bar: ProgressBar,
    waiting: Cell<usize>,
}

impl<'a> Progress<'a> {
    pub fn new(judge: &'a Judge, units: usize) -> Self {
        let template = "Judging {wide_bar} {human_pos}/{human_len} units, {msg}, {eta} left";
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = ProgressBar::new(units as u64).with_style(style).with_message("nothing spent");
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self { judge, bar, waiting: Cell::new(0) }
    }

    pub fn done(&self, units: usize) {
        if self.bar.is_hidden() {
            return;
        }
        let usage = self.judge.account.totals().usage;
        let tokens = usage.input.unwrap_or(0).saturating_add(usage.output.unwrap_or(0));
        let spent = usage.cost.map_or_else(|| format!("{} tokens", thousands(tokens)), dollars);
        let stopping = if self.judge.halt.cause().is_some() { "stopping, " } else { "" };
        self.bar.set_message(format!("{stopping}{spent} spent"));
        self.bar.set_position(units as u64);
    }

    /// Said in a line of its own, since it may be all that a log shows for a day.
    pub fn waiting(&self, requests: usize) {
        self.bar.finish_and_clear();
        if self.waiting.replace(requests) != requests {
            let spent = self.judge.account.totals().usage.cost;
            say(format!(
                "Waiting for {} in batches{}. It is safe to stop: the same command picks them up.",
                count(requests, "request"),
                spent.map(|cost| format!(", {} spent", dollars(cost))).unwrap_or_default(),
            ));
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
