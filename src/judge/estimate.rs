//! What a job would take, with nothing sent.

use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::provider::{Form, Reply};
use super::request::Key;
use super::{Desk, Judge, Request, Unanswered, lock};
use crate::label::UnitKind;
use crate::run::Usage;
use crate::text::tokens;

pub struct Estimate<'a> {
    judge: &'a Judge,
    each: &'a (dyn Fn(&Request) + Sync),
    counted: Mutex<(FxHashSet<Key>, Forecast)>,
}

/// For the requests that the store cannot answer, if each is answered at the first try.
#[derive(Debug, Clone, Copy, Default)]
pub struct Forecast {
    pub requests: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// With no discount for caching. `None` where the price is unknown.
    pub cost: Option<f64>,
    /// If every reply runs to the output limit.
    pub worst_cost: f64,
}

/// An entry of the answer, with its reason.
const TOKENS_PER_LABEL: u64 = 30;
/// A label for a whole run is thought to take as much as this many for turns.
const RUN_WEIGHT: u64 = 15;

impl<'a> Estimate<'a> {
    /// `each` is shown every request that would be sent.
    pub fn new(judge: &'a Judge, each: &'a (dyn Fn(&Request) + Sync)) -> Self {
        Self { judge, each, counted: Mutex::default() }
    }

    pub fn forecast(&self) -> Forecast {
        let forecast = lock(&self.counted).1;
        let (input, output) = (Some(forecast.input_tokens), Some(forecast.output_tokens));
        let cost = self.judge.account.cost(&Usage { input, output, ..Usage::default() });
        Forecast { cost, ..forecast }
    }
}

impl Judge {
    /// In tokens. Reasoning cannot be known beforehand: these are allowances, and not measurements.
    pub(super) fn likely_output(&self, request: &Request) -> u64 {
        let reasoning = match self.settings.effort.as_deref() {
            Some("none" | "minimal") => 0,
            Some("low") => 20,
            Some("medium") | None => 60,
            Some("high") => 150,
            Some(_) => 300,
        };
        let whole_run = request.prompt.taxonomy.unit == UnitKind::Run;
        let labels = if whole_run { RUN_WEIGHT } else { request.numbers.len() as u64 };
        labels * (TOKENS_PER_LABEL + reasoning)
    }
}

impl Desk for Estimate<'_> {
    fn ask(&self, request: &Request, _stored: usize) -> Result<Reply, Unanswered> {
        let judge = self.judge;
        let queued = judge.is_queued(request)?;
        let limit = Form::new(&judge.endpoint, &judge.settings).output_limit;
        let input = tokens::estimate(&request.prompt.system)
            + tokens::estimate(&request.message)
            + request.prompt.schema_bytes as u64 / 4;
        let (keys, forecast) = &mut *lock(&self.counted);
        if !queued && keys.insert(request.key) {
            forecast.requests += 1;
            forecast.input_tokens += input;
            forecast.output_tokens += judge.likely_output(request).min(limit.into());
            forecast.worst_cost += judge.account.worst_case(request, limit);
            (self.each)(request);
        }
        Err(Unanswered::Unsent)
    }
}
