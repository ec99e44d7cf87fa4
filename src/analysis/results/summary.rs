//! The figures of one configuration.

use std::collections::BTreeSet;

use super::{Attempt, Milestones, Progress, Rate, Stat};
use crate::analysis::measures::Measures;
use crate::analysis::{Config, Record};
use crate::label::Taxonomy;
use crate::study::{BENCHMARK, CONFIG, Factors, budget_tokens, is_budget};

/// One configuration's runs. Each figure is worked out when asked for, and is `None` where no run
/// has what it needs.
#[derive(Debug, Clone)]
pub struct Summary<'a> {
    pub config: &'a Config,
    /// What must not be pooled with others: its benchmark, else its taxonomy's name.
    pub benchmark: String,
    /// The runs that count, by task. Verdicts with no log are among them.
    pub attempts: Vec<Attempt<'a>>,
    /// The infrastructure failures, whether they count or were left out.
    pub infrastructure: usize,
    has_logs: bool,
}

impl<'a> Summary<'a> {
    pub(super) fn new(config: &'a Config, exclude_infrastructure: bool) -> Self {
        let milestones = Milestones::of(&config.taxonomy);
        let logged = config.runs.iter().map(|record| Attempt {
            info: &record.info,
            record: Some(record),
            progress: milestones.progress(&record.units),
        });
        let unlogged = config.unlogged.iter();
        let unlogged =
            unlogged.map(|info| Attempt { info, record: None, progress: Progress::default() });
        let mut attempts: Vec<Attempt> = logged.chain(unlogged).collect();
        let infrastructure = attempts.iter().filter(|run| run.is_infrastructure_failure()).count();
        attempts.retain(|run| !(exclude_infrastructure && run.is_infrastructure_failure()));
        attempts.sort_by_key(|attempt| &attempt.info.task);
        let benchmark = config.factor(BENCHMARK).unwrap_or(&config.taxonomy.name).to_owned();
        Self { config, benchmark, attempts, infrastructure, has_logs: !config.runs.is_empty() }
    }

    pub fn name(&self) -> &'a str {
        &self.config.name
    }

    pub fn taxonomy(&self) -> &'a Taxonomy {
        &self.config.taxonomy
    }

    /// The logged runs that count. Use these, not `config.runs`, which keeps excluded ones.
    pub fn runs(&self) -> impl Iterator<Item = &'a Record> {
        self.attempts.iter().filter_map(|attempt| attempt.record)
    }

    /// The runs that figures other than success rest on: those with a log, unless none has one,
    /// as in a table of outcomes.
    pub fn measured(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.attempts.iter().filter(|attempt| attempt.record.is_some() || !self.has_logs)
    }

    /// Who labelled its turns or actions.
    pub fn labellers(&self) -> BTreeSet<&'a str> {
        let labels = self.runs().flat_map(|run| &run.units).filter_map(|unit| unit.label.as_ref());
        let mut names: Vec<&str> = Vec::new();
        for name in labels.map(|label| label.labeller()) {
            if names.last() != Some(&name) {
                names.push(name);
            }
        }
        names.into_iter().collect()
    }

    /// The context budget in tokens.
    pub fn budget(&self) -> Option<u64> {
        budget_of(self.config)
    }

    /// The mean of per-task success fractions, over all verdicts.
    pub fn success(&self) -> Option<Rate> {
        Rate::of_tasks(by_task(self.attempts.iter(), Attempt::resolved))
    }

    /// The same, over the runs that have a log.
    pub fn success_logged(&self) -> Option<Rate> {
        let logged = self.attempts.iter().filter(|attempt| attempt.record.is_some());
        Rate::of_tasks(by_task(logged, Attempt::resolved))
    }

    pub fn mean_cost(&self) -> Option<Stat> {
        self.mean(|run| run.info.usage.cost)
    }

    /// In turns or actions, whichever the taxonomy labels.
    pub fn median_length(&self) -> Option<Stat> {
        self.median(Attempt::length)
    }

    /// All runs count: some harnesses record only the endings that go wrong, and a share of those
    /// alone would overstate it. `None` where no overflow is recorded and over a tenth of the
    /// endings are unknown, since this harness may not record them.
    pub fn overflow(&self) -> Option<Rate> {
        let rate = self.share(|run| Some(run.overflow() == Some(true)))?;
        let unknown = self.measured().filter(|run| run.overflow().is_none()).count();
        (rate.count > 0 || unknown * 10 <= rate.runs).then_some(rate)
    }

    pub fn peak_tokens(&self) -> Option<Stat> {
        self.mean(|run| Some(run.measures()?.peak_tokens? as f64))
    }

    /// The mean peak context as a share of the budget.
    pub fn peak_share(&self) -> Option<Stat> {
        let peak = self.peak_tokens()?;
        Some(Stat { value: share_of_budget(peak.value, self.config)?, ..peak })
    }

    pub fn elisions(&self) -> Option<Stat> {
        self.mean_count(|measures| measures.elisions)
    }

    pub fn summaries(&self) -> Option<Stat> {
        self.mean_count(|measures| measures.summaries)
    }

    pub fn bash_share(&self) -> Option<Rate> {
        let calls = |run: &Attempt| run.measures().map(|m| (m.shell_calls, m.workspace_calls));
        Rate::pooled(by_task(self.measured(), calls))
    }

    pub fn create_share(&self) -> Option<Rate> {
        Rate::pooled(by_task(self.measured(), |run| run.progress.creates))
    }

    /// The share of runs that have a stuck streak.
    pub fn stuck(&self) -> Option<Rate> {
        self.share(|run| Some(!run.measures()?.stalls.stuck.is_empty()))
    }

    /// The share of the runs that are of a kind, among those for which it is known.
    pub fn share(&self, is: impl Fn(&Attempt<'a>) -> Option<bool>) -> Option<Rate> {
        Rate::of_runs(by_task(self.measured(), is))
    }

    /// The mean over the runs that have the value.
    pub fn mean(&self, value: impl Fn(&Attempt<'a>) -> Option<f64>) -> Option<Stat> {
        Stat::mean(self.measured().filter_map(value))
    }

    pub fn mean_count(&self, count: impl Fn(&Measures) -> u32) -> Option<Stat> {
        self.mean(|run| Some(count(run.measures()?).into()))
    }

    pub fn median(&self, value: impl Fn(&Attempt<'a>) -> Option<f64>) -> Option<Stat> {
        Stat::median(self.measured().filter_map(value))
    }
}

impl Factors for Summary<'_> {
    fn level(&self, factor: &str) -> Option<&str> {
        match factor {
            CONFIG => Some(self.name()),
            "config" => self.config.factor(factor).or(Some(self.name())),
            _ => self.config.factor(factor),
        }
    }
}

/// A "budget" that prompts pass several times over counts something else, such as steps.
pub(super) fn share_of_budget(tokens: f64, config: &Config) -> Option<f64> {
    Some(tokens / budget_of(config)? as f64).filter(|&share| share < 4.0)
}

fn budget_of(config: &Config) -> Option<u64> {
    let mut budgets = config.factors.iter().filter(|(factor, _)| is_budget(factor));
    budgets.find_map(|(_, level)| budget_tokens(level))
}

fn by_task<'s, 'a: 's, T>(
    runs: impl Iterator<Item = &'s Attempt<'a>>,
    value: impl Fn(&Attempt<'a>) -> Option<T>,
) -> impl Iterator<Item = (&'a str, T)> {
    runs.filter_map(move |run| Some((run.info.task.as_str(), value(run)?)))
}
